import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from konkyo.audit.verify import verify
from konkyo.base import clock
from konkyo.base.errors import BadInput, Conflict, KonkyoError, PastDeadline, Unavailable
from konkyo.contract.asking import ASK, Question
from konkyo.contract.policy import AMEND_POLICY, Amendment
from konkyo.contract.traces import GET_TRACE, TraceId
from konkyo.knowledge.live import LiveSources
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import Request, State
from konkyo.pipeline.step import advance
from konkyo.pipeline.table import FIRST, STAGES
from tests.support import add

GATES = Question(text="When do the gates open?")


@pytest.fixture(autouse=True)
def base(service):
    add(service, {"site.csv": "id,content\ngates,The gates open at 6:00.\ndogs,Dogs must stay outside the yard.\n"})


def trace(service, trace_id):
    return service.call(GET_TRACE, TraceId(trace_id=trace_id))


def test_an_answer_passes_every_stage_and_is_recorded_as_given(service):
    answer = service.call(ASK, GATES)
    assert answer.stage_path == [f"S{n}" for n in range(1, 14)]
    assert (answer.evidence[0].id, answer.evidence[0].position) == ("gates", "row 2")
    assert [(edge.source, edge.relation, edge.target) for edge in answer.genealogy.edges] == [
        ("source:site.csv", "contains", "evidence:gates"),
        ("evidence:gates", "supports", "claim:1"),
        ("claim:1", "supports", "decision"),
    ]
    assert trace(service, answer.trace_id).reply == answer


def test_a_refusal_names_its_rule_searches_nothing_and_is_recorded(service):
    service.call(AMEND_POLICY, Amendment.checked({"taboo": {"rules": [{"id": "yard", "phrases": ["gates"]}]}}))
    answer = service.call(ASK, GATES)
    assert (answer.decision.decision_type, answer.decision.rule_id, answer.evidence) == ("refuse", "yard", [])
    assert answer.stage_path == ["S1", "S2", "S3", "S4", "S10", "S11", "S12", "S13"]
    assert set(trace(service, answer.trace_id).observations) == {"clock", "versions", "understanding"}


def test_stages_work_through_json_and_write_only_their_own_fields(service):
    state = State(request=Request(trace_id=clock.new_id(), caller="ann", deadline=time.time() + 60, input=GATES))
    stage = FIRST
    while stage:
        before, state = state, State.model_validate_json(state.model_dump_json())
        ran, stage = stage, advance(stage, state, Context(service.engine, state))
        changed = {field for field, value in state if value != getattr(before, field)}
        assert changed - {"steps", "observations"} <= set(ran.writes)
    assert state.reply.evidence == service.call(ASK, GATES).evidence
    assert len(state.steps) == len(STAGES)


def test_a_question_in_flight_keeps_its_pinned_version(service, monkeypatch):
    search = LiveSources.search

    def search_after_a_change(self, query):
        add(service, {"site.csv": "id,content\ngates,The gates open at 9:00.\n"})
        return search(self, query)

    monkeypatch.setattr(LiveSources, "search", search_after_a_change)
    assert "6:00" in service.call(ASK, GATES).generated_response


def test_a_failing_stage_is_recorded_and_its_text_stays_out_of_the_log(service, monkeypatch, caplog):
    def broken(self, query):
        raise RuntimeError(GATES.text)

    monkeypatch.setattr(LiveSources, "search", broken)
    with pytest.raises(KonkyoError, match="S7") as raised:
        service.call(ASK, GATES)
    recorded = trace(service, raised.value.trace_id)
    assert (recorded.record.type, recorded.reply, recorded.failure.stage) == ("failure", None, "S7")
    assert "RuntimeError" in caplog.text
    assert "gates" not in caplog.text


def test_a_passing_fault_is_retried(service, monkeypatch):
    search, faults = LiveSources.search, [Unavailable("busy")]

    def flaky(self, query):
        if faults:
            raise faults.pop()
        return search(self, query)

    monkeypatch.setattr(LiveSources, "search", flaky)
    assert service.call(ASK, GATES).evidence[0].id == "gates"


def test_a_missed_deadline_is_a_recorded_failure(service):
    service.runner.seconds = -1
    with pytest.raises(PastDeadline) as raised:
        service.call(ASK, GATES)
    assert trace(service, raised.value.trace_id).failure.status == 504


def test_the_length_limit_applies_after_normalisation(service):
    with pytest.raises(BadInput, match="ligatures"):
        service.call(ASK, Question(text="laptops " + "\ufdfa" * 1991 + "x"))


def test_no_record_no_answer(service, monkeypatch):
    def full(appends):
        raise Unavailable("the disk is full")

    monkeypatch.setattr(service.engine.store.log, "write", full)
    with pytest.raises(Unavailable):
        service.call(ASK, GATES)


def test_a_write_that_took_effect_but_reported_failure_is_answered_once(service, monkeypatch):
    write = service.engine.store.log.write

    def unacknowledged(appends):
        write(appends)
        raise Unavailable("the connection dropped")

    monkeypatch.setattr(service.engine.store.log, "write", unacknowledged)
    assert service.call(ASK, GATES).evidence[0].id == "gates"
    assert verify(service.engine.store).records == 3


def test_racing_repeats_of_one_request_all_get_the_one_recorded_answer(service):
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: service.call(ASK, GATES, request_id="r"), range(8)))
    assert all(answer == answers[0] for answer in answers)
    assert verify(service.engine.store).records == 3
    with pytest.raises(Conflict):
        service.call(ASK, Question(text="Where do dogs stay?"), request_id="r")


@pytest.mark.parametrize(("text", "follows"), [("What about on Sundays?", True), ("Where must dogs stay?", False)])
def test_a_follow_up_names_the_earlier_trace_and_keeps_no_word_of_it(service, text, follows):
    earlier = service.call(ASK, Question(text="When do the zebra gates open?")).trace_id
    answer = service.call(ASK, Question(text=text, previous_trace_id=earlier))
    assert (answer.understood, answer.follows) == ((text,), earlier if follows else None)
    assert "zebra" not in trace(service, answer.trace_id).model_dump_json()
