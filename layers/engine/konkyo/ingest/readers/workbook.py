"""Excel workbooks: every table on every sheet, and the notes around them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from konkyo.contract.entries import Entry, span
from konkyo.ingest.readers.records import FIELDS, Records
from konkyo.ingest.readers.rows import add_rows, lacks_header
from konkyo.ingest.report import Report
from konkyo.ingest.tables import Row
from konkyo.ingest.tables.table import count_known, filled, find_header
from konkyo.ingest.tables.workbook import Sheet, has_figures, read_sheets

_UNNAMED = re.compile(r"(?:sheet|シート|table) ?\d*", re.IGNORECASE)
_LONGEST_TITLE = 80


def read(name: str, data: bytes, report: Report) -> list[Entry]:
    records = Records(name)
    for sheet in read_sheets(name, data, exact=False):
        for rows in _tables(sheet.rows):
            _add(records, name, sheet, rows)
    return records.entries()


def _add(records: Records, name: str, sheet: Sheet, rows: Sequence[Row]) -> None:
    title = "" if _UNNAMED.fullmatch(sheet.name) else sheet.name
    table = sheet.table(name, FIELDS, rows)
    if not table.columns and (not table.rows or 2 * sum(filled(row) > 1 for row in rows) < len(table.rows) // 4 + 2):
        return _add_notes(records, sheet, sheet.visible(rows), title)
    if lacks_header(table):
        body = sheet.visible(rows[len(table.above) :])
        table = replace(table, header=("",) * len(body[0].cells), rows=tuple(body))
    if "content" not in table.columns:
        # Such a row says little without the table's name, and the unit or date that may stand beside it.
        caption = " ".join(row.text for row in table.above)
        first = next((cell for row in table.above for cell in row.cells if cell), "")
        title = next((text for text in (caption, first) if 0 < len(text) <= _LONGEST_TITLE), title)
        if title != caption:
            _add_notes(records, sheet, table.above, title)
    elif any("。" in cell or cell.endswith(".") for row in table.above for cell in row.cells):
        _add_notes(records, sheet, table.above, title)
    notes = _footnotes(table.rows) if len(table.header) > 2 else ()
    add_rows(records, replace(table, rows=table.rows[: len(table.rows) - len(notes)]), sheet.name, title)
    return _add_notes(records, sheet, notes, title)


def _footnotes(rows: Sequence[Row]) -> Sequence[Row]:
    """Lone cells at the end, if they are set apart or marked as remarks."""
    start = len(rows)
    while start and filled(rows[start - 1]) == 1:
        start -= 1
    for index in range(max(start, 1), len(rows)):
        marked = "".join(rows[index].cells).startswith(("※", "*", "注", "Note"))
        if marked or (index == start and rows[index].number > rows[index - 1].number + 1):
            return rows[index:]
    return ()


def _add_notes(records: Records, sheet: Sheet, rows: Sequence[Row], title: str) -> None:
    """Each run of rows is one entry."""
    for run in _runs(rows):
        text = "\n".join(" | ".join(dict.fromkeys(filter(None, row.cells))) for row in run)
        if text != title:
            place = f"sheet {sheet.name}, {span('row', run[0].number, run[-1].number)}"
            records.add(place, ("content",), (text,), {"content": 0}, title)


def _runs(rows: Sequence[Row]) -> list[list[Row]]:
    runs: list[list[Row]] = []
    for row in rows:
        if not runs or row.number > runs[-1][-1].number + 1:
            runs.append([])
        runs[-1].append(row)
    return runs


def _tables(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """After an empty row, a header begins another table. It is known by its names, or as words among figures."""
    table: list[Row] = []
    titles: list[Row] = []
    last: Row | None = None
    for run in _runs(rows):
        if not (wide := [row for row in run if filled(row) > 1]):
            titles += run
            continue
        top = run[find_header(run, FIELDS)]
        among_figures = last and has_figures(last) and not has_figures(top) and all(map(has_figures, wide[1:]))
        if last and len(wide) > 1 and (count_known(top.cells, FIELDS) > 1 or (among_figures and filled(top) > 1)):
            yield table
            table = []
        table += titles + run
        titles, last = [], wide[-1] if len(wide) > 1 or last else None
    yield table + titles
