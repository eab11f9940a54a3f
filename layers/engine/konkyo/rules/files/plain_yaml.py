"""YAML read as its writer means it: 0.1 is exact, `no` and 007 are text, and a repeated key is an error."""

import re
from decimal import Decimal
from typing import Any

from konkyo.base.errors import BadInput

MAX_DEPTH = 30
MAX_ALIASED_VALUES = 500_000

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9][0-9_]{0,99})(?:\.[0-9]{1,99})?|\.[0-9]{1,99})")


class Mapping(dict[str, Any]):
    line: int


def read_yaml(text: str) -> list[Any]:
    """Each document of the text. Raises BadInput, whose message begins with the line."""
    import yaml

    try:
        return _Builder(text).documents()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadInput(f"line {line}: not valid YAML ({error.problem}). Quote text that begins with a sign.") from None
    except yaml.YAMLError:
        raise BadInput("not valid YAML: it holds a control character.") from None


class _Builder:
    """It works from the parser's events, since the library's own composer has no limit on depth or aliases."""

    def __init__(self, text: str) -> None:
        import yaml

        self._yaml = yaml
        self._events = yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = self._aliased = 0

    def documents(self) -> list[Any]:
        return [self._value(event, 0) for event in self._events if isinstance(event, self._yaml.NodeEvent)]

    def _value(self, event: Any, depth: int) -> Any:
        line, before = _line(event), self._values
        if isinstance(event, self._yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise BadInput(f"line {line}: *{event.anchor} is not defined above.")
            value, size = self._anchors[event.anchor]
            self._values, self._aliased = self._values + size, self._aliased + size
            if self._aliased > MAX_ALIASED_VALUES:
                raise BadInput(f"line {line}: aliases repeat more than {MAX_ALIASED_VALUES:,} values.")
            return value
        if event.tag or depth > MAX_DEPTH:
            raise BadInput(
                f"line {line}: " + ("write `not`, or use quotes: ! begins a tag." if event.tag else "too deep.")
            )
        self._values += 1
        if isinstance(event, self._yaml.ScalarEvent):
            self._values += len(event.value) // 20
            value = event.value if event.style else _scalar(event.value)
        elif isinstance(event, self._yaml.SequenceStartEvent):
            value = []
            while not isinstance(item := next(self._events), self._yaml.SequenceEndEvent):
                value.append(self._value(item, depth + 1))
        else:
            value = self._mapping(line, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before
        return value

    def _mapping(self, line: int, depth: int) -> Mapping:
        own: dict[str, Any] = {}
        while not isinstance(key := next(self._events), self._yaml.MappingEndEvent):
            if not isinstance(key, self._yaml.ScalarEvent):
                raise BadInput(f"line {_line(key)}: a key must be plain text.")
            if key.value in own:
                raise BadInput(f"line {_line(key)}: `{key.value}` is there twice.")
            own[key.value] = self._value(next(self._events), depth)
        mapping = Mapping(own.pop("<<") | own if isinstance(own.get("<<"), dict) else own)
        mapping.line = line
        return mapping


def _scalar(text: str) -> Any:
    return Decimal(text) if _NUMBER.fullmatch(text) else _WORDS.get(text.lower(), text)


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
