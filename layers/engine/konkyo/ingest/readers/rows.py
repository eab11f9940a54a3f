"""A table's rows as records, each with what it stands under."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from konkyo.ingest.passages.footnotes import typed_marks
from konkyo.ingest.readers.records import Records
from konkyo.ingest.readers.sheet_tables import takes_turns
from konkyo.ingest.tables import Row, Table, shapes
from konkyo.ingest.tables.table import ACROSS, CONCEALED, STRUCK, filled

# A sentence or a date, which nobody writes as a column's name.
_DATA = re.compile(r"。|( \S+){3}\.$|^\d{4}[-/年]\d\d?[-/月]\d")


def lacks_header(table: Table) -> bool:
    return not table.columns and any(_DATA.search(cell[:1000]) for cell in table.header)


def as_form(table: Table, top: Row) -> Table:
    """The table with its first row, `top`, as a row like the others."""
    return replace(table, header=(), columns={}, rows=tuple(row._replace(problem="") for row in (top, *table.rows)))


def add_rows(
    records: Records, table: Table, sheet: str = "", headings: Sequence[str] = (), notes: Sequence[Row] = ()
) -> None:
    """`notes` stand under the table. One that opens with a mark such as ※1 goes with each row that has the mark."""
    has_text = "content" in table.columns
    # A row is quoted alone, so it carries the unit of its figures.
    units = () if has_text else tuple(row.text for row in table.unit_notes())
    marked = {marks[0]: row.text for row in notes if (marks := typed_marks(row.text[:6]))}
    bands, groups = _bands(table), shapes.Groups()
    for at, row in enumerate(table.rows if has_text else _under_groups(table)):
        place = f"sheet {sheet}, row {row.number}" if sheet else f"row {row.number}"
        if at in bands:
            groups.add(row.cells[0])
        elif row.problem:
            records.report(place, row.problem)
        elif row.cells != table.header and not _is_withdrawn(table, row):  # Joined exports repeat their header.
            header, cells = (table.header, row.cells) if table.header else _paired(row)
            marks = list(dict.fromkeys(typed_marks(" ".join((*header, *cells))))) if marked else []
            more = (*(() if has_text else groups.labels()), *units, *(marked[each] for each in marks if each in marked))
            above = (*headings, *groups.labels())
            records.add(place, (*header, *[""] * len(more)), (*cells, *more), table.columns, above)


def _bands(table: Table) -> set[int]:
    rows = table.rows
    if len(table.header) == 1 or not any(shapes.is_lone(row.cells) for row in rows):
        return set()
    marked = {
        at
        for at, (row, below) in enumerate(pairwise(rows))
        if row.look(0) == ACROSS
        or (row.look(0) > 0 and row.look(0) != below.look(0))
        or shapes.is_decorated(row.cells[0])
    }
    # A row that has lost its other cells labels nothing, and a lone text may be a record.
    texts = [(*row.cells, "…") if {STRUCK, CONCEALED} & set(row.looks) or row.problem else row.cells for row in rows]
    found = shapes.bands(texts, marked)
    return found & marked if "content" in table.columns else found


def _is_withdrawn(table: Table, row: Row) -> bool:
    """Whether what the row says, or what it says it of, is struck out or concealed."""
    if not row.looks:
        return False
    gone = [at for at, cell in enumerate(row.cells) if not cell and row.look(at) in (STRUCK, CONCEALED)]
    if "content" in table.columns:
        return table.columns["content"] in gone
    return bool(gone) and all(at in table.columns.values() for at, cell in enumerate(row.cells) if cell)


def _paired(row: Row) -> tuple[Sequence[str], Sequence[str]]:
    cells = [cell for at, cell in enumerate(row.cells) if cell.strip(":：") and row.cells[at - 1 : at] != (cell,)]
    is_pair = len(cells) == 2 and shapes.is_label(cells[0]) and not cells[0].endswith(("?", "？"))
    if is_pair or (len(cells) == filled(row) and takes_turns(row)):
        return [label.rstrip(" :：") for label in cells[::2]], cells[1::2]
    return [""], [" | ".join(cells) or row.text]


def _under_groups(table: Table) -> Iterator[Row]:
    """In a list laid out as an outline, a row that starts where the one above it left off belongs to that one."""
    own = {table.columns.get("id"), table.columns.get("running_number")}
    groups: list[tuple[int, tuple[str, ...]]] = []
    above: tuple[str, ...] = ()
    for row in table.rows:
        if above and any(map(shapes.is_ditto, row.cells)):
            pairs = zip(above, row.cells, strict=False)
            row = row._replace(cells=tuple((upper or cell) if shapes.is_ditto(cell) else cell for upper, cell in pairs))
        start = next(column for column, cell in enumerate(row.cells) if cell)
        groups = [group for group in groups if group[0] < start]
        if groups and not row.problem and not groups[-1][1][start]:
            inherited = ("" if column in own else cell for column, cell in enumerate(groups[-1][1][:start]))
            row = row._replace(cells=(*inherited, *row.cells[start:]))
        if not row.problem:
            groups.append((start, above := row.cells))
        yield row
