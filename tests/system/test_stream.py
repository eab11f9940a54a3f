"""Streaming and overload, with a run that the test can hold at a stage."""

import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from konkyo import Answer, Client, KonkyoError
from konkyo.api.access import Access
from konkyo.api.app import create_app
from konkyo.api.lanes import Lanes
from konkyo.pipeline.stages import check, end
from konkyo.sdk.demo import load_demo
from tests.ways import CAPITAL, OVERTIME, STAGES, TOKYO, events, message, serving

STREAM = "/api/v1/ask/stream"


@pytest.fixture
def app(service):
    load_demo(service.engine)
    return lambda **lanes: create_app(service, Access(keyless=True), Lanes(**lanes))


@pytest.fixture
def hold(monkeypatch):
    """Stop questions on their way into a stage. Gives the events `reached` and `go`."""

    def at(stage):
        reached, go, run = threading.Event(), threading.Event(), stage.run

        def held(state, context):
            if not hasattr(state.request.input, "kind"):
                reached.set()
                assert go.wait(30)
            run(state, context)

        monkeypatch.setattr(stage, "run", held)
        return reached, go

    return at


def recorded(service):
    return [stored.record.id for stored in service.engine.store.log.recent(["answer", "failure"])]


def test_stages_arrive_while_the_run_goes_on_and_the_answer_only_after_its_record(app, service, hold):
    _, go = hold(end)
    with serving(app()) as http, http.stream("POST", STREAM, json=CAPITAL) as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        arriving = events(response)
        early = [next(arriving) for _ in STAGES[:-1]]
        assert {(name, *data) for name, data in early} == {("stage", "stage", "name", "ms")}
        assert recorded(service) == []
        go.set()
        last, (name, answer) = arriving
        assert [data["stage"] for _, data in (*early, last)] == STAGES
        assert (name, answer["generated_response"], recorded(service)) == ("result", TOKYO, [answer["trace_id"]])
        assert http.get(f"/api/v1/traces/{answer['trace_id']}").json()["reply"] == answer


def test_a_client_that_leaves_still_leaves_a_record(app, service, hold):
    reached, go = hold(check)
    with serving(app()) as http:
        with http.stream("POST", STREAM, json=CAPITAL):
            assert reached.wait(30)
        assert http.get("/healthz").status_code == 200
        go.set()
    assert len(recorded(service)) == 1


@pytest.mark.parametrize("stage", [check, end], ids=["a stage", "the record"])
def test_a_failure_ends_the_stream_with_a_problem_and_no_answer(app, service, monkeypatch, stage):
    def fail(*_):
        raise OSError(TOKYO)

    monkeypatch.setattr(stage, "run", fail)
    with serving(app()) as http:
        response = http.post(STREAM, json=CAPITAL)
        *_, (name, problem) = events(response)
        assert (name, problem["status"], [problem["trace_id"]]) == ("error", 500, recorded(service))
        assert TOKYO not in response.text
        with Client(str(http.base_url)) as client, pytest.raises(KonkyoError, match="OSError"):
            list(client.stream(**CAPITAL))


def test_a_repeat_gets_the_first_result_and_bad_requests_get_their_own_status(app, service):
    key = {"Idempotency-Key": "once"}
    with serving(app()) as http:
        first = http.post("/api/v1/ask", json=CAPITAL, headers=key).json()
        assert list(events(http.post(STREAM, json=CAPITAL, headers=key))) == [("result", first)]
        assert len(recorded(service)) == 1
        assert http.post(STREAM, json={"text": "other"}, headers=key).status_code == 409
        assert http.post(STREAM, json={"text": " "}).status_code == 422
        assert http.post(STREAM, json={"text": "and?", "previous_trace_id": "absent"}).status_code == 404
        follow_up = http.post(STREAM, json={"text": "カナダは？", "previous_trace_id": first["trace_id"]})
        assert [data.get("stage") for _, data in events(follow_up)] == [*STAGES, None]


def test_a_unicode_line_separator_in_a_document_does_not_cut_an_event(app, service, tmp_path):
    (tmp_path / "a.json").write_text('[{"content": "The canteen opens at noon.\\u2028It is\\u0085free."}]')
    with serving(app()) as http, Client(str(http.base_url)) as client:
        client.add_knowledge(tmp_path / "a.json")
        *_, answer = client.stream("When does the canteen open?")
        assert isinstance(answer, Answer)
        assert answer == client.trace(answer.trace_id).reply


def test_past_the_queue_a_question_gets_503_while_all_else_is_served(app, service, hold):
    _, go = hold(check)
    with serving(app(running=2, waiting=3)) as http, ThreadPoolExecutor(8) as pool:
        sent = as_completed([pool.submit(http.post, "/api/v1/ask", json=CAPITAL) for _ in range(8)])
        refused = [*(next(sent).result() for _ in range(3)), http.post(STREAM, json=CAPITAL)]
        assert {(each.status_code, each.headers["retry-after"]) for each in refused} == {(503, "5")}
        assert http.post("/rpc", json=message("mythic.ask", CAPITAL)).json()["error"]["data"]["status"] == 503
        assert http.get("/healthz").status_code == 200
        assert http.post("/api/v1/evaluate", json=OVERTIME).status_code == 200
        go.set()
        assert [each.result().status_code for each in sent] == [200] * 5
    assert len(recorded(service)) == 5


def test_a_question_that_waited_too_long_is_never_run(app, service, hold):
    reached, go = hold(check)
    with serving(app(running=1, wait_seconds=0.2)) as http, ThreadPoolExecutor(1) as pool:
        first = pool.submit(http.post, "/api/v1/ask", json=CAPITAL)
        assert reached.wait(30)
        assert http.post("/api/v1/ask", json=CAPITAL).status_code == 503
        go.set()
        assert first.result().status_code == 200
    assert len(recorded(service)) == 1
