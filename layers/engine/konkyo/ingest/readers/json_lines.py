"""JSON Lines: one object a line."""

from json import JSONDecodeError

from konkyo.base.errors import BadInput
from konkyo.contract.entries import Entry
from konkyo.ingest.readers.json_objects import add_value, check_count, check_values, parse
from konkyo.ingest.readers.records import Records
from konkyo.ingest.report import Report
from konkyo.ingest.tables import decode


def read(name: str, data: bytes, report: Report) -> list[Entry]:
    text = decode(name, data).rstrip()
    check_count(name, text.count("\n") + 1)
    check_values(name, text)
    records = Records(name)
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                add_value(records, f"line {number}", parse(line))
        except JSONDecodeError as error:
            records.report(f"line {number}, column {error.colno}", f"not JSON ({error.msg}).")
        except BadInput as error:
            records.report(f"line {number}", error.message)
    return records.entries()
