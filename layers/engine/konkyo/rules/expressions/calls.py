"""A function that expressions may call. It is given only known values of the types that it declares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from konkyo.contract.rule_definition import Kind
from konkyo.rules.expressions.arithmetic import simplest
from konkyo.rules.expressions.nodes import Form, Node, size_of
from konkyo.rules.values import TYPES, Facts, Unknown, doubt, spend, typed


@dataclass(frozen=True)
class Function:
    call: Callable[..., Any]
    """Pure and quick. It raises ValueError where it has no value, and the result is then unknown."""
    takes: tuple[Kind | Literal["numbers"] | None, ...]
    """None is any type; "numbers" is a list of them."""
    gives: Kind | None
    optional: int = 0
    """How many of the last arguments may be left out."""
    repeats: bool = False
    """Whether the last may be given many times."""
    steps: int = 0
    """What a call costs, if it is much more than an addition."""


def calling(name: str, function: Function, arguments: Sequence[Node]) -> Node:
    def run(facts: Facts) -> Any:
        values = [argument.run(facts) for argument in arguments]
        kinds = set(map(type, values))
        items = [item for value in values if type(value) is list for item in value] if list in kinds else []
        if items or function.steps:
            spend(facts, len(items) + function.steps)
        if Unknown in kinds or Unknown in map(type, items):
            return doubt(values + items)
        try:
            if "numbers" in function.takes and not TYPES["number"].issuperset(map(type, items)):
                raise ValueError("needs a list of numbers")
            result = function.call(*values)
            return simplest(result) if type(result) is Fraction else typed(result) if type(result) is str else result
        except (ValueError, ArithmeticError) as error:
            return Unknown(tuple(argument.path for argument in arguments if argument.path), (f"{name}: {error}",))

    def show(facts: Facts) -> str:
        return f"{name}({', '.join(argument.show(facts) for argument in arguments)})"

    def show_truth(facts: Facts) -> str:
        return "not " * (run(facts) is False) + show(facts)

    if function.gives == "boolean":
        return Node(run, show_truth, "boolean", size_of(*arguments))
    return Node(run, show, function.gives, size_of(*arguments), compound=True, form=Form(name, tuple(arguments)))


def whole(value: Any, limit: int) -> int:
    if value != int(value) or abs(value) > limit:
        raise ValueError(f"needs a whole number up to {limit:,}")
    return int(value)
