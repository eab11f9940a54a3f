"""A server or a deployment, called over HTTP."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

import httpx2
from pydantic import AnyHttpUrl, ValidationError

from konkyo.base.errors import BadInput, KonkyoError, PastDeadline, TooLarge, Unavailable, error_for
from konkyo.contract.asking import Answer, Question
from konkyo.contract.jobs import GET_JOB, Job, JobId
from konkyo.contract.operation import Operation, Progress, Q, R, quietly
from konkyo.contract.problems import MEDIA_TYPE, ProblemDocument
from konkyo.contract.streaming import STREAM_PATH
from konkyo.contract.traces import Step
from konkyo.contract.uploads import send_in_parts
from konkyo.sdk.methods import Methods

TIMEOUT_SECONDS = 120
MIN_POLL_SECONDS, MAX_POLL_SECONDS = 0.005, 0.5
OUTAGE_SECONDS = 120
UNHEARD = "The server stopped answering, and the job may still be running. See /api/v1/jobs/{} before sending it again."
TOO_LARGE = "The request is too large for a gateway or proxy in front of Konkyo (on AWS: 6 MB). Send less at a time."


class Client(Methods):
    """Threads may share one."""

    def __init__(
        self, url: str = "http://127.0.0.1:8082", key: str | None = None, *, timeout: float = TIMEOUT_SECONDS
    ) -> None:
        try:
            address = str(AnyHttpUrl(url))
        except ValidationError:
            raise BadInput(f"{url} is not a URL: it must begin with http:// or https://, and name a host.") from None
        headers = {"Content-Type": "application/json"} | _header("X-API-Key", key or None)
        self._http = httpx2.Client(base_url=address, headers=headers, timeout=timeout)

    def close(self) -> None:
        self._http.close()

    def call(
        self, operation: Operation[Q, R], request: Q, *, request_id: str | None = None, progress: Progress = quietly
    ) -> R:
        if not operation.background:
            return self._read(operation.response, self._send(operation, request, request_id))
        job = send_in_parts(self, operation, request, progress)
        job, began = job or self._read(Job, self._send(operation, request, request_id)), time.monotonic()
        while job.state == "running":
            if job.doing:
                progress(job.doing, job.done, job.total)
            # In proportion to the wait so far: a short job is seen soon after it ends, and a long one costs few polls.
            time.sleep(min(MIN_POLL_SECONDS + (time.monotonic() - began) / 5, MAX_POLL_SECONDS))
            job = self._poll(job.job_id)
        if job.state == "failed":
            raise error_for(job.status or 500, str(job.result))
        return operation.response.model_validate(job.result, extra="ignore")

    def _poll(self, job_id: str) -> Job:
        """The job goes on whether or not it can be asked about, so a throttle or an outage is waited out."""
        give_up = time.monotonic() + OUTAGE_SECONDS
        while True:
            try:
                return self.call(GET_JOB, JobId(job_id=job_id))
            except (Unavailable, PastDeadline):
                if time.monotonic() > give_up:
                    raise Unavailable(UNHEARD.format(job_id)) from None
            time.sleep(MAX_POLL_SECONDS)

    def _stream(self, question: Question, request_id: str | None) -> Iterator[Step | Answer]:
        with self._exchange("POST", STREAM_PATH, request_id, content=question.model_dump_json()) as response:
            event = ""
            for line in response.iter_lines():
                field, _, value = line.partition(": ")
                if field == "event":
                    event = value
                elif field == "data" and event == "stage":
                    yield self._read(Step, value)
                elif field == "data" and event == "error":
                    raise self._read(ProblemDocument, value).error()
                elif field == "data" and event == "result":
                    yield self._read(Answer, value)
                    return
        raise Unavailable("The stream ended before its result. Ask again with the same request_id to get it.")

    def _send(self, operation: Operation[Q, Any], request: Q, request_id: str | None) -> bytes:
        in_path = operation.path_fields
        path = operation.path.format_map({name: quote(getattr(request, name), safe="") for name in in_path})
        given: dict[str, Any]
        if operation.method == "GET":
            given = {"params": request.model_dump(mode="json", exclude=in_path, exclude_none=True)}
        else:
            given = {"content": request.model_dump_json(exclude=in_path)}
        with self._exchange(operation.method, path, request_id, **given) as response:
            return response.read()

    @contextmanager
    def _exchange(self, method: str, path: str, request_id: str | None, **given: Any) -> Iterator[httpx2.Response]:
        try:
            with self._http.stream(method, path, headers=_header("Idempotency-Key", request_id), **given) as response:
                if not response.is_success:
                    raise self._error(response)
                yield response
        except httpx2.TransportError as error:
            raise Unavailable(f"{self._http.base_url} cannot be reached: {error}") from None

    def _error(self, response: httpx2.Response) -> KonkyoError:
        status, place = response.status_code, response.url.copy_with(query=None)
        if response.headers.get("Content-Type", "").startswith(MEDIA_TYPE):
            return self._read(ProblemDocument, response.read()).error()
        return (
            TooLarge(TOO_LARGE)
            if status == 413
            else error_for(status, f"{place} answered {status} {response.reason_phrase}.")
        )

    def _read(self, model: type[R], body: bytes | str) -> R:
        """A newer server may send more fields."""
        try:
            return model.model_validate_json(body, extra="ignore")
        except ValidationError:
            raise KonkyoError(f"{self._http.base_url} did not answer as Konkyo does. Check the URL.") from None


def _header(name: str, value: str | None) -> dict[str, str]:
    """Checked here because the HTTP library's own error would quote a key."""
    if value is not None and not (value.isascii() and value.isprintable() and value == value.strip()):
        raise BadInput(f"{name} takes printable ASCII, with no space or line break at either end.")
    return {} if value is None else {name: value}
