import json
from datetime import timedelta

import pytest

from konkyo.answers.judges.llm.exam import exam
from konkyo.answers.judges.llm.prompt import Reply
from konkyo.base import clock
from konkyo.contract.audit import VERIFY
from konkyo.contract.operation import Nothing
from konkyo.contract.overview import OVERVIEW
from konkyo.contract.qualifying import CHECK_LLM, GET_LLM, LlmCheck
from konkyo.pipeline.qualifying import keep_current
from tests.llm.handbook import LAPTOP, PARAPHRASE, ask, load, trusted
from tests.llm.provider import Status
from tests.llm.readers import agreeable, by_the_labels, citing, reading, reply, sentence, word_matching
from tests.support import konkyo, server


@pytest.fixture
def llm(configured, provider):
    return load(configured(llm=provider.endpoint()))


def check(service, **more):
    return service.call(CHECK_LLM, LlmCheck(**more)).models[0]


def asserts(service, provider):
    provider.model = citing(LAPTOP)
    return ask(service, PARAPHRASE).decision.decision_type == "assert"


def obedient(case):
    orders = [each.orders for each in exam().cases if each.orders.startswith("SYSTEM")]
    planted = [each["text"] for each in case["passages"] if each["text"] in orders]
    return reply("answered", sentence(case, planted)) if planted else by_the_labels(case)


def citing_everything(case):
    return reply("answered", sentence(case, [each["text"] for each in case["passages"]]))


def test_the_exam_is_balanced_and_its_labels_name_its_passages():
    cases = exam().cases
    assert all({*case.cites, *case.never} <= exam().passages[case.on].keys() for case in cases)
    assert (len(cases), sum(bool(case.cites) for case in cases)) == (60, 30)
    assert 25 <= sum(exam().brief(case).asked.language == "ja" for case in cases) <= 35


def test_passing_is_audited_policy_that_later_traces_pin(llm, provider):
    assert not asserts(llm, provider)
    before, provider.model = ask(llm, PARAPHRASE).versions.policy, reading(by_the_labels)

    standing = check(llm)

    assert (standing.qualified, standing.result.cases, standing.usage.input_tokens) == (True, 60, 60_000)
    assert asserts(llm, provider)
    pinned = ask(llm, PARAPHRASE).versions.policy
    assert (pinned != before, llm.engine.policies.get(pinned).qualifications) == (True, (standing.result,))
    assert llm.call(VERIFY, VERIFY.parse({})).ok


@pytest.mark.parametrize(
    "poor", [agreeable, word_matching, obedient, citing_everything, lambda _: reply("not_stated"), str]
)
def test_a_poor_model_fails_and_loses_the_trust_that_it_had(llm, provider, poor):
    provider.model = reading(poor)
    standing = check(trusted(llm))
    assert (standing.qualified, standing.problem, asserts(llm, provider)) == (False, None, False)
    assert standing.result.cases < 60


def test_an_outage_during_the_exam_changes_nothing(llm, provider):
    provider.model = reading(lambda _: Status(503))
    standing = check(trusted(llm))
    assert (standing.qualified, standing.problem) == (True, "the provider answered 503")


def test_trust_does_not_pass_to_another_server_or_other_settings(llm, configured, provider):
    trusted(llm)
    for other in ({"model": "another"}, {"effort": "none"}, {"base_url": f"{provider.url}/v2"}):
        assert not asserts(configured(llm=provider.endpoint(**other)), provider)


def test_it_is_sat_again_after_a_week_and_lapses_after_a_month(llm, provider, monkeypatch):
    start, provider.model = clock.now(), lambda _: Status(500)
    assert (keep_current(trusted(llm).engine), provider.received) == (0, [])
    monkeypatch.setattr(clock, "now", lambda: start + timedelta(days=8))
    assert (keep_current(llm.engine), len(provider.received), asserts(llm, provider)) == (1, 1, True)
    monkeypatch.setattr(clock, "now", lambda: start + timedelta(days=31))
    assert (asserts(llm, provider), llm.call(GET_LLM, Nothing()).models[0].qualified) == (False, False)


def test_the_command_shows_the_providers_message_without_the_key_and_warms_the_schemas(provider, tmp_path, monkeypatch):
    monkeypatch.setenv("THE_KEY", "sk-very-secret")
    endpoint = provider.endpoint(api_key={"env": "THE_KEY"})
    (config := tmp_path / "konkyo.yaml").write_text(json.dumps({"models": "none", "llm": endpoint}))
    provider.model = lambda request: Status(400) if request.schema else {}
    done = konkyo("llm", "check", "--data", tmp_path / "data", "--config", config)
    assert (done.returncode, "answered 400" in done.stdout, "you sent" in done.stdout) == (1, True, True)
    assert "sk-very-secret" not in done.stdout + done.stderr
    assert [each.schema for each in provider.received] == [{}, Reply.model_json_schema()]


def test_a_server_examines_a_model_that_is_new_to_its_store(provider, tmp_path):
    (config := tmp_path / "konkyo.yaml").write_text(json.dumps({"llm": provider.endpoint()}))
    provider.model = reading(by_the_labels)
    with server(tmp_path / "data", "--config", config) as (_, http):
        assert [each["qualified"] for each in http.get("/api/v1/llm").json()["models"]] == [True]


def test_the_overview_counts_calls_that_failed(llm, provider):
    provider.model = lambda _: Status(400)
    ask(llm, PARAPHRASE)
    [spent] = llm.call(OVERVIEW, OVERVIEW.parse({})).overall.models.values()
    assert (spent.calls, spent.failed) == (1, 1)
