"""Operations that may outlast a request. Their progress is a catalog row; their input and result are blobs."""

import logging
import math
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import timedelta
from typing import Any, TypeVar

from pydantic_core import from_json, to_json

from konkyo.base import clock
from konkyo.base.errors import Gone, KonkyoError, NotFound, Unavailable
from konkyo.base.exact import parse_json
from konkyo.base.logs import log_safely
from konkyo.contract.jobs import GET_JOB, Job, JobId
from konkyo.contract.operation import Caller, Operation, Progress, Q
from konkyo.contract.uploads import PART_BYTES
from konkyo.service.core import Call, Service, handles
from konkyo.storage.protocols import Item, Rejected, Store

T = TypeVar("T")

SPACE = "jobs"
KEPT = timedelta(days=1)
UPLOAD_KEPT = timedelta(hours=1)
ABANDONED = timedelta(minutes=1)
"""A job that has shown no sign of life for this long has stopped, or will never start."""
BEAT_SECONDS = 5.0
REPORT_SECONDS = 0.5
MAX_THREADS = 32
STOPPED = "The job stopped before it reported its end. See whether it took effect, and send it again if not."
DROPPED = "The job ran to its end, but its result is no longer kept: an erasure may have removed it."

log = logging.getLogger(__name__)

# The revisions of a job's row. Each later one reports progress.
RECEIVING, _LAUNCHED = 1, 2


def start(service: Service, operation: Operation[Q, Any], request: Q, caller: Caller) -> Job:
    body = request.model_dump_json().encode()
    job = open_job(service.engine.store, operation, caller, 0)
    service.engine.store.blobs.put(part_key(job.job_id, 0), body)
    return launch(service, job)


def drop_text(store: Store, sparing: Collection[str]) -> None:
    """After an erasure: a result may quote any trace or document, and an upload may be the file that was purged.

    `sparing` names the operations whose results quote nothing.
    """
    for item in store.catalog.scan(SPACE):
        job = Job.model_validate_json(item.value)
        if item.revision == RECEIVING and job.total:
            store.blobs.delete(request_key(job.job_id))
        elif job.state == "running" and job.operation not in sparing:
            store.blobs.put(_overtaken_key(job.job_id), b"")
    for job in drop_leftovers(store):
        if job.operation not in sparing:
            store.blobs.delete(_result_key(job.job_id))


def drop_leftovers(store: Store) -> list[Job]:
    """Remove the blobs of expired jobs, and the requests of those that have stopped. Gives the others with blobs."""
    live = []
    for job_id in store.blobs.names(SPACE):
        if (item := store.catalog.get(SPACE, job_id)) is None:
            store.blobs.delete(f"{SPACE}/{job_id}")
            continue
        job = Job.model_validate_json(item.value)
        if job.state == "running" and _has_stopped(item, job):
            store.blobs.delete(request_key(job_id))
        live.append(job)
    return live


class Threads:
    """Launches jobs in this process, a thread each."""

    def __init__(self) -> None:
        self._free = threading.Semaphore(MAX_THREADS)

    def __call__(self, service: Service, job_id: str) -> None:
        if not self._free.acquire(blocking=False):
            raise Unavailable("The server is busy with other jobs, and did not start this one. Send it again later.")
        threading.Thread(target=self._work, args=(service, job_id), daemon=True).start()

    def _work(self, service: Service, job_id: str) -> None:
        try:
            work(service, job_id)
        except Unavailable as error:
            log.error("Job %s stopped. %s", job_id, error.message)
        finally:
            self._free.release()


def work(service: Service, job_id: str) -> None:
    store = service.engine.store
    item = _insist(lambda: store.catalog.get(SPACE, job_id))
    if item is None or item.revision != _LAUNCHED or _has_stopped(item, job := Job.model_validate_json(item.value)):
        return
    claimed = job.model_copy(update={"updated": clock.now(), "total": 0})
    if not _insist(lambda: _claim(store, claimed)):
        return
    with (report := _Reporter(store, claimed)) as progress:
        status, result = _outcome(service, job, progress)
        _insist(lambda: _keep_result(store, job_id, result))
    _insist(lambda: report.write(state="done" if status == 200 else "failed", status=status))


@handles(GET_JOB)
def follow(call: Call, wanted: JobId) -> Job:
    store = call.engine.store
    item, job = own(call, wanted.job_id)
    if job.state == "running":
        if not _has_stopped(item, job):
            return job
        return job.model_copy(update={"state": "failed", "status": 504, "result": STOPPED})
    if (result := store.blobs.get(_result_key(job.job_id))) is None:
        return job.model_copy(update={"state": "failed", "status": 410, "result": DROPPED})
    return job.model_copy(update={"result": from_json(result)})


