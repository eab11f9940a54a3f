"""Tables inside documents: each row becomes a line that names its own columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from konkyo.ingest.passages.blocks import Block

# Headers and merged cells are repeated in every row, so what may be repeated is bounded.
_WIDEST_SPAN = 64
_LONGEST_REPEATED = 200
_MOST_HEADER_ROWS = 4


@dataclass(slots=True, eq=False)
class Cell:
    text: str
    header: bool = False
    rows: int = 1
    columns: int = 1


class GridRow(NamedTuple):
    line: int
    cells: list[Cell]


@dataclass
class Grid:
    rows: list[GridRow] = field(default_factory=list)

    def block(self, depth: int) -> Block | None:
        rows = [row for row in _spread(self.rows) if any(cell.text for cell in row.cells)]
        if not rows:
            return None
        count = _header_rows(rows)
        labels = [_label(rows[:count], column) for column in range(max(len(row.cells) for row in rows))]
        used = {column for row in rows[count:] for column, cell in enumerate(row.cells) if cell.text}
        if any(len(label) > _LONGEST_REPEATED for label in labels):
            count, labels = 0, [""] * len(labels)
        lines = [_row(row, labels) for row in rows[count:]]
        # A first row that may be a header, or names a column that no row fills, is shown as it stands.
        top = ""
        if any(label and column not in used for column, label in enumerate(labels)):
            top = " | ".join(filter(None, labels))
        elif not count and len(labels) > 2 and len(lines) > 1:
            top = lines.pop(0).text
        return Block(top, rows[0].line, rows[0].line, depth, table=True, children=lines)


def _spread(rows: Sequence[GridRow]) -> list[GridRow]:
    """Puts a merged cell in every place that it covers."""
    spread = []
    hanging: dict[int, tuple[Cell, int]] = {}
    for index, row in enumerate(rows):
        placed = {column: cell for column, (cell, until) in hanging.items() if index < until}
        column = 0
        for cell in row.cells:
            while column in placed:
                column += 1
            for _ in range(max(1, min(cell.columns, _WIDEST_SPAN - column))):
                placed[column] = cell
                if cell.rows > 1 and column < _WIDEST_SPAN:
                    hanging[column] = (cell if len(cell.text) <= _LONGEST_REPEATED else Cell(""), index + cell.rows)
                column += 1
        spread.append(GridRow(row.line, [placed.get(at) or Cell("") for at in range(max(placed, default=-1) + 1)]))
    return spread


def _header_rows(rows: Sequence[GridRow]) -> int:
    most = min(len(rows) - 1, _MOST_HEADER_ROWS)
    marked = next((i for i in range(most) if not all(cell.header or not cell.text for cell in rows[i].cells)), most)
    if marked or not most or any(cell.header for cell in rows[0].cells):
        return marked
    # With no <th>, a header shows by having words above figures, or by being the upper of two long rows.
    figures = [any(re.search(r"\d", cell.text) for cell in row.cells) for row in rows]
    words_above_figures = len(rows[0].cells) > 2 and not figures[0] and all(figures[1:])
    if words_above_figures or (len(rows) == 2 and len(rows[0].cells) > 3):
        return min(most, max(cell.rows for cell in rows[0].cells))
    return 0


def _label(header: Sequence[GridRow], column: int) -> str:
    return " ".join(
        dict.fromkeys(text for row in header for cell in row.cells[column : column + 1] if (text := cell.text))
    )


def _row(row: GridRow, labels: Sequence[str]) -> Block:
    covered: dict[Cell, list[str]] = {}
    for cell, label in zip(row.cells, labels, strict=False):
        if cell.text:
            covered.setdefault(cell, []).extend(filter(None, [label]))
    cells = tuple((" / ".join(dict.fromkeys(names)), cell.text) for cell, names in covered.items())
    return Block(" | ".join(labelled(*cell) for cell in cells), row.line, row.line, cells=cells)


def labelled(header: str, value: str) -> str:
    return f"{header}: {value}" if header else value
