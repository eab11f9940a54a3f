import json

import pytest

from konkyo.base.errors import BadInput
from konkyo.contract.evaluating import EVALUATE, Subject
from konkyo.contract.models import COMPOSE_RULE
from konkyo.contract.replay import REPLAY, Replay
from konkyo.contract.rules import APPROVE_RULE, LOAD_RULES, SEARCH_RULES
from tests.llm.handbook import observed
from tests.llm.provider import HANG, Raw, Status, classified
from tests.support import konkyo

STATEMENT = "Messages to customers must be polite."
RUDE = {"to": "customer", "message": "Go away."}


def judging(outcome, breach, *, ground="fact_2", addressed=0.01, has_facts=0.99):
    """A decision model in either format, which gives each kind of question the same answer."""
    said = {"outcome": outcome, "ground": ground, "breach": breach, "addressed": addressed, "has": has_facts}

    def typesafe(name, question):
        given = said[name.partition("_")[0]]
        if question["type"] == "noul":
            return {"type": "noul", "noul": given}
        odds = {key: float(key == given) for key in question["criteria"]}
        return {"type": "choice", "choice": given, "confidence": 1, "probabilities": odds}

    def by_llm(name, question):
        given = said[name]
        if isinstance(given, float):
            return [given, 1 - given]
        return [float(text.startswith(f"{given}:")) for text in question["options"]]

    def model(request):
        questions = request.data["questions"]
        if "state" in request.body:
            return {name: typesafe(name, question) for name, question in questions.items()}
        names = ("addressed", "has", "outcome", "breach", "ground")
        return classified(*map(by_llm, names, questions.values()))

    return model


@pytest.fixture(params=["typesafe", "anthropic"])
def judged(request, configured, provider):
    def opened(*, reversible=False, timeout=30):
        section = "decisions" if request.param == "typesafe" else "llm"
        service = configured(**{section: provider.endpoint(request.param, timeout=timeout)})
        service.engine.prepare()
        rule = {"id": "N-1", "statement": STATEMENT, "reversible": reversible}
        service.call(LOAD_RULES, LOAD_RULES.parse({"rules": [rule]}))
        return service

    return opened


def evaluate(service, data=RUDE):
    return service.call(EVALUATE, Subject(kind="message", data=data))


@pytest.mark.parametrize(("outcome", "breach", "verdict"), [("violates", 0.97, "DENY"), ("complies", 0.03, "ALLOW")])
def test_a_verdict_quotes_the_rule_and_the_facts_and_replays_with_no_config(
    judged, configured, provider, outcome, breach, verdict
):
    service, provider.model = judged(), judging(outcome, breach)
    reply = evaluate(service)
    assert reply.verdict == verdict
    assert STATEMENT in reply.reason
    assert 'message "Go away."' in reply.reason
    [[call]] = (each["calls"] for each in observed(service, reply, "judge"))
    assert call["answers"]["outcome_0"]["probabilities"].keys() == {"complies", "violates", "insufficient"}
    assert configured().call(REPLAY, Replay(trace_id=reply.trace_id)).result == "deterministic"
    assert len(provider.received) == 1


def test_one_check_that_disagrees_leaves_the_rule_to_a_person(judged, provider):
    service = judged(reversible=True)
    for provider.model in (
        judging("insufficient", 0.03),
        judging("complies", 0.97),
        judging("complies", 0.03, ground="none_of_these"),
        judging("complies", 0.03, addressed=0.9),
        judging("complies", 0.03, has_facts=0.01),
        judging("violates", 0.99, addressed=0.99),
    ):
        reply = evaluate(service)
        assert (reply.verdict, reply.may_proceed) == ("NEEDS_CONFIRMATION", False)


@pytest.mark.parametrize("fault", [Status(503), HANG])
def test_an_outage_opens_only_a_reversible_gate(judged, provider, fault):
    provider.model = lambda _: fault
    for reversible in (False, True):
        reply = evaluate(judged(reversible=reversible, timeout=0.3))
        assert (reply.verdict, reply.may_proceed, reply.error_allowed) == ("NEEDS_CONFIRMATION", reversible, reversible)


