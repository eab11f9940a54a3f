"""Work that goes on after its request has been answered."""

from datetime import datetime
from typing import Literal

from pydantic import Field, JsonValue

from konkyo.base.model import Model
from konkyo.contract.fields import Id
from konkyo.contract.operation import Caller, Operation


class JobId(Model):
    job_id: Id


class Job(Model):
    format: Literal[1] = 1
    job_id: str
    operation: str
    caller: Caller
    state: Literal["running", "done", "failed"] = "running"
    updated: datetime
    doing: str = ""
    done: int = 0
    total: int = 0
    status: int | None = Field(None, description="Once it has ended: the HTTP status of its outcome.")
    result: JsonValue = Field(None, description="Once it has ended: the operation's response, or the error's text.")


GET_JOB = Operation(
    "get_job", "GET", "/api/v1/jobs/{job_id}", ("ask", "edit", "audit"), JobId, Job, "Follow a job that you started"
)
