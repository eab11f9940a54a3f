"""A compiled expression, and those that only read: constants, facts and named values."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from konkyo.contract.rule_definition import Kind
from konkyo.rules.values import KINDS, TYPES, Facts, Number, Text, Unknown, shown

Run = Callable[[Facts], Any]
Show = Callable[[Facts], str]


class Form(NamedTuple):
    """How a condition or a value is put together, for saying it in a sentence."""

    sign: str
    """An operator, or the name of a function."""
    parts: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Node:
    run: Run
    show: Show
    """The working, with each fact's value beside its name. It is a second pass, so deciding pays nothing for it."""
    kind: Kind | None = None
    """The type, if it is known before there are facts."""
    size: int = 1
    path: str = ""
    """The fact, if it does nothing but read one."""
    key: str = ""
    """Set if that fact is at the top level."""
    constant: Any = None
    compound: bool = False
    """Whether `show` leaves the value out, and needs brackets inside another."""
    threshold: tuple[str, str, Number] | None = None
    """The fact, the sign and the limit, if it only compares a top-level fact with a number."""
    literals: frozenset[Text] = frozenset()
    """The texts that it spells out, if it is nothing but a text or a list of them."""
    label: str = ""
    """The name of the fact or the value that it stands for."""
    form: Form | None = None

    def blamed(self, value: Any, wanted: str) -> Unknown:
        """Why its value cannot be used where `wanted` is."""
        if isinstance(value, Unknown):
            return value
        given = KINDS.get(type(value), "null")
        return Unknown((self.path,) if self.path else (), (f"{self.path or 'a value'}: {given}, not {wanted}",))

    def worked(self, facts: Facts) -> str:
        """The working and its value."""
        if not self.compound or self.kind == "boolean":
            return self.show(facts)
        return f"{self.show(facts)} = {shown(self.run(facts))}"

    def inner(self, facts: Facts) -> str:
        return f"({self.show(facts)})" if self.compound else self.show(facts)


def size_of(*parts: Node) -> int:
    return 1 + sum(part.size for part in parts)


def constant(value: Any) -> Node:
    text = shown(value)
    size = len(value) + 1 if isinstance(value, list) else 1
    texts = frozenset(each for each in (value if isinstance(value, list) else [value]) if type(each) is Text)
    return Node(lambda _: value, lambda _: text, KINDS[type(value)], size, constant=value, literals=texts)


@lru_cache(4096)
def fact(key: str, steps: tuple[str | int, ...] = ()) -> Node:
    path = key + "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    label, missing = path.removeprefix("$"), Unknown((path,))

    def run(facts: Facts) -> Any:
        value = facts.get(key)
        for step in steps:
            if isinstance(step, str):
                value = value.get(step) if type(value) is dict else None
            else:
                value = value[step] if type(value) is list and -len(value) <= step < len(value) else None
        return missing if value is None else value

    return Node(run, lambda facts: f"{label} {shown(run(facts))}", path=path, key="" if steps else key, label=label)


def named(name: str, node: Node) -> Node:
    run = node.run
    return Node(
        run,
        lambda facts: f"{name} {shown(run(facts))}",
        node.kind,
        node.size + 1,
        node.path,
        literals=node.literals,
        label=name,
        form=node.form,
    )


def checked(node: Node, kind: Kind, *others: Kind) -> Node:
    """The node, with any value of another type made unknown."""
    if node.kind in (kind, *others):
        return node
    read, types, key = node.run, TYPES[kind].union(*(TYPES[other] for other in others)), node.key

    def run(facts: Facts) -> Any:
        value = facts.get(key) if key else read(facts)
        return value if type(value) in types else node.blamed(read(facts) if key else value, kind)

    return Node(
        run,
        node.show,
        None if others else kind,
        node.size,
        node.path,
        compound=node.compound,
        label=node.label,
        form=node.form,
    )
