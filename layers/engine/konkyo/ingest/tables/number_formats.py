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

_TOKEN = re.compile(
    r'"([^"]*)"|[\\!](.)|\[\$([^\]-]{0,20}+)[^\]]{0,40}+\]|\[([<=>]{1,2}-?\d+(?:\.\d+)?)\]|\[[^\]]{0,40}\]|[_*].|(general|G/標準)|(.)',
    re.IGNORECASE,
)
_LONGEST_CODE = 255
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


class _Format(NamedTuple):
    code: str
    """Its own signs, without the text around them."""
    template: str
    """Its text, with a NUL where each digit goes."""
    condition: str


def cell_text(value: object, code: str, *, exact: bool, from_1904: bool = False) -> str:
    """As the sheet shows it, but with full dates as 2025-04-01. An `exact` number is not rounded, and has no unit."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if re.search("[ymd]", _sections(code)[0].code) and 0 < value < 2_900_000:
            return _day((date(1904, 1, 1) if from_1904 else date(1899, 12, 30)) + timedelta(days=value), code, exact)
        # Excel keeps 15 digits, so 0.1 + 0.2 is 0.3.
        return _number(Decimal(f"{value:.15g}"), code, exact)
    if isinstance(value, datetime):
        has_time = value.time() != time() and (not _sections(code)[0].code or "h" in _sections(code)[0].code)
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
    signs = "" if exact else _sections(code)[0].code
    if "d" in signs and "m" in signs and not re.search("[yeg]", signs):
        return f"{day.month}月{day.day}日" if "mmm" not in signs and "月" in code else f"{day.day} {day:%b}"
    if "m" in signs and "d" not in signs and re.search("[yeg]", signs):
        return f"{day.year}年{day.month}月" if "月" in code else f"{day:%Y-%m}"
    return day.isoformat()


def _clock(span: timedelta) -> str:
    minutes, seconds = divmod(round(abs(span.total_seconds())), 60)
    return "-" * (span.days < 0) + f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * bool(seconds)


def shows_nothing(code: str) -> bool:
    return code.startswith(";;")


def _number(number: Decimal, code: str, exact: bool) -> str:
    sections = _sections(code)
    if exact:
        # A code such as 007 or 060-0042 keeps its form. An amount has none.
        signs, template, _ = sections[0]
        is_mask = re.search("\0[-() ]+\0", template) and not re.search(r"[^\0() -]", template.strip("〒"))
        is_code = (
            not signs.strip("0#")
            and not number % 1
            and (is_mask or (signs.count("0") > 1 and not template.strip("\0")))
        )
        return _filled(number, sections[0]) if is_code else f"{number:f}"
    if any(section.condition for section in sections):
        return _filled(number, next((each for each in sections if _holds(each.condition, number)), sections[0]))
    if not number and len(sections) > 2 and sections[2].template.strip():
        return _filled(number, sections[2])
    # Brackets or red alone would lose the sign.
    if number < 0 and len(sections) > 1 and re.search("[▲△]", sections[1].template):
        return _filled(-number, sections[1])
    return _filled(number, sections[0])


def _holds(condition: str, number: Decimal) -> bool:
    limit = condition.lstrip("<=>")
    sign = "=" if not limit or number == Decimal(limit) else "<" if number < Decimal(limit) else ">"
    return not condition or sign in condition


def _filled(number: Decimal, section: _Format) -> str:
    signs, template, _ = section
    if "\0" not in template:
        return template.strip() if not signs and template.strip() else f"{number:f}"
    sign, number = "-" * (number < 0), abs(number)
    before, after = template[: template.index("\0")], template[template.rindex("\0") + 1 :]
    if re.search("[ge/]", signs):
        return sign + (f"{number:f}" if "e" in signs else f"{before}{number:f}{after}".strip())
    whole, _, fraction = signs.partition(".")
    # Each comma after the last digit divides by a thousand.
    thousands = len(found[1]) if (found := re.search("[0#?](,+)[^0#?]*$", signs)) else 0
    places = len(re.findall("[0#?]", fraction))
    rounded = _WIDE.quantize(number.scaleb(2 * signs.count("%") - 3 * thousands), Decimal(1).scaleb(-places))
    digits, _, decimals = f"{rounded:f}".partition(".")
    digits = digits.zfill(whole.count("0"))
    # Digits fill their places from the right, round any text between them: 0"."0, shows 35000 as 3.5.
    between = template.split("\0")[1 : len(re.findall("[0#?]", whole))]
    is_grouped = re.search("[0#?],[0#?]", whole)
    units = next((len(between) - at for at, text in enumerate(between) if text), 0)
    shown = ""
    for at, digit in enumerate(reversed(digits)):
        text = between[-at] if 0 < at <= len(between) else ""
        shown = digit + text + "," * bool(is_grouped and at > units and not (at - units) % 3) + shown
    shown = "".join(between[: max(0, len(between) + 1 - len(digits))]).replace(".", "0.") + shown
    decimals = decimals.rstrip("0").ljust(fraction.count("0"), "0")
    return sign + f"{before}{shown}{'.' * bool(decimals)}{decimals}{after}".strip()


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[_Format]:
    """For positive numbers, negative ones and zero, unless they state conditions."""
    sections = []
    signs = template = condition = ""
    for quoted, escaped, currency, test, general, char in _TOKEN.findall(code[:_LONGEST_CODE]):
        if char == ";":
            sections.append(_Format(signs, template, condition))
            signs = template = condition = ""
        elif general:
            signs, template = signs + "g", template + "\0"
        elif char and char.lower() in "0#?.,%/@ymdhsega":
            signs += char.lower()
            template += "\0" if char in "0#?" else "%" * (char == "%")
        else:
            template, condition = template + quoted + escaped + currency + char, condition or test
    return [*sections, _Format(signs, template, condition)]
