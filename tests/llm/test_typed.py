import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typesafe_sdk import TypeSafeAPIError, TypeSafeClient

from konkyo.base.errors import Conflict, Unavailable
from konkyo.contract.model_calls import Faulted
from konkyo.contract.models import GET_CALL, SYSTEM_ONE, CallId
from konkyo.contract.typed_questions import NONE, Decisions, Inquiry, answer_from, stance
from konkyo.models.typed import validation
from konkyo.models.typed.picking import pick
from tests.llm.provider import HANG, Body, Status, classified
from tests.support import konkyo, server, shared

KEY = "the-owner-key-of-this-test"
STATE = "I was charged twice for one order, and I am furious."
QUESTIONS = {
    "happy": {"type": "noul", "instructions": "The customer is happy."},
    "team": {"type": "choice", "criteria": {"billing": None, "recruiting": None}},
    "mood": {"type": "score", "criteria": ["The writer is calm and content.", "The writer is very angry indeed."]},
}
SOUND = {
    "happy": {"type": "noul", "noul": 0.1},
    "team": {
        "type": "choice",
        "choice": "billing",
        "confidence": 0.9,
        "probabilities": {"billing": 0.9, "recruiting": 0.12},
    },
    "mood": {"type": "score", "score": 0.8, "confidence": 0.8, "legend": {}, "probabilities": {"0": 0.2, "1": 0.8}},
}
INQUIRY = Inquiry.checked({"state": STATE, "questions": QUESTIONS})


def with_(name, **changes):
    return SOUND | {name: SOUND[name] | changes}


BROKEN = [
    with_("team", probabilities={"billing": 1}),
    with_("team", probabilities={"billing": 0.9, "recruiting": 0.1, "sales": 0}),
    with_("team", probabilities={"billing": 0.9, "recruiting": 0.13}),
    with_("team", probabilities={"billing": 1.2, "recruiting": -0.2}),
    with_("team", probabilities={"billing": float("nan"), "recruiting": 0.1}),
    with_("team", probabilities={"billing": True, "recruiting": False}),
    with_("team", choice="recruiting"),
    with_("team", choice=["billing"]),
    with_("team", type="noul", noul=1),
    with_("happy", noul=float("inf")),
    with_("happy", noul="0.1"),
    with_("mood", score=0.1),
    with_("mood", score=10**400),
    {"happy": SOUND["happy"]},
    SOUND | {"more": SOUND["happy"]},
]


def test_a_remote_reply_is_used_only_if_all_of_it_is_sound(configured, provider):
    service = configured(decisions=provider.endpoint("typesafe", timeout=2))
    asked = SYSTEM_ONE.parse({"model": "typesafe:test-model", "state": STATE, "questions": QUESTIONS})
    provider.model = lambda _: SOUND
    reply = service.call(SYSTEM_ONE, asked)
    recorded = service.call(GET_CALL, CallId(record_id=reply.record_id)).outcome
    assert recorded["answers"]["team"]["probabilities"] == SOUND["team"]["probabilities"]
    faults = [(Status(429), "busy"), (Status(500), "outage"), (HANG, "outage"), (Body("Sure!"), "invalid")]
    for fault, kind in (*faults, *((each, "invalid") for each in BROKEN)):
        provider.model = lambda _, fault=fault: fault
        with pytest.raises(Unavailable) as raised:
            service.call(SYSTEM_ONE, asked)
        recorded = service.call(GET_CALL, CallId(record_id=raised.value.trace_id)).outcome
        assert (recorded["fault"]["kind"], recorded["answers"]) == (kind, {}), fault


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3), st.lists, max_leaves=3
)


@given(st.sampled_from([(name, field) for name in SOUND for field in SOUND[name]]), JSON)
def test_whatever_a_field_holds_the_reply_is_sound_or_a_fault(place, value):
    try:
        answers = validation.answers(INQUIRY, with_(place[0], **{place[1]: value}))
    except Faulted as error:
        assert error.fault.kind == "invalid"
    else:
        assert all(0 <= share <= 1 for each in answers.values() for share in each.probabilities.values())


