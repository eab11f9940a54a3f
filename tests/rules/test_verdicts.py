import time
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from konkyo.base import clock
from konkyo.base.errors import BadInput
from konkyo.contract.asking import ASK, Question
from konkyo.contract.evaluating import EVALUATE, Subject
from konkyo.contract.policy import AMEND_POLICY, Amendment
from konkyo.contract.traces import GET_TRACE, LIST_TRACES, TraceId, TraceQuery
from konkyo.pipeline import checks
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import Request, State, input_hash
from konkyo.pipeline.step import advance
from konkyo.pipeline.table import FIRST
from konkyo.rules.compiled import Compiled
from konkyo.rules.in_scope import InScope
from konkyo.rules.judging import Judgement, Judgements
from konkyo.rules.values import facts_of
from konkyo.rules.verdicts import combine
from tests.rules.support import R_042, TODAY, check, load, rule

HR = {"scope": {"domain": "hr"}}


def overtime(**facts):
    return {"event_type": "overtime", **facts}


def test_r_042(service):
    load(service, R_042)
    cases = [
        (overtime(hours=45), HR, "ALLOW", ()),
        (overtime(hours=52, has_36_agreement=True), HR, "ALLOW", ()),
        (overtime(hours=52, has_36_agreement=False), HR, "DENY", ()),
        (overtime(hours=52), HR, "NEEDS_CONFIRMATION", ("has_36_agreement",)),
        (overtime(hours=52, has_36_agreement="true"), {}, "NEEDS_CONFIRMATION", ("has_36_agreement",)),
        *(
            (overtime(hours=h, has_36_agreement=False), HR, "NEEDS_CONFIRMATION", ("hours",))
            for h in ("many", None, True)
        ),
        *((overtime(hours=h), HR, "NEEDS_CONFIRMATION", ("hours", "has_36_agreement")) for h in ("many", None, True)),
        ({"hours": 45}, HR, "NEEDS_CONFIRMATION", ("event_type",)),
        ({"event_type": "leave"}, HR, "NOT_APPLICABLE", ()),
        (overtime(hours=45), {"as_of": "2025-03-31"}, "NOT_APPLICABLE", ()),
        (overtime(hours=45), {"as_of": "2025-04-01"}, "ALLOW", ()),
        (overtime(hours=45), {"scope": {"domain": "hrr"}}, "NOT_APPLICABLE", ()),
    ]
    for data, fields, expected, missing in cases:
        verdict = check(service, data, **fields)
        assert (verdict.verdict, verdict.missing) == (expected, missing), data
        assert (verdict.may_proceed, verdict.advisory) == (expected == "ALLOW", "as_of" in fields)


def test_a_verdict_passes_every_stage_and_is_recorded_with_its_graph(service):
    load(service, R_042)
    verdict = check(service, overtime(hours=52, has_36_agreement=False))
    assert verdict.stage_path == [f"S{n}" for n in range(1, 14)]
    assert verdict.results[0].reason.startswith("hours 52 > 45")
    edges = {(edge.source, edge.target) for edge in verdict.genealogy.edges}
    assert {("rule:R-042", "fact:hours"), ("fact:hours", "decision")} <= edges
    assert service.call(GET_TRACE, TraceId(trace_id=verdict.trace_id)).reply == verdict
    assert service.call(LIST_TRACES, TraceQuery()).traces[0].outcome == "DENY"
    with pytest.raises(BadInput, match="rule check"):
        service.call(ASK, Question(text="And on Sundays?", previous_trace_id=verdict.trace_id))


def test_a_mistyped_scope_is_never_approved_by_unscoped_rules(service):
    load(service, rule("a", id="ALL"), rule("b", id="HR", scope={"domain": ["hr", "payroll"]}))
    typo = {"domain": "hrr"}
    assert [check(service, {"a": a}, scope=typo).verdict for a in (True, False)] == ["NOT_APPLICABLE", "DENY"]
    assert check(service, {"a": True}, scope={"domian": "hr"}).verdict != "ALLOW"
    assert check(service, {"a": True, "b": True}, scope={"domain": "Payroll"}).verdict == "ALLOW"
    assert check(service, {"a": True, "b": False}).verdict == "DENY"


