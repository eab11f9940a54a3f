"""JSON whose numbers stay exact.

In memory a number is an int or a Decimal. In JSON it is a plain number if a double holds it, and otherwise
{"$number": "12345678901234567890"}, so that no reader on the way (RFC 8785, Step Functions, a browser) can round it.
"""

import json
import re
from datetime import date
from decimal import Context, Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, PlainSerializer

from konkyo.base.errors import BadInput

TAG = "$number"
MAX_DIGITS = 60
MAX_DEPTH = 16
MAX_VALUES = 20_000
SAFE_INTEGER = 2**53 - 1

_NUMERAL = re.compile(r"-?[0-9]{1,99}(\.[0-9]{1,99})?([eE][-+]?[0-9]{1,4})?")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LIMIT = 10**MAX_DIGITS
_WIDE = Context(prec=2 * MAX_DIGITS)


def number(value: int | float | Decimal) -> int | Decimal:
    """One form for each value, so that 1.50 and 1.5, or 52.0 and 52, are the same fact."""
    if isinstance(value, int) and abs(value) < _LIMIT:
        return value
    exact = Decimal(repr(value)) if isinstance(value, float) else Decimal(value)
    if not exact.is_finite():
        raise ValueError("NaN and Infinity are not numbers")
    if exact and (exact.adjusted() >= MAX_DIGITS or int(exact.as_tuple().exponent) < -MAX_DIGITS):
        raise ValueError(f"a number may have at most {MAX_DIGITS} digits on each side of the point")
    return int(exact) if exact == exact.to_integral_value() else exact.normalize(_WIDE)


def read(value: Any) -> Any:
    """Raises ValueError for what JSON cannot hold, and past the limits."""
    left = MAX_VALUES

    def walk(value: Any, depth: int) -> Any:
        nonlocal left
        if (left := left - 1) < 0 or depth > MAX_DEPTH:
            raise ValueError(f"at most {MAX_VALUES:,} values, nested at most {MAX_DEPTH} deep, are read")
        if isinstance(value, str):
            return _text(value)
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, int | float | Decimal):
            return number(value)
        if isinstance(value, date):
            return value.isoformat()
        if isinstance(value, list | tuple):
            return [walk(item, depth + 1) for item in value]
        if not isinstance(value, dict):
            raise ValueError(f"a {type(value).__name__} is not a JSON value")
        if TAG not in value:
            return {_text(key): walk(item, depth + 1) for key, item in value.items()}
        if len(value) > 1 or not depth or not isinstance(value[TAG], str) or not _NUMERAL.fullmatch(value[TAG]):
            raise ValueError(f'{TAG} is reserved for an exact number, such as {{"{TAG}": "0.10"}}')
        return number(Decimal(value[TAG]))

    return walk(value, 0)


def write(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: write(item) for key, item in value.items()}
    if isinstance(value, list):
        return [write(item) for item in value]
    if isinstance(value, Decimal):
        return float(value) if Decimal(repr(float(value))) == value else {TAG: f"{value:f}"}
    return {TAG: str(value)} if isinstance(value, int) and abs(value) > SAFE_INTEGER else value


def parse_json(text: str | bytes, what: str) -> Any:
    """Fractions are read as decimals, so 0.1 stays exactly that."""
    try:
        return json.loads(text, parse_float=Decimal, parse_constant=Decimal, object_pairs_hook=_unique)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise BadInput(f"{what} is not valid JSON: {error}") from None


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Readers disagree on which of two equal names counts, so neither may."""
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("an object has the same name twice")
    return members


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("a name must be text: put it in quotes")
    if _SURROGATE.search(value):
        raise ValueError("a \\u escape is not a character of text")
    return value


Data = Annotated[dict[str, Any], AfterValidator(read), PlainSerializer(write, when_used="json")]
Cells = Annotated[list[Any], AfterValidator(read), PlainSerializer(write, when_used="json")]
