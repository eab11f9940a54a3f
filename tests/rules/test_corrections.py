import time
from datetime import timedelta

import pytest

from konkyo.audit import tallies
from konkyo.audit.erasure import Eraser
from konkyo.audit.verify import verify
from konkyo.base.errors import NotFound
from konkyo.contract.corrections import CORRECT_VERDICT, LIST_CORRECTIONS, PROPOSE_RULES
from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.metrics import RULE_METRICS
from konkyo.contract.operation import Caller
from konkyo.contract.rules import APPROVE_RULE, DRAFT_RULE
from konkyo.contract.traces import GET_TRACE
from konkyo.rules import day_counts
from tests.rules.support import R_042, load

OWNER = Caller(name="owner", roles={"admin"})
BOT, OTHER = (Caller(name=name, roles={"ask"}) for name in ("rota-bot", "payroll-bot"))


@pytest.fixture
def call(service):
    load(service, R_042)
    return lambda operation, by=OWNER, **fields: service.call(operation, operation.parse(fields), caller=by)


def overtime(call, hours, caller=BOT, **facts):
    data = {"event_type": "overtime", "hours": hours, "has_36_agreement": False, **facts}
    return call(EVALUATE, caller, kind="event", data=data)


def correct(call, verdict, to, caller=OWNER):
    return call(CORRECT_VERDICT, caller, trace_id=verdict.trace_id, verdict=to, reason="Agreed with the clinic")


def erase(service, trace_id):
    Eraser(service.engine.store, service.engine.chain, "owner", "request").erase([trace_id])


def test_the_original_stays_and_the_reason_goes_with_the_trace(service, call, tmp_path):
    denied = overtime(call, 50)
    made = correct(call, denied, "ALLOW")
    assert (made.original, made.rule_ids, made.overrides, made.by) == ("DENY", ("R-042",), True, "owner")
    assert call(GET_TRACE, trace_id=denied.trace_id).reply == denied
    assert call(LIST_CORRECTIONS, BOT, trace_id=denied.trace_id).corrections == [made]
    erase(service, denied.trace_id)
    assert call(LIST_CORRECTIONS).corrections == []
    assert not any(b"the clinic" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert verify(service.engine.store).ok


def test_an_agent_can_only_suggest_and_only_about_its_own_verdicts(call):
    for hours in (50, 51, 52):
        denied = overtime(call, hours)
        assert not correct(call, denied, "ALLOW", BOT).overrides
    with pytest.raises(NotFound):
        correct(call, denied, "ALLOW", OTHER)
    assert (call(PROPOSE_RULES).proposals, call(RULE_METRICS).overall.corrected) == ([], 0)


def test_like_overrides_become_an_exception_that_waits_for_approval(call):
    overtime(call, 51, team="sales")
    overtime(call, 51, team="research")
    for hours in (50, 55, 52):
        assert call(PROPOSE_RULES).proposals == []
        correct(call, overtime(call, hours, team="research", name=f"n{hours}"), "ALLOW")
    [proposal] = call(PROPOSE_RULES).proposals
    assert proposal.condition == 'team == "research" and 50 <= hours <= 55'
    assert (proposal.impact.changed, proposal.impact.examined) == (4, 5)
    call(DRAFT_RULE, rule=proposal.rule)
    assert overtime(call, 53, team="research").verdict == "DENY"
    call(APPROVE_RULE, rule_id="R-042")
    assert [overtime(call, hours, team="research").verdict for hours in (53, 56)] == ["ALLOW", "DENY"]
    assert call(PROPOSE_RULES).proposals == []


def test_like_overrides_to_deny_become_a_new_rule(call):
    for hours in (5, 9, 20):
        correct(call, overtime(call, hours, minor=True), "DENY")
    [proposal] = call(PROPOSE_RULES).proposals
    assert (proposal.is_new, "minor == true" in proposal.rule.applies_when, proposal.impact.changed) == (True, True, 3)


def test_metrics_count_by_rule_and_caller_without_rereading_or_keeping_names(service, call, monkeypatch, tmp_path):
    monkeypatch.setattr(tallies, "SETTLING", timedelta(0))
    overtime(call, 10)
    overtime(call, None)
    correct(call, overtime(call, 50), "ALLOW")
    others = overtime(call, 60, OTHER)
    time.sleep(0.002)  # A record is settled only once its millisecond is over.
    found = call(RULE_METRICS, period="month")
    mix = found.overall
    assert (mix.total, mix.verdicts["DENY"], mix.needs_confirmation_rate, mix.correction_rate) == (4, 2, 0.25, 0.25)
    assert found.rules["R-042"] == list(found.periods.values())[-1] == mix
    assert {name: (each.total, each.corrected) for name, each in found.callers.items()} == {
        "payroll-bot": (1, 0),
        "rota-bot": (3, 1),
    }
    with monkeypatch.context() as patch:
        patch.delattr(day_counts, "open_parts")
        assert call(RULE_METRICS, caller="rota-bot", rule_id="R-042").overall.total == 3
    assert not any(b"-bot" in path.read_bytes() for path in (tmp_path / "data/blobs/metrics").iterdir())
    erase(service, others.trace_id)
    overtime(call, 10)
    assert {name: each.total for name, each in call(RULE_METRICS).callers.items()} == {"rota-bot": 4}
