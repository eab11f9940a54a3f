import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from konkyo.audit.totals import SPACE
from konkyo.base import clock
from konkyo.base.errors import BadInput
from konkyo.contract.audit import VERIFY
from konkyo.contract.corrections import CORRECT_VERDICT, LIST_CORRECTIONS, CorrectionQuery, NewCorrection
from konkyo.contract.erasure import ERASE
from konkyo.contract.evaluating import EVALUATE, Subject
from konkyo.contract.operation import Caller
from konkyo.contract.replay import REPLAY, REPLAY_LIVE
from konkyo.contract.traces import LIST_TRACES, TraceQuery
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import Request, State
from konkyo.pipeline.step import advance
from konkyo.pipeline.table import FIRST, LAST
from tests.rules.support import check, load, rule, tried

CAP = """
- id: CAP
  statement: Meals cost at most 12,000 a person a month.
  applies_when: category == "meal"
  totals:
    month_total: {sum: amount, by: employee, per: month, date: spent_on, claim: voucher}
  expression: month_total <= 12000
- {id: ALL, statement: No claim is above 50000., expression: amount <= 50000}
- declares: {fact: category, values: [meal, taxi]}
"""
UNSURE = "NEEDS_CONFIRMATION"


def meal(voucher, amount=9000, **facts):
    return {
        "voucher": voucher,
        "amount": amount,
        "category": "meal",
        "employee": "Ann Lee",
        "spent_on": "2026-05-10",
    } | facts


def verdicts(service, *claims):
    return [check(service, each).verdict for each in claims]


def override(service, verdict, to):
    return service.call(CORRECT_VERDICT, NewCorrection(trace_id=verdict.trace_id, verdict=to, reason="Agreed."))


@pytest.fixture
def capped(service):
    load(service, CAP)
    return service


def test_allowed_claims_add_up_by_key_and_period(capped):
    claims = [meal("a"), meal("b", employee="ann  lee"), meal("c", 3000), meal("d", 1)]
    assert verdicts(capped, *claims) == ["ALLOW", "DENY", "ALLOW", "DENY"]
    others = [meal("e", employee="Bo"), meal("f", spent_on="2026-06-01"), meal("g", category="taxi")]
    assert verdicts(capped, *others) == ["ALLOW"] * 3


def test_checking_a_claim_again_replaces_it(capped):
    first, again = check(capped, meal("a")), check(capped, meal("a", 11000))
    assert (again.verdict, again.booking.counted, again.booking.replaces) == ("ALLOW", True, first.trace_id)
    assert verdicts(capped, meal("b", 2000), meal("a", category="taxi"), meal("b", 12000)) == ["DENY", "ALLOW", "ALLOW"]


@pytest.mark.parametrize("fact", ["voucher", "employee", "spent_on"])
def test_a_claim_that_cannot_be_placed_is_not_allowed(capped, fact):
    verdict = check(capped, meal("a") | {fact: None})
    assert (verdict.verdict, verdict.missing) == (UNSURE, (fact,))


def test_a_negative_claim_makes_no_room(capped):
    assert verdicts(capped, meal("a"), meal("b", -9000), meal("c")) == ["ALLOW", UNSURE, "DENY"]


def test_advisory_checks_see_the_totals_and_leave_them(capped):
    def by_asker(data):
        return capped.call(EVALUATE, Subject(kind="k", data=data), caller=Caller(name="app", roles={"ask"}))

    for verdict in (by_asker(meal("x")), check(capped, meal("y"), as_of=clock.today())):
        assert (verdict.verdict, verdict.advisory, verdict.booking.counted) == ("ALLOW", True, False)
    assert not by_asker(meal("z", category="taxi")).advisory
    assert check(capped, meal("a")).verdict == "ALLOW"
    assert [by_asker(each).verdict for each in (meal("a", 1), meal("b"))] == ["ALLOW", "DENY"]


def test_a_count_finds_a_receipt_that_is_claimed_twice(service):
    load(service, rule("uses <= 1", totals={"uses": {"by": ["shop", "receipt"], "claim": "voucher"}}))
    rows = [(1, "0071"), (1, "0071"), (2, 71), (3, 72)]
    found = verdicts(service, *({"voucher": voucher, "shop": "A", "receipt": receipt} for voucher, receipt in rows))
    assert found == ["ALLOW", "ALLOW", "DENY", "ALLOW"]