def test_only_musts_block_and_severity_orders_the_results(service):
    modalities = {"MUST_NOT": "LOW", "SHOULD": "CRITICAL", "MAY": "MEDIUM", "INFO": "HIGH"}
    load(service, *(rule(m.lower() + "_ok", id=m, modality=m, severity=s) for m, s in modalities.items()))
    verdict = check(service, {"must_not_ok": True, "should_ok": False, "may_ok": False})
    assert (verdict.verdict, verdict.warnings, verdict.missing) == ("ALLOW", ("SHOULD",), ())
    assert [result.rule_id for result in verdict.results] == ["SHOULD", "INFO", "MAY", "MUST_NOT"]
    assert check(service, {}).missing == ("must_not_ok",)
    denied = check(service, {"must_not_ok": False})
    assert (denied.verdict, denied.missing) == ("DENY", ())


def test_advice_that_could_not_be_checked_is_no_ground_for_allow(service):
    load(service, rule("a", modality="SHOULD"))
    assert check(service, {}).verdict == "NEEDS_CONFIRMATION"


def test_a_taboo_match_denies(service):
    load(service, rule("true"))
    service.call(AMEND_POLICY, Amendment.checked({"taboo": {"rules": [{"id": "T", "phrases": ["slush fund"]}]}}))
    verdict = check(service, {"lines": [{"memo": "For the Slush-Fund"}]})
    assert (verdict.verdict, verdict.results[0].rule_id, "S7" in verdict.stage_path) == ("DENY", "T", False)


def test_a_fact_given_in_two_widths_is_malformed(service):
    load(service, rule("a < 5"))
    verdict = check(service, {"a": 9, "ａ": 1})
    assert (verdict.verdict, "twice" in verdict.reason) == ("NEEDS_CONFIRMATION", True)


def test_every_rule_is_evaluated_and_the_working_state_stays_small(service):
    load(service, *(rule(f"n != {n}", id=f"R{n:04}", scope={"domain": f"d{n % 7}"}) for n in range(1500)))
    verdict = check(service, {"n": 1499})
    assert (verdict.verdict, len(verdict.results), verdict.results[0].rule_id) == ("DENY", 1500, "R1499")
    stages = service.call(GET_TRACE, TraceId(trace_id=verdict.trace_id)).stages
    assert sum(len(stage.model_dump_json()) for stage in stages) < 8000


def test_numbers_stay_exact_from_stage_to_stage_and_in_the_record(service):
    load(service, rule("id == 12345678901234567891 and a + b == 0.30000000000000000001 and c * 3 == 3.3"))
    data = {"id": 12345678901234567891, "a": 0.1, "b": Decimal("0.20000000000000000001"), "c": Decimal("1.10")}
    subject = Subject(kind="k", data=data)
    state = State(request=Request(trace_id=clock.new_id(), caller="ann", deadline=time.time() + 60, input=subject))
    stage = FIRST
    while stage:
        before, state = state, State.model_validate_json(state.model_dump_json())
        ran, stage = stage, advance(stage, state, Context(service.engine, state))
        assert {f for f, value in state if value != getattr(before, f)} - {"steps", "observations"} <= set(ran.writes)
    assert state.reply.verdict == "ALLOW"
    assert service.call(GET_TRACE, TraceId(trace_id=state.reply.trace_id)).input == subject


def test_the_input_hash_tells_apart_just_what_differs():
    def hashed(value):
        return input_hash(Subject(kind="k", data={"v": value}))

    assert hashed(Decimal("1.50")) == hashed(1.5) == hashed({"$number": "15e-1"})
    distinct = ("1.5", 1.5, 1, True, None, 10**20, 10**20 + 1, str(10**20), Decimal("1.5000000000000000001"))
    assert len(set(map(hashed, distinct))) == len(distinct)


@pytest.mark.parametrize("value", [Decimal("1e999999999"), Decimal("1e-999999999"), Decimal("NaN"), "\ud800", 10**99])
def test_a_value_past_the_limits_is_refused(value):
    with pytest.raises(BadInput, match="data"):
        EVALUATE.parse({"kind": "k", "data": {"v": value}})


def judging(**odds):
    answer = Judgement(probabilities={"complies": 0, "violates": 0, "insufficient": 0} | odds, relied_on=("gift",))
    return lambda case: Judgements(model="m", by_rule={posed.rule_id: answer for posed in case.rules})


@pytest.fixture
def judged_by(monkeypatch):
    return lambda judge: monkeypatch.setattr(checks, "_consult", lambda case, _: judge(case))


