"""What a process holds of the rules, as they change."""

import gc
from pathlib import Path

import pytest

from konkyo.contract.asking import ASK, Question
from konkyo.contract.rules import LOAD_RULES, RuleLoad
from konkyo.rules import packs
from konkyo.rules.compiled import Compiled
from konkyo.rules.files import collect
from konkyo.rules.ledgers import Ledgers
from konkyo.rules.versions import VERSIONS_KEPT
from tests.rules.support import check, load, rule

STATEMENT = "Kayaks may be borrowed for at most three days."


def compiled():
    return sum(type(each) is Compiled for each in gc.get_objects())


@pytest.fixture
def uncollected():
    """A server makes a full collection only once in hundreds of changes. Gives how many are compiled since."""
    gc.collect()
    gc.disable()
    before = compiled()
    yield lambda: compiled() - before
    gc.enable()


def load_packs(service):
    return service.call(LOAD_RULES, RuleLoad(files=collect(Path(f"pack:{name}") for name in packs.installed())))


def test_a_version_that_is_dropped_leaves_no_rule_in_memory(service, uncollected):
    count = len(load_packs(service).added) + 1
    for limit in range(VERSIONS_KEPT + 3):
        load(service, rule(f"n <= {limit}"))
        assert check(service, {"n": 99}).verdict == "DENY"
    assert count <= uncollected() <= VERSIONS_KEPT * count


def test_a_question_compiles_no_rule(service, uncollected):
    load(service, rule("days <= 3", statement=STATEMENT))
    answer = service.call(ASK, Question(text="For how many days may kayaks be borrowed?"))
    assert (answer.evidence[0].content, uncollected()) == (STATEMENT, 0)


def test_the_ledger_that_a_change_keeps_is_the_stored_one_and_shares_what_did_not_change(service):
    engine, given = service.engine, rule("n <= 1", scope={"domain": "boats"})
    added = load_packs(service).added
    before = engine.rulebook.ledger()
    load(service, given)
    given.scope.clear()
    kept = engine.rulebook.ledger()
    assert kept == Ledgers(engine.rules).get(engine.register("rules").current().notes)
    assert all(kept.rules[rule_id][0] is before.rules[rule_id][0] for rule_id in added)
