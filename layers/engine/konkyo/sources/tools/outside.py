"""The real tools and the real web, each held to the request's deadline. The MCP SDK is loaded on first use."""

import threading
import time
from typing import TYPE_CHECKING

from konkyo.models.llm.secrets import ReadSecret
from konkyo.sources.tools.calls import Catalog, Invocation, Pages, Returned, ServerName, WebQuery
from konkyo.sources.tools.settings import OutsideSettings

if TYPE_CHECKING:
    from konkyo.sources.tools.connections import Connection

STARTING_SECONDS = 30
NO_TIME = "The request had no time left for it."


class Outside:
    def __init__(self, settings: OutsideSettings, read_secret: ReadSecret) -> None:
        self.settings = settings
        self.version = settings.outside_version()
        self._read_secret = read_secret
        self._connections: dict[str, Connection] = {}
        self._opening = threading.Lock()

    def catalog(self, name: ServerName, deadline: float) -> Catalog:
        connection = self._connection(name.server)
        seconds = _seconds(self.settings.mcp_servers[name.server].timeout, deadline)
        return connection.catalog(seconds) if seconds else Catalog(error=NO_TIME)

    def tool(self, invocation: Invocation, deadline: float) -> Returned:
        server = self.settings.mcp_servers[invocation.server]
        if invocation.tool not in server.allow:
            return Returned(error="The tool is not allowed.")
        seconds = _seconds(server.timeout, deadline)
        return self._connection(invocation.server).call(invocation, seconds) if seconds else Returned(error=NO_TIME)

    def web(self, query: WebQuery, deadline: float) -> Pages:
        from konkyo.sources.tools.tavily import search

        if (web := self.settings.web_search) is None:
            return Pages(error="Web search is off.")
        seconds = _seconds(web.timeout, deadline)
        return search(web, self._read_secret, query.query, seconds) if seconds else Pages(error=NO_TIME)

    def warm(self) -> None:
        """Load the SDK and start the commands, so that no question's time-out pays for it."""
        for name, server in self.settings.mcp_servers.items():
            connection = self._connection(name)
            if server.command:
                connection.catalog(STARTING_SECONDS)

    def close(self) -> None:
        while self._connections:
            self._connections.popitem()[1].close()

    def _connection(self, name: str) -> "Connection":
        with self._opening:
            from konkyo.sources.tools.connections import Connection

            if name not in self._connections:
                self._connections[name] = Connection(self.settings.mcp_servers[name], self._read_secret)
            return self._connections[name]


def _seconds(timeout: float, deadline: float) -> float:
    return max(min(timeout, deadline - time.time()), 0)
