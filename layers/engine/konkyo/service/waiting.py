"""Running an operation as a job and waiting for it. Jobs run where the models are, which on AWS is not the API."""

import time

from konkyo.base.errors import PastDeadline, error_for
from konkyo.contract.jobs import JobId
from konkyo.contract.operation import Operation, Q, R
from konkyo.service import jobs
from konkyo.service.core import Call

MAX_POLL_SECONDS = 0.25


def as_job(call: Call, operation: Operation[Q, R], request: Q, trace_id: str | None = None) -> R:
    deadline, pause = time.monotonic() + call.service.runner.seconds, 0.005
    job = jobs.start(call.service, operation, request, call.caller)
    while job.state == "running":
        if time.monotonic() > deadline:
            raise PastDeadline(f"It is still running. Its result will be at /api/v1/jobs/{job.job_id}.")
        time.sleep(pause := min(2 * pause, MAX_POLL_SECONDS))
        job = jobs.follow(call, JobId(job_id=job.job_id))
    if job.state == "failed":
        raise error_for(job.status or 500, str(job.result), trace_id=trace_id)
    return operation.response.model_validate(job.result)
