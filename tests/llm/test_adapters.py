import json
import logging

import pytest

from konkyo.base.errors import BadInput, Conflict, Gone, NotFound, Unavailable
from konkyo.contract.erasure import ERASE
from konkyo.contract.models import CHAT, GET_CALL, CallId
from konkyo.contract.operation import Caller
from konkyo.models.llm.prompts import Prompt
from konkyo.pipeline.config import Config
from tests.llm.provider import Body, Raw, Status, serving

HELLO = CHAT.parse({"messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hello"}]})
KEY = "the-key-that-the-config-names"


@pytest.fixture
def elsewhere(monkeypatch):
    """Every variable that an SDK reads, set for some other program."""
    with serving() as other:
        for name in ("ANTHROPIC_BASE_URL", "ANTHROPIC_BEDROCK_BASE_URL", "OPENAI_BASE_URL", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, other.url)
        for name in ("NO_PROXY", "no_proxy", "AWS_PROFILE", "AWS_SESSION_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        for name in ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"ANTHROPIC_{name}", "foreign")
            monkeypatch.setenv(f"OPENAI_{name}", "foreign")
        for name, value in {
            "ANTHROPIC_CUSTOM_HEADERS": "X-Other: foreign",
            "OPENAI_CUSTOM_HEADERS": "X-Other: foreign",
            "AWS_BEARER_TOKEN_BEDROCK": "foreign",
            "AWS_ACCESS_KEY_ID": "dummy",
            "AWS_SECRET_ACCESS_KEY": "dummy",
            "AWS_EC2_METADATA_DISABLED": "true",
            "OUR_KEY": KEY,
        }.items():
            monkeypatch.setenv(name, value)
        yield other


@pytest.mark.parametrize("keyed", [True, False])
@pytest.mark.parametrize(
    ("name", "path", "field"),
    [
        ("anthropic", "/v1/messages", "output_config"),
        ("bedrock", "/model/anthropic.test-model/invoke", "output_config"),
        ("openai", "/chat/completions", "max_completion_tokens"),
        *((name, "/chat/completions", "max_tokens") for name in ("gemini", "deepseek", "vllm", "ollama")),
    ],
)
def test_a_provider_gets_what_the_config_names_and_nothing_from_the_environment(
    configured, provider, elsewhere, name, path, field, keyed
):
    more = {"region": "us-east-1"} if name == "bedrock" else {}
    service = configured(llm=provider.endpoint(name, **more, api_key={"env": "OUR_KEY"} if keyed else None))
    provider.model = lambda _: {"reply": "Hi."}

    reply = service.call(CHAT, HELLO)

    assert (reply.content, reply.grounded, reply.evidence) == ("Hi.", False, ())
    [request] = provider.received
    assert (request.path, field in request.body, elsewhere.received) == (path, True, [])
    assert ("foreign" in str(request.headers), KEY in str(request.headers)) == (False, keyed)
    if name == "bedrock" and not keyed:
        assert request.headers["authorization"].startswith("AWS4-HMAC-SHA256 Credential=dummy/")


@pytest.mark.parametrize(
    ("name", "more", "effort"),
    [
        ("anthropic", {"model": "claude-haiku-4-5"}, None),
        ("anthropic", {"model": "claude-haiku-5-5"}, "low"),
        ("anthropic", {"model": "claude-sonnet-5-5", "effort": "high"}, "high"),
        ("bedrock", {"model": "us.anthropic.claude-haiku-5-5", "region": "us-east-1"}, "low"),
        ("gemini", {"model": "gemini-3.5-flash"}, "low"),
        ("gemini", {"model": "gemini-flash-latest"}, "low"),
        ("gemini", {"model": "gemini-2.0-flash"}, None),
        ("openai", {"model": "gpt-5-mini"}, "low"),
        ("openai", {"model": "o4-mini"}, "low"),
        ("openai", {"model": "gpt-5-chat-latest"}, None),
        ("openai", {"model": "gpt-4o"}, None),
        ("deepseek", {"effort": "high"}, "high"),
        ("deepseek", {"effort": "none"}, None),
        ("deepseek", {}, None),
        ("openai", {}, None),
        ("openai", {"effort": "none"}, "none"),
    ],
)
def test_a_model_that_thinks_unasked_is_told_to_be_brief(configured, provider, elsewhere, name, more, effort):
    provider.model = lambda _: {"reply": "Hi."}
    configured(llm=provider.endpoint(name, **more)).call(CHAT, HELLO)
    [request] = provider.received
    sent = request.body | request.body.get("output_config", {})
    assert [sent[field] for field in ("effort", "reasoning_effort") if field in sent] == ([effort] if effort else [])
    assert sent.get("thinking") == ({"type": "disabled"} if name == "deepseek" and not effort else None)


def test_a_fixed_task_is_marked_for_the_cache_and_cached_tokens_are_counted_and_priced(configured, provider):
    service = configured(llm=provider.endpoint("anthropic", price={"input": 10, "output": 50, "cached": 1}))
    usage = {"input_tokens": 100, "output_tokens": 10, "cache_read_input_tokens": 900}
    content = [{"type": "text", "text": "{}"}]
    provider.model = lambda _: Body(json.dumps({"content": content, "stop_reason": "end_turn", "usage": usage}))
    _, called = service.engine.reasoner.llm("small").generate(Prompt.about("Look.", {}, {}), float("inf"), dict)
    assert provider.received[0].body["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert (called.usage.input_tokens, called.usage.cached_tokens, called.cost) == (1000, 900, 0.0024)


@pytest.mark.parametrize(
    ("name", "reply", "kind"),
    [
        ("anthropic", Raw('{"reply": "Hi."}', "schema_enforcement_failed"), "invalid"),
        ("anthropic", Raw('{"reply": "Hi."}', "model_context_window_exceeded"), "cut_off"),
        ("gemini", Body(json.dumps({"choices": [{"finish_reason": "content_filter: OTHER"}]})), "refused"),
    ],
)
def test_a_providers_rarer_ways_to_stop_are_faults_of_their_own_kind(configured, provider, name, reply, kind):
    service = configured(llm=provider.endpoint(name))
    provider.model = lambda _: reply
    with pytest.raises(Unavailable) as raised:
        service.call(CHAT, HELLO)
    assert service.call(GET_CALL, CallId(record_id=raised.value.trace_id)).outcome["call"]["fault"]["kind"] == kind


@pytest.mark.parametrize("name", ["anthropic", "openai"])
def test_a_key_that_the_provider_echoes_reaches_no_error_log_or_file(
    configured, provider, elsewhere, name, tmp_path, caplog
):
    caplog.set_level(logging.DEBUG)
    service = configured(llm=provider.endpoint(name, api_key={"env": "OUR_KEY"}))
    provider.model = lambda _: Status(401)
    with pytest.raises(Unavailable, match="answered 401") as raised:
        service.call(CHAT, HELLO)
    recorded = service.call(GET_CALL, CallId(record_id=raised.value.trace_id))
    assert recorded.outcome["call"]["fault"]["kind"] == "rejected"
    assert KEY not in raised.value.message + caplog.text
    assert "Hello" not in caplog.text
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_a_missing_key_stops_the_start(configured, provider):
    with pytest.raises(BadInput, match="environment variable NO_SUCH_KEY"):
        configured(llm=provider.endpoint(api_key={"env": "NO_SUCH_KEY"})).engine.prepare()


@pytest.mark.parametrize(
    ("config", "problem"),
    [
        ({"llm": {"provider": "openai", "model": "m", "api_key": "sk-secret"}}, "say where the secret is"),
        ({"llm": {"provider": "openai", "model": "m", "api_key": {"env": "sk-secret"}}}, "should match pattern"),
        ({"llm": {"provider": "vllm", "model": "m", "base_url": "http://me:sk-secret@127.0.0.1"}}, "without a pass"),
        ({"llm": {"provider": "bedrock", "model": "m"}}, "needs a region"),
        ({"llm": {"provider": "bedrock", "model": "us.amazon.nova-pro-v1:0", "region": "us-east-1"}}, "for Claude"),
        ({"llm": {"provider": "anthropic", "model": "m", "effort": "none"}}, "low, medium or high"),
        ({"llm": {"provider": "openai", "model": "m", "temperature": 0}}, "temperature"),
        ({"decisions": "llm"}, "needs an `llm` section"),
        ({"decisions": "typesafe"}, "provider: typesafe"),
    ],
)
def test_a_bad_config_is_explained_without_its_secret(config, problem):
    with pytest.raises(BadInput, match=problem) as raised:
        Config.checked(config)
    assert "sk-secret" not in raised.value.message


def test_chat_is_recorded_for_its_caller_alone_and_can_be_erased(configured, provider):
    service = configured(llm=provider.endpoint())
    provider.model = lambda _: {"reply": "Hi."}
    ann, bob = (Caller(name=name, roles=frozenset({"ask"})) for name in ("ann", "bob"))
    wanted = CallId(record_id=service.call(CHAT, HELLO, caller=ann).record_id)
    assert service.call(GET_CALL, wanted, caller=ann).outcome["content"] == "Hi."
    with pytest.raises(NotFound):
        service.call(GET_CALL, wanted, caller=bob)
    assert service.call(ERASE, ERASE.parse({"caller": "ann"})).records == 1
    with pytest.raises(Gone):
        service.call(GET_CALL, wanted)


def test_chat_on_a_forbidden_topic_or_with_no_llm_calls_nothing(configured, provider):
    with pytest.raises(Conflict, match="No LLM is configured"):
        configured().call(CHAT, HELLO)
    service = configured(llm=provider.endpoint(), taboo={"rules": [{"id": "T-1", "phrases": ["hello"]}]})
    assert (service.call(CHAT, HELLO).refused_by, provider.received) == ("T-1", [])
