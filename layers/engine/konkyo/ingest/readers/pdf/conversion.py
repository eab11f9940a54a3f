"""A PDF to Markdown."""

import re
from collections import Counter
from collections.abc import Sequence

from konkyo.base.errors import BadInput
from konkyo.ingest.readers.documents import Converted
from konkyo.ingest.readers.pdf.aligned_tables import with_aligned_tables
from konkyo.ingest.readers.pdf.footnotes import take_footnotes
from konkyo.ingest.readers.pdf.markdown import to_markdown
from konkyo.ingest.readers.pdf.pages import read_pages
from konkyo.ingest.readers.pdf.parts import RAISED, Page, is_garbled
from konkyo.ingest.readers.pdf.running import drop_contents, drop_running_lines

_BREAK = re.compile(f"{RAISED.pattern}|(?<=[^\\x00-\\x7f]) ")
"""Where a passage may have something else between the words: a footnote, or an article's caption."""


def convert(name: str, data: bytes) -> tuple[Converted, tuple[int, ...]]:
    """And the pages whose text was recognised in pictures."""
    found = read_pages(name, data)
    pages, report = found.read, found.report
    if 2 * len(found.unread) > len(pages):
        raise BadInput(
            f"{name}: its pages are scans or pictures, and no text was recognised in them. Load the original "
            "document, run text recognition (OCR) on it first, or install Konkyo's `ocr` extra."
        )
    body = _commonest_size(pages)
    drop_running_lines(pages, body, report)
    drop_contents(pages, report)
    footnotes = take_footnotes(pages, body)
    for page in pages:
        page.flow = list(with_aligned_tables(page, report))
    markdown, spans = to_markdown(pages, footnotes, body)
    if is_garbled(markdown):
        raise BadInput(f"{name}: its fonts do not say which characters they draw. Load the original document.")
    plain = [(page.place, _BREAK.sub("\n", run.text)) for page in pages for run in page.plain]
    return Converted(markdown, report, plain, pages=spans), tuple(found.recognised)


def _commonest_size(pages: Sequence[Page]) -> float:
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[line.size] += len(line.text)
    # Footnotes and small print may be most of a short document.
    return max((size for size, count in sizes.items() if 2 * count >= max(sizes.values())), default=10)