def test_an_llm_answers_all_three_kinds_and_its_schema_holds_none_of_the_callers_words(configured, provider):
    service = configured(llm=provider.endpoint(), decisions="llm")
    provider.model = lambda _: classified(*[[0.25, 0.75]] * 3)
    answers = service.engine.reasoner.decide(INQUIRY, time.time() + 60).answers
    assert (answers["happy"].noul, answers["team"].choice, answers["mood"].score) == (0.25, "recruiting", 0.75)
    assert "billing" not in json.dumps(provider.received[0].body["response_format"])
    for odds in ([[0.75, 0.75]] * 3, [[0.25, 0.75]] * 2, [[0.25, 0.75]] * 4, [[1]] * 3):
        provider.model = lambda _, odds=odds: classified(*odds)
        assert service.engine.reasoner.decide(INQUIRY, time.time() + 60).fault.kind == "invalid"


def test_without_models_the_local_back_end_says_so(service):
    with pytest.raises(Conflict, match="without its local models"):
        service.call(SYSTEM_ONE, SYSTEM_ONE.parse({"state": STATE, "questions": QUESTIONS}))


def matching(inquiry):
    """Shares each question's probability among the options that the state names."""
    answers = {}
    for name, question in inquiry.questions.items():
        assert NONE in question.options
        assert len(question.options) <= 13
        named = [key for key, text in question.options.items() if text in inquiry.state.split()] or [NONE]
        answers[name] = answer_from(question, {key: (key in named) / len(named) for key in question.options})
    return Decisions(model="matching", answers=answers)


@pytest.mark.parametrize(("state", "picked"), [("m250", "250"), ("m999", None), ("m1 m2", None), ("m1 m299", None)])
def test_many_candidates_are_narrowed_in_steps_to_one_or_none(state, picked):
    found = pick(matching, state, "Which?", {str(number): f"m{number}" for number in range(300)})
    assert (found.id, found.rounds) == (picked, 3)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """With the real local models."""
    folder = tmp_path_factory.mktemp("served")
    (folder / "one.txt").write_text("Nothing much.")
    arguments = ("--knowledge", folder / "one.txt", "--models", "local")
    with server(folder / "data", *arguments, KONKYO_API_KEY=KEY) as (_, http):
        yield str(http.base_url).rstrip("/")


def test_the_official_sdk_works_against_konkyo(served):
    with TypeSafeClient(api_key=KEY, base_url=served) as client:
        assert [each.name for each in client.models.list().models] == ["local"]
        answers = client.system_one(state=STATE, questions=QUESTIONS).answers
        assert (answers["happy"].noul < 0.3, answers["team"].choice, answers["mood"].score > 0.8) == (
            True,
            "billing",
            True,
        )
        with pytest.raises(TypeSafeAPIError, match="too long"):
            client.system_one(state=STATE * 100, questions=QUESTIONS)
    with TypeSafeClient(api_key="wrong", base_url=served) as client, pytest.raises(TypeSafeAPIError, match="401"):
        client.models.list()


def test_konkyo_is_its_own_remote_back_end_and_keeps_silence_apart_from_denial(served, configured, monkeypatch):
    monkeypatch.setenv("OUR_KEY", KEY)
    remote = {"provider": "typesafe", "model": "local", "base_url": served, "api_key": {"env": "OUR_KEY"}}
    claims = {
        "supported": "会議室は2階にある。",
        "contradicted": "会議室は地下にある。",
        "insufficient": "会議室は広い。",
    }
    inquiry = Inquiry(
        state="会議室は本館の2階にあります。", questions={key: stance(text) for key, text in claims.items()}
    )
    decisions = configured(decisions=remote).engine.reasoner.decide(inquiry, time.time() + 60)
    assert (decisions.model, [each.choice for each in decisions.answers.values()]) == ("typesafe:local", list(claims))


def test_one_command_scores_a_model_of_ones_own(tmp_path, provider):
    (config := tmp_path / "konkyo.yaml").write_text(
        json.dumps({"models": "none", "llm": provider.endpoint(), "decisions": "llm"})
    )
    sets = [shared(f"data/{name}") for name in ("jnli_valid", "fm2_dev", "or_sharc_dev")]
    provider.model = lambda _: classified([0, 0, 1])
    done = konkyo("score", *sets, "--sample", 5, "--config", config)
    assert (done.returncode, len(provider.received)) == (0, 15), done.stderr
    assert "Model: openai:test-model" in done.stdout
    assert done.stdout.splitlines()[3].split()[:2] == ["fm2_dev", "0/5"], "none of its cases is left open"
    provider.model = lambda _: Status(401)
    done = konkyo("score", *sets, "--config", config)
    assert (done.returncode, "answered 401" in done.stderr) == (1, True)
