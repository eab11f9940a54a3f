"""The letters in a grid, as a table."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from konkyo.ingest.passages.numbering import division
from konkyo.ingest.readers.markup import Cell
from konkyo.ingest.readers.pdf.geometry import Box, gutters
from konkyo.ingest.readers.pdf.lines import lines_of
from konkyo.ingest.readers.pdf.parts import Letter, Line, Piece, Table, closes, is_wide, joined
from konkyo.ingest.readers.pdf.rows import is_figure, runs_on, starts_row
from konkyo.ingest.readers.pdf.rulings import Grid

_PADDING = 11
"""What the two sides of a cell usually leave free, in points."""
_LONGEST_LONE_ROW = 6
"""A single row with more lines is a page's layout, not a table."""


class _Cell(NamedTuple):
    rows: range
    columns: range
    box: Box
    letters: list[Letter]
    lines: list[Line]

    @property
    def pieces(self) -> list[Piece]:
        """One for each line."""
        return [Piece(_unspaced(line.text), line.box) for line in self.lines]

    @property
    def text(self) -> str:
        return joined([piece.text for piece in self.pieces])


def read_grid(grid: Grid, letters: Sequence[Letter], shaded: Sequence[Box]) -> Iterator[Table | list[Letter]]:
    """Its tables, and the letters of the parts that are only framed text. `letters` may start just above it."""
    top = min(letter.box.top for letter in letters)
    ys = [top, *grid.ys] if min(letter.box.y for letter in letters) < grid.ys[0] else grid.ys
    if len(grid.xs) < 3:
        yield list(letters)
        return
    cells = _cells(grid, grid.xs, ys, letters)
    if unruled := list(_unruled_columns(cells)):
        cells = _cells(grid, sorted([*grid.xs, *unruled]), ys, letters)
    width = max(cell.columns.stop for cell in cells)
    bands = [list(band) for _, band in groupby(cells, lambda cell: cell.rows.start)]
    for is_prose, group in groupby(bands, lambda band: len(band[0].columns) == width and _is_prose(band[0])):
        part = list(group)
        if is_prose:
            yield from (band[0].letters for band in part)
        elif rows := list(_rows(part, shaded)):
            yield Table(rows, Box.around(cell.box for band in part for cell in band), width)
        else:
            yield [letter for band in part for cell in band for letter in cell.letters]


def is_header_above(grid: Grid, letters: Sequence[Letter]) -> bool:
    """Whether these letters, just above the grid, name its columns."""
    lines = lines_of(letters)
    if len(lines) != 1 or len(lines[0].pieces) < max(2, len(grid.xs) - 2):
        return False
    columns = [_column(piece, grid.xs) for piece in lines[0].pieces]
    return None not in columns and len(set(columns)) == len(columns)


def _cells(grid: Grid, xs: Sequence[float], ys: Sequence[float], letters: Sequence[Letter]) -> list[_Cell]:
    """From the top left. They fill the grid."""
    slots: dict[tuple[int, int], list[Letter]] = defaultdict(list)
    for letter in letters:
        row, column = bisect_right(ys, letter.box.y, 1, len(ys) - 1), bisect_right(xs, letter.box.x, 1, len(xs) - 1)
        slots[row - 1, column - 1].append(letter)
    cells = []
    for rows, columns in _spans(grid, xs, ys):
        whole = _cell(rows, columns, xs, ys, slots)
        is_one_ruled_column = set(grid.xs).isdisjoint(xs[columns.start + 1 : columns.stop])
        if len(columns) > 1 and (is_one_ruled_column or _parts_by_column(whole, xs)):
            cells += [_cell(rows, range(column, column + 1), xs, ys, slots) for column in columns]
        elif len(rows) > 1 and _parts_by_row(whole, ys):
            cells += [_cell(range(row, row + 1), columns, xs, ys, slots) for row in rows]
        else:
            cells.append(whole)
    return sorted(cells, key=lambda cell: (cell.rows.start, cell.columns.start))