@pytest.mark.parametrize(
    ("period", "last", "following"),
    [
        ({"per": "day"}, "2026-04-01T23:59", "2026-04-02"),
        ({"per": "week"}, "2026-04-05", "2026-04-06"),
        ({"per": "quarter"}, "2026-06-30", "2026-07-01"),
        ({"per": "year", "year_starts": 4}, "2027-03-31", "2027-04-01"),
    ],
)
def test_periods_end_where_the_calendar_does(service, period, last, following):
    load(service, rule("n <= 1", totals={"n": {"date": "day", "claim": "id", **period}}))
    days = enumerate(("2026-04-01", last, following))
    assert verdicts(service, *({"id": number, "day": day} for number, day in days)) == ["ALLOW", "DENY", "ALLOW"]


def test_an_override_moves_a_claim_in_and_out_of_its_total_and_is_recorded_once(capped):
    denied = check(capped, meal("a", 13000))
    assert override(capped, denied, "ALLOW") == override(capped, denied, "ALLOW")
    assert check(capped, meal("b", 1)).verdict == "DENY"
    override(capped, denied, "DENY")
    assert check(capped, meal("b", 12000)).verdict == "ALLOW"
    assert len(capped.call(LIST_CORRECTIONS, CorrectionQuery()).corrections) == 2


def test_checks_replay_after_the_totals_have_moved_and_copy_no_text(capped):
    checked = [check(capped, each) for each in (meal("v-one", 5000), meal("v-two"), meal("v-one", 100))]
    for operation in (REPLAY, REPLAY_LIVE):
        assert {capped.call(operation, operation.parse({"trace_id": each.trace_id})).result for each in checked} == {
            "deterministic"
        }
    kept = repr(list(capped.engine.store.catalog.scan(SPACE))).lower()
    assert checked[2].trace_id in kept
    assert not any(word in kept for word in ("v-one", "ann", "2026-05"))


def test_an_erasure_makes_only_its_own_key_and_period_unknown(capped):
    erased = check(capped, meal("a", 4321))
    capped.call(ERASE, ERASE.parse({"trace_ids": [erased.trace_id]}))
    assert '"4321"' not in "".join(item.value for item in capped.engine.store.catalog.scan(SPACE))
    claims = [meal("b", 1), meal("c", employee="Bo"), meal("d", spent_on="2026-04-30")]
    assert verdicts(capped, *claims) == [UNSURE, "ALLOW", "ALLOW"]
    assert verdicts(capped, meal("a", 4321), meal("b", 1)) == ["ALLOW", "ALLOW"]
    assert capped.call(VERIFY, VERIFY.parse({})).ok


def test_stages_that_share_only_json_book_a_claim_and_notice_a_lost_race(capped):
    def run(claim, meanwhile=lambda: None):
        request = Request(
            trace_id=clock.new_id(),
            caller="ann",
            books=True,
            deadline=time.time() + 60,
            input=Subject(kind="k", data=claim),
        )
        state, stage = State(request=request), FIRST
        while stage:
            if stage is LAST:
                meanwhile()
            state = State.model_validate_json(state.model_dump_json())
            stage = advance(stage, state, Context(capped.engine, state))
        return state.reply.verdict, state.released, capped.engine.store.log.find(request.trace_id) is not None

    assert run(meal("a", 5000)) == ("ALLOW", True, True)
    assert run(meal("b", 5000), lambda: check(capped, meal("c", 5000))) == ("ALLOW", False, False)
    assert run(meal("b", 5000)) == ("DENY", True, True)


def test_of_claims_that_race_only_those_under_the_cap_are_allowed(capped):
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda number: check(capped, meal(number, 2500)).verdict, range(16)))
    assert (found.count("ALLOW"), found.count("DENY")) == (4, 12)
    assert len(capped.call(LIST_TRACES, TraceQuery()).traces) == 16


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 8000), st.sampled_from("AB")), max_size=10))
def test_a_total_is_always_the_sum_of_the_standing_claims(capped, claims):
    run, standing = clock.new_id(), {}
    for voucher, amount, person in claims:
        standing.pop(voucher, None)
        fits = amount + sum(each for each, whose in standing.values() if whose == person) <= 12000
        assert check(capped, meal(f"{run}/{voucher}", amount, employee=person + run)).may_proceed == fits
        if fits:
            standing[voucher] = amount, person


def test_an_example_gives_the_earlier_claims_under_the_totals_name():
    capping = rule("total <= 10", totals={"total": {"sum": "amount", "claim": "id"}})
    assert [tried(capping, {"amount": 6, **more}).verdict for more in ({}, {"total": 5})] == ["ALLOW", "DENY"]
    with pytest.raises(BadInput, match="together"):
        rule("n < 2", totals={"n": {"per": "month", "claim": "id"}})
