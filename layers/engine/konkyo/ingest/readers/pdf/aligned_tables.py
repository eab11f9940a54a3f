"""Tables that only the alignment of their text shows."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from konkyo.ingest.passages.numbering import division, typed_marker
from konkyo.ingest.readers.markup import SECTION_NUMBER, Cell
from konkyo.ingest.readers.pdf.geometry import Box
from konkyo.ingest.readers.pdf.parts import RAISED, Line, Page, Piece, Table, closes, joined
from konkyo.ingest.readers.pdf.rows import is_figure, starts_row
from konkyo.ingest.report import Report

_OTHER_LABEL = re.compile(f"[—ア-ン]|{RAISED.pattern}")


def with_aligned_tables(page: Page, report: Report) -> Iterator[Line | Table]:
    flow, at = page.flow, 0
    while at < len(flow):
        lines = _stretch(flow, at)
        table, is_sure = _table(lines) if sum(len(line.pieces) > 1 for line in lines) > 1 else (None, True)
        if not is_sure:
            report.add("doubtful", page.place, lines[0].text)
        end = at + max(1, len(lines))
        yield from [table] if table else flow[at:end]
        at = end


def has_cells(line: Line) -> bool:
    """A gap after a list's marker or an article's number parts no cells."""
    first = line.pieces[0].text
    is_label = typed_marker(f"{first}　A", {}) or division(first) or SECTION_NUMBER.fullmatch(first)
    return len(line.pieces) > (2 if is_label or _OTHER_LABEL.fullmatch(first) else 1)


def _stretch(flow: Sequence[Line | Table], start: int) -> list[Line]:
    """The lines of a table that starts here."""
    first = flow[start]
    if not isinstance(first, Line) or not has_cells(first):
        return []
    lines, widest = [first], first
    for at in range(start + 1, len(flow)):
        line, above = flow[at], lines[-1]
        if not isinstance(line, Line) or (line.frame, line.edge) != (first.frame, first.edge):
            break
        step = (line.box.y - above.box.y) / line.size
        # Once there are rows, a wider gap than theirs ends the table.
        usual = max((below.box.y - upper.box.y for upper, below in pairwise(lines[-6:])), default=math.inf) / line.size
        if not 0 < step < min(5, max(2.6, 1.6 * usual)) or line.size > 1.15 * first.size:
            break
        covered = [column for column in widest.pieces if _overlap(line.pieces[0].box, column.box) > 0]
        if len(line.pieces) == 1 and (len(covered) > 1 or division(line.text) or typed_marker(line.text, {})):
            break
        lines.append(line)
        widest = max(widest, line, key=lambda each: len(each.pieces))
    # A last line that starts where the rows do may be the text after the table.
    while len(lines[-1].pieces) == 1 and lines[-1].box.left < first.pieces[0].box.right and _stands_apart(*lines[-2:]):
        lines.pop()
    return lines


def _stands_apart(above: Line, line: Line) -> bool:
    return line.ruled or closes(line.text) or line.bold or line.box.y - above.box.y > 1.45 * line.size


def _overlap(one: Box, other: Box) -> float:
    return min(one.right, other.right) - max(one.left, other.left)


def _table(lines: Sequence[Line]) -> tuple[Table | None, bool]:
    """And whether its lines leave no doubt."""
    tier = lines[0] if _is_upper_tier(lines) else None
    body = lines[1:] if tier else lines
    columns, are_plain = _columns(body)
    if any(sum(_overlap(piece.box, column) > 0 for column in columns) > 1 for line in body for piece in line.pieces):
        # Gaps that do not line up are those of justified text or of a diagram, unless they part figures.
        return None, sum(is_figure(piece.text) for line in body for piece in line.pieces) < len(body)
    rows, is_sure = _rows(body, columns)
    is_header = bool(tier) or (body[0].bold and not body[-1].bold) or _is_underlined(body, rows)
    cells = [
        [Cell(joined([piece.text for piece in cell]), is_header and not at) for cell in row]
        for at, row in enumerate(rows)
    ]
    above = [list(_upper_tier(tier, columns))] if tier else []
    return Table(above + cells, Box.around(line.box for line in lines), len(columns)), is_sure and are_plain


def _is_upper_tier(lines: Sequence[Line]) -> bool:
    """Whether the first line names groups of the columns that the second names."""
    first, second, *rest = lines
    has_figures = any(is_figure(piece.text) for line in rest for piece in line.pieces)
    is_words = not any(is_figure(piece.text) for piece in second.pieces)
    return (
        len(first.pieces) < len(second.pieces) and is_words and has_figures and not second.pieces[0].text[0].islower()
    )


def _upper_tier(line: Line, columns: Sequence[Box]) -> Iterator[Cell]:
    is_flush = all(any(abs(piece.box.left - column.left) < 2 for column in columns) for piece in line.pieces)
    stub = line.pieces[0] if _overlap(line.pieces[0].box, columns[0]) > 0 else None
    groups = line.pieces[bool(stub) :]
    yield Cell(stub.text if stub else "", header=True)
    for column in columns[1:]:
        if is_flush:
            yield Cell(next((p.text for p in reversed(groups) if p.box.left < column.right), ""), header=True)
        else:
            yield Cell(min(groups, key=lambda piece: abs(piece.box.x - column.x)).text, header=True)


def _columns(lines: Sequence[Line]) -> tuple[list[Box], bool]:
    """And whether every piece is under one. One that is not widens a neighbour, unless its line has a piece there."""
    columns: list[Box] = []
    are_plain = True
    for line in sorted(lines, key=lambda line: -len(line.pieces)):
        overlaps = [[at for at, box in enumerate(columns) if _overlap(piece.box, box) > 0] for piece in line.pieces]
        taken = {at for found in overlaps for at in found}
        known = len(columns)
        for piece, found in zip(line.pieces, overlaps, strict=True):
            if not found and known and (at := _neighbour(piece, columns[:known])) not in taken:
                are_plain = False
                found.append(at)
                taken.add(at)
            if len(found) == 1:
                columns[found[0]] = Box.around((columns[found[0]], piece.box))
            elif not found:
                columns.append(piece.box)
    return sorted(columns), are_plain


def _neighbour(piece: Piece, columns: Sequence[Box]) -> int:
    """Spreadsheets set a header to the left, and its numbers to the right."""
    before = [at for at, column in enumerate(columns) if column.left < piece.box.left]
    return max(before, key=columns.__getitem__) if before and is_figure(piece.text) else _column(piece, columns)


def _column(piece: Piece, columns: Sequence[Box]) -> int:
    return max(range(len(columns)), key=lambda at: _overlap(piece.box, columns[at]))


def _rows(lines: Sequence[Line], columns: Sequence[Box]) -> tuple[list[list[list[Piece]]], bool]:
    """Each cell's lines, and whether rules, spacing or full lines showed where each row begins."""
    steps = [(below.box.y - above.box.y) / below.size for above, below in pairwise(lines)]
    is_ruled = sum(line.ruled for line in lines[1:]) > 1 and 3 * sum(line.ruled for line in lines) >= len(lines)
    # A narrow column's longest line says nothing of where it would wrap.
    rooms = [column.width if column.width > 10 * lines[0].size else math.inf for column in columns]
    # The first step may be a header's.
    least, most = min(steps, default=0), max(steps[1:], default=0)
    rows: list[list[list[Piece]]] = []
    is_sure = True
    for line, step in zip(lines, [0, *steps], strict=True):
        slots: list[Piece | None] = [None] * len(columns)
        for piece in line.pieces:
            earlier = slots[at := _column(piece, columns)]
            slots[at] = (
                Piece(f"{earlier.text} {piece.text}", Box.around((earlier.box, piece.box))) if earlier else piece
            )
        if not rows or line.ruled:
            starts = True
        elif step < 0.95:
            starts = False
        else:
            last = [cell[-1] if cell else None for cell in rows[-1]]
            starts = starts_row(last, slots, rooms)
            is_tight = step < 1.5 and step < 0.85 * most
            has_figures = any(
                a and b and is_figure(a.text) and is_figure(b.text) for a, b in zip(last, slots, strict=True)
            )
            if (is_ruled or is_tight) and not has_figures and not all(slots):
                starts = False
            elif step > max(1.2 * least, 1.5) and least >= 0.95 and len(line.pieces) > 1:
                starts = True
            elif not starts or len(line.pieces) == 1:
                is_sure = False
        if starts:
            rows.append([[] for _ in columns])
        for cell, found in zip(rows[-1], slots, strict=True):
            cell += filter(None, [found])
    return rows, is_sure


def _is_underlined(lines: Sequence[Line], rows: list[list[list[Piece]]]) -> bool:
    """Whether the one rule inside the table is under its first row."""
    ruled = [line for line in lines[1:] if line.ruled]
    return len(rows) > 2 and len(ruled) == 1 and any(ruled[0].pieces[0] in cell for cell in rows[1])
