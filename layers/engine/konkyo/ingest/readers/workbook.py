"""Excel workbooks: every table on every sheet, and the notes around them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from konkyo.contract.entries import Entry, span
from konkyo.ingest.coverage import check_coverage
from konkyo.ingest.readers import sheet_tables
from konkyo.ingest.readers.records import FIELDS, Records
from konkyo.ingest.readers.rows import add_rows, as_form, lacks_header
from konkyo.ingest.report import Report
from konkyo.ingest.tables import Row, Table
from konkyo.ingest.tables.shapes import has_figures, is_label, is_remark
from konkyo.ingest.tables.table import HEADER_WITHIN, build_table, count_known, filled
from konkyo.ingest.tables.tiers import with_one_header
from konkyo.ingest.tables.workbook import read_book
from konkyo.ingest.tables.workbook_cells import Sheet

_UNNAMED = re.compile(r"(?:sheet|シート|table) ?\d*", re.IGNORECASE)
_ABOUT_A_ROW = {field: names for field, names in FIELDS.items() if field not in ("content", "title")}


def read(name: str, data: bytes, report: Report) -> list[Entry]:
    book, records = read_book(name, data), Records(name)
    report.extend(book.report)
    readers = [_SheetReader(name, sheet, records, report) for sheet in book.sheets]
    for reader in readers:
        reader.read()
    entries = records.entries()
    plain = (each for reader in readers for each in reader.plain)
    check_coverage(report, plain, entries, (text for reader in readers for text in reader.used))
    return entries


class _SheetReader:
    def __init__(self, name: str, sheet: Sheet, records: Records, report: Report) -> None:
        self._name, self._sheet, self._records, self._report = name, sheet, records, report
        self._headings = () if _UNNAMED.fullmatch(sheet.name) else (sheet.name,)
        self.plain: list[tuple[str, str]] = []
        self.used: list[str] = []
        """The names of fields, and the values of those that are not text."""

    def read(self) -> None:
        sheet = self._sheet
        top = sheet.rows[:HEADER_WITHIN]
        hidden = frozenset(at for at in sheet.hidden if not count_known([row.cells[at] for row in top], _ABOUT_A_ROW))
        if any(row.cells[at] for row in sheet.rows for at in sheet.hidden):
            self._report.add("hidden", f"sheet {sheet.name}, columns")
        rows, named = sheet.without(hidden), dict(sheet.left_out)
        self.plain = [(self._place(row.number), "\n".join(row.cells)) for row in rows if row.number not in named]
        for table in sheet_tables.tables(rows, self._doubt) if rows else ():
            self._add(table)
        for number, text in sheet.boxes:
            self._add_text(f"sheet {sheet.name}, text box at row {number}", text, self._headings)

    def _place(self, first: int, last: int = 0) -> str:
        return f"sheet {self._sheet.name}, {span('row', first, last)}"

    def _doubt(self, row: Row) -> None:
        self._report.add("doubtful", self._place(row.number), row.text)

    def _add(self, written: Sequence[Row]) -> None:
        rows = with_one_header(written, FIELDS, self._sheet.tall)
        table = build_table(f"{self._name}, sheet {self._sheet.name}", rows, FIELDS)
        wide = sum(filled(row) > 1 for row in rows)
        if not table.columns and (not table.rows or 2 * wide < len(table.rows) // 4 + 2):
            return self._add_notes(written, self._headings)
        headings = self._titles(table)
        top = rows[len(table.above)]
        if lacks_header(table) or sheet_tables.is_form(table, top, self._doubt, guess=True):
            top, *rest = written[len(table.above) :]
            if len(table.header) == 2 and not top.looks and is_label(top.text) and not has_figures(top.cells):
                headings += (top.text,)  # It may be a header after all.
            table = as_form(replace(table, rows=tuple(rest)), top)
        notes = _footnotes(table.rows) if len(top.cells) > 1 else ()
        table = replace(table, rows=table.rows[: len(table.rows) - len(notes)])
        self._records.begin(self._sheet.name, table)
        add_rows(self._records, table, self._sheet.name, headings, notes)
        self.used += (table.header[at] for at in table.columns.values())
        fields = [at for field, at in table.columns.items() if field in _ABOUT_A_ROW]
        self.used += (row.cells[at] for row in written for at in fields)
        return self._add_notes(notes, headings)

    def _titles(self, table: Table) -> tuple[str, ...]:
        """A row says little without the table's name, and the unit or date that may stand beside it."""
        caption = " ".join(row.text for row in table.above)
        first = next((cell for row in table.above for cell in row.cells if cell), "")
        title = next((text for text in (caption, first) if is_label(text)), "")
        headings = (*self._headings, *filter(None, [title]))
        if title != caption:
            self._add_notes(table.above, headings)
        return headings

    def _add_notes(self, rows: Sequence[Row], headings: tuple[str, ...]) -> None:
        """Each run of rows is one entry."""
        for run in sheet_tables.runs(rows):
            text = "\n".join(" | ".join(dict.fromkeys(filter(None, row.cells))) for row in run)
            if text not in headings:
                self._add_text(self._place(run[0].number, run[-1].number), text, headings)

    def _add_text(self, place: str, text: str, headings: tuple[str, ...]) -> None:
        self._records.add(place, ("content",), (text,), {"content": 0}, headings)


def _footnotes(rows: Sequence[Row]) -> Sequence[Row]:
    """Lone cells at the end, if they are set apart or marked as remarks."""
    start = len(rows)
    while start and filled(rows[start - 1]) == 1:
        start -= 1
    for index in range(max(start, 1), len(rows)):
        marked = is_remark(rows[index].text)
        if marked or (index == start and len(rows[0].cells) > 2 and rows[index].number > rows[index - 1].number + 1):
            return rows[index:]
    return ()
