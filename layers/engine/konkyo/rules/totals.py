"""A rule's sums and counts across claims: where one claim belongs, and what the total is with it."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from hashlib import sha256
from typing import Any, NamedTuple

from konkyo.audit.totals import Claims, Sum, amount_of
from konkyo.contract.rule_definition import Total
from konkyo.rules.expressions.arithmetic import calculate
from konkyo.rules.expressions.compiler import Compiler
from konkyo.rules.expressions.nodes import Node, Run, constant, size_of
from konkyo.rules.values import Facts, Number, Text, Unknown, doubt, shown

NOT_READ = Unknown(notes=("the earlier claims were not read",))
ERASED = "an earlier claim in it was erased"
NEGATIVE = "this claim would lower it"
MONTHS = {"month": 1, "quarter": 3, "year": 12}


class Placed(NamedTuple):
    """A claim's own part in a total."""

    total: "Totalled"
    amount: Number | Unknown


class Totalled:
    def __init__(self, rule_id: str, name: str, given: Total, compiler: Compiler) -> None:
        self.name = name
        self.series = _digest(rule_id, given.model_dump_json(exclude_defaults=True))[:12]
        """It outlasts revisions of the rule, and a new name, for as long as the same thing is added up."""
        self.identity = given.claim
        self._given = given
        self._key = f"$ total {self.series}"
        self.amount = compiler.compile(given.sum, "number") if given.sum else constant(1)
        self._day = compiler.compile(given.date, "date") if given.date else constant(date.min)
        self._by = list(map(compiler.compile, given.by))
        self._claim = list(map(compiler.compile, given.claim))
        for part in self._claim:
            compiler.note(part, "text")

    def node(self) -> Node:
        key = self._key

        def run(facts: Facts) -> Any:
            return facts.get(key, NOT_READ)

        return Node(run, lambda facts: shown(run(facts)), "number", size_of(self.amount, self._day, *self._by))

    def claim(self, facts: Facts) -> str | Unknown:
        words = _words(self._claim, facts)
        return words if isinstance(words, Unknown) else _digest(*self.identity, *words)

    def bucket(self, facts: Facts) -> str | Unknown:
        day, words = self._day.run(facts), _words(self._by, facts)
        if type(day) is Unknown or isinstance(words, Unknown):
            return doubt((day, words))
        # A spreadsheet drops the zeros in front of 007.
        return _digest(self.series, self._period(day), *[word.lstrip("0") for word in words])

    def set(self, facts: Facts, own: Number | Unknown, earlier: Number | Unknown | None) -> None:
        """`earlier` is None once a part of it was erased."""
        if isinstance(own, Unknown) or isinstance(earlier, Unknown):
            facts[self._key] = doubt((own, earlier))
        elif earlier is None or own < 0:
            facts[self._key] = Unknown(notes=(f"{self.name}: {ERASED if earlier is None else NEGATIVE}",))
        else:
            facts[self._key] = calculate(earlier, "+", own)

    def suppose(self, facts: Facts) -> None:
        """In a trial, a fact with the total's name is what the earlier claims come to."""
        earlier = facts.get(self.name, 0)
        usable = isinstance(earlier, Number) and not isinstance(earlier, bool)
        self.set(facts, self.amount.run(facts), earlier if usable else Unknown((self.name,)))

    def _period(self, day: date) -> str:
        per = self._given.per
        if per in MONTHS:
            return str((day.year * 12 + day.month - self._given.year_starts) // MONTHS[per])
        return str(day.toordinal() - day.weekday() * (per == "week"))


def place(totals: Iterable[tuple[Run, Totalled]], facts: Facts) -> tuple[Claims, list[Placed]]:
    """Each total comes with its rule's `applies_when`. One that does not apply still takes out an earlier check."""
    claims: Claims = {}
    placed = []
    keys: dict[tuple[str, ...], str | Unknown] = {}
    for applies, total in totals:
        if (key := keys.get(total.identity)) is None:
            key = keys[total.identity] = total.claim(facts)
        share = None
        if applies(facts) is not False:
            bucket, amount = total.bucket(facts), total.amount.run(facts)
            if isinstance(key, str) and isinstance(bucket, str) and type(amount) is not Unknown:
                share = bucket, str(amount)
            placed.append(Placed(total, amount if share else doubt((key, bucket, amount))))
        if isinstance(key, str):
            claims.setdefault(key, {})[total.series] = share
    return claims, placed


def add_up(placed: Iterable[Placed], earlier: Mapping[str, Sum], facts: Facts) -> None:
    for total, own in placed:
        found = earlier.get(total.series)
        if found is None:
            total.set(facts, own, 0 if isinstance(own, Unknown) else NOT_READ)
        else:
            total.set(facts, own, None if found[0] is None else amount_of(found[0]))


def _words(parts: Sequence[Node], facts: Facts) -> list[str] | Unknown:
    """The number 17 and the text "17" are one key, however either is spaced."""
    words = []
    for part in parts:
        value = part.run(facts)
        if type(value) in (Unknown, list, dict):
            values = ((each, each.run(facts)) for each in parts)
            return doubt(each.blamed(its, "one value") for each, its in values if type(its) in (Unknown, list, dict))
        words.append(value.unspaced() if type(value) is Text else shown(value))
    return words


def _digest(*words: str) -> str:
    return sha256("\0".join(words).encode()).hexdigest()[:32]
