"""Values with their units, whether in figures, words or kanji."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from kanjize import kanji2number
from text_to_num import alpha2digit  # type: ignore[import-untyped]

from konkyo.base.text import fold

_UNITS = {
    "clock": r"[ap]\.?m\b|o'clock|時(?!間)",
    "yen": r"円|yen\b|jpy\b",
    "dollar": r"ドル|dollars?\b|usd\b",
    "euro": r"ユーロ|euros?\b|eur\b",
    "pound": r"ポンド|pounds?\b|gbp\b",
    "cent": r"cents?\b|pence\b|p\b",
    "percent": r"%|パーセント|割|percent\b|per cent\b",
    "second": r"秒|seconds?\b",
    "minute": r"分(?!の)|min(?:ute)?s?\b",
    "hour": r"時間|hours?\b|hrs?\b",
    "day": r"(?:営業|労働|暦|稼働)?日|(?:business |working |calendar |work ?|paid |consecutive ){0,3}days?\b",
    "week": r"週|(?:paid |consecutive )?weeks?\b",
    "month": r"[かヶケカヵ箇]月|(?:calendar |consecutive )?months?\b",
    "date": r"月|(?:st|nd|rd|th)\b",
    "year": r"年|years?\b",
    "age": r"[歳才]",
    "times": r"回|times\b",
    "floor": r"階|floors?\b",
    "people": r"[人名]|people\b|persons?\b",
    "km": r"km\b|キロメートル|kilomet(?:er|re)s?\b",
    "mile": r"マイル|miles?\b",
    "metre": r"m\b|メートル|met(?:er|re)s?\b",
    "kg": r"kg\b|キログラム|kilo(?:gram)?s?\b",
    "gb": r"gb\b|ギガ|gigabytes?\b",
    "tb": r"tb\b|テラ|terabytes?\b",
    "mb": r"mb\b|メガ|megabytes?\b",
}
_SIGNS = {"$": "dollar", "¥": "yen", "€": "euro", "£": "pound"}
_SCALES = {"k": 1e3, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_SMALLER = {"week": ("day", 7), "month": ("day", 30), "year": ("day", 360), "hour": ("minute", 60)}
_KANJI_DIGITS = "〇一二三四五六七八九十百千"
_FIGURE = r"\d{1,18}(?:,\d{3}){0,6}(?:\.\d{1,9})?"
UNIT = "|".join(f"(?P<{name}>{pattern})" for name, pattern in _UNITS.items())
_QUANTITY = re.compile(
    rf"(?P<time>\d{{1,2}}:\d\d)|(?<![第\d{_KANJI_DIGITS}])(?P<sign>[$¥€£])?"
    rf"(?P<value>(?:{_FIGURE}|[{_KANJI_DIGITS}])(?:[{_KANJI_DIGITS}万億]|(?<=[百千万億]){_FIGURE}){{0,20}}+)"
    rf"(?![\d条項号章])\s?(?P<scale>k\b|thousand|million|billion)?\)?[\s-]?(?:{UNIT})?",
    re.ASCII,
)
# A scale after a figure is not a number of its own, and "second" is more often a unit than a rank.
_KEPT_AS_WORDS = re.compile(r"((?<=\d) (?:thousand|million|billion)|\b(?:first|seconds?|third)\b)")
_HAS_WORDS = re.compile("[a-z]{3}")


class Quantity(NamedTuple):
    value: str
    unit: str

    def comparable(self) -> "Quantity":
        """Two weeks is 14 days, and disagrees with 30 days."""
        if self.unit not in _SMALLER:
            return self
        unit, factor = _SMALLER[self.unit]
        return Quantity(_written(float(self.value) * factor), unit)


@lru_cache(maxsize=2048)
def quantities_in(text: str) -> tuple[Quantity, ...]:
    folded, found = fold(text), []
    for match in _QUANTITY.finditer(_in_figures(folded)):
        if match["time"]:
            found.append(Quantity(match["time"].removeprefix("0").removesuffix(":00"), "clock"))
            continue
        unit, value = _SIGNS.get(match["sign"]) or unit_in(match), match["value"].replace(",", "")
        # Without a unit, 一 and "one" are nearly always part of some other expression.
        if unit or (value[0].isdigit() and (value != "1" or "1" in folded)):
            with suppress(ValueError):
                number = float(value) if value.isascii() else kanji2number(value)
                found.append(Quantity(_written(number * _SCALES.get(match["scale"], 1)), unit))
    return tuple(found)


def unit_in(match: re.Match[str]) -> str:
    """Of a match of a pattern that ends with UNIT."""
    return match.lastgroup if match.lastgroup in _UNITS else ""


def _in_figures(folded: str) -> str:
    parts = _KEPT_AS_WORDS.split(folded)
    parts[::2] = [alpha2digit(part, "en", 0) if _HAS_WORDS.search(part) else part for part in parts[::2]]
    return "".join(parts)


def _written(number: float) -> str:
    return f"{number:.15g}"
