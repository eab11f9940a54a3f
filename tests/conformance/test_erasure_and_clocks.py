"""Erasure follows references and the log's order, whatever the clock said."""

import time
from contextlib import contextmanager
from datetime import timedelta
from types import SimpleNamespace

import pytest

from konkyo.audit.sealing import seal
from konkyo.audit.verify import verify
from konkyo.base import clock
from konkyo.contract.asking import ASK, Question
from konkyo.contract.erasure import ERASE, PURGE, SET_RETENTION, EraseOrder, PurgeOrder, Retention
from konkyo.contract.intents import RUN, TRANSLATE, Errand, Utterance
from konkyo.contract.jobs import GET_JOB, JobId
from konkyo.contract.operation import LOCAL
from konkyo.contract.traces import GET_TRACE, LIST_TRACES, TraceId, TraceQuery
from konkyo.pipeline.runner import InProcessRunner
from konkyo.service import jobs, upkeep
from tests.audit_support import owner_of, service_over, write, write_sealed
from tests.support import add

PAY = {"pay.csv": "id,content\nwombatson,The salary of the zookeeper is 98765 quatloos.\n"}
LEAVE = {"leave.md": "Annual leave is 20 days."}
SALARY, NAMING = "What is the salary of the zookeeper?", "Does Wolfeschlegel get leave?"


@pytest.fixture
def owner(store, request):
    return owner_of(request)


@pytest.fixture
def service(store, owner):
    return service_over(store)


@contextmanager
def clock_off(**by):
    error, now = timedelta(**by), clock.now
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clock, "now", lambda: now() + error)
        nanoseconds = int(error.total_seconds()) * 10**9
        patch.setattr(clock, "time", SimpleNamespace(time_ns=lambda: time.time_ns() + nanoseconds))
        yield


@pytest.mark.parametrize("minutes", [10, -10])
def test_a_marker_word_is_in_no_byte_of_the_store_after_erasure(store, service, owner, minutes):
    write_sealed(store, 1, 1)
    with clock_off(minutes=minutes):
        add(service, PAY | LEAVE)
        run = service.call(RUN, Errand(envelope=service.call(TRANSLATE, Utterance(text=NAMING))))
        jobs.start(service, GET_TRACE, TraceId(trace_id=run.trace_id), LOCAL)
    with clock_off(minutes=-minutes):
        service.call(ASK, Question(text=SALARY))
    seal(store)
    service.call(ASK, Question(text=SALARY))
    other = service.call(TRANSLATE, Utterance(text="Where does Featherstonehaugh park?"))
    assert all(map(owner.holds, ("olfeschlegel", "quatloo", "wombatson")))

    assert service.call(ERASE, EraseOrder(trace_ids=[run.trace_id])).records == 2
    assert service.call(PURGE, PurgeOrder(name="pay.csv")).records == 2
    assert not any(map(owner.holds, ("olfeschlegel", "quatloo", "wombatson")))
    assert store.log.find(other.record_id).payload.body
    assert verify(store).ok


def test_a_translation_goes_with_a_run_that_reworded_its_goal(service, owner):
    envelope = service.call(TRANSLATE, Utterance(text=NAMING))
    run = service.call(RUN, Errand(envelope=envelope.model_copy(update={"goal": "Who gets leave?", "keywords": []})))
    service.call(ERASE, EraseOrder(trace_ids=[run.trace_id]))
    assert not owner.holds("olfeschlegel")


def test_a_job_that_an_erasure_overtakes_keeps_no_result(service, owner, monkeypatch):
    wanted = TraceId(trace_id=service.call(ASK, Question(text=NAMING)).trace_id)
    outcome = jobs._outcome

    def overtaken(*given):
        result = outcome(*given)
        service.call(ERASE, EraseOrder(trace_ids=[wanted.trace_id]))
        return result

    monkeypatch.setattr(jobs, "_outcome", overtaken)
    job = jobs.start(service, GET_TRACE, wanted, LOCAL)
    assert service.call(GET_JOB, JobId(job_id=job.job_id)).status == 410
    assert not owner.holds("olfeschlegel")


def test_retention_passes_over_a_record_that_is_not_due_and_comes_back_to_it(store, service):
    service.call(SET_RETENTION, Retention(days=30))
    for days in (365, 0, 20, 0):
        with clock_off(days=days):
            write(store, 4)
    erased = []
    for days in (29, 31, 32, 51, 396):
        with clock_off(days=days):
            erased.append(upkeep.tidy(service, 60))
    assert erased == [0, 8, 0, 4, 4]


def test_a_question_that_a_purge_overtakes_is_answered_from_the_new_version(service):
    todo = [PurgeOrder(name="pay.csv")]

    class Overtaken(InProcessRunner):
        def run(self, request, watch=None):
            return super().run(request, lambda step: step.stage == "S2" and todo and service.call(PURGE, todo.pop()))

    purged = add(service, PAY | LEAVE).version
    service.runner = Overtaken(service.engine)
    answer = service.call(ASK, Question(text="How many days of annual leave?"), request_id="once")
    assert ("20 days" in answer.generated_response, answer.versions.knowledge != purged) == (True, True)
    assert [each.trace_id for each in service.call(LIST_TRACES, TraceQuery()).traces] == [answer.trace_id]
