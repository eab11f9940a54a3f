"""A cell's value as text."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

# The formats that Excel numbers instead of storing. Those from 27 are the dates of Japanese Excel.
BUILT_IN = {
    1: "0",
    2: "0.00",
    9: "0%",
    10: "0.00%",
    16: "d-mmm",
    17: "mmm-yy",
    55: "yyyy年m月",
    56: "m月d日",
    **dict.fromkeys((3, 5, 6, 37, 38, 41, 42), "#,##0"),
    **dict.fromkeys((4, 7, 8, 39, 40, 43, 44), "#,##0.00"),
    **dict.fromkeys((27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58), "yyyy-mm-dd"),
}

_TOKEN = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|(general|G/標準)|(.)', re.IGNORECASE)
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


class _Format(NamedTuple):
    code: str
    """Its own signs, without the text around them."""
    template: str
    """Its text, with a NUL where each digit goes."""


def cell_text(value: object, code: str, *, exact: bool, from_1904: bool = False) -> str:
    """As the sheet shows it, but with full dates as 2025-04-01. An `exact` number is not rounded, and has no unit."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if re.search("[ymd]", _parse(code).code) and 0 < value < 2_900_000:
            return _day((date(1904, 1, 1) if from_1904 else date(1899, 12, 30)) + timedelta(days=value), code, exact)
        # Excel keeps 15 digits, so 0.1 + 0.2 is 0.3.
        return _number(Decimal(f"{value:.15g}"), code, exact)
    if isinstance(value, datetime):
        has_time = value.time() != time() and (not _parse(code).code or "h" in _parse(code).code)
        return (
            f"{value.date()} {_clock(value - datetime.combine(value, time()))}"
            if has_time
            else _day(value.date(), code, exact)
        )
    if isinstance(value, date):
        return _day(value, code, exact)
    if isinstance(value, time):
        return _clock(datetime.combine(date.min, value) - datetime.combine(date.min, time()))
    return (
        _clock(value) if isinstance(value, timedelta) else str(getattr(value, "value", value))
    )  # An error, such as #N/A.


def _day(day: date, code: str, exact: bool) -> str:
    """Whoever typed 1月1日 or Apr 2025 did not mean the year or the day that Excel added."""
    signs = "" if exact else _parse(code).code
    if "d" in signs and "m" in signs and not re.search("[yeg]", signs):
        return f"{day.month}月{day.day}日" if "mmm" not in signs and "月" in code else f"{day.day} {day:%b}"
    if "m" in signs and "d" not in signs and re.search("[yeg]", signs):
        return f"{day.year}年{day.month}月" if "月" in code else f"{day:%Y-%m}"
    return day.isoformat()


def _clock(span: timedelta) -> str:
    minutes, seconds = divmod(round(abs(span.total_seconds())), 60)
    return "-" * (span.days < 0) + f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * bool(seconds)


def _number(number: Decimal, code: str, exact: bool) -> str:
    signs, template = _parse(code)
    if "\0" not in template or re.search("[e/]", signs):
        return f"{number:f}"
    sign, number = "-" * (number < 0), abs(number)
    whole, _, fraction = signs.partition(".")
    is_mask = not signs.strip("0#") and re.search("\0[^\0]+\0", template)
    if exact and (signs.strip("0#") or number % 1 or (not is_mask and whole.count("0") < 2)):
        return f"{sign}{number:f}"
    if signs == "g":
        return sign + template.replace("\0", f"{number:f}").strip()
    # Each comma after the last digit divides by a thousand.
    thousands = len(found[1]) if (found := re.search("[0#?](,+)[^0#?]*$", signs)) else 0
    places = len(re.findall("[0#?]", fraction))
    rounded = _WIDE.quantize(number.scaleb(2 * signs.count("%") - 3 * thousands), Decimal(1).scaleb(-places))
    digits, _, decimals = f"{rounded:{',' * bool(re.search('[0#?],[0#?]', whole))}f}".partition(".")
    digits = digits.zfill(whole.count("0"))
    if is_mask:
        *leading, last = template.split("\0")
        slots = [digits[: -len(leading) + 1], *digits[-len(leading) + 1 :].rjust(len(leading) - 1)]
        return sign + ("".join(text + slot.strip() for text, slot in zip(leading, slots, strict=True)) + last).strip()
    decimals = decimals.rstrip("0").ljust(fraction.count("0"), "0")
    before, after = template[: template.index("\0")], template[template.rindex("\0") + 1 :]
    return sign + f"{before}{digits}{'.' * bool(decimals)}{decimals}{after}".strip()


@lru_cache(maxsize=1024)
def _parse(code: str) -> _Format:
    """Its first section, which is for positive numbers."""
    signs = template = ""
    for quoted, escaped, currency, general, char in _TOKEN.findall(code):
        if char == ";":
            break
        if general:
            return _Format("g", template + "\0" + _parse(code.partition(general)[2]).template)
        if char and char.lower() in "0#?.,%/@ymdhsega":
            signs += char.lower()
            template += "\0" if char in "0#?" else "%" * (char == "%")
        else:
            template += quoted + escaped + currency + char
    return _Format(signs, template)
