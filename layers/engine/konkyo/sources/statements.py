"""The statements of rules as passages."""

from functools import lru_cache

from konkyo.contract.audiences import Reader
from konkyo.contract.entries import Passage, statement_id
from konkyo.rules.ruleset import Stated
from konkyo.sources.listed import Listed


def statements_of(in_force: Stated, reader: Reader) -> Listed:
    hidden = {rule.id for rule in in_force.restricted if not reader.may_read(rule.audience)}
    every = in_force.statements
    return _listed(tuple(each for each in every if each[0] not in hidden) if hidden else every)


@lru_cache(maxsize=8)
def _listed(rules: tuple[tuple[str, str, str], ...]) -> Listed:
    return Listed(
        Passage(
            id=statement_id(id), entry_id=statement_id(id), content=statement, source_uri=source or "rules", position=id
        )
        for id, statement, source in rules
    )
