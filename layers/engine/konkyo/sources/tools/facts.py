"""A tool's result as lines of fact. Readings are compared with their limits here, and dates with today."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from pydantic import JsonValue

from konkyo.base.text import Language, fold
from konkyo.language.aspects import spaced
from konkyo.sources.tools.listings import NAMING

_BOUNDS = {
    **dict.fromkeys(("max", "maximum", "upper", "上限"), "upper"),
    **dict.fromkeys(("min", "minimum", "lower", "下限"), "lower"),
    **dict.fromkeys(("limit", "threshold", "基準値"), "plain"),
}
_VALUE, _UNIT = ("value", "reading", "値"), ("unit", "units", "単位")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[+-]?\d{1,3})?")
_DATE = re.compile(r"(\d{4})[-/年](\d\d?)[-/月](\d\d?)日?(?:[T ]\d\d:\d\d\S*)?")
_DUE = re.compile(r"\bdue\b|deadline|expir|期限|期日")
_LAST = re.compile(r"\blast\b|前回|最終")
_INTERVAL = re.compile(r"interval.{0,40}\bdays\b|(?:周期|間隔).{0,40}日")

_SAID: dict[Language, dict[str, str]] = {
    "en": {
        "above": "above", "below": "below", "at": "at", "upper": "upper limit", "lower": "lower limit",
        "plain": "limit", "against": "{side} the {bound} of {limit}", "none": "no value",
        "late": "{days} past due", "left": "not yet due, {days} left", "due": "due today",
        "ago": "{days} ago", "ahead": "in {days}", "today": "today", "on": "; today is {today}",
        "derived": "due, from that interval",
    },
    "ja": {
        "above": "を上回る", "below": "を下回る", "at": "と同じ", "upper": "上限", "lower": "下限",
        "plain": "基準値", "against": "{bound} {limit} {side}", "none": "値なし",
        "late": "期限を{days}超過", "left": "期限前、あと{days}", "due": "本日が期限",
        "ago": "{days}前", "ahead": "{days}後", "today": "本日", "on": "。本日は{today}",
        "derived": "周期から求めた期限",
    },
}  # fmt: skip


class Fact(NamedTuple):
    label: str
    text: str
    known: bool = True
    bounds: frozenset[str] = frozenset()
    """The limits that it was compared with: upper, lower or plain."""
    alarming: bool = False
    """Outside a limit. It is reported whichever field was asked about."""
    dated: bool = False
    late: bool = False

    @property
    def line(self) -> str:
        return ": ".join(filter(None, (self.label, self.text)))


class Reader(NamedTuple):
    now: datetime
    language: Language

    def facts(self, value: JsonValue, label: str = "") -> Iterator[Fact]:
        if isinstance(value, dict):
            yield from self._record(value, label)
        elif isinstance(value, list) and any(isinstance(each, dict | list) for each in value):
            for number, each in enumerate(value, 1):
                yield from self._item(each, label, number)
        elif isinstance(value, str) and (day := self._day(value)):
            yield self._dated(label, value, day)
        elif value is None or value == "":
            yield Fact(label, _SAID[self.language]["none"], known=False)
        else:
            yield Fact(label, _text(value))

    def _item(self, item: JsonValue, label: str, number: int) -> Iterator[Fact]:
        names = [key for key in item if NAMING.fullmatch(key)] if isinstance(item, dict) else []
        if not (isinstance(item, dict) and names):
            yield from self.facts(item, f"{label} [{number}]".strip())
            return
        name = spaced(_text(item[names[0]]))
        rest = {key: each for key, each in item.items() if key not in (*names, "id")}
        yield from self._record(rest, name) if rest else [Fact(name, "")]

    def _record(self, given: dict[str, JsonValue], label: str) -> Iterator[Fact]:
        record = {spaced(key) or repr(key): value for key, value in given.items()}
        keys = {fold(key): key for key in record}
        for group in ("limits", "range"):
            if group in keys and isinstance(limits := record[keys[group]], dict) and all(map(bound_in, limits)):
                del record[keys[group]]
                record |= {spaced(key): value for key, value in limits.items()}
        main, unit = (next((keys[key] for key in names if key in keys), None) for names in (_VALUE, _UNIT))
        owners = {key: owner for key in record if bound_in(key) and (owner := _owner(key, record, main))}
        for key, value in record.items():
            name = label if key == main and label else f"{label} {key}".strip()
            limits = {each: record[each] for each, owner in owners.items() if owner == key}
            if limits or (key == main and _number(value) is not None):
                yield self._reading(name, value, _text(record[unit] or "") if unit and key == main else "", limits)
            elif key not in owners and not (key == unit and main and _number(record[main]) is not None):
                yield from self.facts(value, name)
        yield from self._derived(record, label)

    def _reading(self, label: str, value: JsonValue, unit: str, limits: dict[str, JsonValue]) -> Fact:
        said, notes, alarming = _SAID[self.language], [], False
        for key, limit in limits.items():
            reading, edge, bound = Decimal(_text(value)), Decimal(_text(limit)), bound_in(key) or "plain"
            side = "above" if reading > edge else "below" if reading < edge else "at"
            alarming |= side == ("below" if bound == "lower" else "above")
            shown = f"{_text(limit)} {unit}".strip()
            notes.append(said["against"].format(side=said[side], bound=said[bound], limit=shown))
        text = f"{_text(value)} {unit}".strip() + (f" ({', '.join(notes)})" if notes else "")
        return Fact(label, text, bounds=frozenset(filter(None, map(bound_in, limits))), alarming=alarming)

    def _dated(self, label: str, shown: str, day: date) -> Fact:
        said, today = _SAID[self.language], self.now.date()
        count = abs((day - today).days)
        days = f"{count}日" if self.language == "ja" else f"{count} day{'s' * (count != 1)}"
        wordings = ("late", "due", "left") if is_due(label) else ("ago", "today", "ahead")
        note = said[wordings[(day >= today) + (day > today)]].format(days=days)
        if count and wordings[0] == "late":
            note += said["on"].format(today=today)
        return Fact(label, f"{shown} ({note})", dated=True, late=day < today and wordings[0] == "late")

    def _derived(self, record: dict[str, JsonValue], label: str) -> Iterator[Fact]:
        """A record with one last date and one interval in days implies the next date."""
        last = [day for key, each in record.items() if _LAST.search(fold(key)) and (day := self._day(_text(each)))]
        intervals = [(key, each) for key, each in record.items() if _INTERVAL.search(fold(key))]
        if len(last) == len(intervals) == 1 and not any(is_due(key) for key in record):
            [(key, days)] = intervals
            if isinstance(days, int) and 0 < days < (date.max - last[0]).days:
                name = re.sub(r"interval.*|周期.*|間隔.*", "", key).strip()
                due = last[0] + timedelta(days)
                yield self._dated(f"{label} {name} {_SAID[self.language]['derived']}".strip(), str(due), due)

    def _day(self, text: str) -> date | None:
        if found := _DATE.fullmatch(text):
            with suppress(ValueError, OverflowError):
                if (time := datetime.fromisoformat(text)).tzinfo:
                    return time.astimezone(self.now.tzinfo).date()
            with suppress(ValueError):
                return date(*map(int, found.groups()))
        return None


def whole(value: JsonValue, label: str = "") -> Iterator[str]:
    """Every part, in the order given and with nothing added but the names of fields."""
    if isinstance(value, dict):
        for key, each in value.items():
            yield from whole(each, key)
    elif isinstance(value, list):
        yield from [f"{label}:"] if label else []
        for each in value:
            yield from whole(each)
    else:
        yield (f"{label}: " if label else "") + (value if isinstance(value, str) else _text(value))


def _text(value: JsonValue) -> str:
    """On one line, so that a value cannot pass for a further fact."""
    if isinstance(value, list):
        return ", ".join(map(_text, value)) or "[]"
    return str(value).lower() if isinstance(value, bool) else "null" if value is None else " ".join(str(value).split())


def _number(value: JsonValue) -> Decimal | None:
    return Decimal(_text(value)) if not isinstance(value, list) and _NUMBER.fullmatch(_text(value)) else None


def _parts(key: str) -> list[str]:
    return re.sub("(上限|下限|基準値|[?,])", r" \1 ", fold(spaced(key))).split()


def is_due(label: str) -> bool:
    return _DUE.search(fold(label)) is not None


def bound_in(key: str) -> str | None:
    bounds = {_BOUNDS[word] for word in _parts(key) if word in _BOUNDS}
    return next((bound for bound in ("upper", "lower", "plain") if bound in bounds), None)


def _owner(limit: str, record: dict[str, JsonValue], main: str | None) -> str | None:
    """The one number that a limit's name points to. `depth_max_ft` is no limit of `depth_m`."""
    words = [word for word in _parts(limit) if word not in _BOUNDS]
    numbers = [key for key, value in record.items() if not bound_in(key) and _number(value) is not None]
    owners = [key for key in numbers if (_parts(key)[: len(words)] == words if words else key == main)]
    exact = [key for key in owners if _parts(key) == words] or owners
    return exact[0] if len(exact) == 1 and _number(record[limit]) is not None else None
