"""A page's letters as lines, and as rows where a table is ruled."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from konkyo.ingest.readers.markup import SECTION_NUMBER
from konkyo.ingest.readers.pdf_rulings import NEAR, Box, Rulings

MARGIN = 0.12
"""The share of a page's height in which running headers and footers stand."""
_CELL_GAP = 1.2
"""In characters."""
# Fonts give some kanji as radicals and some letters as ligatures, which nobody would search for.
_LOOKALIKES = re.compile("[\u2f00-\u2fd5\ufb00-\ufb06\ufe10-\ufe19\ufe30-\ufe48]")
_RADICALS = str.maketrans("⺟⺠⻄⻑⻘⻝⻣⻤⻨⻩⻫⻭⻯⻲戶黑", "母民西長青食骨鬼麦黄斉歯竜亀戸黒")


class Piece(NamedTuple):
    text: str
    left: float
    right: float


class Line(NamedTuple):
    pieces: tuple[Piece, ...]
    """Wide gaps part them."""
    top: float
    """How far down the page it is. Vertical writing is turned to read as horizontal."""
    size: float
    bold: bool
    spans: tuple[int, ...] = ()
    """If it is a row of a ruled table, whose pieces are the cells: how many columns each covers."""

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)

    @property
    def left(self) -> float:
        return self.pieces[0].left

    @property
    def right(self) -> float:
        return self.pieces[-1].right


class Page(NamedTuple):
    lines: list[Line]
    width: float
    height: float
    scanned: bool
    """A picture covers most of it."""


class Style(NamedTuple):
    size: float
    bold: bool
    seen: bool
    painted: bool
    symbol: bool = False
    """Its font holds signs, not letters."""


class Char(NamedTuple):
    text: str
    box: Box
    style: Style


def joined(texts: Sequence[str]) -> str:
    return texts[0] + "".join(_joint(above, below) + below for above, below in pairwise(texts))


def _joint(above: str, below: str) -> str:
    wide = any(unicodedata.east_asian_width(char) in "WF" for char in above[-1:] + below[:1])
    if SECTION_NUMBER.fullmatch(above) and "." in above:
        return " "
    return "" if wide or re.search(r"\w[-/]$", above[-2:]) else " "


def page_of(chars: list[Char], box: Box, rulings: Rulings, scanned: bool) -> Page:
    left, bottom, right, top = box
    runs = list(_runs(chars))
    loose = [char for run in runs if len(run) < 5 for char in run]
    if _is_vertical(loose) and 3 * len(loose) > len(chars):
        turned = (char._replace(box=(-char.box[3], char.box[0], -char.box[1], char.box[2])) for char in loose)
        level = (_line(run, top) for run in runs if len(run) >= 5)
        lines = [line for line in level if MARGIN < line.top / (top - bottom) < 1 - MARGIN]
        return Page(lines + _lines(turned, right), top - bottom, right - left, scanned)
    lines = []
    cells = _cells(chars, rulings, (right - left) * (top - bottom))
    for is_ruled, group in groupby(zip(cells, chars, strict=True), lambda pair: pair[0] is not None):
        placed = list(group)
        rows = list(_rows(placed, top)) if is_ruled else []
        lines += rows or _lines((char for _, char in placed), top)
    return Page(lines, right - left, top - bottom, scanned)


def _is_vertical(chars: list[Char]) -> bool:
    boxes = [char.box for char in chars if char.text != " "]
    falls = sum(abs(one[0] - two[0]) < one[1] - two[1] for one, two in pairwise(boxes))
    return falls > 20 and 3 * falls > 2 * len(boxes)


def _cells(chars: list[Char], rulings: Rulings, area: float) -> Iterator[Box | None]:
    """The ruled cell that each letter stands in. A frame round much of the page is none."""
    cell = None
    for char in chars:
        if char.text != " ":
            cell = rulings.cell(char.box)
            if cell and (cell[2] - cell[0]) * (cell[3] - cell[1]) > area / 2:
                cell = None
        yield cell


