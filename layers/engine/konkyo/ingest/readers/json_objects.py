"""What JSON and JSON Lines share: one value as one record."""

import json
import re
from collections import Counter
from typing import Any

from pydantic import ValidationError

from konkyo.base.errors import BadInput
from konkyo.contract.entries import Entry
from konkyo.ingest.passages.front_matter import with_stated_groups
from konkyo.ingest.readers.documents import document_entries
from konkyo.ingest.readers.records import FIELDS, Records
from konkyo.ingest.tables import match_columns
from konkyo.ingest.tables.limits import MAX_CELL_CHARS, MAX_CELLS, MAX_COLUMNS, MAX_NESTING, MAX_ROWS, over

_BETWEEN_STRINGS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|([^"]+)')
_TOO_DEEP = f"values are nested more than {MAX_NESTING} deep."


class _Repeating(dict[str, Any]):
    """An object that gave a key twice, and so lost a value."""

    key: str


def parse(text: str) -> Any:
    """Numbers stay text, so that 1.10 and a 20-digit id come through as they were written."""
    try:
        return json.loads(
            text, parse_int=str, parse_float=str, parse_constant=lambda _: None, object_pairs_hook=_object
        )
    except RecursionError:
        raise BadInput(_TOO_DEEP) from None


def check_values(name: str, text: str) -> None:
    """Before parsing, as a value of three bytes takes a hundred in memory."""
    if (
        text.count(",") > MAX_CELLS
        and sum(gap[0].count(",") for gap in _BETWEEN_STRINGS.finditer(text) if gap[1]) > MAX_CELLS
    ):
        raise over(name, f"more than {MAX_CELLS:,} values")


def check_count(name: str, count: int) -> None:
    if count > MAX_ROWS:
        raise over(name, f"more than {MAX_ROWS:,} records")


def add_value(records: Records, place: str, value: Any) -> None:
    try:
        if not isinstance(value, dict):
            raise BadInput('expected an object, such as {"id": "a-1", "content": "..."}.')
        if len(_whole(value)) > MAX_COLUMNS:
            raise BadInput(f"more than {MAX_COLUMNS} fields.")
        header, cells = list(value), [_text(cell, 1) for cell in value.values()]
        if any(re.search("[\0\ud800-\udfff]", text) for text in header + cells):
            raise BadInput("a \\u escape is not a character of text.")
        if _is_exported(value):
            records.keep(place, _exported(value))
        elif any(len(cell) > MAX_CELL_CHARS for cell in cells):
            raise BadInput(f"a value is longer than {MAX_CELL_CHARS:,} characters.")
        elif any(cells):
            records.add(place, header, cells, match_columns(header, FIELDS))
    except BadInput as error:
        records.report(place, error.message)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(value := dict(pairs)) == len(pairs):
        return value
    repeating = _Repeating(value)
    repeating.key = Counter(key for key, _ in pairs).most_common(1)[0][0]
    return repeating


def _whole(value: dict[str, Any]) -> dict[str, Any]:
    if isinstance(value, _Repeating):
        raise BadInput(f"{value.key[:100]!r} is there twice. Rename or remove one.")
    return value


def _text(value: Any, depth: int) -> str:
    if depth > MAX_NESTING:
        raise BadInput(_TOO_DEEP)
    if isinstance(value, dict):
        return ", ".join(f"{key}: {text}" for key, item in _whole(value).items() if (text := _text(item, depth + 1)))
    if isinstance(value, list):
        return ", ".join(text for item in value if (text := _text(item, depth + 1)))
    if isinstance(value, bool):
        return json.dumps(value)
    return "" if value is None else str(value).strip()


def _is_exported(value: dict[str, Any]) -> bool:
    """In anyone else's file, "format" and "place" are ordinary fields."""
    ours = {"id", "content", "source_uri"} <= value.keys() <= Entry.model_fields.keys()
    return ours and value.get("format") in ("text", "markdown")


def _exported(value: dict[str, Any]) -> Entry:
    try:
        entry = Entry.model_validate(value)
    except ValidationError as error:
        raise BadInput("\n".join(f"{problem['loc'][0]}: {problem['msg']}." for problem in error.errors())) from None
    if not entry.id or not document_entries(entry):
        raise BadInput("an exported entry needs an id and some text.")
    return entry if entry.place else with_stated_groups(entry)
