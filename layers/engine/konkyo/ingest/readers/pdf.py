"""PDF."""

import re

from konkyo.base.errors import BadInput
from konkyo.contract.entries import Entry
from konkyo.ingest.readers.documents import converted_entries
from konkyo.ingest.report import Report
from konkyo.ingest.tables.confined import confined

_STAMP_CHARS = 40
"""A scanner may add about this much real text to the picture of a page: a date, or a page number."""


def read(name: str, data: bytes, report: Report) -> list[Entry]:
    markdown, pages = confined(_convert, name, data)
    for page, (first, last) in enumerate(pages, 1):
        if last < first:
            report.add("picture", f"page {page}")
    return converted_entries(name, markdown, pages=pages)


def _convert(name: str, data: bytes) -> tuple[str, tuple[tuple[int, int], ...]]:
    from konkyo.ingest.readers.pdf_layout import body_of
    from konkyo.ingest.readers.pdf_markdown import to_markdown
    from konkyo.ingest.readers.pdf_pages import read_pages

    pages = body_of(read_pages(name, data))
    scans = sum(page.scanned and sum(len(line.text) for line in page.lines) < _STAMP_CHARS for page in pages)
    if 2 * scans > len(pages) or not any(page.lines for page in pages):
        raise BadInput(
            f"{name}: its pages are scans or pictures, with no text in them. "
            "Load the original document, or run text recognition (OCR) on it first."
        )
    markdown, spans = to_markdown(pages)
    if 10 * len(re.findall("[\ue000-\uf8ff\ufffd]", markdown)) > len(markdown):
        raise BadInput(f"{name}: its fonts do not say which characters they draw. Load the original document.")
    return markdown, spans
