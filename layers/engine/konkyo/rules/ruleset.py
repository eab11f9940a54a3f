"""A version of the rules: as it is stored, and indexed for use."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import date
from functools import cache, lru_cache
from typing import Literal, NamedTuple, get_args

from konkyo.base.model import Model, added
from konkyo.contract.rule_definition import Rule, Severity
from konkyo.rules.compiled import Compiled
from konkyo.rules.in_scope import InScope
from konkyo.rules.values import Text
from konkyo.rules.vocabulary import Named, named_by

SEVERITIES: dict[str, int] = {name: rank for rank, name in enumerate(get_args(Severity))}
SELECTIONS_KEPT = 64

Pair = tuple[str, str]
Scope = tuple[Pair, ...]


class Term(Model):
    """A revision of a rule, and the days on which it is in force."""

    rule: Rule
    revision: int
    first_day: date = date.min
    last_day: date = date.max
    unconfirmed: bool = added(False)
    """On these days its source clause has wording that no owner has confirmed."""

    def counts_on(self, day: date) -> bool:
        return self.first_day <= day <= self.last_day


class RuleSet(Model):
    """All that a verdict depends on. Its digest is the rules version."""

    format: Literal[1] = 1
    terms: list[Term] = []


class Stated(NamedTuple):
    """What the rules in force on a day say. A question needs no more, and so compiles none of them."""

    statements: tuple[tuple[str, str, str], ...]
    """The id, statement and source of each that is confirmed."""
    restricted: list[Rule]


class RuleIndex:
    """Nothing in it refers back to it, so a version's memory is free as soon as the version is dropped."""

    def __init__(self, rules: RuleSet) -> None:
        terms = _Terms(rules)
        self._cached: Callable[[Scope, date | None], InScope] = lru_cache(SELECTIONS_KEPT)(terms.select)
        self.stated: Callable[[date], Stated] = lru_cache(SELECTIONS_KEPT)(terms.stated)

    def select(self, scope: Mapping[str, str] | None, day: date | None) -> InScope:
        """A key that the scope leaves out limits nothing, and nor does a day of None."""
        return self._cached(tuple(sorted(scope.items())) if scope else (), day)


class _Terms:
    """A rule is compiled the first time that it is in scope."""

    def __init__(self, rules: RuleSet) -> None:
        self._terms = sorted(rules.terms, key=lambda term: (SEVERITIES[term.rule.severity], term.rule.id))
        self._compiled: dict[int, Compiled] = {}
        self._with: dict[Pair, set[int]] = defaultdict(set)
        limited: dict[str, set[int]] = defaultdict(set)
        for at, term in enumerate(self._terms):
            for key, values in term.rule.scope.items():
                limited[Text(key)].add(at)
                for value in values:
                    self._with[Text(key), Text(value)].add(at)
        self._all = frozenset(range(len(self._terms)))
        self._without = {key: self._all - places for key, places in limited.items()}

    def select(self, scope: Scope, day: date | None) -> InScope:
        unused = tuple(f"{key}={value}" for key, value in scope if (Text(key), Text(value)) not in self._with)

        @cache
        def elsewhere() -> Named:
            return named_by(self._in_force((), day))

        return InScope(self._in_force(scope, day), unused, elsewhere)

    def stated(self, day: date) -> Stated:
        terms = [term for term in self._terms if term.counts_on(day) and not term.rule.declares]
        confirmed = (term.rule for term in terms if not term.unconfirmed)
        statements = tuple((rule.id, rule.statement, str(rule.source or "")) for rule in confirmed)
        return Stated(statements, [term.rule for term in terms if term.rule.audience])

    def _in_force(self, scope: Scope, day: date | None) -> list[Compiled]:
        places = self._all
        for key, value in scope:
            places &= self._without.get(Text(key), self._all) | self._with.get((Text(key), Text(value)), set())
        in_force = [at for at in sorted(places) if not day or self._terms[at].counts_on(day)]
        for at in in_force:
            if at not in self._compiled:
                term = self._terms[at]
                self._compiled[at] = Compiled(term.rule, term.revision, unconfirmed=term.unconfirmed)
        return [self._compiled[at] for at in in_force]
