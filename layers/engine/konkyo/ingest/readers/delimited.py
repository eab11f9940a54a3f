"""CSV and TSV."""

from konkyo.contract.entries import Entry
from konkyo.ingest.readers.records import FIELDS, Records
from konkyo.ingest.readers.rows import add_rows, as_form, lacks_header
from konkyo.ingest.readers.sheet_tables import is_form, stacked
from konkyo.ingest.report import Report
from konkyo.ingest.tables import Row, Table, refuse
from konkyo.ingest.tables.delimited import read_rows
from konkyo.ingest.tables.shapes import is_label
from konkyo.ingest.tables.table import build_table, filled
from konkyo.ingest.tables.tiers import with_one_header


def read(name: str, data: bytes, report: Report) -> list[Entry]:
    def doubt(row: Row) -> None:
        report.add("doubtful", f"row {row.number}", row.text)

    records = Records(name)
    # An empty line in a text file is more often a slip than the end of a table.
    for number, rows in enumerate(stacked(read_rows(name, data, FIELDS)[0], doubt, guess=False)):
        table = build_table(name, rows, FIELDS)
        if not table.columns:
            table = build_table(name, rows := with_one_header(rows, FIELDS), FIELDS)
        if lacks_header(table) and not number:
            problem = "this is data, not a header. Add a header row, such as id,content,source_uri."
            raise refuse(name, [f"first row: {problem}"])
        top = rows[len(table.above)]
        if not any(row.problem for row in table.rows) and is_form(table, top, doubt, guess=False):
            table = as_form(table, top)
        records.titles = _titles(table, report)
        add_rows(records, table)
    return records.entries()


def _titles(table: Table, report: Report) -> list[str]:
    titles = []
    for row in table.above:
        if filled(row) == 1 and is_label(row.text):
            titles.append(row.text)
        else:
            report.add("missing", f"row {row.number}", row.text)
    return titles
