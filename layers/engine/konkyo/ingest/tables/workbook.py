"""Excel workbooks."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from konkyo.base.errors import BadInput, NoText
from konkyo.ingest.tables.confined import confined
from konkyo.ingest.tables.limits import MAX_CELL_CHARS, MAX_CELLS, MAX_FILE_BYTES, MAX_ROWS, over
from konkyo.ingest.tables.number_formats import cell_text
from konkyo.ingest.tables.office import Package
from konkyo.ingest.tables.table import Aliases, Row, Table, build_table, filled, find_header, refuse
from konkyo.ingest.tables.workbook_layout import Layout, Layouts

Merge = tuple[tuple[int, int], tuple[int, int]]


class Sheet(NamedTuple):
    name: str
    rows: list[Row]
    """Those with something in them. A merged cell's text is in each cell that it covers."""
    hidden: frozenset[int]
    tall: frozenset[int]
    """The numbers of the rows that a merged cell joins to the next."""

    def table(self, file: str, aliases: Aliases, rows: Sequence[Row] | None = None) -> Table:
        """A hidden column is read only if it is one that the caller looks for."""
        rows = list(self.rows if rows is None else rows)
        start = find_header(rows, aliases)
        while start + 2 < len(rows) and self._has_second_tier(rows[start], rows[start + 1]):
            tiers = zip(rows[start].cells, rows[start + 1].cells, strict=True)
            labels = (upper if upper.endswith(lower) else f"{upper} {lower}".strip() for upper, lower in tiers)
            rows[start : start + 2] = [Row(rows[start + 1].number, tuple(labels))]
        table = build_table(f"{file}, sheet {self.name}", rows, aliases)
        if hidden := self.hidden - set(table.columns.values()):
            return replace(table, rows=tuple(_without(hidden, table.rows)), above=tuple(_without(hidden, table.above)))
        return table

    def visible(self, rows: Sequence[Row]) -> list[Row]:
        return list(_without(self.hidden, rows))

    def _has_second_tier(self, header: Row, below: Row) -> bool:
        if header.number in self.tall:
            return True
        spans = any(left and left == right for left, right in pairwise(header.cells))
        return spans and below.number == header.number + 1 and not has_figures(below)


def read_sheets(name: str, data: bytes, *, exact: bool) -> list[Sheet]:
    """The sheets that are neither hidden nor empty. See `cell_text` for `exact`."""
    return confined(_exact_sheets if exact else _sheets, name, data)


def one_table(name: str, data: bytes, aliases: Aliases) -> Table:
    """That of the sheet which has the wanted columns."""
    tables = {sheet.name: sheet.table(name, aliases) for sheet in read_sheets(name, data, exact=True)}
    if not tables:
        raise NoText(f"{name}: the file is empty.")
    most = max(len(table.columns) for table in tables.values())
    first, *others = (sheet for sheet, table in tables.items() if 2 * len(table.columns) >= most)
    if others:
        raise BadInput(f"{name}: sheets {', '.join((first, *others))} each hold a table. Hide all but one of them.")
    return tables[first]


def has_figures(row: Row) -> bool:
    return any(re.search(r"\d", cell) for cell in row.cells)


def _without(columns: frozenset[int], rows: Sequence[Row]) -> Iterator[Row]:
    for row in rows:
        if any(cells := tuple("" if column in columns else cell for column, cell in enumerate(row.cells))):
            yield row._replace(cells=cells)


def _exact_sheets(name: str, data: bytes) -> list[Sheet]:
    return _sheets(name, data, exact=True)


def _sheets(name: str, data: bytes, *, exact: bool = False) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    package = Package(name, data)
    layouts = Layouts(package)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets: list[Sheet] = []
    rows = cells = chars = 0
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        where = f"{name}, sheet {about.name}"
        layout = layouts.of(about.name, where)
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
        found: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        grid = [
            [
                value.replace("\r\n", "\n").replace("\0", "").strip()
                if isinstance(value, str)
                else cell_text(value, layout.formats.get((row, column), ""), exact=exact, from_1904=layouts.from_1904)
                for column, value in enumerate(values)
            ]
            for row, values in enumerate(found)
        ]
        _check_formulas(where, grid, layout)
        sheets.append(_laid_out(about.name, grid, sheet.merged_cell_ranges, layout))
        for kept in sheets[-1].rows:
            rows, cells, chars = rows + 1, cells + len(kept.cells), chars + sum(map(len, kept.cells))
            if max(map(len, kept.cells)) > MAX_CELL_CHARS:
                raise over(f"{where}, row {kept.number}", f"a cell is longer than {MAX_CELL_CHARS:,} characters")
        for count, limit, what in (
            (rows - 1, MAX_ROWS, "rows"),
            (cells, MAX_CELLS, "cells"),
            (chars, MAX_FILE_BYTES, "characters"),
        ):
            if count > limit:
                raise over(name, f"more than {limit:,} {what}")
    return [sheet for sheet in sheets if sheet.rows]


def _check_formulas(where: str, grid: list[list[str]], layout: Layout) -> None:
    if rows := {row for row, column in layout.formulas if row >= len(grid) or not any(grid[row][column : column + 1])}:
        problem = "a formula has no stored result. Open the file in a spreadsheet program and save it."
        raise refuse(where, [f"row {row + 1}: {problem}" for row in sorted(rows)])


def _laid_out(name: str, grid: list[list[str]], merges: list[Merge], layout: Layout) -> Sheet:
    width = max(map(len, grid), default=0)
    merges = [merge for merge in merges if merge[0][0] < len(grid) and merge[0][1] < width]
    # A column that holds nothing but the right-hand parts of merged cells is no column.
    covered = {column for (_, left), (_, right) in merges for column in range(left + 1, min(right + 1, width))}
    spare = {column for column in covered if not any(row[column] for row in grid)}
    alone = [filled(Row(0, tuple(row))) == 1 for row in grid] if merges else []
    tall: set[int] = set()
    for (top, left), (bottom, right) in merges:
        # A title across the sheet stays one cell.
        is_title = alone[top] and right > left
        for row in range(top, top + 1 if is_title else min(bottom + 1, len(grid))):
            for column in range(left, left + 1 if is_title else min(right + 1, width)):
                grid[row][column] = grid[top][left]
        tall.update(range(top + 1, min(bottom + 1, len(grid))))
    kept = [column for column in range(width) if column not in spare]
    rows = [Row(number, tuple(row[column] for column in kept)) for number, row in enumerate(grid, 1) if any(row)]
    hidden = frozenset(index for index, column in enumerate(kept) if column in layout.hidden)
    return Sheet(name, [row for row in rows if any(row.cells)], hidden, frozenset(tall))
