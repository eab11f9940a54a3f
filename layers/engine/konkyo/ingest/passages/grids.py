"""Tables inside documents: each row becomes a line that names its own columns."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from konkyo.contract.entries import Cells
from konkyo.ingest.passages.blocks import Block
from konkyo.ingest.tables import shapes
from konkyo.language.sentences import MAX_CHARS

# Headers and merged cells are repeated in every row, so what may be repeated is bounded.
WIDEST_SPAN = 64
_LONGEST_REPEATED = 200
_MOST_HEADER_ROWS = 4


class Cell(NamedTuple):
    text: str
    header: bool = False
    rows: int = 1
    columns: int = 1
    tables: tuple["Grid", ...] = ()
    """Those nested in it."""


class GridRow(NamedTuple):
    line: int
    cells: list[Cell]

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells]


class Grid(NamedTuple):
    rows: list[GridRow]
    caption: str = ""
    """Of a nested table: the line above it."""

    def block(self, depth: int) -> Block | None:
        top, rows = _read(self)
        lines = [Block(row_text(cells), line, line, cells=cells) for line, row in rows for cells in _fitting(row)]
        if not top and len(lines) > 1 and len(lines[0].cells) > 2 and not any(name for name, _ in lines[0].cells):
            top = lines.pop(0).text  # It may be a header, so every run of rows shows it.
        return Block(top, self.rows[0].line, self.rows[0].line, depth, table=True, children=lines) if lines else None


def labelled(header: str, value: str) -> str:
    return f"{header}: {value}" if header else value


def row_text(cells: Cells) -> str:
    return " | ".join(labelled(*cell) for cell in cells)


def _fitting(row: Cells) -> Iterator[Cells]:
    """A row that is too long for one passage, in parts that each begin with the cells that say what it is about."""
    if len(row_text(row)) <= MAX_CHARS:
        yield row
        return
    named = next((at for at, (name, _) in enumerate(row) if name), 0)
    key = row[: named + 1] if len(row_text(row[: named + 1])) <= _LONGEST_REPEATED else ()
    part = key
    for cell in row[len(key) :]:
        if len(part) > len(key) and len(row_text((*part, cell))) > MAX_CHARS:
            yield part
            part = key
        part += (cell,)
    yield part


def _read(grid: Grid) -> tuple[str, list[tuple[int, Cells]]]:
    """The header, if it names a column that no row fills, and each row with its line."""
    rows = [row for row in _spread(grid.rows) if any(cell.text or cell.tables for cell in row.cells)]
    width = max((len(row.cells) for row in rows), default=0)
    bands = _bands(rows) if width > 1 else set()
    found: list[tuple[int, Cells]] = []
    groups = shapes.Groups()
    title: tuple[str, ...] = ()
    labels: Sequence[str] | None = None
    used: set[int] = set()
    at = 0
    while at < len(rows):
        row, count = rows[at], 0
        if at in bands:
            groups.add(row.cells[0].text)
        elif count := _header_rows(rows, at, bands, guess=labels is None):
            labels = _labels(rows[at : at + count])
            if at - 1 in bands:
                title, groups = groups.labels(), shapes.Groups()
        else:
            labels = labels or ()
            context = tuple(("", label) for label in (*title, *groups.labels()))
            found += ((row.line, context + cells) for cells in _rows(row, labels))
            used.update(column for column, cell in enumerate(row.cells) if cell.text or cell.tables)
        at += count or 1
    unused = any(label and column not in used for column, label in enumerate(labels or ()))
    return " | ".join(filter(None, labels or ())) * unused, found


def _spread(rows: Sequence[GridRow]) -> list[GridRow]:
    """Puts a merged cell in every place that it covers, and what a ditto mark stands for in its place."""
    spread: list[GridRow] = []
    hanging: dict[int, tuple[Cell, int]] = {}
    for index, row in enumerate(rows):
        placed = {column: cell for column, (cell, until) in hanging.items() if index < until}
        column = 0
        for written in row.cells:
            while column in placed:
                column += 1
            above = spread[-1].cells[column : column + 1] if spread and shapes.is_ditto(written.text) else []
            cell = written._replace(text=_repeated(above[0]).text or written.text) if above else written
            for _ in range(max(1, min(cell.columns, WIDEST_SPAN - column))):
                placed[column] = cell
                column += 1
            if cell.rows > 1:
                covered = range(max(0, column - cell.columns), min(column, WIDEST_SPAN))
                until = (_repeated(cell), index + cell.rows)
                hanging.update((at, until) for at in covered if placed.get(at) is cell)
        spread.append(GridRow(row.line, [placed.get(at) or Cell("") for at in range(max(placed, default=-1) + 1)]))
    return spread


def _repeated(cell: Cell) -> Cell:
    return cell if len(cell.text) <= _LONGEST_REPEATED and not cell.tables else Cell("")


def _bands(rows: Sequence[GridRow]) -> set[int]:
    marked = {
        at
        for at, (row, below) in enumerate(pairwise(rows))
        if row.cells[0].columns > 1 or (row.cells[0].header and (not at or not below.cells[0].header))
    }
    texts = [
        [first.text, *("" if cell is first else cell.text or "…" * len(cell.tables) for cell in rest)]
        for _, (first, *rest) in rows
    ]
    # Unmarked groups are judged without the header.
    skipped = int(bool(rows) and not shapes.is_lone(texts[0]))
    return {at + skipped for at in shapes.bands(texts[skipped:], {at - skipped for at in marked})}


def _header_rows(rows: Sequence[GridRow], at: int, bands: set[int], *, guess: bool) -> int:
    """How many rows from `at` are a header. Further down a table, only one that is marked is."""
    most = min(len(rows) - at - 1, _MOST_HEADER_ROWS)
    if not most or not (_is_marked(rows[at]) or guess):
        return 0
    count = 1
    while count < most and at + count not in bands and _goes_on(rows[at + count - 1], rows[at + count]):
        count += 1
    top = rows[at : at + count]
    if any(cell.tables for row in top for cell in row.cells) or max(map(len, _labels(top))) > _LONGEST_REPEATED:
        return 0
    if _is_marked(top[0]):
        return count if guess or not shapes.has_figures(top[0].texts) or at - 1 in bands else 0
    body = [row.texts for index, row in enumerate(rows[at + count :], at + count) if index not in bands]
    if _is_form(top[0]):
        return 0
    is_tiered = count > 1 and shapes.is_second_tier(top[0].texts, top[1].texts)
    return count if is_tiered or _heads(top[0].texts, body) else 0


def _is_marked(row: GridRow) -> bool:
    return all(cell.header or not cell.text for cell in row.cells) and any(
        cell.header and cell.text for cell in row.cells[len(row.cells) > 1 :]
    )


def _goes_on(upper: GridRow, lower: GridRow) -> bool:
    hangs = any(cell.text and cell is above for above, cell in zip(upper.cells, lower.cells, strict=False))
    return hangs or (_is_marked(upper) and _is_marked(lower)) or shapes.is_second_tier(upper.texts, lower.texts)


def _heads(top: shapes.Texts, body: Sequence[shapes.Texts]) -> bool:
    """Whether a first row that nothing marks is a header."""
    if not all(top[1:]) or shapes.has_ticks(top):
        return False
    if len(top) < 3:
        return shapes.names_its_values(top, body)
    # Without a header, a tick or a value beside a gap would lose its column.
    if not top[0] or any(shapes.has_ticks(row) or "" in row[1 : len(top) - 1] for row in body):
        return all(map(shapes.is_label, top[1:]))
    above_figures = not shapes.has_figures(top) and 2 * sum(map(shapes.has_figures, body)) > len(body)
    return above_figures or (len(body) == 1 and len(top) > 3)


def _is_form(row: GridRow) -> bool:
    """Whether labels and values take turns in it."""
    cells = list({id(cell): cell for cell in row.cells}.values())
    return len(cells) % 2 == 0 and all(cell.header != at % 2 for at, cell in enumerate(cells))


def _labels(header: Sequence[GridRow]) -> Sequence[str]:
    labels: Sequence[str] = header[0].texts
    for row in header[1:]:
        labels = shapes.joined(labels, row.texts)
    return labels


def _rows(row: GridRow, labels: Sequence[str]) -> Iterator[Cells]:
    """The row or, if it holds tables, each of their rows after the cells that say what they are about."""
    covered: dict[int, tuple[Cell, dict[str, None]]] = {}
    for column, cell in enumerate(row.cells):
        covered.setdefault(id(cell), (cell, {}))[1].update(dict.fromkeys(filter(None, labels[column : column + 1])))
    named = [(" / ".join(names), cell) for cell, names in covered.values()]
    if not labels and _is_form(row) and all(cell.text for _, cell in named):
        named = [(label.text, value) for (_, label), (_, value) in zip(named[::2], named[1::2], strict=True)]
    own = tuple((name, cell.text) for name, cell in named if cell.text)
    inner = [(name, table.caption, _read(table)[1]) for name, cell in named for table in cell.tables]
    if not any(rows for _, _, rows in inner) or len(row_text(own)) > _LONGEST_REPEATED:
        yield from filter(None, [own])
        own = tuple(cell for cell in own[:1] if len(cell[1]) <= _LONGEST_REPEATED)
    for name, caption, rows in inner:
        about = ((name, caption),) if caption else ()
        for _, cells in rows:
            yield own + about + (cells if caption else tuple((f"{name} {h}".strip(), value) for h, value in cells))
