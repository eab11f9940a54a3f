"""A PDF's lines to headings, paragraphs and tables. A PDF records none of these, only where each letter stands."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from konkyo.ingest.passages.numbering import division, typed_marker
from konkyo.ingest.readers.markup import SECTION_NUMBER
from konkyo.ingest.readers.pdf_lines import MARGIN, Line, Page, joined
from konkyo.language.sentences import ends_sentence

_PAGE_NUMBER = re.compile(r"(?:page|p\.)?\W*(?:\d+|[ivx]+)\W*(?:(?:of|/) ?\d+\W*)?(?:ページ|頁)?", re.IGNORECASE)
_LEADER = re.compile(r"(?:[.・…·] ?){6}\s*(?:\d+|[ivx]+)$")


@dataclass
class Paragraph:
    lines: list[Line]
    first_page: int
    last_page: int

    @property
    def text(self) -> str:
        return joined([line.text for line in self.lines])


def body_of(pages: Sequence[Page]) -> list[Page]:
    """Without running headers and footers, page numbers and tables of contents."""
    marginal = [list(_in_margins(page)) for page in pages]
    counts = Counter(key for lines in marginal for key in {_key(line) for line in lines})
    # A book has one header for odd pages and one for even ones.
    often = max(2, min(len(pages) // 3, 5))
    running = (line for lines in marginal for line in lines if counts[_key(line)] >= often)
    # Where most pages have one, so have the rest, even if it says something else there.
    bands = Counter((round(line.top / 8), line.size) for line in running)

    def is_running(line: Line) -> bool:
        in_band = 2 * bands[round(line.top / 8), line.size] > len(pages)
        return in_band or counts[_key(line)] >= often or _PAGE_NUMBER.fullmatch(line.text) is not None

    bodies = []
    for page, lines in zip(pages, marginal, strict=True):
        dropped = set(filter(is_running, lines))
        kept = [line for line in page.lines if line not in dropped and not _LEADER.search(line.text[-40:])]
        bodies.append(page._replace(lines=kept))
    return bodies


def _in_margins(page: Page) -> Iterator[Line]:
    """Those that stand apart from the body. A table's header is on every page too, but has its rows close by."""
    lines = sorted(page.lines, key=lambda line: line.top)
    head = [line for line in lines if line.top < MARGIN * page.height]
    foot = [line for line in reversed(lines) if line.top + line.size > (1 - MARGIN) * page.height]
    for outer, run in ((head, lines), (foot, lines[::-1])):
        del outer[max(1, len(run) - 1) :]
        while outer and len(outer) < len(run) and _adjoins(outer[-1], run[len(outer)]):
            outer.pop()
        yield from (line for line in outer if not division(line.text))


def _adjoins(one: Line, other: Line) -> bool:
    are_rows = len(one.pieces) > 1 and len(other.pieces) > 1
    return abs(one.top - other.top) < (3 if are_rows else 1.3) * one.size


def _key(line: Line) -> tuple[str, int]:
    """What is the same from page to page: all but a page number at either end."""
    text = re.sub(r"^\W*(?:\d+|[ivx]+)\b|\b(?:\d+|[ivx]+)\W*(?:(?:of|/) ?\d+\W*)?$", "", line.text, count=1)
    return "".join(text.split()), round(line.top / 8)


def paragraphs(pages: Sequence[Page]) -> Iterator[Paragraph]:
    steps = (
        round((below.top - above.top) / above.size, 1)
        for page in pages
        for above, below in pairwise(page.lines)
        if 0.8 < (below.top - above.top) / above.size < 3 and _is_cut_off(above, page)
    )
    spacing = median_low(sorted(steps) or [1.2])
    widest = _right_edge([line for page in pages for line in page.lines])
    current: Paragraph | None = None
    edge = 0.0
    for number, page in enumerate(pages):
        for line, line_edge in zip(page.lines, _edges(page, widest), strict=True):
            if current and _continues(current, line, edge, spacing if current.last_page == number else None):
                current.lines.append(line)
                current.last_page = number
            else:
                if current:
                    yield current
                current = Paragraph([line], number, number)
            edge = line_edge
    if current:
        yield current


def _is_cut_off(line: Line, page: Page) -> bool:
    return line.right - line.left > page.width / 4 and not ends_sentence(line.text) and len(line.pieces) < 3


def _right_edge(lines: Sequence[Line]) -> float:
    ends = sorted(line.right for line in lines)
    return ends[len(ends) * 9 // 10] if ends else 0


def _edges(page: Page, widest: float) -> list[float]:
    """For each line, where its column ends."""
    long = [line for line in page.lines if line.right - line.left > page.width / 4]
    start = min((line.left for line in long), default=0)
    second = [line.left for line in long if line.left > start + page.width / 3]
    if len(second) < 4:
        edge = max(_right_edge(page.lines), min(widest, start + 0.85 * page.width), start + 0.6 * page.width)
        return [edge] * len(page.lines)
    gutter = median_low(second)
    first, last = _right_edge([line for line in long if line.right < gutter]), _right_edge(long)
    return [first if line.right < gutter else last for line in page.lines]


def cells_of(line: Line) -> int:
    """A gap after a list's marker or an article's number parts no cells."""
    if line.spans:
        return sum(line.spans)
    first = line.pieces[0].text
    is_label = typed_marker(f"{first}　A", {}) or division(first) or SECTION_NUMBER.fullmatch(first) or first == "—"
    return 1 if len(line.pieces) == 2 and is_label else len(line.pieces)


def _continues(paragraph: Paragraph, line: Line, edge: float, spacing: float | None) -> bool:
    """`spacing` is the usual step from line to line, and None at the top of a page."""
    above, text = paragraph.lines[-1], line.text
    if abs(above.size - line.size) > 0.08 * above.size or cells_of(line) > 1 or cells_of(above) > 1:
        return False
    ended = ends_sentence(above.text)
    if spacing and line.top - above.top > max(1.25 * spacing, 0 if ended else 2) * above.size:
        return False
    if len(paragraph.lines) == 1 and SECTION_NUMBER.fullmatch(above.text):
        return True
    if above.bold != line.bold and (ended or len(paragraph.lines) == 1):
        return False
    opens_item = typed_marker(text, {}) or re.match(r"\d+(?:\.\d+)+ |— |[注※]|Note", text) or division(text)
    if opens_item:
        # Mid-sentence, (2) or 第3条 may be a reference. It is not if it stands where the last item's marker did.
        first = paragraph.lines[0]
        in_list = typed_marker(first.text, {}) and line.left < first.left + line.size / 2
        if ended or in_list or text[0] in "•●":
            return False
    if ended and line.left > above.left + line.size / 2 and len(paragraph.lines) > 1:
        return False
    # A line was wrapped if the next word would not have fitted on it.
    word = re.match(r"[（「]?[!-~]*", text)
    if above.right + (2 + 0.55 * len(word[0] if word else "")) * line.size > edge:
        return True
    is_long = above.right - above.left > 0.8 * (edge - above.left)
    return not ended and not opens_item and (is_long or above.text.endswith(("、", ",")))
