"""Exact arithmetic. A quotient with no decimal form stays a fraction, so 100 / 3 * 3 is 100."""

import operator
from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import Context, Decimal, DivisionByZero, Inexact, InvalidOperation
from fractions import Fraction
from typing import Any

from konkyo.contract.rule_definition import Kind
from konkyo.rules.expressions.nodes import Form, Node, size_of
from konkyo.rules.values import KINDS, TYPES, Facts, Number, Unknown, doubt

MAX_BITS = 2000
MICROSECOND = timedelta(microseconds=1)

_EXACT = Context(prec=150, Emax=300, Emin=-300, traps=[Inexact, InvalidOperation, DivisionByZero])
_DECIMAL: dict[str, Callable[[Any, Any], Decimal]] = {
    "+": _EXACT.add,
    "-": _EXACT.subtract,
    "*": _EXACT.multiply,
    "/": _EXACT.divide,
}
_PLAIN: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
}
RESULTS: dict[tuple[Kind | None, str, Kind | None], Kind] = {
    **{("number", sign, "number"): "number" for sign in _PLAIN},
    ("date", "+", "duration"): "date",
    ("duration", "+", "date"): "date",
    ("date", "-", "duration"): "date",
    ("date", "-", "date"): "duration",
    ("duration", "+", "duration"): "duration",
    ("duration", "-", "duration"): "duration",
    ("duration", "*", "number"): "duration",
    ("number", "*", "duration"): "duration",
    ("duration", "/", "number"): "duration",
    ("duration", "/", "duration"): "number",
}
_OPERANDS = ("number", "date", "duration")


def calculate(left: Number, sign: str, right: Number) -> Number:
    """Raises ValueError where there is no result."""
    if not right and sign in ("/", "//", "%"):
        raise ValueError("division by zero")
    if type(left) is int and type(right) is int and sign != "/":
        whole: int = _PLAIN[sign](left, right)
        return whole if whole.bit_length() <= MAX_BITS else simplest(whole)
    if sign in _DECIMAL and type(left) is not Fraction and type(right) is not Fraction:
        try:
            return _DECIMAL[sign](left, right)
        except Inexact:
            pass
    return simplest(_PLAIN[sign](Fraction(left), Fraction(right)))


def simplest(value: int | Fraction) -> Number:
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > MAX_BITS:
        raise ValueError("a number grew too large")
    if value.denominator == 1:
        return value.numerator
    try:
        return _EXACT.divide(value.numerator, value.denominator)
    except Inexact:
        return value


def day_of(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


def aligned(first: Any, second: Any) -> tuple[Any, Any]:
    """Beside a date, a time stands for its day: 17:00 on the last day meets the deadline."""
    if type(first) is not type(second):
        return day_of(first), day_of(second)
    if isinstance(first, datetime) and (first.tzinfo is None) != (second.tzinfo is None):
        raise ValueError("one time has a zone and the other has none")
    return first, second


def scaled(span: timedelta, sign: str, factor: Number) -> timedelta:
    return round(calculate(span // MICROSECOND, sign, factor)) * MICROSECOND


def combine(left: Any, sign: str, right: Any) -> Any:
    """For operands that RESULTS lists."""
    match KINDS[type(left)], KINDS[type(right)]:
        case "number", "number":
            return calculate(left, sign, right)
        case "duration", "number":
            return scaled(left, sign, right)
        case ("number", "duration") | ("duration", "date"):
            return combine(right, sign, left)
        case "duration", "duration" if sign == "/":
            return calculate(left // MICROSECOND, sign, right // MICROSECOND)
        case "date", "date":
            left, right = aligned(left, right)
        case "date", "duration" if type(left) is date and (right.seconds or right.microseconds):
            raise ValueError("part of a day was added to a date with no time")
    return _PLAIN[sign](left, right)


def mismatch(left: Node, first: Any, right: Node, second: Any, usable: tuple[str, ...] = _OPERANDS) -> Unknown:
    """Why two values do not go together, blaming as few facts as can be."""
    sides = ((left, first, second), (right, second, first))
    kinds = {id(value): KINDS.get(type(value)) for value in (first, second)}
    faulty = [side for side in sides if kinds[id(side[1])] not in usable]
    faulty = faulty or [side for side in sides if side[0].path] or list(sides[:1])
    return doubt(
        node.blamed(value, str(kinds[id(other)]) if kinds[id(other)] in usable else usable[0])
        for node, value, other in faulty
    )


def operation(left: Node, sign: str, right: Node, kind: Kind | None) -> Node:
    read_left, read_right, numbers = left.run, right.run, TYPES["number"]

    def run(facts: Facts) -> Any:
        first, second = read_left(facts), read_right(facts)
        try:
            if type(first) in numbers and type(second) in numbers:
                return calculate(first, sign, second)
            kinds = KINDS.get(type(first)), sign, KINDS.get(type(second))
            return combine(first, sign, second) if kinds in RESULTS else mismatch(left, first, right, second)
        except (ValueError, OverflowError) as error:
            return Unknown(notes=(str(error),))

    def show(facts: Facts) -> str:
        return f"{left.show(facts) if sign in '+-' else left.inner(facts)} {sign} {right.inner(facts)}"

    return Node(run, show, kind, size_of(left, right), compound=True, form=Form(sign, (left, right)))
