"""The rules that one request meets, arranged so that what they have in common is worked out once."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import cached_property
from itertools import compress, repeat
from typing import Any

from konkyo.contract.rule_definition import Kind
from konkyo.rules.compiled import Compiled
from konkyo.rules.declarations import Declared
from konkyo.rules.expressions.comparisons import OPPOSITES, TESTS
from konkyo.rules.expressions.nodes import Run, constant
from konkyo.rules.findings import NOT_APPLICABLE, Found, Outcome
from konkyo.rules.graphs import Graphs
from konkyo.rules.values import TYPES, Facts, Number, facts_of
from konkyo.rules.vocabulary import Named, Vocabulary

NUMBERS = TYPES["number"]


class _Group:
    """Rules with one `applies_when`. If they have a threshold, it is on one fact and in one direction."""

    def __init__(self, rules: dict[int, Compiled], gate: Run, threshold: tuple[str, str] | None) -> None:
        self.gate = gate
        self.threshold = threshold
        self.places = list(rules)
        self.checks = [rule.complies for rule in rules.values()]
        self.limits: list[Number] = [r.body.threshold[2] for r in rules.values() if r.body and r.body.threshold]


class InScope:
    """The rules in force on a day and within a scope, gravest first."""

    def __init__(
        self, entries: Sequence[Compiled], unused: tuple[str, ...] = (), elsewhere: Callable[[], Named] = dict
    ) -> None:
        self.rules = rules = [each for each in entries if not each.declared]
        self.declaring = [each for each in entries if each.declared]
        self.declarations: list[Declared] = [each.declared for each in entries if each.declared]
        self.totals = [((rule.applies or constant(True)).run, total) for rule in rules for total in rule.totals]
        self.places = {each.rule.id: at for at, each in enumerate(rules)}
        self.restricted = [each.rule for each in rules if each.rule.audience]
        self._elsewhere = elsewhere
        self.unused = unused
        """The parts of the scope that no rule has ever had."""
        self._all_met = [rule.findings[Outcome.MET] for rule in rules]
        self._unconfirmed = [at for at, rule in enumerate(rules) if rule.unconfirmed and rule.rule.binding]
        gates: dict[object, Run] = {}
        grouped: dict[tuple[Run, tuple[str, str] | None], dict[int, Compiled]] = defaultdict(dict)
        for at, each in enumerate(rules):
            # With named values, equal text need not mean the same.
            key = each if each.values else each.rule.applies_when
            gate = gates.setdefault(key, (each.applies or constant(True)).run)
            grouped[gate, each.body.threshold[:2] if each.body and each.body.threshold else None][at] = each
        self._groups = [_Group(members, *key) for key, members in grouped.items()]

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.rules, self.declarations, self._elsewhere)

    @cached_property
    def graphs(self) -> Graphs:
        return Graphs()

    def kinds(self) -> dict[str, Kind | None]:
        """Each fact that the rules read, with its type where they imply just one, or else where one is declared."""
        kinds: dict[str, set[Kind]] = defaultdict(set)
        for rule in self.rules:
            for name, implied in rule.facts.items():
                kinds[name] |= implied
        declared = {each.fact: each.kind for each in self.declarations if each.kind}
        return {name: each.pop() if len(each) == 1 else declared.get(name) for name, each in kinds.items()}

    def supposing(self, data: Mapping[str, Any], day: date) -> Facts:
        """The facts of a case that is only tried, and so meets no recorded claim."""
        facts = facts_of(data, day)
        self.vocabulary.read(facts)
        for _, total in self.totals:
            total.suppose(facts)
        return facts

    def decide(self, facts: Facts) -> Found:
        """A finding for each rule: what its own `decide` gives, unless it applies and its clause has changed."""
        found, rules = self._all_met.copy(), self.rules
        for group in self._groups:
            applicable, threshold = group.gate(facts), group.threshold
            if applicable is False:
                for at in group.places:
                    found[at] = NOT_APPLICABLE
            elif applicable is True and threshold and type(value := facts.get(threshold[0])) in NUMBERS:
                for at in compress(group.places, map(TESTS[OPPOSITES[threshold[1]]], repeat(value), group.limits)):
                    found[at] = rules[at].settle(facts, True, False)
            else:
                for at, check in zip(group.places, group.checks, strict=True):
                    if (complies := check(facts)) is not True or applicable is not True:
                        found[at] = rules[at].settle(facts, applicable, complies)
        for at in self._unconfirmed:
            if found[at] is not NOT_APPLICABLE:
                found[at] = rules[at].findings[Outcome.UNCONFIRMED]
        return tuple(found)
