"""CSV and TSV."""

from konkyo.contract.entries import Entry
from konkyo.ingest.readers.records import FIELDS, Records
from konkyo.ingest.readers.rows import add_rows, lacks_header
from konkyo.ingest.report import Report
from konkyo.ingest.tables import read_table, refuse


def read(name: str, data: bytes, report: Report) -> list[Entry]:
    table = read_table(name, data, FIELDS)
    if lacks_header(table):
        raise refuse(name, ["first row: this is data, not a header. Add a header row, such as id,content,source_uri."])
    records = Records(name)
    add_rows(records, table)
    return records.entries()
