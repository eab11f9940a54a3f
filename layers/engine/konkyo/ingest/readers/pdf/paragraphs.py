"""Lines to paragraphs, across columns and pages. A PDF records only where each letter stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from konkyo.ingest.passages.numbering import division, typed_marker
from konkyo.ingest.readers.markup import SECTION_NUMBER
from konkyo.ingest.readers.pdf.aligned_tables import has_cells
from konkyo.ingest.readers.pdf.parts import Line, Page, Table, closes, joined

_BOXES = "☐☑☒"


@dataclass
class Paragraph:
    lines: list[Line]
    first_page: int
    last_page: int

    @property
    def text(self) -> str:
        return joined([line.text for line in self.lines])


def paragraphs(pages: Sequence[Page]) -> Iterator[Paragraph | tuple[Table, int]]:
    """And the tables between them, each with its page."""
    steps = (
        round(step, 1)
        for page in pages
        for above, below in pairwise(page.lines)
        if 0.8 < (step := (below.box.top - above.box.top) / above.size) < 3 and _is_cut_off(above, page)
    )
    spacing = median_low(sorted(steps) or [1.2])
    widest = _right_edge([line for page in pages for line in page.lines])
    counts: dict[str, int] = {}
    current: Paragraph | None = None
    edge = 0.0
    for page in pages:
        page_edge = _page_edge(page, widest)
        for part in page.flow:
            if isinstance(part, Table):
                yield from filter(None, (current, (part, page.number)))
                current = None
                continue
            if current and _continues(
                current, part, edge, spacing if current.last_page == page.number else None, counts
            ):
                current.lines.append(part)
                current.last_page = page.number
            else:
                yield from filter(None, [current])
                current = Paragraph([part], page.number, page.number)
                if marker := typed_marker(part.text, counts):
                    counts[marker.style] = marker.number
            edge = part.edge or min(page_edge, part.frame.right - part.size / 2 if part.frame else page_edge)
    yield from filter(None, [current])


def _is_cut_off(line: Line, page: Page) -> bool:
    return line.box.width > page.box.width / 4 and not closes(line.text) and len(line.pieces) < 3


def _right_edge(lines: Sequence[Line]) -> float:
    ends = sorted(line.box.right for line in lines)
    return ends[len(ends) * 9 // 10] if ends else 0


def _page_edge(page: Page, widest: float) -> float:
    """Where a line that is as wide as the page's text ends."""
    width = page.box.width
    start = min((line.box.left for line in page.lines if line.box.width > width / 4), default=0)
    # Japanese is cut anywhere, so a narrow page shows by a long line that stops where no sentence could.
    cut = [above.box.right for above, below in pairwise(page.lines) if _is_cut_short(above, below)]
    least = max(cut) if cut else start + 0.6 * width
    return max(_right_edge(page.lines), min(widest, start + 0.85 * width), least)


def _is_cut_short(above: Line, below: Line) -> bool:
    is_long = above.box.width > max(14 * above.size, below.box.width - above.size)
    return is_long and not closes(above.text) and re.search("[はを、]", above.text) is not None


def _continues(paragraph: Paragraph, line: Line, edge: float, spacing: float | None, counts: dict[str, int]) -> bool:
    """`spacing` is the usual step from line to line, and None at the top of a page."""
    above, text = paragraph.lines[-1], line.text
    if abs(above.size - line.size) > 0.08 * above.size or text[0] in _BOXES:
        return False
    if (above.frame != line.frame) if spacing else (bool(above.frame) != bool(line.frame)):
        return False
    ended = closes(above.text)
    if spacing and line.box.top - above.box.top > max(1.25 * spacing, 0 if ended else 2) * above.size:
        return False
    if len(paragraph.lines) == 1 and SECTION_NUMBER.fullmatch(above.text):
        return True
    if above.bold != line.bold and (ended or len(paragraph.lines) == 1):
        return False
    # A line was wrapped if the next word would not have fitted on it.
    word = re.match(r"[（「]?[!-~]*", text)
    is_full = above.box.right + (2 + 0.55 * len(word[0] if word else "")) * line.size > edge
    if (has_cells(line) or has_cells(above)) and (ended or not is_full):
        return False
    marker = typed_marker(text, counts)
    opens_item = marker or re.match(r"\d+(?:\.\d+)+ |— |[注※]|Note", text) or division(text)
    if opens_item:
        # Mid-sentence, (2) or 第3条 may be a reference. It is not if it stands where the last item's marker did.
        first = paragraph.lines[0]
        in_list = typed_marker(first.text, {}) and line.box.left < first.box.left + line.size / 2
        if ended or in_list or text[0] in "•●":
            return False
    # A paragraph's first line may be indented, or hang.
    shift = abs(line.box.left - above.box.left) / line.size
    if ended and (line.edge != above.edge or shift > (0.5 if len(paragraph.lines) > 1 else 6)):
        return False
    is_long = above.box.width > 0.8 * (edge - above.box.left)
    return is_full or (not ended and not opens_item and (is_long or above.text.endswith(("、", ","))))
