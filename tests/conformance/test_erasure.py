from datetime import timedelta

import pytest

from konkyo.audit import offline
from konkyo.audit.chain import Event
from konkyo.audit.checks import Unproven
from konkyo.audit.erasure import attach
from konkyo.audit.sealing import seal
from konkyo.base import clock
from konkyo.base.errors import Gone, NotFound
from konkyo.cli import proofs
from konkyo.contract.asking import ASK, Question
from konkyo.contract.audit import RESTORED, VERIFY
from konkyo.contract.erasure import ERASE, PURGE, SET_RETENTION, EraseOrder, PurgeOrder, Retention
from konkyo.contract.jobs import GET_JOB, JobId
from konkyo.contract.knowledge import EXPORT_KNOWLEDGE, LIST_KNOWLEDGE, ExportQuery
from konkyo.contract.operation import LOCAL, Nothing
from konkyo.contract.proofs import RECEIPT, LogQuery
from konkyo.contract.traces import GET_TRACE, TraceId
from konkyo.pipeline.runner import InProcessRunner
from konkyo.service import jobs, upkeep
from tests.audit_support import ALWAYS, key_of, owner_of, service_over, write, write_sealed
from tests.support import add

FILES = {"pay.md": "The salary of the zookeeper is 98765 yen.", "leave.md": "年次有給休暇は20日です。"}


@pytest.fixture
def owner(store, request):
    return owner_of(request)


@pytest.fixture
def service(store, owner):
    return service_over(store)


def erased(store, ids):
    return [not store.log.find(record_id).payload.body for record_id in ids]


def ask(service, text):
    return service.call(ASK, Question(text=text)).trace_id


def verified(service):
    return service.call(VERIFY, Nothing()).ok


def test_erasing_a_caller_takes_all_of_theirs_and_names_only_ids(store, service):
    theirs, others = write(store, 43, "tanaka"), write(store, 2, "bo")
    assert service.call(ERASE, EraseOrder(caller="tanaka", dry_run=True)).records == 43
    assert not any(erased(store, theirs))
    assert service.call(ERASE, EraseOrder(caller="tanaka")).records == 43
    assert erased(store, theirs + others) == [True] * 43 + [False] * 2
    assert not any(b"tanaka" in stored.payload.body for stored in store.log.recent(["erasure"]))
    assert service.call(ERASE, EraseOrder(trace_ids=theirs[:1])).records == 0
    assert verified(service)


def test_only_traces_can_be_erased_and_one_wrong_id_erases_nothing(store, service):
    ids = write(store, 1)
    add(service, FILES)
    for wrong in ("absent", next(store.log.recent(["knowledge"])).record.id):
        with pytest.raises(NotFound):
            service.call(ERASE, EraseOrder(trace_ids=[*ids, wrong]))
    assert erased(store, ids) == [False]


def test_a_correction_goes_with_its_trace_even_if_it_arrives_late(store, service):
    [trace_id] = write(store, 1)
    early, late = (Event("correction", "bo", {"reason": b'"why"'}) for _ in range(2))
    attach(store, service.engine.chain, trace_id, early)
    assert erased(store, [early.id]) == [False]
    service.call(ERASE, EraseOrder(trace_ids=[trace_id]))
    attach(store, service.engine.chain, trace_id, late)
    assert erased(store, [trace_id, early.id, late.id]) == [True] * 3
    assert verified(service)


def test_an_erasure_drops_the_results_of_jobs(store, service):
    add(service, FILES)
    trace_id = ask(service, "What is the salary of the zookeeper?")
    job = JobId(job_id=jobs.start(service, GET_TRACE, TraceId(trace_id=trace_id), LOCAL).job_id)
    assert service.call(GET_JOB, job).status == 200
    service.call(ERASE, EraseOrder(trace_ids=[trace_id]))
    assert service.call(GET_JOB, job).status == 410


def test_retention_erases_what_is_older_than_the_period_and_no_more(store, service, monkeypatch):
    old, start = write(store, 5), clock.now()
    monkeypatch.setattr(clock, "now", lambda: start + timedelta(days=31))
    new = write(store, 2)
    assert upkeep.tidy(service, 60) == 0
    service.call(SET_RETENTION, Retention(days=30))
    assert [upkeep.tidy(service, 60) for _ in range(2)] == [5, 0]
    assert erased(store, old + new) == [True] * 5 + [False] * 2
    with pytest.raises(Gone, match="retention period"):
        service.call(RECEIPT, TraceId(trace_id=old[0]))
    monkeypatch.setattr(clock, "now", lambda: start + timedelta(days=62))
    assert upkeep.tidy(service, 60) == 2
    assert verified(service)


