"""A version of the rules: as it is stored, and indexed for use."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import date
from functools import cache, lru_cache
from typing import Literal, get_args

from konkyo.base.model import Model, added
from konkyo.contract.rule_definition import Rule, Severity
from konkyo.rules.compiled import Compiled
from konkyo.rules.in_scope import InScope
from konkyo.rules.values import Text
from konkyo.rules.vocabulary import Named, named_by

SEVERITIES: dict[str, int] = {name: rank for rank, name in enumerate(get_args(Severity))}
SELECTIONS_KEPT = 64

Pair = tuple[str, str]


class Term(Model):
    """A revision of a rule, and the days on which it is in force."""

    rule: Rule
    revision: int
    first_day: date = date.min
    last_day: date = date.max
    unconfirmed: bool = added(False)
    """On these days its source clause has wording that no owner has confirmed."""


class RuleSet(Model):
    """All that a verdict depends on. Its digest is the rules version."""

    format: Literal[1] = 1
    terms: list[Term] = []


class RuleIndex:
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
        self._cached: Callable[[tuple[Pair, ...], date | None], InScope] = lru_cache(SELECTIONS_KEPT)(self._select)

    def select(self, scope: Mapping[str, str] | None, day: date | None) -> InScope:
        """A key that the scope leaves out limits nothing, and nor does a day of None."""
        return self._cached(tuple(sorted(scope.items())) if scope else (), day)

    def _select(self, scope: tuple[Pair, ...], day: date | None) -> InScope:
        places = self._all
        for key, value in scope:
            places &= self._without.get(Text(key), self._all) | self._with.get((Text(key), Text(value)), set())
        in_force = [
            at for at in sorted(places) if not day or self._terms[at].first_day <= day <= self._terms[at].last_day
        ]
        for at in in_force:
            if at not in self._compiled:
                term = self._terms[at]
                self._compiled[at] = Compiled(term.rule, term.revision, unconfirmed=term.unconfirmed)
        unused = tuple(f"{key}={value}" for key, value in scope if (Text(key), Text(value)) not in self._with)

        @cache
        def elsewhere() -> Named:
            everywhere = self.select(None, day)
            return named_by((*everywhere.rules, *everywhere.declaring))

        return InScope([self._compiled[at] for at in in_force], unused, elsewhere)
