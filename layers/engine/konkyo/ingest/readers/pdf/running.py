"""Running headers and footers, page numbers and tables of contents: none of them is knowledge."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from konkyo.ingest.passages.numbering import division
from konkyo.ingest.passages.outline import CONTENTS
from konkyo.ingest.readers.pdf.geometry import MARGIN
from konkyo.ingest.readers.pdf.parts import LARGE, RAISED, Line, Page, Table, closes
from konkyo.ingest.report import Report
from konkyo.ingest.tables import fold_header

_NUMBER = r"(?:\d{1,4}|[ivx]{1,6})"
_PAGE_NUMBER = re.compile(
    rf"(?:page|p\.)?\W{{0,4}}{_NUMBER}\W{{0,4}}(?:(?:of|/) ?\d{{1,4}}\W{{0,4}})?(?:ページ|頁)?", re.I
)
_NUMBER_AT_AN_END = re.compile(rf"^\W{{0,4}}{_NUMBER}\b|\b{_NUMBER}\W{{0,4}}(?:(?:of|/) ?\d{{1,4}}\W{{0,4}})?$")
_NAMES_A_PAGE = re.compile(r"\b(?:page|p\.) ?\d|\d ?(?:ページ|頁)|\d ?(?:/|of) ?\d|[|–—-] \d+\W*$", re.I)
_PAGE_AT_THE_END = re.compile(rf"{_NUMBER}$")


def drop_running_lines(pages: Sequence[Page], body: float, report: Report) -> None:
    """`body` is the size of the document's text."""
    marginal = [list(_in_margins(page)) for page in pages]
    counts = Counter(key for lines in marginal for key in {_key(line, body) for line in lines})
    # A book has one header for odd pages and one for even ones.
    often = max(2, min(len(pages) // 3, 5))
    bands = Counter(_band(line) for lines in marginal for line in lines if counts[_key(line, body)] >= often)
    last_on: dict[str, int] = {}
    for page, lines in zip(pages, marginal, strict=True):
        for line in lines:
            if _PAGE_NUMBER.fullmatch(line.text):
                page.drop([line])
                continue
            if line.box.top < page.box.y and _may_be_heading(line, body):
                # It heads the first of the pages that it runs over.
                is_on_most = 2 * counts[_key(line, body)] > len(pages)
                is_running = line.text in last_on and (is_on_most or last_on[line.text] == page.number - 1)
                last_on[line.text] = page.number
            else:
                # Where most pages have one, so have the rest, even if it says something else there.
                in_band = 2 * bands[_band(line)] > len(pages) and not closes(line.text)
                is_running = in_band or counts[_key(line, body)] >= often
            if is_running:
                report.add("running", "", _NUMBER_AT_AN_END.sub("", line.text))
                page.drop([line])


def _in_margins(page: Page) -> Iterator[Line]:
    """Those that stand apart from the body. A table's header is on every page too, but has its rows close by."""
    parts = sorted(page.flow, key=lambda part: part.box.top)
    head = takewhile(lambda part: part.box.top < MARGIN * page.box.height, parts)
    foot = takewhile(lambda part: part.box.bottom > (1 - MARGIN) * page.box.height, reversed(parts))
    for margin, run in ((head, parts), (foot, parts[::-1])):
        outer = list(takewhile(lambda part: isinstance(part, Line), margin))[: max(1, len(run) - 1)]
        while outer and len(outer) < len(run) and _adjoins(outer[-1], run[len(outer)]):
            outer.pop()
        yield from (line for line in outer if isinstance(line, Line))


def _adjoins(one: Line | Table, other: Line | Table) -> bool:
    if not isinstance(one, Line) or not isinstance(other, Line):
        return False
    are_rows = len(one.pieces) > 1 and len(other.pieces) > 1
    return abs(one.box.top - other.box.top) < (3 if are_rows else 1.3) * one.size


def _may_be_heading(line: Line, body: float) -> bool:
    stands_out = line.size > LARGE * body or (line.bold and line.size >= body) or division(line.text) is not None
    return stands_out and not _has_page_number(line)


def _has_page_number(line: Line) -> bool:
    is_apart = len(line.pieces) > 1 and _PAGE_NUMBER.fullmatch(line.pieces[-1].text)
    return bool(is_apart or _NAMES_A_PAGE.search(line.text[-200:]))


def _key(line: Line, body: float) -> tuple[str, int]:
    """What is the same from page to page. The number of "Grade 2", in the size of the text, is no page's."""
    text = line.text[:300]
    if (line.size < body or _has_page_number(line)) and not closes(text):
        text = _NUMBER_AT_AN_END.sub("", text, count=1)
    return "".join(text.split()), _band(line)[0]


def _band(line: Line) -> tuple[int, float]:
    return round(line.box.top / 8), line.size


def drop_contents(pages: Sequence[Page], report: Report) -> None:
    """A table of contents lists lines that come again later. A price list with dotted lines does not."""
    titles = {line: _title(line) for page in pages for line in page.lines}
    later = Counter(fold_header(RAISED.sub("", line.text)) for line in titles)
    goes_on = False
    for page in pages:
        lines, listed = page.lines, []
        for at, line in enumerate(lines):
            later[fold_header(RAISED.sub("", line.text))] -= 1
            if titles[line] and later[titles[line]] > 0 and not closes(line.text):
                listed.append(at)
        entries = [at for at, line in enumerate(lines) if _is_entry(line, len(pages))]
        heading = [at for at, line in enumerate(lines) if titles[line] in CONTENTS]
        if not (goes_on or heading or 2 * len(set(entries) & set(listed)) > len(entries) > 1):
            continue
        first = 0 if goes_on else min(heading or entries)
        last = first + len(list(takewhile(lambda line: not closes(line.text), lines[first:])))
        # The first heading of the text may follow on the same page. It does not come again.
        known = [at for at in {*listed, *entries} if first <= at < last]
        if goes_on := len(known) > 1 and 2 * len(known) >= max(known) - first:
            goes_on = last == len(lines)
            page.drop(lines[first : max(known) + 1])
            report.add("running", page.place)


def _is_entry(line: Line, pages: int) -> bool:
    number = line.pieces[-1].text
    is_page = (
        int(number) <= 2 * pages + 10 if number.isdecimal() and len(number) < 5 else _PAGE_AT_THE_END.fullmatch(number)
    )
    return len(line.pieces) > 1 and bool(is_page)


def _title(line: Line) -> str:
    has_page = len(line.pieces) > 1 and _PAGE_AT_THE_END.fullmatch(line.pieces[-1].text)
    return fold_header(" ".join(piece.text for piece in line.pieces[: -1 if has_page else None]))
