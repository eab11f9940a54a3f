"""The request of any background operation, sent in parts so that none passes a gateway's limit."""

from typing import Any

from pydantic import Field

from konkyo.base.model import Model
from konkyo.contract.fields import Id
from konkyo.contract.jobs import Job, JobId
from konkyo.contract.operation import Backend, Nothing, Operation, Progress, Q, Role

PART_BYTES = 3 * 2**20
"""In base64, and in base64 again if a gateway takes it for binary, it is still under Lambda's 6 MB."""


class NewUpload(Model):
    operation: str = Field(max_length=100, description="The operation's id, such as add_knowledge.")
    size: int = Field(ge=1, description="The length in bytes of its JSON body.")


class OpenUpload(Model):
    job_id: str
    part_bytes: int = Field(description="The length of every part but the last.")
    parts: int


class Part(Model):
    job_id: Id
    number: int = Field(ge=0, description="From 0. Parts may come in any order, and again.")
    data: bytes = Field(description="In base64.")


_PATH = "/api/v1/uploads"
_ROLES: tuple[Role, ...] = ("ask", "edit", "audit")

OPEN_UPLOAD = Operation("open_upload", "POST", _PATH, _ROLES, NewUpload, OpenUpload, "Begin a request in parts")
SEND_PART = Operation(
    "send_part",
    "POST",
    _PATH + "/{job_id}/parts",
    _ROLES,
    Part,
    Nothing,
    "Send one part",
    max_bytes=PART_BYTES * 4 // 3 + 1024,
)
FINISH_UPLOAD = Operation(
    "finish_upload", "POST", _PATH + "/{job_id}/start", _ROLES, JobId, Job, "Start the job once its parts are there"
)


def send_in_parts(backend: Backend, operation: Operation[Q, Any], request: Q, progress: Progress) -> Job | None:
    """Starts the job, unless its request is small enough to be sent whole."""
    body = request.model_dump_json().encode()
    if len(body) <= PART_BYTES:
        return None
    upload = backend.call(OPEN_UPLOAD, NewUpload(operation=operation.name, size=len(body)))
    for number in range(upload.parts):
        progress("Sending", number, upload.parts)
        data = body[number * upload.part_bytes : (number + 1) * upload.part_bytes]
        backend.call(SEND_PART, Part(job_id=upload.job_id, number=number, data=data))
    return backend.call(FINISH_UPLOAD, JobId(job_id=upload.job_id))
