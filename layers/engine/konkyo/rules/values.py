"""The values that rules compute with, and a subject's data as such values."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from json.encoder import encode_basestring
from typing import Any, Self

from konkyo.base.errors import TooLarge
from konkyo.base.text import fold
from konkyo.contract.rule_definition import Kind

Number = int | Decimal | Fraction
Facts = dict[str, Any]

EVALUATOR = 2
"""A check pins it, and replays by it. The first knew no unnamed values, and told texts apart by their spacing."""

TODAY = "$ today"
WORK = "$ work"
"""A loop keeps its variable under "$name"; the space keeps these two apart from any such name."""
MAX_STEPS = 2_000_000
EXPLAINING_STEPS = 10 * MAX_STEPS
"""Showing the working repeats parts of it."""
SHOWN_CHARS = 60
SHOWN_ITEMS = 6

_AS_THEY_ARE = frozenset({int, bool, Decimal})
_DAY = re.compile(r"(\d{4})[-/年](\d\d?)[-/月](\d\d?)日?(?:[t ](\d\d?)(:\d\d[-+:.\dz]*))?")
_CLOCK = re.compile(r"(\d{1,4}):([0-5]\d)(?::([0-5]\d))?")


class Text(str):
    """Text without its case, width and outer spaces, so that " KP" cannot slip past `country != "kp"`."""

    __slots__ = ("written",)
    written: str

    def __new__(cls, written: str) -> Self:
        text = str.__new__(cls, (written.lower() if written.isascii() else fold(written)).strip())
        text.written = written
        return text

    def unspaced(self) -> str:
        return "".join(self.split())

    def taken_as(self, other: "Text") -> "Text":
        """Equal to the other, and still shown as it was written."""
        if self == other:
            return self
        text = str.__new__(Text, other)
        text.written = self.written
        return text


@dataclass(frozen=True, slots=True)
class Unknown:
    """The third truth value, and the value of anything that depends on it."""

    facts: tuple[str, ...] = ()
    """Those that are missing, or of the wrong type."""
    notes: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        raise TypeError("an unknown is neither true nor false")


def doubt(values: Iterable[object]) -> Unknown:
    """Everything that is unknown among some values."""
    unknown = [value for value in values if isinstance(value, Unknown)]
    if len(unknown) == 1:
        return unknown[0]
    facts = dict.fromkeys(fact for each in unknown for fact in each.facts)
    return Unknown(tuple(facts), tuple(dict.fromkeys(note for each in unknown for note in each.notes)))


KINDS: dict[type, Kind] = {
    int: "number",
    Decimal: "number",
    Fraction: "number",
    Text: "text",
    bool: "boolean",
    date: "date",
    datetime: "date",
    timedelta: "duration",
    list: "list",
    dict: "object",
}
TYPES = {kind: frozenset(each for each in KINDS if KINDS[each] == kind) for kind in KINDS.values()}


def name_of(key: str) -> str:
    """Python reads a name in an expression in this form, so a fact's name must be in it too."""
    return key if key.isascii() else unicodedata.normalize("NFKC", key)


def typed(value: Any) -> Any:
    """A JSON value as rules see it. Null and blank text are None: they state no fact."""
    kind = type(value)
    if kind is str:
        text = Text(value)
        return _moment(text) if "0" <= text < ":" else text or None
    if kind is dict:
        return {name_of(key): item if type(item) in _AS_THEY_ARE else typed(item) for key, item in value.items()}
    return [typed(item) for item in value] if kind is list else value


def facts_of(data: Mapping[str, Any], today: date, steps: int = MAX_STEPS) -> Facts:
    facts: Facts = typed(data)
    facts[TODAY], facts[WORK] = today, [steps]
    return facts


def spend(facts: Facts, steps: int) -> None:
    """Work is counted, not timed, so that a replay stops exactly where the first run did."""
    left = facts[WORK]
    left[0] -= steps
    if left[0] < 0:
        raise TooLarge(f"The rules need more than {MAX_STEPS:,} steps for this subject's lists. Send fewer items.")


def clash(value: Any) -> str | None:
    """A name that an object gives twice, in two widths."""
    if isinstance(value, dict):
        seen = set()
        for name in map(name_of, value):
            if name in seen:
                return name
            seen.add(name)
        value = list(value.values())
    return next(filter(None, map(clash, value)), None) if isinstance(value, list) else None


def texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item)


def shown(value: Any) -> str:
    """A value as a reason shows it."""
    if type(value) is int:
        return str(value)
    match value:
        case bool():
            return "true" if value else "false"
        case Text():
            cut = value.written[:SHOWN_CHARS] + "…" * (len(value.written) > SHOWN_CHARS)
            return encode_basestring(cut)
        case Decimal():
            digits = f"{value:f}"
            return digits.rstrip("0").removesuffix(".") if "." in digits else digits
        case Fraction():
            whole, part = divmod(int(abs(value) * 10**6), 10**6)
            return f"{'-' * (value < 0)}{whole}.{part:06}…"
        case date():
            return value.isoformat()
        case timedelta():
            return _duration(value)
        case list():
            return f"[{', '.join(map(shown, value[:SHOWN_ITEMS]))}{', …' * (len(value) > SHOWN_ITEMS)}]"
    return "{…}" if isinstance(value, dict) else "?"


def _duration(span: timedelta) -> str:
    if span and not span.seconds:
        return f"{span.days}d"
    minutes, seconds = divmod(abs(span) // timedelta(seconds=1), 60)
    return f"{'-' * (span.days < 0)}{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * bool(seconds)


def _moment(text: Text) -> Text | date | timedelta:
    if found := _CLOCK.fullmatch(text):
        return timedelta(hours=int(found[1]), minutes=int(found[2]), seconds=int(found[3] or 0))
    if found := _DAY.fullmatch(text):
        with suppress(ValueError):
            day = date(int(found[1]), int(found[2]), int(found[3]))
            return datetime.fromisoformat(f"{day}T{found[4]:0>2}{found[5].upper()}") if found[4] else day
    return text
