"""A fact's declaration, made ready to run."""

from datetime import date
from typing import Any

from konkyo.base.errors import BadInput
from konkyo.base.exact import read
from konkyo.contract.rule_definition import Declaration, Kind
from konkyo.rules.cells import read_cell
from konkyo.rules.expressions.arithmetic import day_of
from konkyo.rules.expressions.comparisons import ORDERED
from konkyo.rules.values import KINDS, Text, Unknown, name_of, shown, typed

TODAY = "today"


class Declared:
    def __init__(self, given: Declaration) -> None:
        self.fact = name_of(given.fact)
        self.open = given.open
        self.values = {Text(value).unspaced(): Text(value) for value in given.values}
        self.meanings = {value: value for value in self.values}
        """The value that each value or alias stands for."""
        for value, aliases in given.values.items():
            meant = Text(value).unspaced()
            for alias in aliases:
                if self.meanings.setdefault(Text(alias).unspaced(), meant) != meant:
                    raise BadInput(f"{alias} stands for two values. Keep it in one place.")
        self._low, self._high = _bound(given.min), _bound(given.max)
        bounds = [each for each in (self._low, self._high) if each is not None]
        kinds: set[Kind] = {"date" if each is TODAY else KINDS[type(each)] for each in bounds}
        kinds.update([given.type] if given.type else ())
        if len(kinds) > 1:
            raise BadInput(f"its type, min and max mix {' and '.join(sorted(kinds))}.")
        if len(bounds) == 2 and TODAY not in bounds and self._low > self._high:
            raise BadInput("min is above max.")
        self.kind: Kind | None = kinds.pop() if kinds else None
        if not (self.kind or self.values or self.open):
            raise BadInput("give its values, type, min or max, or `open: true`.")

    def fault(self, value: Any, today: date) -> Unknown | None:
        """Why the value is none that the fact can have, by its type and range."""
        if self.kind is None or type(value) is Unknown:
            return None
        low, high = (today if each is TODAY else each for each in (self._low, self._high))
        if KINDS[type(value)] != self.kind:
            problem = f"{KINDS[type(value)]}, not {self.kind}"
        elif low is not None and day_of(value) < low:
            problem = f"{shown(value)} < min {shown(low)}"
        elif high is not None and day_of(value) > high:
            problem = f"{shown(value)} > max {shown(high)}"
        else:
            return None
        return Unknown((self.fact,), (f"{self.fact}: {problem}",))


def _bound(written: str | None) -> Any:
    if written is None:
        return None
    if Text(written) in (TODAY, "today()", "今日"):
        return TODAY
    try:
        value = typed(read(read_cell(written, None, marks_vary=False)))
    except ValueError as error:
        raise BadInput(f"{error}.") from None
    if KINDS.get(type(value)) not in ORDERED:
        raise BadInput(f'min and max are a number, a date, a duration or today, and "{written}" is none.')
    return day_of(value)
