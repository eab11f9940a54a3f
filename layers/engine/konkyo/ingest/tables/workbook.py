"""Excel workbooks."""

import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from konkyo.base.errors import BadInput, NoText
from konkyo.ingest.report import Report
from konkyo.ingest.tables.confined import confined
from konkyo.ingest.tables.limits import MAX_CELL_CHARS, MAX_CELLS, MAX_FILE_BYTES, MAX_ROWS, over
from konkyo.ingest.tables.number_formats import cell_text
from konkyo.ingest.tables.office import ON, Package, link_of
from konkyo.ingest.tables.table import Aliases, Row, Table, build_table, refuse
from konkyo.ingest.tables.tiers import with_one_header
from konkyo.ingest.tables.workbook_cells import Cells, Sheet
from konkyo.ingest.tables.workbook_drawings import drawings_of
from konkyo.ingest.tables.workbook_layout import Layout, layout_of
from konkyo.ingest.tables.workbook_styles import PLAIN, Styles


class Book(NamedTuple):
    sheets: list[Sheet]
    """Those that are neither hidden nor empty."""
    report: Report


def read_book(name: str, data: bytes) -> Book:
    """With each value as it is shown."""
    return confined(_book, name, data)


def one_table(name: str, data: bytes, aliases: Aliases) -> Table:
    """That of the sheet which has the wanted columns, with exact values. Of hidden columns, only those are read."""

    def table_of(sheet: Sheet, rows: Sequence[Row]) -> Table:
        return build_table(f"{name}, sheet {sheet.name}", with_one_header(rows, aliases, sheet.tall), aliases)

    tables = [(sheet, table_of(sheet, sheet.rows)) for sheet in confined(_exact_book, name, data).sheets if sheet.rows]
    if not tables:
        raise NoText(f"{name}: the file is empty.")
    most = max(len(table.columns) for _, table in tables)
    (sheet, table), *others = (each for each in tables if 2 * len(each[1].columns) >= most)
    if others:
        names = ", ".join((sheet.name, *(other.name for other, _ in others)))
        raise BadInput(f"{name}: sheets {names} each hold a table. Hide all but one of them.")
    if hidden := sheet.hidden - set(table.columns.values()):
        table = table_of(sheet, sheet.without(hidden))
    return replace(table, left_out=tuple(sheet.left_out))


def _exact_book(name: str, data: bytes) -> Book:
    return _book(name, data, exact=True)


def _book(name: str, data: bytes, *, exact: bool = False) -> Book:
    from python_calamine import CalamineWorkbook

    package = Package(name, data)
    main, parts = package.xml(package.main), package.parts_by_id(package.main, "worksheet")
    from_1904 = any(each.get("date1904") in ON for each in main.iterfind("{*}workbookPr"))
    styles, report = Styles(package), Report()
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets: list[Sheet] = []
    size: Counter[str] = Counter()
    for about in main.iterfind("{*}sheets/{*}sheet"):
        title, part = about.attrib["name"], parts.get(link_of(about))
        if not part or about.get("state", "visible") != "visible":
            report.add("hidden" if part else "picture", f"sheet {title}")
            continue
        where = f"{name}, sheet {title}"
        layout = layout_of(package, part, styles, where)
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
        found: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        grid = [
            [
                value.replace("\r\n", "\n").replace("\0", "").strip()
                if isinstance(value, str)
                else cell_text(value, layout.styles.get((row, column), PLAIN).code, exact=exact, from_1904=from_1904)
                for column, value in enumerate(values)
            ]
            for row, values in enumerate(found)
        ]
        _check_formulas(where, grid, layout)
        if any(rule.get("dxfId") in styles.striking for rule in layout.conditions):
            report.add("doubtful", f"sheet {title}", "A conditional format may strike out cells that were read.")
        drawings = drawings_of(package, part, layout, report, f"sheet {title}")
        sheets.append(Cells(title, grid, layout, report).sheet(sheet.merged_cell_ranges, drawings))
        size = _checked_size(name, sheets[-1], size)
    return Book([sheet for sheet in sheets if sheet.rows or sheet.boxes], report)


def _check_formulas(where: str, grid: list[list[str]], layout: Layout) -> None:
    empty = (place for place in layout.formulas if place[0] >= len(grid) or not any(grid[place[0]][place[1] :][:1]))
    if rows := {row for row, _ in empty}:
        problem = "a formula has no stored result. Open the file in a spreadsheet program and save it."
        raise refuse(where, [f"row {row + 1}: {problem}" for row in sorted(rows)])


def _checked_size(name: str, sheet: Sheet, before: Counter[str]) -> Counter[str]:
    """That of the workbook so far."""
    size = before + Counter(rows=len(sheet.rows) - 1, cells=sum(len(row.cells) for row in sheet.rows))
    for row in sheet.rows:
        size["characters"] += sum(lengths := list(map(len, row.cells)))
        if max(lengths) > MAX_CELL_CHARS:
            where = f"{name}, sheet {sheet.name}, row {row.number}"
            raise over(where, f"a cell is longer than {MAX_CELL_CHARS:,} characters")
    for what, limit in (("rows", MAX_ROWS), ("cells", MAX_CELLS), ("characters", MAX_FILE_BYTES)):
        if size[what] > limit:
            raise over(name, f"more than {limit:,} {what}")
    return size
