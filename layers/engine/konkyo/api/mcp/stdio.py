"""MCP over this process's standard input and output."""

import json
import sys
from collections.abc import AsyncIterator, Callable
from typing import Any, cast

import anyio
from mcp.server.stdio import stdio_server

from konkyo.api.lanes import Lanes
from konkyo.api.mcp.server import kept_exact, server_over
from konkyo.base.errors import BadInput
from konkyo.base.model import Model
from konkyo.contract.operation import Operation


def serve(call: Callable[[Operation[Any, Any], Any], Model]) -> None:
    """Until the input ends. Meanwhile the SDK sends whatever else is printed to standard error."""
    lanes = Lanes()

    async def perform(operation: Operation[Any, Any], arguments: dict[str, Any]) -> Model:
        return await lanes.run(operation.name, lambda: call(operation, operation.parse(arguments)))

    async def run() -> None:
        server = server_over(perform)
        async with stdio_server(stdin=cast("anyio.AsyncFile[str]", _lines())) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    try:
        anyio.run(run)
    finally:
        lanes.drain()


async def _lines() -> AsyncIterator[str]:
    async for line in anyio.wrap_file(sys.stdin.buffer):
        try:
            if line.strip():
                yield kept_exact(line)
        except BadInput:
            yield _spoilt(line)


def _spoilt(line: bytes) -> str:
    """A request that the SDK refuses, by its id if it has one. Given the line, it would pick one of two equal names."""
    try:
        return json.dumps({"jsonrpc": "2.0", "id": json.loads(line)["id"], "method": None})
    except (ValueError, LookupError, TypeError, RecursionError):
        return "{"