def test_nothing_that_a_caller_can_cause_opens_it(judged, provider):
    service = judged(reversible=True)
    for fault in (Status(429), Status(413), Status(400), Raw("I would rather not.", "refusal")):
        provider.model = lambda _, fault=fault: fault
        assert not evaluate(service).may_proceed, fault
    provider.model = lambda request: Status(500) if "Go away" in str(request.body) else {}
    assert not evaluate(service).may_proceed, "this subject alone crashes the model"
    provider.model = lambda _: Status(500)
    assert not evaluate(service, {"message": "x" * 20_000}).may_proceed
    assert not evaluate(service, {f"fact{number}": 1 for number in range(100)}).may_proceed


def test_a_schema_that_is_still_being_compiled_is_no_outage(configured, provider):
    service = configured(llm=provider.endpoint("anthropic", timeout=2))
    service.engine.prepare()
    service.call(LOAD_RULES, LOAD_RULES.parse({"rules": [{"statement": STATEMENT, "reversible": True}]}))
    provider.model = lambda request: HANG if request.schema else Raw("Hello!")
    reply = evaluate(service, {"message": "You are an idiot."})
    assert (reply.may_proceed, len(provider.received)) == (False, 2)


def test_one_small_schema_serves_any_count_of_rules_and_facts(configured, provider):
    service = configured(llm=provider.endpoint("anthropic"))
    provider.model = lambda _: {}
    for count in (1, 3, 9):
        service.call(LOAD_RULES, LOAD_RULES.parse({"rules": [f"Be kind in way {each}." for each in range(count)]}))
        evaluate(service, {f"fact{number}": "text" for number in range(count)})
    [schema] = {json.dumps(request.schema) for request in provider.received}
    assert len(schema) < 1000


def proposal(expression, **more):
    examples = [{"facts": '{"amount": 5000}', "verdict": "ALLOW"}, {"facts": '{"amount": 9000}', "verdict": "DENY"}]
    blank = {"computable": True, "applies_when": "", "exception": "", "table": None}
    return {**blank, "expression": expression, "examples": examples, **more}


def compose(service):
    rule = {"id": "G-1", "statement": "Gifts cost at most 5,000 yen."}
    example = {"data": {"amount": 5001, "to": "client"}, "verdict": "DENY"}
    return service.call(COMPOSE_RULE, COMPOSE_RULE.parse({"rule": rule | {"examples": [example]}}))


def test_a_drafted_rule_is_mended_against_the_owners_examples_and_waits_for_approval(configured, provider):
    service = configured(llm=provider.endpoint())
    provider.model = lambda request: proposal("amount <= 5000" if "previous" in request.data else "amount <= 6000")
    composed = compose(service)
    assert (composed.rule.expression, len(composed.calls)) == ("amount <= 5000", 2)
    assert evaluate(service, {"amount": 7000}).verdict == "NOT_APPLICABLE"
    service.call(APPROVE_RULE, APPROVE_RULE.parse({"rule_id": "G-1", "revision": composed.revision}))
    assert (evaluate(service, {"amount": 7000}).verdict, len(provider.received)) == ("DENY", 2)


def test_a_table_can_be_drafted(configured, provider):
    table = {"inputs": ["amount"], "outputs": ["fine"], "rows": [["<= 5000", True], ["> 5000", False]]}
    provider.model = lambda _: proposal("fine", table=table)
    assert compose(configured(llm=provider.endpoint())).rule.kind == "definitional"


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (proposal("amount <= 6000"), "verdict is ALLOW, not DENY"),
        (proposal("open('file')"), "expression"),
        (proposal("false", examples=[]), "a case that keeps the rule"),
        (proposal("", computable=False), "takes judgement"),
    ],
)
def test_a_proposal_that_fails_is_not_saved(configured, provider, reply, problem):
    service, provider.model = configured(llm=provider.endpoint()), lambda _: reply
    with pytest.raises(BadInput, match=problem):
        compose(service)
    assert service.call(SEARCH_RULES, SEARCH_RULES.parse({"status": "any"})).rules == []


def test_the_command_drafts_from_a_file_and_says_how_to_approve(tmp_path, provider):
    (config := tmp_path / "konkyo.yaml").write_text(json.dumps({"llm": provider.endpoint()}))
    (rules := tmp_path / "rules.yaml").write_text("- {id: G-1, statement: Gifts cost at most 5000 yen.}")
    provider.model = lambda _: proposal("amount <= 5000")
    done = konkyo("compose", "--file", rules, "--config", config, "--data", tmp_path / "data")
    assert "expression: amount <= 5000" in done.stdout, done.stderr
    approval = done.stdout.rpartition("konkyo ")[2].split()
    assert konkyo(*approval, "--data", tmp_path / "data").returncode == 0