def _spans(grid: Grid, xs: Sequence[float], ys: Sequence[float]) -> Iterator[tuple[range, range]]:
    taken: set[tuple[int, int]] = set()
    for row, (top, bottom) in enumerate(pairwise(ys)):
        for column in range(len(xs) - 1):
            if (row, column) in taken:
                continue
            right, below = column + 1, row + 1
            while (
                right < len(xs) - 1 and (row, right) not in taken and not grid.has_wall(xs[right], (top + bottom) / 2)
            ):
                right += 1
            middles = [(xs[at] + xs[at + 1]) / 2 for at in range(column, right)]
            while below < len(ys) - 1 and not any(grid.has_floor(ys[below], x) for x in middles):
                if any(grid.has_wall(x, (ys[below] + ys[below + 1]) / 2) for x in xs[column + 1 : right]):
                    break
                below += 1
            taken.update((down, across) for down in range(row, below) for across in range(column, right))
            yield range(row, below), range(column, right)


def _cell(
    rows: range, columns: range, xs: Sequence[float], ys: Sequence[float], slots: dict[tuple[int, int], list[Letter]]
) -> _Cell:
    letters = [letter for row in rows for column in columns for letter in slots.get((row, column), ())]
    box = Box(xs[columns.start], ys[rows.start], xs[columns.stop], ys[rows.stop])
    return _Cell(rows, columns, box, letters, lines_of(letters))


def _column(piece: Piece, xs: Sequence[float]) -> int | None:
    """None if it crosses from one into another."""
    column = bisect_right(xs, piece.box.left + 1)
    return column if column == bisect_right(xs, piece.box.right - 1) else None


def _parts_by_column(cell: _Cell, xs: Sequence[float]) -> bool:
    """Whether it is several cells with no rule between them, as in a shaded header."""
    columns = {_column(piece, xs) for line in cell.lines for piece in line.pieces}
    is_spaced_out = any(_unspaced(line.text) != line.text for line in cell.lines) and len(columns) != len(cell.columns)
    return None not in columns and len(columns) > 1 and not is_spaced_out


def _parts_by_row(cell: _Cell, ys: Sequence[float]) -> bool:
    """Whether it has a value for each row, with no rule between them."""
    rows = [bisect_right(ys, line.box.y) - 1 for line in cell.lines]
    return rows == list(cell.rows) and all(is_figure(line.text) for line in cell.lines)


def _unruled_columns(cells: Sequence[_Cell]) -> Iterator[float]:
    """Where a ruled column holds several, each with its own header."""
    by_column: dict[range, list[_Cell]] = defaultdict(list)
    for cell in cells:
        if cell.lines:
            by_column[cell.columns].append(cell)
    for columns, held in by_column.items():
        lines = [line for cell in held for line in cell.lines]
        if len(columns) == 1 and len(lines) > 2 and _unspaced(lines[0].text) == lines[0].text:
            for left, right in gutters(piece.box for line in lines for piece in line.pieces):
                if lines[0].box.left < left and right < lines[0].box.right:
                    yield (left + right) / 2


def _unspaced(text: str) -> str:
    """勤 続 期 間 is one word, spread to fill its cell."""
    words = text.split()
    return "".join(words) if all(len(word) == 1 and is_wide(word) and word.isalnum() for word in words) else text


def _is_prose(cell: _Cell) -> bool:
    return any(closes(line.text) or division(line.text) for line in cell.lines) or len(cell.lines) > 2


