"""Stateless streamable HTTP. Nothing outlives a request, so any server or function can take the next one."""

from typing import Any

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from konkyo.api import rpc
from konkyo.api.dispatch import Dispatcher, as_json, read_body
from konkyo.api.mcp.server import Perform, kept_exact, server_over
from konkyo.base.errors import BadInput
from konkyo.base.model import Model
from konkyo.contract.operation import MAX_BODY_BYTES, Caller, Operation

MAX_BYTES = 4 * MAX_BODY_BYTES
"""Room for REST's largest body from a client that escapes Japanese."""


async def respond(dispatcher: Dispatcher, caller: Caller, http: Request) -> Response:
    async def perform(operation: Operation[Any, Any], arguments: dict[str, Any]) -> Model:
        await dispatcher.authorise(operation, caller)
        result: Model = await dispatcher.call(operation, operation.parse(arguments), caller)
        return result

    body = await read_body(http, MAX_BYTES)
    try:
        return _Exchange(perform, kept_exact(body).encode())
    except BadInput as error:
        return as_json(rpc.failure(None, rpc.PARSE_ERROR, error.message), 400)


class _Exchange(Response):
    def __init__(self, perform: Perform, message: bytes) -> None:
        self._perform = perform
        self._unread: list[Message] = [{"type": "http.request", "body": message}]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def reread() -> Message:
            return self._unread.pop() if self._unread else await receive()

        MutableHeaders(scope=scope)["content-length"] = str(len(self._unread[0]["body"]))
        # A manager runs only once. It is given no Host or Origin list, as those are Guard's to check.
        manager = StreamableHTTPSessionManager(server_over(self._perform), stateless=True, json_response=True)
        async with manager.run():
            await manager.handle_request(scope, reread, send)
