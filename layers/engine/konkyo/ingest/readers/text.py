"""Plain-text documents."""

from konkyo.contract.entries import Entry
from konkyo.ingest.readers.documents import document_entries
from konkyo.ingest.report import Report
from konkyo.ingest.tables import decode


def read(name: str, data: bytes, report: Report) -> list[Entry]:
    return document_entries(Entry(id=name, source_uri=name, content=decode(name, data)))
