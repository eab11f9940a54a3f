"""And, or, not and if, in Kleene's logic: unknown, unless the rest decides."""

from collections.abc import Iterable, Sequence
from typing import Any

from konkyo.rules.expressions.nodes import Form, Node, size_of
from konkyo.rules.values import KINDS, Facts, Unknown, doubt, shown

Truth = bool | Unknown


def settle(truths: Iterable[Truth], decisive: bool) -> Truth:
    """`or` if one True is decisive; `and` if one False is."""
    unknown = []
    for truth in truths:
        if truth is decisive:
            return decisive
        if type(truth) is not bool:
            unknown.append(truth)
    return doubt(unknown) if unknown else not decisive


def opposite(truth: Truth) -> Truth:
    return not truth if isinstance(truth, bool) else truth


def junction(parts: Sequence[Node], decisive: bool) -> Node:
    runs, idle = [part.run for part in parts], not decisive

    def run(facts: Facts) -> Truth:
        result: Truth = idle
        for part in runs:
            truth: Truth = part(facts)
            if truth is decisive:
                return decisive
            if truth is not idle:
                result = truth if result is idle else doubt((result, truth))
        return result

    def show(facts: Facts) -> str:
        """Only what is so: the part that decided, or else all of them."""
        truths = [part(facts) for part in runs]
        if decisive in truths:
            return parts[truths.index(decisive)].show(facts)
        return ", ".join(part.show(facts) for part in parts)

    return Node(run, show, "boolean", size_of(*parts), form=Form("or" if decisive else "and", tuple(parts)))


def negation(part: Node) -> Node:
    read = part.run
    return Node(lambda facts: opposite(read(facts)), part.show, "boolean", size_of(part), form=Form("not", (part,)))


def choice(test: Node, then: Node, otherwise: Node) -> Node:
    def run(facts: Facts) -> Any:
        truth = test.run(facts)
        if isinstance(truth, bool):
            return (then if truth else otherwise).run(facts)
        first, second = then.run(facts), otherwise.run(facts)
        kind = KINDS.get(type(first))
        alike = kind not in (None, "list", "object") and kind == KINDS.get(type(second)) and first == second
        return first if alike else doubt((truth, first, second))

    def show(facts: Facts) -> str:
        truth = test.run(facts)
        taken = (then if truth else otherwise).worked(facts) if isinstance(truth, bool) else shown(run(facts))
        return f"({test.show(facts)} → {taken})"

    return Node(run, show, then.kind if then.kind == otherwise.kind else None, size_of(test, then, otherwise))