def _rows(bands: Sequence[list[_Cell]], shaded: Sequence[Box]) -> Iterator[list[Cell]]:
    """Nothing, if they are no table."""
    if all(sum(bool(cell.lines) for cell in band) < 2 for band in bands):
        return
    stands_out = [_stands_out(band, shaded) for band in bands]
    heads = stands_out.index(False) if False in stands_out else 0
    # Where the rows differ in their shading by turns, only the first can be a header.
    heads = min(heads, 1) if any(stands_out[heads:]) else heads
    starts = [band[0].rows.start for band in bands]
    is_one_body = len(bands) - max(heads, 1) <= 1
    spanned = {row for band in bands for cell in band if len(cell.rows) > 1 for row in cell.rows}
    for index, band in enumerate(bands):
        may_part = starts[index] not in spanned and (index >= max(heads, 1) or len(bands) == 1)
        if may_part and (rows := _unruled_rows(band, is_one_body=is_one_body)):
            firsts, lasts = ([cell.lines[at].bold for cell in band if cell.lines] for at in (0, -1))
            has_header = not index and all(firsts) and not all(lasts)
            yield from [[cell._replace(header=has_header) for cell in rows[0]], *rows[1:]]
        elif len(bands) > 1 or all(len(cell.lines) <= _LONGEST_LONE_ROW for cell in band):
            yield [
                Cell(cell.text, index < heads, bisect_right(starts, cell.rows[-1]) - index, len(cell.columns))
                for cell in band
            ]


def _stands_out(band: Sequence[_Cell], shaded: Sequence[Box]) -> bool:
    filled = [cell for cell in band if cell.lines]
    is_bold = all(line.bold for cell in filled for line in cell.lines)
    return is_bold or all(any(box.holds(cell.lines[0].box) for box in shaded) for cell in filled)


def _unruled_rows(band: Sequence[_Cell], *, is_one_body: bool) -> list[list[Cell]]:
    """The rows that stand between two rules, if there are several."""
    long = [cell for cell in band if len(cell.lines) > 1]
    lists = [
        cell for cell in long if not any(runs_on(*pair, cell.box.width - _PADDING) for pair in pairwise(cell.pieces))
    ]
    has_figures = len(long) > 1 and any(all(is_figure(piece.text) for piece in cell.pieces) for cell in lists)
    if not has_figures and not (is_one_body and _line_up(band, lists)):
        return []
    count = len(long[0].lines)
    # A lone line in the first column names the whole group.
    labels = [cell for cell in band[:1] if len(cell.lines) == 1]
    if lists == long and all(len(cell.lines) in (0, count) for cell in band[len(labels) :]):
        texts = [[piece.text for piece in cell.pieces] or [""] * count for cell in band[len(labels) :]]
        rows = [list(row) for row in zip(*texts, strict=True)]
    else:
        rows = _by_height(band[len(labels) :])
    return [
        [
            Cell(text, columns=len(cell.columns))
            for text, cell in zip([each.text for each in labels] + row, band, strict=True)
        ]
        for row in rows
    ]


def _line_up(band: Sequence[_Cell], lists: Sequence[_Cell]) -> bool:
    """Whether several lines of a cell that does not wrap have each a value beside them."""
    for cell in lists[:1]:
        beside = [line for other in band if other is not cell for line in other.lines]
        pairs = {at for at, line in enumerate(cell.lines) for other in beside if abs(other.box.y - line.box.y) < 2}
        return len(pairs) > 2 or (len(pairs) == 2 and any(is_figure(line.text) for line in beside))
    return False


def _by_height(band: Sequence[_Cell]) -> list[list[str]]:
    placed = sorted(
        ((piece, at) for at, cell in enumerate(band) for piece in cell.pieces), key=lambda each: each[0].box.y
    )
    lines: list[list[Piece | None]] = []
    y = -1e9
    for piece, at in placed:
        if piece.box.y - y > 0.7 * piece.box.height or lines[-1][at]:
            lines.append([None] * len(band))
            y = piece.box.y
        lines[-1][at] = piece
    rooms = [cell.box.width - _PADDING for cell in band]
    rows: list[list[list[Piece]]] = []
    for line in lines:
        if not rows or starts_row([cell[-1] if cell else None for cell in rows[-1]], line, rooms):
            rows.append([[] for _ in band])
        for cell, found in zip(rows[-1], line, strict=True):
            cell += filter(None, [found])
    return [[joined([piece.text for piece in cell]) for cell in row] for row in rows]