def test_a_purge_takes_every_revision_and_just_the_traces_that_hold_its_passages(store, service):
    first = add(service, FILES).version
    asked = [ask(service, "What is the salary of the zookeeper?"), ask(service, "年次有給休暇は何日ですか")]
    add(service, {"pay.md": "The salary of the zookeeper is 56789 yen."})
    asked.append(ask(service, "What is the salary of the zookeeper?"))
    for dry_run in (True, False):
        result = service.call(PURGE, PurgeOrder(name="pay.md", dry_run=dry_run))
        assert (result.revisions, result.records) == (2, 2)
    assert erased(store, asked) == [True, False, True]
    assert [file.name for file in service.call(LIST_KNOWLEDGE, Nothing()).files] == ["leave.md"]
    with pytest.raises(Gone, match="purged"):
        service.call(GET_TRACE, TraceId(trace_id=asked[0]))
    with pytest.raises(Gone):
        service.call(EXPORT_KNOWLEDGE, ExportQuery(version=first))
    with pytest.raises(Gone):
        service.engine.indexes.open(first)
    assert "20日" in service.call(ASK, Question(text="年次有給休暇は何日ですか")).generated_response
    with pytest.raises(NotFound):
        service.call(PURGE, PurgeOrder(name="other.md"))
    assert verified(service)


def test_a_question_in_flight_during_a_purge_is_erased_after_it(store, service):
    class Overtaken(InProcessRunner):
        def run(self, request, watch=None):
            return super().run(
                request, lambda step: step.stage == "S9" and service.call(PURGE, PurgeOrder(name="pay.md"))
            )

    add(service, FILES)
    runner, service.runner = service.runner, Overtaken(service.engine)
    in_flight = ask(service, "What is the salary of the zookeeper?")
    service.runner = runner
    add(service, FILES)
    after_loading_it_again = ask(service, "What is the salary of the zookeeper?")
    upkeep.tidy(service, 60)
    assert erased(store, [in_flight, after_loading_it_again]) == [True, False]


def test_after_a_restore_an_epoch_names_the_gap_and_erasures_are_applied_again(store, service, owner):
    add(service, FILES)
    purged, (kept, forgotten) = ask(service, "What is the salary of the zookeeper?"), write(store, 2)
    checkpoint, backup = seal(store).checkpoint, owner.snapshot()
    before = service.call(VERIFY, Nothing()).records
    receipt = service.call(RECEIPT, TraceId(trace_id=write_sealed(store, 4)[0])).model_dump_json().encode()
    service.call(ERASE, EraseOrder(trace_ids=[forgotten]))
    service.call(PURGE, PurgeOrder(name="pay.md"))
    lost = service.call(VERIFY, Nothing()).records - before

    owner.restore(backup)
    written_since = write(store, 3)
    assert not verified(service)
    epoch = service.call(RESTORED, Nothing())

    assert sum(gap.last - gap.first + 1 for gap in epoch.gaps) == lost
    assert erased(store, [kept, forgotten, purged]) == [False, True, True]
    assert [file.name for file in service.call(LIST_KNOWLEDGE, Nothing()).files] == ["leave.md"]
    result = service.call(VERIFY, Nothing())
    assert (result.ok, result.unsealed, result.gaps) == (True, 0, epoch.gaps)
    for trace_id in (kept, *written_since):
        offline.check_receipt(
            service.call(RECEIPT, TraceId(trace_id=trace_id)).model_dump_json().encode(), key_of(store)
        )
    offline.check_receipt(receipt, key_of(store))
    assert "restore" in proofs.growth_problems(service, checkpoint)[0].problem
    assert proofs.growth_problems(service, seal(store).checkpoint) == []
    with pytest.raises(Unproven, match=f"{lost} sealed records are absent"):
        proofs.check_export(proofs.export_lines(service, LogQuery(**ALWAYS)), key_of(store), None)
    assert service.call(RESTORED, Nothing()).gaps == []


def test_a_second_restore_can_go_back_past_the_first(store, service, owner):
    [first] = write(store, 1)
    seal(store)
    backup = owner.snapshot()
    for _ in range(2):
        write_sealed(store, 3, 2)
        owner.restore(backup)
        assert service.call(RESTORED, Nothing()).gaps
        assert verified(service)
    for trace_id in (first, *write(store, 4)):
        assert service.call(RECEIPT, TraceId(trace_id=trace_id)).trace_id == trace_id
