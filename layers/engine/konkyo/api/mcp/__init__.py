"""The Model Context Protocol. The SDK is slow to import, so nothing here loads it until it is called."""

from importlib import import_module

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from konkyo.api.dispatch import Dispatcher, Endpoint

PATH = "/mcp"


def endpoint(dispatcher: Dispatcher) -> Endpoint:
    async def serve(http: Request) -> Response:
        caller = await dispatcher.identify(http)
        # On a thread, so that the first call does not stall every other request.
        transport = await run_in_threadpool(import_module, "konkyo.api.mcp.http")
        response: Response = await transport.respond(dispatcher, caller, http)
        return response

    return serve