class _Reporter(threading.Thread):
    """Writes a job's progress and its signs of life, apart from the job, which a failure to do so must not end."""

    def __init__(self, store: Store, job: Job) -> None:
        super().__init__(daemon=True)
        self._store = store
        self._job = job
        self._progress: dict[str, object] = {}
        self._ended = threading.Event()

    def __enter__(self) -> Progress:
        self.start()
        return lambda doing, done, total: self._progress.update(doing=doing, done=done, total=total)

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self.join()

    def run(self) -> None:
        told: dict[str, object] = {}
        while not self._ended.wait(REPORT_SECONDS):
            if self._progress != told or abs(clock.now() - self._job.updated).total_seconds() >= BEAT_SECONDS:
                with suppress(Unavailable):
                    self.write(**(told := self._progress.copy()))

    def write(self, **changes: object) -> None:
        job = self._job.model_copy(update={**changes, "updated": clock.now()})
        # A write that failed may have taken effect, so only the row knows its revision.
        if item := self._store.catalog.get(SPACE, job.job_id):
            try:
                _write(self._store, job, item.revision + 1)
            except Rejected:
                raise Unavailable("An earlier report of the job arrived late.") from None
        self._job = job


def _claim(store: Store, job: Job) -> bool:
    """Only one delivery of the launch can write the next revision. It may have, in an attempt that seemed to fail."""
    with suppress(Rejected):
        _write(store, job, _LAUNCHED + 1)
        return True
    return (item := store.catalog.get(SPACE, job.job_id)) is not None and item.value == job.model_dump_json()


def _outcome(service: Service, job: Job, progress: Progress) -> tuple[int, object]:
    try:
        operation = service.operations[job.operation]
        request = _read_request(service.engine.store, job, operation)
        return 200, service.call(operation, request, progress=progress, caller=job.caller)
    except KonkyoError as error:
        return error.status, error.message
    except Exception as error:
        log_safely(error, f"job {job.job_id}")
        return 500, f"The job failed ({type(error).__name__})."


def _keep_result(store: Store, job_id: str, result: object) -> None:
    """An erasure marks the job and then deletes its result. This does the reverse, so one of the two deletes it."""
    store.blobs.put(_result_key(job_id), to_json(result))
    if store.blobs.get(_overtaken_key(job_id)) is not None:
        store.blobs.delete(_result_key(job_id))


def _insist(step: Callable[[], T]) -> T:
    """No request is there to be told of an outage, so wait it out for as long as the job counts as running."""
    give_up, pause = time.monotonic() + ABANDONED.total_seconds(), 0.02
    while time.monotonic() < give_up:
        with suppress(Unavailable):
            return step()
        time.sleep(pause := min(2 * pause, BEAT_SECONDS))
    return step()


def open_job(store: Store, operation: Operation[Any, Any], caller: Caller, size: int) -> Job:
    """Until the job is claimed, its `total` is the size of a request that comes in parts."""
    _sweep(store)
    job = Job(job_id=clock.new_id(), operation=operation.name, caller=caller, updated=clock.now(), total=size)
    _write(store, job, RECEIVING)
    return job


def launch(service: Service, job: Job) -> Job:
    job = job.model_copy(update={"updated": clock.now()})
    _write(service.engine.store, job, _LAUNCHED)
    try:
        service.launch(service, job.job_id)
    except Unavailable:
        service.engine.store.blobs.delete(request_key(job.job_id))
        raise
    return job


def own(call: Call, job_id: str) -> tuple[Item, Job]:
    if item := call.engine.store.catalog.get(SPACE, job_id):
        job = Job.model_validate_json(item.value)
        if job.caller.name == call.caller.name or call.caller.may("admin"):
            return item, job
    raise NotFound(f"There is no job {job_id}. Jobs are kept for a day, and unfinished uploads for an hour.")


def _has_stopped(item: Item, job: Job) -> bool:
    return item.revision != RECEIVING and abs(clock.now() - job.updated) >= ABANDONED


def part_count(job: Job) -> int:
    return max(1, math.ceil(job.total / PART_BYTES))


def request_key(job_id: str) -> str:
    return f"{SPACE}/{job_id}/request"


def part_key(job_id: str, number: int) -> str:
    return f"{request_key(job_id)}/{number}"


def _result_key(job_id: str) -> str:
    return f"{SPACE}/{job_id}/result"


def _overtaken_key(job_id: str) -> str:
    return f"{SPACE}/{job_id}/overtaken"


def _read_request(store: Store, job: Job, operation: Operation[Q, Any]) -> Q:
    parts = _insist(lambda: [store.blobs.get(part_key(job.job_id, number)) for number in range(part_count(job))])
    # From here on only this process holds the request, so not even a crash leaves it behind.
    _insist(lambda: store.blobs.delete(request_key(job.job_id)))
    if None in parts:
        raise Gone("The request is no longer kept. Send it again.")
    return operation.parse(parse_json(b"".join(filter(None, parts)), "The body"))


def _write(store: Store, job: Job, revision: int) -> None:
    expires = job.updated + (UPLOAD_KEPT if revision == RECEIVING else KEPT)
    store.catalog.put(Item(SPACE, job.job_id, job.model_dump_json(), revision), expires)


def _sweep(store: Store) -> None:
    """Remove the blobs of expired jobs. Ids sort by age, so the first live one ends the search."""
    for job_id in store.blobs.names(SPACE):
        if store.catalog.get(SPACE, job_id):
            return
        store.blobs.delete(f"{SPACE}/{job_id}")
