"""One MCP server, reached through the SDK from any thread. Nothing is tried twice, so its log and ours agree."""

import asyncio
import logging
import math
import os
import sys
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import TypeVar

import httpx2
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError
from mcp.types import Tool

from konkyo.base.errors import KonkyoError
from konkyo.models.llm.secrets import ReadSecret
from konkyo.sources.tools.calls import Catalog, Described, Invocation, Returned
from konkyo.sources.tools.schemas import described, only_reads, returned
from konkyo.sources.tools.settings import Server

T = TypeVar("T")

CATALOG_SECONDS = 60
OUTAGE_SECONDS = 10
"""A server that is down costs one question its time-out, not every one."""
MAX_REPLY_BYTES = 2 * 1024 * 1024
MAX_PAGES = 20
CLOSING_SECONDS = 7

# The SDK logs the messages that it cannot read, and they may hold a result.
for _name in ("mcp.client", "mcp.shared", "client"):
    logging.getLogger(_name).setLevel(logging.CRITICAL)


class Connection:
    def __init__(self, server: Server, read_secret: ReadSecret) -> None:
        self._server = server
        self._read_secret = read_secret
        self._catalog, self._stale_at = Catalog(), -math.inf
        self._process: tuple[asyncio.Future[Client], asyncio.Task[None]] | None = None
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def catalog(self, seconds: float) -> Catalog:
        if time.monotonic() > self._stale_at:
            try:
                catalog = Catalog(tools=self._run(self._list, seconds))
            except Exception as error:
                catalog = Catalog(error=_explained(error))
            self._catalog = catalog
            self._stale_at = time.monotonic() + (OUTAGE_SECONDS if catalog.error else CATALOG_SECONDS)
        return self._catalog

    def call(self, invocation: Invocation, seconds: float) -> Returned:
        try:
            return returned(self._run(lambda client: client.call_tool(invocation.tool, invocation.arguments), seconds))
        except Exception as error:
            return Returned(error=_explained(error))

    def close(self) -> None:
        async def finish() -> None:
            if tasks := asyncio.all_tasks() - {asyncio.current_task()}:
                self._stop_process()
                await asyncio.wait(tasks, timeout=CLOSING_SECONDS)

        asyncio.run_coroutine_threadsafe(finish(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _run(self, work: Callable[[Client], Awaitable[T]], seconds: float) -> T:
        token = self._read_secret(self._server.token) if self._server.token else None
        doing = self._over_http(work, token, seconds) if self._server.url else self._over_stdio(work)
        future = asyncio.run_coroutine_threadsafe(doing, self._loop)
        try:
            return future.result(seconds)
        finally:
            future.cancel()

    async def _list(self, client: Client) -> tuple[Described, ...]:
        found: dict[str, Tool] = {}
        cursor = None
        for _ in range(MAX_PAGES):
            page = await client.list_tools(cursor=cursor)
            found |= {tool.name: tool for tool in page.tools if tool.name in self._server.allow}
            if not (cursor := page.next_cursor):
                break
        return tuple(described(found[name]) for name in sorted(found) if only_reads(found[name]))

    async def _over_http(self, work: Callable[[Client], Awaitable[T]], token: str | None, seconds: float) -> T:
        """A connection for each call, as a Lambda may be frozen between two."""
        url = self._server.url or ""
        headers = {"Accept-Encoding": "identity"} | ({"Authorization": f"Bearer {token}"} if token else {})
        async with (
            httpx2.AsyncClient(
                headers=headers, timeout=seconds, event_hooks={"response": [_bound]}, trust_env=url.startswith("https:")
            ) as http,
            _client(streamable_http_client(url, http_client=http)) as client,
        ):
            return await work(client)

    async def _over_stdio(self, work: Callable[[Client], Awaitable[T]]) -> T:
        """One process serves every question, and is started again after it has ended."""
        if self._process is None or self._process[1].done():
            ready: asyncio.Future[Client] = self._loop.create_future()
            self._process = ready, self._loop.create_task(self._keep_process(ready))
        process = self._process
        try:
            return await work(await asyncio.shield(process[0]))
        except ConnectionClosedError:
            if self._process is process:
                self._stop_process()
            raise

    async def _keep_process(self, ready: "asyncio.Future[Client]") -> None:
        program, *arguments = self._server.command
        process = StdioServerParameters(
            command=sys.executable if program == "python" else program,
            args=arguments,
            env={name: os.environ[name] for name in self._server.env if name in os.environ},
            cwd=self._server.folder,
        )
        try:
            async with _client(process) as client:
                ready.set_result(client)
                await asyncio.Event().wait()
        except Exception as error:
            if not ready.done():
                ready.set_exception(error)

    def _stop_process(self) -> None:
        if self._process:
            self._process[1].cancel()
            self._process = None


# The time-out ends a process that never finishes its handshake, which no question is still waiting for.
_client = partial(Client, read_timeout_seconds=60, cache=None, validate_tool_results=False, input_required_max_rounds=0)


class _Bounded(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            if (size := size + len(chunk)) > MAX_REPLY_BYTES:
                raise KonkyoError(f"The server's reply is over {MAX_REPLY_BYTES // 1024 // 1024} MB.")
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


async def _bound(response: httpx2.Response) -> None:
    if response.status_code in (401, 403):
        raise KonkyoError(f"The server refused the token ({response.status_code}).")
    if response.headers.get("content-encoding", "identity") != "identity":
        raise KonkyoError("The server compressed its reply, though it was asked not to.")
    if isinstance(response.stream, httpx2.AsyncByteStream):
        response.stream = _Bounded(response.stream)


def _explained(error: BaseException) -> str:
    """In words that hold no address or path, since the asker sees them."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, KonkyoError):
        return error.message
    if isinstance(error, TimeoutError | httpx2.TimeoutException):
        return "The server did not answer in time."
    if isinstance(error, ConnectionClosedError):
        return "The server closed the connection."
    if isinstance(error, MCPError):
        return f"The server reported an error: {' '.join(error.error.message.split())[:300]}"
    if isinstance(error, OSError | httpx2.TransportError):
        return f"The server could not be reached or started ({type(error).__name__})."
    return f"The server's reply could not be used ({type(error).__name__})."