def test_a_statement_alone_needs_a_person_or_a_sound_and_confident_judge(service, judged_by):
    load(service, "rules:\n  - statement: Accept no lavish gift.")
    verdict = check(service, {"gift": "a car"})
    assert (verdict.verdict, "Accept no lavish gift." in verdict.results[0].reason) == ("NEEDS_CONFIRMATION", True)
    for judge, expected in [
        (judging(complies=0.95, insufficient=0.05), "ALLOW"),
        (judging(violates=1), "DENY"),
        (judging(complies=0.6, violates=0.4), "NEEDS_CONFIRMATION"),
        (judging(complies=1, violates=1), "NEEDS_CONFIRMATION"),
        (judging(complies=1, other=0), "NEEDS_CONFIRMATION"),
    ]:
        judged_by(judge)
        assert check(service, {"gift": "a car"}).verdict == expected
        assert check(service, {"other": "a car"}).verdict == "NEEDS_CONFIRMATION"


def test_an_outage_lets_a_subject_proceed_only_past_reversible_rules(service, judged_by):
    load(service, rule(id="SOFT", reversible=True), rule(id="HARD", applies_when="final"), rule("n < 5", id="N"))
    judged_by(lambda _: Judgements(outage=True))
    verdict = check(service, {"final": False, "n": 1})
    assert (verdict.verdict, verdict.may_proceed, verdict.error_allowed) == ("NEEDS_CONFIRMATION", True, True)
    assert not any(check(service, data).may_proceed for data in ({"final": True, "n": 1}, {"final": False}))
    assert not check(service, {"final": False, "n": 1}, scope={"domain": "typo"}).may_proceed
    judged_by(lambda _: Judgements())
    assert not check(service, {"final": False, "n": 1}).may_proceed


ATOMS = ["p", "q", "x > 1", "x + y <= 3", 't == "a"', 't not in ["a", "b"]', "(x if p else y) == 2", "o.v < 2"]
ATOMS += ["all(i.v < 2 for i in l if i.on)", "sum(i.v for i in l) > 1", "any(i.on for i in l)", "max(x, y) / y < 2"]
CONDITIONS = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: (
        inner.map("not ({})".format)
        | st.tuples(inner, st.sampled_from(["and", "or"]), inner).map(lambda parts: "({} {} {})".format(*parts))
    ),
    max_leaves=4,
)
TABLE = {"inputs": ["t", "x"], "outputs": ["cap"], "rows": [["a", "< 2", 1], ["any", ">= 1", 3]], "otherwise": [2]}
STEPS = {"events": "[t]", "start": "s", "transitions": [{"at": "s", "event": "a", "to": "s", "when": "p"}]}
RULES = st.builds(
    lambda body, **fields: Compiled(rule(**body, **fields)),
    CONDITIONS.map(lambda text: {"expression": text})
    | st.sampled_from([{}, {"table": TABLE, "expression": "y <= cap"}, {"procedure": STEPS}]),
    applies_when=st.none() | CONDITIONS,
    exception=st.none() | CONDITIONS,
    modality=st.sampled_from(["MUST", "MUST_NOT", "SHOULD", "MAY", "INFO"]),
)
NUMBER, FLAG = st.sampled_from([0, 1, 2, 3, "x"]), st.sampled_from([True, False, True, False, 1])
ITEM = st.fixed_dictionaries({"v": NUMBER, "on": FLAG})
DATA = st.fixed_dictionaries(
    {
        "p": FLAG,
        "q": FLAG,
        "x": NUMBER,
        "y": NUMBER,
        "t": st.sampled_from("abc"),
        "o": ITEM,
        "l": st.lists(ITEM, max_size=2),
    }
)


def lessened(value):
    """The value with one fact taken away, in every way that it can be."""
    if isinstance(value, dict):
        for key in value:
            yield {other: item for other, item in value.items() if other != key}
            yield from (value | {key: less} for less in lessened(value[key]))
    elif isinstance(value, list):
        for at, item in enumerate(value):
            yield from ([*value[:at], less, *value[at + 1 :]] for less in lessened(item))


@settings(max_examples=200)
@given(st.lists(RULES, min_size=1, max_size=3), DATA)
def test_taking_a_fact_away_never_turns_another_verdict_into_allow(rules, data):
    def allowed(facts):
        found = InScope(rules).decide(facts_of(facts, TODAY))
        assert found == tuple(each.decide(facts_of(facts, TODAY)) for each in rules)
        return combine(found)[0] == "ALLOW"

    for more in (data, *lessened(data)):
        assert allowed(more) or not any(map(allowed, lessened(more)))
