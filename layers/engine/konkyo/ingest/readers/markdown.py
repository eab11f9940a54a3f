"""Markdown documents."""

import re

from konkyo.contract.entries import Entry
from konkyo.ingest.passages.unseen import Unseen, unseen
from konkyo.ingest.readers.documents import document_entries
from konkyo.ingest.report import Report
from konkyo.ingest.tables import decode


def read(name: str, data: bytes, report: Report) -> list[Entry]:
    text = decode(name, data)
    entries = document_entries(Entry(id=name, source_uri=name, content=text, format="markdown"))
    pictures = (Unseen("picture", found.start(), found.start()) for found in re.finditer(r"!\[|<img\s", text))
    for spans in (unseen(text), pictures):
        line, counted = 1, 0
        for kind, start, end in spans:
            line, counted = line + text.count("\n", counted, start), start
            report.add(kind, f"line {line}", text[start:end].strip("\\~"))
    return entries
