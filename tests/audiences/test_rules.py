import pytest

from konkyo.base.errors import BadInput, Forbidden, NotFound
from konkyo.contract import rules
from konkyo.contract.corrections import CORRECT_VERDICT, LIST_CORRECTIONS
from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.impact import IMPACT
from konkyo.contract.review import REVIEW_QUEUE
from konkyo.contract.traces import GET_TRACE
from tests.audiences.support import EDITOR, HR_EDITOR, MEMBER, STAFF, do, is_told

OPEN = {"id": "R-1", "statement": "A raise needs approval.", "expression": "approved"}
CAP = {
    "id": "R-2",
    "statement": "The largest raise of a salary is 7,777 yen.",
    "expression": "amount <= 7777",
    "exception": "board_agreed",
    "source": "Pay scale",
}
SECRETS = ("7777", "7,777", "board_agreed", "Pay scale")


@pytest.fixture
def service(service):
    do(service, rules.LOAD_RULES, rules=[OPEN, CAP | {"audience": ["hr"]}])
    return service


def check(service, caller, **fields):
    return do(service, EVALUATE, caller, kind="raise", data={"amount": 9000, "approved": True}, **fields)


def leaks(reply):
    return [secret for secret in SECRETS if secret in reply.model_dump_json()]


def test_a_restricted_rule_binds_an_outsider_who_sees_only_its_id_and_verdict(service):
    inside, outside = check(service, MEMBER), check(service, STAFF)
    assert (inside.verdict, inside.missing) == ("NEEDS_CONFIRMATION", ("board_agreed",))
    assert (outside.verdict, outside.may_proceed, leaks(outside)) == ("NEEDS_CONFIRMATION", False, [])
    assert outside.results[-1].model_dump() == {"rule_id": "R-2", "verdict": "NEEDS_CONFIRMATION", "withheld": True}
    assert outside.results[0].reason
    trace = do(service, GET_TRACE, STAFF, trace_id=outside.trace_id)
    assert (trace.reply, trace.withheld, leaks(trace)) == (outside, True, [])


def test_its_statement_answers_only_its_audience(service):
    question = "What is the largest raise of a salary?"
    assert [is_told(service, each, "7,777", text=question) for each in (MEMBER, STAFF)] == [True, False]


def test_a_new_audience_holds_at_once_for_earlier_revisions(service):
    early, late = {"id": "R-3", "valid_from": "2020-01-01"}, {"id": "R-3", "valid_from": "2999-01-01"}
    do(service, rules.LOAD_RULES, rules=[CAP | early])
    assert leaks(check(service, STAFF, as_of="2021-01-01"))
    do(service, rules.LOAD_RULES, rules=[CAP | late | {"audience": ["hr"]}])
    assert not leaks(check(service, STAFF, as_of="2021-01-01"))
    with pytest.raises(NotFound):
        do(service, rules.RULE_HISTORY, STAFF, rule_id="R-3")


def test_an_editor_changes_only_rules_that_they_may_read(service):
    for rule in (OPEN | {"id": "R-2"}, OPEN | {"id": "R-9", "audience": ["hr"]}):
        with pytest.raises(Forbidden):
            do(service, rules.DRAFT_RULE, EDITOR, rule=rule)
        with pytest.raises(Forbidden):
            do(service, IMPACT, EDITOR, rules={"rules": [rule]})
    with pytest.raises(NotFound):
        do(service, rules.RETIRE_RULES, EDITOR, rule_ids=["R-2"])
    do(service, rules.RETIRE_RULES, EDITOR, rule_ids=["R-1"])
    assert [each.rule_id for each in check(service, STAFF).results] == ["R-2"]


def test_its_cases_are_for_editors_in_its_audience(service):
    trace_id = check(service, STAFF).trace_id
    assert [len(do(service, REVIEW_QUEUE, each).cases) for each in (EDITOR, HR_EDITOR)] == [0, 1]
    override = {"trace_id": trace_id, "verdict": "ALLOW", "reason": "The cap of 7777 is waived."}
    with pytest.raises(Forbidden):
        do(service, CORRECT_VERDICT, EDITOR, **override)
    do(service, CORRECT_VERDICT, HR_EDITOR, **override)
    told = do(service, LIST_CORRECTIONS, STAFF, trace_id=trace_id)
    assert ([each.verdict for each in told.corrections], leaks(told)) == (["ALLOW"], [])


def test_a_declaration_cannot_be_restricted(service):
    with pytest.raises(BadInput, match="cannot have an audience"):
        do(service, rules.LOAD_RULES, rules=[{"declares": {"fact": "amount", "max": 9}, "audience": ["hr"]}])
