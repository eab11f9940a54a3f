"""The way from an HTTP request to the service, which REST, streaming, JSON-RPC and MCP all take."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from konkyo.api.access import Access
from konkyo.api.lanes import Lanes
from konkyo.base.errors import BadInput, TooLarge
from konkyo.base.exact import parse_json
from konkyo.contract.operation import Caller, Operation, Q, R
from konkyo.models.llm.secrets import ReadSecret, secret_reader
from konkyo.pipeline.runner import Watcher
from konkyo.service.core import Service

if TYPE_CHECKING:
    from konkyo.identity.sessions import Sessions

MAX_REQUEST_ID_CHARS = 255

Endpoint = Callable[[Request], Awaitable[Response]]


@dataclass(frozen=True)
class Dispatcher:
    service: Service
    access: Access
    lanes: Lanes
    read_secret: ReadSecret
    sessions: "Sessions | None"

    @classmethod
    def over(cls, service: Service, access: Access, lanes: Lanes) -> Self:
        engine, sessions = service.engine, None
        read_secret = engine.read_secret or secret_reader(lambda _: "")
        if access.settings.sign_in:
            from konkyo.identity.provider import Provider
            from konkyo.identity.sessions import Sessions

            sessions = Sessions(Provider(access.settings.sign_in, read_secret), engine.store.catalog, engine.chain)
        return cls(service, access, lanes, read_secret, sessions)

    async def identify(self, http: Request) -> Caller:
        """Do this before reading the body, so that a stranger cannot make the server hold a large one."""
        return await run_in_threadpool(self.access.identify, http, self.service, self.sessions)

    async def authorise(self, operation: Operation[Any, Any], caller: Caller) -> None:
        """Only a refusal needs a thread, as it is recorded."""
        if not operation.admits(caller):
            await run_in_threadpool(self.service.authorise, operation, caller)

    async def call(
        self,
        operation: Operation[Q, R],
        request: Q,
        caller: Caller,
        request_id: str | None = None,
        watch: Watcher | None = None,
    ) -> R:
        def work() -> R:
            return self.service.call(operation, request, caller=caller, request_id=request_id, watch=watch)

        return await self.lanes.run(operation.name, work)


async def read_body(http: Request, limit: int) -> bytes:
    too_large = TooLarge(f"The request body is over the limit of {limit:,} bytes.")
    if int(http.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in http.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


def parse_object(body: bytes) -> dict[str, Any]:
    value = parse_json(body or b"{}", "The body")
    if not isinstance(value, dict):
        raise BadInput("The body must be a JSON object.")
    return value


def request_id(http: Request) -> str | None:
    given = http.headers.get("idempotency-key")
    if given is not None and not 0 < len(given) <= MAX_REQUEST_ID_CHARS:
        raise BadInput(f"Idempotency-Key must have 1 to {MAX_REQUEST_ID_CHARS} characters.")
    return given


def as_json(body: str, status: int = 200) -> Response:
    return Response(body, status, media_type="application/json")
