"""An upload is a job that is still receiving its request, a part at a time."""

from konkyo.base.errors import BadInput, Conflict, TooLarge
from konkyo.contract.jobs import Job, JobId
from konkyo.contract.operation import Nothing
from konkyo.contract.uploads import FINISH_UPLOAD, OPEN_UPLOAD, PART_BYTES, SEND_PART, NewUpload, OpenUpload, Part
from konkyo.service import jobs
from konkyo.service.core import Call, handles
from konkyo.storage.protocols import Rejected

STARTED = "This upload has already been started."


@handles(OPEN_UPLOAD)
def open_upload(call: Call, wanted: NewUpload) -> OpenUpload:
    operation = call.service.operations.get(wanted.operation)
    if not operation or not operation.background:
        raise BadInput(f"operation: {wanted.operation} is not one that runs as a job.")
    call.service.authorise(operation, call.caller)
    if wanted.size > operation.max_bytes:
        raise TooLarge(f"The request body is over the limit of {operation.max_bytes:,} bytes.")
    job = jobs.open_job(call.engine.store, operation, call.caller, wanted.size)
    return OpenUpload(job_id=job.job_id, part_bytes=PART_BYTES, parts=jobs.part_count(job))


@handles(SEND_PART)
def receive(call: Call, part: Part) -> Nothing:
    job = _receiving(call, part.job_id)
    if part.number >= jobs.part_count(job):
        raise BadInput(f"number: the parts of this upload are numbered 0 to {jobs.part_count(job) - 1}.")
    if len(part.data) != (size := min(PART_BYTES, job.total - part.number * PART_BYTES)):
        raise BadInput(f"data: part {part.number} must have {size:,} bytes, not {len(part.data):,}.")
    call.engine.store.blobs.put(jobs.part_key(job.job_id, part.number), part.data)
    return Nothing()


@handles(FINISH_UPLOAD)
def finish_upload(call: Call, wanted: JobId) -> Job:
    job = _receiving(call, wanted.job_id)
    arrived = set(map(int, call.engine.store.blobs.names(jobs.request_key(job.job_id))))
    if missing := [str(number) for number in range(jobs.part_count(job)) if number not in arrived]:
        raise BadInput(f"These parts have not arrived: {', '.join(missing)}.")
    try:
        return jobs.launch(call.service, job)
    except Rejected:
        raise Conflict(STARTED) from None


def _receiving(call: Call, job_id: str) -> Job:
    item, job = jobs.own(call, job_id)
    if item.revision != jobs.RECEIVING:
        raise Conflict(STARTED)
    return job
