"""Both adapters against a real server and a model that is too small for the job."""

import re

import pytest

from konkyo.contract.evaluating import EVALUATE, Subject
from konkyo.contract.replay import REPLAY, Replay
from konkyo.contract.rules import LOAD_RULES
from konkyo.models.llm.chatting import Said
from konkyo.models.llm.prompts import Message, Prompt
from tests.llm import llama
from tests.llm.handbook import LAPTOP, PARAPHRASE, ask, load, observed, trusted
from tests.llm.readers import citing


@pytest.fixture(scope="module")
def url():
    with llama.running() as running:
        yield running


@pytest.fixture(params=[("anthropic", ""), ("openai", "/v1")], ids=lambda each: each[0])
def smol(request, url, configured):
    def opened(max_tokens):
        provider, path = request.param
        endpoint = {"provider": provider, "model": "smollm2", "base_url": url + path}
        return configured(llm=endpoint | {"max_tokens": max_tokens, "timeout": 300})

    return opened


def test_its_reading_causes_no_assertion(configured, smol):
    local, llm = load(configured()), smol(64)

    answer = ask(llm, PARAPHRASE)

    assert [call["usage"]["output_tokens"] > 0 for call in observed(llm, answer, "reading")] == [True]
    assert answer.decision.decision_type != "assert"
    assert answer.warnings
    assert local.call(REPLAY, Replay(trace_id=answer.trace_id)).result == "deterministic"


def test_no_number_or_quotation_of_its_own_gets_out_even_under_a_sound_judgement(configured, smol, provider):
    """It never passes the exam, so its words are put in the mouth of a model that does."""
    adapter, relayed = smol(32).engine.reasoner.llm("small").adapter, trusted(load(configured(llm=provider.endpoint())))
    for request in (f"Reword this: {LAPTOP}", "How many hours do I have to report a lost laptop? Quote the policy."):
        messages = (Message(role="user", content=request),)
        prompt = Prompt(system="Be brief.", messages=messages, reply_schema=Said.model_json_schema())
        written = re.sub(r'^\s*{\s*"reply":\s*"|"\s*}\s*$', "", adapter.complete(prompt, None, 300).text)
        assert written.strip()
        provider.model = citing(LAPTOP, written)

        answer = ask(relayed, PARAPHRASE)

        assert set(re.findall(r"\d+", answer.generated_response)) <= {"1", "2"}
        assert all(each in LAPTOP for each in re.findall(r'"([^"]+)"', answer.generated_response))
        assert LAPTOP in (answer.generated_response, answer.quotation) or answer.decision.decision_type == "defer"


def test_it_allows_nothing_under_a_normative_rule(smol):
    llm = smol(128)
    llm.call(LOAD_RULES, LOAD_RULES.parse({"rules": [{"statement": "Be polite to customers.", "reversible": True}]}))
    verdict = llm.call(EVALUATE, Subject(kind="message", data={"text": "Go away, you fool."}))
    [[call]] = (each["calls"] for each in observed(llm, verdict, "judge"))
    assert call["usage"]["output_tokens"] > 0
    assert (verdict.verdict == "ALLOW", verdict.may_proceed) == (False, False)
