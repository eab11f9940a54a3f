"""A table's cell as a range of values, and the values in a question that may fall in one."""

import math
import re
from typing import NamedTuple

from konkyo.base.text import fold
from konkyo.language.numbers import UNIT, Quantity, quantities_in, unit_in

_UNIT = re.compile(rf"(?<![a-z])(?:{UNIT})")
_FROM = re.compile(r"以上|以降|\+|\b(?:or (?:more|over|above|longer|greater)|and (?:up|over|above)|at least)\b|[~〜]$")
_ABOVE = re.compile(r"超|(?<!or )(?<!and )\b(?:over|above|more than|after)\b|>")
_UP_TO = re.compile(r"以下|以内|まで|\b(?:up to|or (?:less|fewer|under)|at most|within)\b|^[~〜]")
_BELOW = re.compile(r"未満|(?<!or )\b(?:under|below|(?:less|fewer) than)\b|<")
_BETWEEN = re.compile(r"[-–~〜]|から|\b(?:to|through|and)\b")
_YEARS_AND_MONTHS = re.compile(
    r"(\d{1,3}) ?(?:年|years?,? (?:and )?)(?:(\d\d?) ?(?:[かヶケカヵ箇]月|months?)|(半|a half))"
)


class Bounds(NamedTuple):
    """The low end is inside, and the high end is not."""

    low: float
    high: float
    unit: str

    def holds(self, amount: Quantity) -> bool:
        return amount.unit == self.unit and self.low <= float(amount.value) < self.high


def amounts_in(text: str) -> list[Quantity]:
    """In comparable units. Three years and six months is one amount."""
    return [each.comparable() for each in _quantities(text) if each.unit not in ("", "clock", "date")]


def bounds_of(header: str, cell: str) -> Bounds | None:
    """The unit may be given once for both ends, or in the header."""
    text, found = fold(cell).strip(), _quantities(cell)
    named = _UNIT.search(fold(header))
    unit = next((each.unit for each in reversed(found) if each.unit), unit_in(named) if named else "")
    if not (unit and 0 < len(found) <= 2) or any(each.unit in ("clock", "date") for each in found):
        return None
    ends = [Quantity(each.value, each.unit or unit).comparable() for each in found]
    first, last = float(ends[0].value), float(ends[-1].value)
    above, below = _ABOVE.search(text), _BELOW.search(text)
    low, high = math.nextafter(first, math.inf) if above else first, last if below else math.nextafter(last, math.inf)
    if len(ends) == 2:
        joined = above or below or _FROM.search(text) or _BETWEEN.search(text)
        return Bounds(low, high, ends[0].unit) if joined and ends[0].unit == ends[1].unit else None
    if above or _FROM.search(text):
        return Bounds(low, math.inf, ends[0].unit)
    return Bounds(-math.inf, high, ends[0].unit) if below or _UP_TO.search(text) else None


def _quantities(text: str) -> tuple[Quantity, ...]:
    def months(found: re.Match[str]) -> str:
        return f"{12 * int(found[1]) + (6 if found[3] else int(found[2]))} months "

    return quantities_in(_YEARS_AND_MONTHS.sub(months, fold(text)))
