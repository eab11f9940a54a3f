"""PDF.

`pages` finds what a reader sees on each page, and `layout` makes lines and tables of it. `running`, `footnotes` and
`paragraphs` then look across the pages, and `markdown` writes the result.
"""

from konkyo.contract.entries import Entry
from konkyo.ingest.readers.documents import Converted
from konkyo.ingest.report import Report
from konkyo.ingest.tables.confined import confined


def read(name: str, data: bytes, report: Report) -> list[Entry]:
    converted, recognised = confined(_convert, name, data)
    return [entry.model_copy(update={"recognised": recognised}) for entry in converted.entries(name, report)]


def _convert(name: str, data: bytes) -> tuple[Converted, tuple[int, ...]]:
    """Only the process that runs this loads PDFium."""
    from konkyo.ingest.readers.pdf.conversion import convert

    return convert(name, data)
