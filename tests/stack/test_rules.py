import pytest

from konkyo.contract.corrections import CORRECT_VERDICT, NewCorrection
from konkyo.contract.metrics import RULE_METRICS, MetricsQuery
from konkyo.contract.rules import APPROVE_RULE, DRAFT_RULE, RETIRE_RULES, DraftId, NewDraft, RuleIds
from tests.rules.support import check, load, rule

SCOPE = {"domain": "stack-rules"}
EXPRESSION = """id == 12345678901234567891 and a + 0.2 == 0.3
    and is_business_day(day, "JP") and hr.statutory_leave(6, 5, 40) == 10"""


@pytest.fixture(scope="module")
def approved(stack):
    stack.client.call(DRAFT_RULE, NewDraft(rule=rule(EXPRESSION, id="STACK", scope=SCOPE)))
    stack.client.call(APPROVE_RULE, DraftId(rule_id="STACK"))
    yield
    stack.client.call(RETIRE_RULES, RuleIds(rule_ids=["STACK"]))


def test_numbers_holidays_and_packs_work_between_the_functions(stack, approved):
    facts = {"id": 12345678901234567891, "a": 0.1, "day": "2026-05-07"}
    cases = (facts, facts | {"id": 12345678901234567890}, facts | {"day": "2026-05-06"}, facts | {"a": "0.1"})
    verdicts = [check(stack.client, data, scope=SCOPE).verdict for data in cases]
    assert verdicts == ["ALLOW", "DENY", "DENY", "NEEDS_CONFIRMATION"]


def test_a_correction_shows_in_the_metrics(stack, approved):
    denied = check(stack.client, {"id": 1}, scope=SCOPE)
    before = stack.client.call(RULE_METRICS, MetricsQuery(rule_id="STACK")).overall
    stack.client.call(CORRECT_VERDICT, NewCorrection(trace_id=denied.trace_id, verdict="ALLOW", reason="A known case"))
    after = stack.client.call(RULE_METRICS, MetricsQuery(rule_id="STACK")).overall
    assert (after.corrected, after.total) == (before.corrected + 1, before.total)


def test_s13_enters_a_total_that_s7_then_sees(stack):
    scope, total = {"domain": "stack-totals"}, {"so_far": {"sum": "amount", "by": "who", "claim": "voucher"}}
    load(stack.client, rule("so_far <= 10", id="TOTAL", scope=scope, totals=total))
    verdicts = [check(stack.client, {"amount": 6, "who": "ann", "voucher": n}, scope=scope).verdict for n in "ab"]
    stack.client.call(RETIRE_RULES, RuleIds(rule_ids=["TOTAL"]))
    assert verdicts == ["ALLOW", "DENY"]
