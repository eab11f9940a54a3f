"""A range of numbers, dates or durations, as a table's cell gives it: ">= 4, < 8" or "4以上8未満"."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, Self

from konkyo.base.errors import BadInput
from konkyo.base.exact import number
from konkyo.base.text import tidy
from konkyo.rules.values import KINDS, shown, typed

_VALUE = r"\d{4}-\d\d-\d\d|\d{1,9}:\d\d|-?\d{1,3}(?:,\d{3}){1,20}(?:\.\d{1,61})?|-?\d{1,61}(?:\.\d{1,61})?"
_WORDS = {"以上": ">=", "超": ">", "以下": "<=", "未満": "<", "≥": ">=", "≧": ">=", "≤": "<=", "≦": "<="}
_BOUND = re.compile(rf"(?:([<>]=?|[≥≧≤≦]) *({_VALUE})|({_VALUE}) *(以上|超|以下|未満))(?:[ ,、]|and)*")
_MEANT_AS_BAND = re.compile(
    r"^[<>≥≧≤≦]|\d.{0,3}(以上|超|以下|未満)|^[\[(]?-?[\d.,]{1,99} *(\.\.|[-~〜]|to) *[\d.,]*[\])]?$"
)


@dataclass(frozen=True)
class Band:
    low: Any = None
    low_included: bool = False
    high: Any = None
    high_included: bool = False

    @classmethod
    def read(cls, written: str) -> Self | None:
        """None if the text is not meant as a band."""
        text = tidy(written).strip()
        if not _MEANT_AS_BAND.search(text):
            return None
        bounds = [(_WORDS.get(a or d, a), _value(b or c)) for a, b, c, d in _BOUND.findall(text)]
        ends = {sign[0]: (value, "=" in sign) for sign, value in bounds}
        if _BOUND.sub("", text) or len(ends) < len(bounds) or len({KINDS[type(value)] for _, value in bounds}) > 1:
            raise BadInput(
                f'write the band "{written}" as in ">= 4, < 8", with no unit; or, for text, as "= {written}".'
            )
        band = cls(*ends.get(">", (None, False)), *ends.get("<", (None, False)))
        if band.empty:
            raise BadInput(f'nothing is in the band "{written}".')
        return band

    @property
    def bound(self) -> Any:
        return self.high if self.low is None else self.low

    @property
    def empty(self) -> bool:
        if self.low is None or self.high is None:
            return False
        return bool(self.low > self.high or (self.low == self.high and not (self.low_included and self.high_included)))

    def holds(self, value: Any) -> bool:
        above = self.low is None or value > self.low or (self.low_included and value == self.low)
        return bool(above and (self.high is None or value < self.high or (self.high_included and value == self.high)))

    def shared(self, other: "Band") -> "Band":
        lows = [(band.low, not band.low_included) for band in (self, other) if band.low is not None]
        highs = [(band.high, band.high_included) for band in (self, other) if band.high is not None]
        low, excluded = max(lows, default=(None, True))
        return Band(low, not excluded, *min(highs, default=(None, False)))

    def __str__(self) -> str:
        if self.low is not None and self.low == self.high:
            return f"= {shown(self.low)}"
        ends = ((">", self.low_included, self.low), ("<", self.high_included, self.high))
        return ", ".join(f"{sign}{'=' * closed} {shown(end)}" for sign, closed, end in ends if end is not None)


def _value(text: str) -> Any:
    if isinstance(moment := typed(text), date | timedelta):
        return moment
    try:
        return number(Decimal(text.replace(",", "")))
    except (ValueError, ArithmeticError):
        raise BadInput(f"{text} is not a number, a date or a time.") from None
