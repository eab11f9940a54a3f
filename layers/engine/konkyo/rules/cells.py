"""A spreadsheet's cell as a fact. Whatever cannot be read as the rules use it stays text, and so is unknown to them."""

import re
from contextlib import suppress
from decimal import Decimal

from konkyo.base.dates import parse_date
from konkyo.base.errors import BadInput
from konkyo.base.text import fold
from konkyo.contract.rule_definition import Kind

Cell = str | bool | Decimal

_TRUTHS = {
    **dict.fromkeys(("true", "yes", "y", "1", "はい", "あり", "有", "有り", "○", "◯"), True),
    **dict.fromkeys(("false", "no", "n", "0", "いいえ", "なし", "無", "無し", "×"), False),
}
_AMOUNT = re.compile(r"([-−+▲△]?) ?[¥$€£\\]? ?([-−]?)([0-9][0-9,. ']*?)(e[-+]?[0-9]{1,3})? ?[円€]?")
_WITH_POINT = re.compile(r"([0-9]+|[1-9][0-9]{0,2}([, '])[0-9]{3}(\2[0-9]{3})*)(\.[0-9]+)?")
_WITH_COMMA = re.compile(r"([0-9]+|[1-9][0-9]{0,2}([. '])[0-9]{3}(\2[0-9]{3})*)(,[0-9]+)?")
_TWELVE_HOURS = re.compile(r"\b(0?[1-9]|1[0-2])(:[0-9:.]{1,20}) ?([ap])m\b")
_TIME = re.compile(r"(.{1,60}?)[t ]{1,20}(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?(z|[-+]\d\d:?\d\d)?")


def truth(cell: str) -> bool | None:
    return _TRUTHS.get(fold(cell).strip())


def _readings(cell: str) -> tuple[Decimal | None, Decimal | None]:
    """The number if the decimal mark is a point, and if it is a comma."""
    if not (found := _AMOUNT.fullmatch(fold(cell))):
        return None, None
    sign, digits, exponent = "-" * bool(found[1].strip("+") or found[2]), found[3], found[4] or ""
    by_point = _WITH_POINT.fullmatch(digits) and re.sub("[, ']", "", digits)
    by_comma = _WITH_COMMA.fullmatch(digits) and re.sub("[. ']", "", digits).replace(",", ".")
    first, second = (Decimal(sign + each + exponent) if each else None for each in (by_point, by_comma))
    return first, second


def has_decimal_comma(cell: str) -> bool:
    by_point, by_comma = _readings(cell)
    return by_point is None and by_comma is not None


def currency(cell: str) -> str:
    """The sign of an amount, if it has one."""
    found = _AMOUNT.fullmatch(text := fold(cell)) and re.search(r"[¥$€£\\円]", text)
    return found[0].replace("円", "¥").replace("\\", "¥") if found else ""


def read_cell(cell: str, kind: Kind | None, *, marks_vary: bool) -> Cell:
    """`marks_vary` is for a file that may write 1,200 for 1.2. Raises BadInput for a cell with two meanings."""
    if kind in ("boolean", None) and (said := truth(cell)) is not None and (kind or not cell.isdigit()):
        return said
    # Unless a rule computes with it, 007 is a code.
    if kind == "number" or (kind is None and not re.match("0[0-9]", fold(cell))):
        readings = [each for each in _readings(cell) if each is not None]
        if marks_vary and len(set(readings)) > 1:
            raise BadInput(f'"{cell}" could be {readings[0]} or {readings[1]}. Write it with no thousands separator.')
        if readings:
            return readings[0]
    if kind == "date":
        return _moment(cell)
    if kind in ("duration", None) and _TWELVE_HOURS.fullmatch(fold(cell)):
        return _in_24_hours(cell)
    if kind is None:
        with suppress(BadInput):
            return _moment(cell)
    return cell


def _in_24_hours(cell: str) -> str:
    return _TWELVE_HOURS.sub(lambda found: f"{int(found[1]) % 12 + 12 * (found[3] == 'p')}{found[2]}", fold(cell))


def _moment(cell: str) -> str:
    text = _in_24_hours(cell)
    if not (found := _TIME.fullmatch(text)):
        if re.search(r"\d:\d", text):
            raise BadInput(f'"{cell[:60]}" is not a date with a time. Write it as in 2025-04-01 21:30.')
        return parse_date(cell).isoformat()
    return f"{parse_date(found[1])}T{found[2]:0>2}{found[3]}{(found[4] or '').upper()}"
