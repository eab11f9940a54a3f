"""A table's rows as records."""

import re
from collections.abc import Iterator

from konkyo.ingest.readers.records import Records
from konkyo.ingest.tables import Row, Table

# A sentence or a date, which nobody writes as a column's name.
_DATA = re.compile(r"。|( \S+){3}\.$|^\d{4}[-/年]\d\d?[-/月]\d")


def lacks_header(table: Table) -> bool:
    return not table.columns and any(_DATA.search(cell[:1000]) for cell in table.header)


def add_rows(records: Records, table: Table, sheet: str = "", title: str = "") -> None:
    # A row is quoted alone, so it carries the unit of its figures.
    notes = () if "content" in table.columns else tuple(row.text for row in table.unit_notes())
    header = table.header + ("",) * len(notes)
    for row in table.rows if "content" in table.columns else _under_groups(table):
        place = f"sheet {sheet}, row {row.number}" if sheet else f"row {row.number}"
        if row.problem:
            records.report(place, row.problem)
        elif row.cells != table.header:  # Joined exports repeat their header.
            records.add(place, header, row.cells + notes, table.columns, title)


def _under_groups(table: Table) -> Iterator[Row]:
    """In a list laid out as an outline, a row that starts where the one above it left off belongs to that one."""
    own = {table.columns.get("id"), table.columns.get("running_number")}
    groups: list[tuple[int, tuple[str, ...]]] = []
    for row in table.rows:
        start = next(column for column, cell in enumerate(row.cells) if cell)
        groups = [group for group in groups if group[0] < start]
        if groups and not row.problem and not groups[-1][1][start]:
            inherited = ("" if column in own else cell for column, cell in enumerate(groups[-1][1][:start]))
            row = row._replace(cells=(*inherited, *row.cells[start:]))
        if not row.problem:
            groups.append((start, row.cells))
        yield row