def _rows(placed: list[tuple[Box | None, Char]], page_top: float) -> Iterator[Line]:
    """Nothing, if the cells make only one column. A cell that is merged downwards is in each of its rows."""
    cells: dict[Box, list[Char]] = {}
    for box, char in placed:
        assert box
        cells.setdefault(box, []).append(char)
    columns = _distinct(edge for box in cells for edge in (box[0], box[2]))
    texts: dict[tuple[float, ...], list[Line]] = {box: _lines(chars, page_top) for box, chars in cells.items()}
    for bottom, top in reversed(list(pairwise(_distinct(edge for box in cells for edge in (box[1], box[3]))))):
        row = [box for box in cells if box[1] < (bottom + top) / 2 < box[3]]
        if len(columns) < 3 or not row:
            continue
        pieces, spans = [], []
        for place, group in groupby(pairwise(columns), partial(_covering, row)):
            covered = list(group)
            text = joined([line.text for line in texts[place]]) if place in texts else ""
            pieces.append(Piece(text, covered[0][0], covered[-1][1]))
            spans.append(len(covered))
        lines = [line for box in row for line in texts[box]]
        yield Line(tuple(pieces), page_top - top, lines[0].size, all(line.bold for line in lines), tuple(spans))


def _covering(row: list[Box], ends: tuple[float, float]) -> tuple[float, ...]:
    """The cell over a column, or if it is empty the column itself."""
    return next((box for box in row if box[0] < sum(ends) / 2 < box[2]), ends)


def _distinct(edges: Iterable[float]) -> list[float]:
    ordered = sorted(edges)
    return ordered[:1] + [edge for before, edge in pairwise(ordered) if edge - before > NEAR]


def _lines(chars: Iterable[Char], page_top: float) -> list[Line]:
    return [_line(run, page_top) for run in _runs(chars)]


def _runs(chars: Iterable[Char]) -> Iterator[list[Char]]:
    """Letters that stand side by side, in the order of the file, which keeps columns apart."""
    run: list[Char] = []
    last: Char | None = None
    for char in chars:
        if char.text != " ":
            if last and not _beside(last, char):
                yield run
                run = []
            last = char
        if last:
            run.append(char)
    if run:
        yield run


def _beside(left: Char, right: Char) -> bool:
    overlap = min(left.box[3], right.box[3]) - max(left.box[1], right.box[1])
    smaller = min(left.style.size, right.style.size)
    return (
        overlap > 0.45 * min(smaller, left.box[3] - left.box[1], right.box[3] - right.box[1])
        and right.box[0] > left.box[0] - smaller
    )


def _line(chars: list[Char], page_top: float) -> Line:
    ink = [char for char in chars if char.text != " "]
    size = Counter(char.style.size for char in ink).most_common(1)[0][0]
    # Word draws its bullets from fonts of signs, or as the letter o.
    if len(ink) > 1 and chars[1].text == " " and (ink[0].style.symbol or _is_hollow_bullet(ink, size)):
        chars = [chars[0]._replace(text="•"), *chars[1:]]
    pieces: list[Piece] = []
    text, left, right = "", ink[0].box[0], ink[0].box[2]
    baseline, raised = median(char.box[1] for char in ink), False
    for char in chars:
        if char.text != " ":
            # Without a mark, 30 days with footnote 1 would read as 301.
            was, raised = raised, char.style.size < 0.85 * size and char.box[1] > baseline + 0.2 * size
            text += "^" * (raised and not was and char.text.isdigit() and bool(text))
            if char.box[0] - right > _CELL_GAP * size:
                pieces.append(Piece(_tidy(text), left, right))
                text, left = "", char.box[0]
            right = char.box[2]
        text += char.text
    pieces.append(Piece(_tidy(text), left, right))
    top = page_top - median(char.box[3] for char in ink)
    return Line(
        tuple(pieces),
        top,
        size,
        all(char.style.bold for char in ink if char.text.isalnum()) and any(char.style.bold for char in ink),
    )


def _is_hollow_bullet(ink: list[Char], size: float) -> bool:
    return ink[0].text == "o" and ink[1].box[0] - ink[0].box[2] > 0.6 * size


def _tidy(text: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _LOOKALIKES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), " ".join(text.split()))
    return text.translate(_RADICALS).replace("\xad", "-")
