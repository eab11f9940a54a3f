from datetime import timedelta
from decimal import Decimal

import pytest

from konkyo.base import clock
from konkyo.contract.asking import ASK, Question
from konkyo.contract.evaluating import EVALUATE, Subject
from konkyo.contract.impact import IMPACT, Proposal
from konkyo.contract.replay import REPLAY, Replay
from konkyo.contract.rule_definition import Rule
from konkyo.contract.rules import NewDraft, RuleChange, RuleLoad
from konkyo.pipeline import checks
from konkyo.rules.judging import Judgement, Judgements

CARE = Rule.checked({"id": "care", "statement": "A lift is made with due care."})


def limit(kg, **fields):
    return Rule.checked({"id": "load", "statement": "Loads are limited.", "expression": f"kg <= {kg}", **fields})


def load(service, *rules):
    service.engine.rulebook.load(RuleLoad(rules=list(rules)), "local")


def lift(service, **data):
    return service.call(EVALUATE, Subject(kind="lift", data=data))


def impact(service, **change):
    return service.call(IMPACT, Proposal(rules=RuleChange(**change)))


def replay(service, verdict, live):
    return service.call(REPLAY, Replay(trace_id=verdict.trace_id, live=live))


def judging(complies):
    judgement = Judgement(probabilities={"complies": complies, "violates": 1 - complies, "insufficient": 0})
    return lambda case: Judgements(model="judge", by_rule={rule.rule_id: judgement for rule in case.rules})


@pytest.fixture(autouse=True)
def rules(service):
    load(service, limit(900))


@pytest.mark.parametrize("live", [False, True])
def test_verdicts_replay_after_the_rules_changed_with_their_numbers_exact(service, live):
    weights = (850, Decimal("900.00000000000000000001"), 10**20, "heavy")
    verdicts = [lift(service, kg=kg) for kg in weights]
    assert [each.verdict for each in verdicts] == ["ALLOW", "DENY", "DENY", "NEEDS_CONFIRMATION"]
    load(service, limit(1))
    assert {replay(service, each, live).result for each in verdicts} == {"deterministic"}


def test_a_judge_is_asked_again_only_live(service, monkeypatch):
    load(service, CARE)
    monkeypatch.setattr(checks, "_consult", lambda case, _: judging(0.99)(case))
    verdict = lift(service, kg=850)
    assert replay(service, verdict, live=True).cause is None
    monkeypatch.setattr(checks, "_consult", lambda case, _: judging(0.2)(case))
    assert [replay(service, verdict, live).cause for live in (False, True)] == [None, "ModelNondeterminism"]


def test_a_new_limit_changes_only_the_verdicts_between_the_two(service, tmp_path):
    between = [lift(service, kg=kg) for kg in (100, 850, 950)][1]
    service.call(ASK, Question(text="When do the gates open?"))
    before = service.engine.store.log.head(0), sorted(tmp_path.glob("data/blobs/**/*"))
    found = impact(service, rules=[limit(800)])
    assert (found.examined, [each.trace_id for each in found.changes]) == (3, [between.trace_id])
    assert (found.changes[0].given.decision, found.changes[0].proposed.decision) == ("ALLOW", "DENY")
    assert (service.engine.store.log.head(0), sorted(tmp_path.glob("data/blobs/**/*"))) == before


def test_a_draft_a_retirement_and_a_post_dated_rule_can_each_be_tried(service):
    lift(service, kg=850)
    start = clock.now().date() + timedelta(days=60)
    service.engine.rulebook.draft(NewDraft(rule=limit(800, valid_from=start)), "local")
    (change,) = impact(service, drafts=["load"]).changes
    assert (change.day, change.proposed.decision) == (start, "DENY")
    assert impact(service, retire=["load"]).changes[0].proposed.decision == "NOT_APPLICABLE"
