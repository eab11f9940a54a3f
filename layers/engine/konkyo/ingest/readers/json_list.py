"""JSON: a list of objects."""

from json import JSONDecodeError
from typing import Any

from konkyo.base.errors import BadInput
from konkyo.contract.entries import Entry
from konkyo.ingest.readers.json_objects import add_value, check_count, check_values, parse
from konkyo.ingest.readers.records import Records
from konkyo.ingest.report import Report
from konkyo.ingest.tables import decode, refuse


def read(name: str, data: bytes, report: Report) -> list[Entry]:
    text = decode(name, data)
    check_values(name, text)
    try:
        values = _listed(parse(text)) if text.strip() else []
    except JSONDecodeError as error:
        hint = " If it holds one object a line, name it .jsonl." if error.msg == "Extra data" else ""
        raise refuse(name, [f"line {error.lineno}, column {error.colno}: not JSON ({error.msg}).{hint}"]) from None
    except BadInput as error:
        raise BadInput(f"{name}: {error.message}") from None
    check_count(name, len(values))
    records = Records(name)
    for number, value in enumerate(values, 1):
        add_value(records, f"item {number}", value)
    return records.entries()


def _listed(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    if isinstance(value, dict):
        lists = [item for item in value.values() if isinstance(item, list) and all(isinstance(x, dict) for x in item)]
        if lists and len(value) == 1:
            return lists[0]
        if "content" in value:
            return [value]
    raise BadInput('expected a list of objects, such as [{"id": "a-1", "content": "..."}].')
