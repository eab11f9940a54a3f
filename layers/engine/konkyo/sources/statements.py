"""The statements of rules as passages."""

from collections.abc import Iterable
from functools import lru_cache

from konkyo.contract.entries import Passage
from konkyo.contract.rule_definition import Rule
from konkyo.sources.listed import Listed


def statements_of(rules: Iterable[Rule]) -> Listed:
    return _listed(tuple((rule.id, rule.statement, str(rule.source or "")) for rule in rules))


@lru_cache(maxsize=8)
def _listed(rules: tuple[tuple[str, str, str], ...]) -> Listed:
    return Listed(
        Passage(id=f"rule:{id}", entry_id=f"rule:{id}", content=statement, source_uri=source or "rules", position=id)
        for id, statement, source in rules
    )
