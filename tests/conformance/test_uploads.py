"""A request that comes in parts, on every back end."""

from datetime import timedelta

import pytest

from konkyo.base import clock
from konkyo.base.errors import BadInput, Conflict, Forbidden, NotFound, TooLarge
from konkyo.contract.erasure import PURGE, PurgeOrder
from konkyo.contract.jobs import GET_JOB, JobId
from konkyo.contract.knowledge import ADD_KNOWLEDGE, File, Upload
from konkyo.contract.operation import Caller, quietly
from konkyo.contract.uploads import FINISH_UPLOAD, OPEN_UPLOAD, PART_BYTES, SEND_PART, NewUpload, Part, send_in_parts
from konkyo.models.settings import ModelSettings
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.runner import InProcessRunner
from konkyo.service import jobs, upkeep
from konkyo.service.core import Service
from tests.support import add


@pytest.fixture
def service(store):
    engine = Engine(store, ModelSettings.none(), None)
    return Service(engine, InProcessRunner(engine), jobs.work)


def begin(service, body, operation="add_knowledge", **options):
    job_id = service.call(OPEN_UPLOAD, NewUpload(operation=operation, size=len(body)), **options).job_id
    service.call(SEND_PART, Part(job_id=job_id, number=0, data=body[:PART_BYTES]), **options)
    return JobId(job_id=job_id)


def kept(service, job):
    return service.engine.store.blobs.names(f"jobs/{job.job_id}/request")


def test_a_large_request_runs_as_any_job_and_its_bytes_do_not_outlive_it(service):
    upload = Upload(
        files=[File(name="a.csv", data=b"content\nGates open at six." + b" " * 999 + (b"\n" + b" " * 999) * 3500)]
    )
    job = send_in_parts(service, ADD_KNOWLEDGE, upload, quietly)
    assert service.call(GET_JOB, JobId(job_id=job.job_id)).result["added"] == ["a.csv"]
    assert kept(service, job) == []
    with pytest.raises(Conflict):
        service.call(FINISH_UPLOAD, JobId(job_id=job.job_id))


def test_a_missing_or_misfit_part_is_named(service):
    job = begin(service, bytes(PART_BYTES + 5))
    with pytest.raises(BadInput, match="have not arrived: 1"):
        service.call(FINISH_UPLOAD, job)
    for number, cause in ((1, "must have 5 bytes"), (2, "numbered 0 to 1")):
        with pytest.raises(BadInput, match=cause):
            service.call(SEND_PART, Part(job_id=job.job_id, number=number, data=b"x"))


def test_a_body_that_is_not_the_operations_fails_as_bad_input(service):
    job = begin(service, b'{"files": []}')
    service.call(FINISH_UPLOAD, job)
    assert service.call(GET_JOB, job).status == 422


def test_an_upload_needs_the_role_and_keeps_the_limit_of_its_operation(service):
    editor, other = (Caller(name=name, roles=frozenset({"edit"})) for name in "ab")
    with pytest.raises(Forbidden):
        begin(service, b"{}", "purge", caller=editor)
    with pytest.raises(TooLarge):
        service.call(OPEN_UPLOAD, NewUpload(operation="add_knowledge", size=2**30))
    with pytest.raises(NotFound):
        service.call(FINISH_UPLOAD, begin(service, b"{}", caller=editor), caller=other)


def test_an_abandoned_upload_is_removed_after_an_hour(service, monkeypatch):
    fresh, now = begin(service, b"{}"), clock.now()
    with monkeypatch.context() as patch:
        patch.setattr(clock, "now", lambda: now - timedelta(minutes=61))
        abandoned = service.call(OPEN_UPLOAD, NewUpload(operation="add_knowledge", size=2))
    service.engine.store.blobs.put(f"jobs/{abandoned.job_id}/request/0", b"{}")
    upkeep.tidy(service, 5)
    assert (kept(service, abandoned), kept(service, fresh)) == ([], ["0"])


def test_a_purge_removes_uploads_that_are_under_way(service):
    add(service, {"a.md": "A secret."})
    job = begin(service, b"A secret.")
    service.call(PURGE, PurgeOrder(name="a.md"))
    assert kept(service, job) == []
