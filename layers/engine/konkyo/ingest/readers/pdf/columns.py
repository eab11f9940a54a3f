"""Reading order: down the page, and column by column where it has columns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from konkyo.ingest.readers.pdf.geometry import MARGIN, Box
from konkyo.ingest.readers.pdf.lines import Run, line_of, rows_of
from konkyo.ingest.readers.pdf.parts import Line, Piece, Table, closes, is_wide

_NARROWEST = 9
"""Of a column of prose, in sizes of its letters."""
_MOST_GUTTERS = 40
_DEEPEST = 12


class Inset(NamedTuple):
    """A table or a frame, whose own text is already in order."""

    flow: Sequence[Line | Table]
    box: Box
    order: int


_Part = Run | Inset
_Row = Sequence[_Part]


def in_reading_order(runs: Sequence[Run], insets: Sequence[Inset], page: Box) -> list[Line | Table]:
    rows = _rows([*runs, *insets])
    # Running headers and footers belong to no column.
    gaps = [at for at in range(1, len(rows)) if _gap(rows[at - 1], rows[at]) > 1.2]
    head = max((at for at in gaps if rows[at - 1][0].box.bottom < MARGIN * page.height), default=0)
    foot = min((at for at in gaps if rows[at][0].box.top > (1 - MARGIN) * page.height), default=len(rows))
    return [*_across(rows[:head], None), *_ordered(rows[head:foot], None, 0), *_across(rows[foot:], None)]


def _rows(parts: Sequence[_Part]) -> list[_Row]:
    rows: list[_Row] = [*rows_of(part for part in parts if isinstance(part, Run))]
    rows += [[part] for part in parts if isinstance(part, Inset)]
    return sorted(rows, key=lambda row: (round(row[0].box.top / 4), row[0].box.left))


def _runs(parts: Sequence[_Part]) -> list[Run]:
    return [part for part in parts if isinstance(part, Run)]


def _gap(above: _Row, below: _Row) -> float:
    size = min((run.size for run in _runs([*above, *below])), default=10)
    return (below[0].box.top - above[0].box.bottom) / size


def _across(rows: Sequence[_Row], edge: float | None) -> Iterator[Line | Table]:
    for row in rows:
        if isinstance(row[0], Inset):
            yield from row[0].flow
        else:
            line = line_of(_runs(row))
            line.edge = edge
            yield line


def _ordered(rows: Sequence[_Row], edge: float | None, depth: int) -> Iterator[Line | Table]:
    for start, end, x in sorted(_gutters(rows), key=lambda found: found[0] - found[1]) if depth < _DEEPEST else ():
        if columns := _columns(rows[start:end], x):
            yield from _ordered(rows[:start], edge, depth + 1)
            for column in columns:
                yield from _ordered(_rows(column), max(part.box.right for part in column), depth + 1)
            yield from _ordered(rows[end:], edge, depth + 1)
            return
    yield from _across(rows, edge)


def _gutters(rows: Sequence[_Row]) -> Iterator[tuple[int, int, float]]:
    """Stretches of rows that nothing crosses at a place where several lines start."""
    runs = [run for row in rows for run in _runs(row)]
    if not runs:
        return
    size, left = median(run.size for run in runs), min(run.box.left for run in runs)
    starts = Counter(round(run.box.left) for run in runs if run.box.left > left + _NARROWEST * size)
    for start in (start for start, count in starts.most_common(_MOST_GUTTERS) if count > 1):
        x = start - 1.5
        is_clear = [not any(p.box.left < x and p.box.right > start + 0.5 for p in row) for row in rows]
        for clear, group in groupby(range(len(rows)), is_clear.__getitem__):
            stretch = list(group)
            if clear and len(right := [at for at in stretch if rows[at][-1].box.left >= x]) > 1:
                # The gutter may run on through something else, above or below.
                cuts = [n for n in range(1, len(right)) if _gap(rows[right[n - 1]], rows[right[n]]) > 2.5]
                for first, last in dict.fromkeys([(0, len(right)), *pairwise([0, *cuts, len(right)])]):
                    limit = right[last] if last < len(right) else stretch[-1] + 1
                    yield right[first], _end(rows, right[first:last], limit, x), x


def _end(rows: Sequence[_Row], right: Sequence[int], limit: int, x: float) -> int:
    """Where the columns end. The first may be the longer, but what follows both is drawn after them."""
    parts = [part for row in rows[right[0] : right[-1] + 1] for part in row]
    second = [part.order for part in parts if part.box.left >= x]
    first, last = min(second), max(second)
    by_column = all(part.order < first for part in parts if part.box.left < x)
    for at in range(right[-1] + 1, limit):
        if rows[at][0].order > last and (by_column or _gap(rows[at - 1], rows[at]) > 0.8):
            return at
    return limit


def _columns(rows: Sequence[_Row], x: float) -> list[list[_Part]]:
    """The parts on the two sides of `x` in the order to read them, or nothing if they are the cells of rows."""
    parts = sorted((part for row in rows for part in row), key=lambda part: part.order)
    left, right = [part for part in parts if part.box.left < x], [part for part in parts if part.box.left >= x]
    sides = [list(map(line_of, rows_of(_runs(side)))) for side in (left, right)]
    if min(map(len, sides)) < 2:
        return []
    inner = [line.pieces[-1] for line in sides[0]], [_first_words(line) for line in sides[1]]
    prose = [_is_prose(pieces) for pieces in inner]
    shared = sum(row[0].box.left < x <= row[-1].box.left for row in rows)
    turns = [
        list(group) for _, group in groupby((part for part in parts if part.order >= 0), lambda part: part.box.left < x)
    ]
    if len(turns) == 2:
        are_wide = all(median(piece.box.width / piece.box.height for piece in side) > 12 for side in inner)
        return [left, right] if any(prose) or are_wide or shared < 0.6 * min(map(len, sides)) else []
    if not all(prose):
        return []
    # Unless they were drawn line by line, the file's own order tells which paragraphs belong side by side.
    return [left, right] if len(turns) > shared or parts[0].order < 0 else turns


def _first_words(line: Line) -> Piece:
    """Past any marker of a list."""
    return next((piece for piece in line.pieces if piece.box.width > 4 * line.size), line.pieces[0])


def _is_prose(pieces: Sequence[Piece]) -> bool:
    """Whether sentences run on from line to line."""
    box, size = Box.around(piece.box for piece in pieces), pieces[0].box.height
    wrapped = sum(
        not closes(above.text)
        and (
            above.box.right > box.right - 1.6 * size
            if is_wide(below.text[0])
            else below.text[0].islower() and above.box.width > 0.6 * box.width
        )
        for above, below in pairwise(pieces)
    )
    has_sentence = len(pieces) > 5 or any(closes(piece.text) or re.search("[。、]", piece.text) for piece in pieces)
    return box.width > _NARROWEST * size and has_sentence and wrapped >= 0.3 * len(pieces)
