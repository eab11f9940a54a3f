"""Comparing values. Two of different types are neither equal nor unequal: the answer is unknown."""

import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from konkyo.rules.expressions.arithmetic import aligned, mismatch
from konkyo.rules.expressions.logic import Truth, opposite, settle
from konkyo.rules.expressions.nodes import Form, Node, Run, size_of
from konkyo.rules.values import KINDS, TYPES, Facts, Unknown, spend

TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<", "in": "not in", "not in": "in"}
ORDERED = ("number", "date", "duration")
SCALARS = (*ORDERED, "text", "boolean")


def comparable(sign: str) -> tuple[str, ...]:
    return SCALARS if sign in ("==", "!=") else ORDERED


def compare(left: Node, first: Any, sign: str, right: Node, second: Any) -> Truth:
    kind, usable = KINDS.get(type(first)), comparable(sign)
    if kind not in usable or kind != KINDS.get(type(second)):
        return mismatch(left, first, right, second, usable)
    if kind == "date":
        try:
            first, second = aligned(first, second)
        except ValueError as error:
            return Unknown(tuple(filter(None, (left.path, right.path))), (str(error),))
    return TESTS[sign](first, second)


def comparison(left: Node, sign: str, right: Node) -> Node:
    read_left, read_right, test, numbers = left.run, right.run, TESTS[sign], TYPES["number"]

    def run(facts: Facts) -> Truth:
        first, second = read_left(facts), read_right(facts)
        if type(first) in numbers and type(second) in numbers:
            return test(first, second)
        return compare(left, first, sign, right, second)

    if not left.key or right.constant is None or right.kind in (None, "date"):
        return _shown(run, left, sign, right)
    key, limit, types = left.key, right.constant, TYPES[right.kind]

    def against_constant(facts: Facts) -> Truth:
        """Most tests are this, so it gets by with one call."""
        value = facts.get(key)
        return test(value, limit) if type(value) in types else run(facts)

    node = _shown(against_constant, left, sign, right)
    return replace(node, threshold=(key, sign, limit)) if right.kind == "number" else node


def membership(left: Node, sign: str, right: Node) -> Node:
    kinds = {KINDS.get(type(item)) for item in right.constant or ()}
    members = frozenset(right.constant) if kinds in ({"text"}, {"number"}) else None

    def inside(facts: Facts) -> Truth:
        value, items = left.run(facts), right.run(facts)
        if members and KINDS.get(type(value)) in kinds:
            return value in members
        if type(items) is not list or KINDS.get(type(value)) not in SCALARS:
            return mismatch(left, value, right, items, (*SCALARS, "list"))
        spend(facts, len(items))
        return settle((compare(left, value, "==", right, item) for item in items), True)

    return _shown(inside if sign == "in" else lambda facts: opposite(inside(facts)), left, sign, right)


def _shown(run: Run, left: Node, sign: str, right: Node) -> Node:
    first, second = (side.worked if side.compound else side.show for side in (left, right))

    def show(facts: Facts) -> str:
        return f"{first(facts)} {OPPOSITES[sign] if run(facts) is False else sign} {second(facts)}"

    return Node(run, show, "boolean", size_of(left, right), form=Form(sign, (left, right)))
