"""The things that a listing tool returned, each with its id and names."""

import re

from pydantic import JsonValue

from konkyo.sources.tools.calls import Argument, Option

NAMING = re.compile(
    r"(?:(?:display|full|short)_?)?(?:names?|title|label|alias(?:es)?)(?:_?(?:en|ja|jp))?|名前|名称|別名", re.IGNORECASE
)
_LARGEST_EXACT = 2**53
_LONGEST_ID = 200


def as_argument(value: JsonValue) -> Argument | None:
    if isinstance(value, str):
        return value if 0 < len(value) <= _LONGEST_ID else None
    return value if isinstance(value, int) and not isinstance(value, bool) and abs(value) < _LARGEST_EXACT else None


def options_in(result: JsonValue, parameter: str) -> tuple[Option, ...]:
    options = (_option(item, parameter) for item in _items(result))
    return tuple({option.value: option for option in options if option}.values())


def _items(result: JsonValue) -> list[JsonValue]:
    if isinstance(result, str):
        return [line.strip().removeprefix("- ") for line in result.splitlines()]
    if not isinstance(result, dict):
        return result if isinstance(result, list) else []
    if lists := [each for each in result.values() if isinstance(each, list)]:
        return max(lists, key=len)
    return [{"id": id, **(each if isinstance(each, dict) else {"name": each})} for id, each in result.items()]


def _option(item: JsonValue, parameter: str) -> Option | None:
    record = item if isinstance(item, dict) else {parameter: item}
    key = next((key for key in (parameter, "id", "code", "key", "name") if key in record), None)
    if key is None or (value := as_argument(record[key])) is None:
        return None
    given = (each for name, each in record.items() if NAMING.fullmatch(name))
    names = [name for each in given for name in (each if isinstance(each, list) else [each]) if isinstance(name, str)]
    shown = (" ".join(name.split())[:_LONGEST_ID] for name in (*names, str(value)))
    return Option(value=value, names=tuple(dict.fromkeys(filter(None, shown))) or (repr(value),))
