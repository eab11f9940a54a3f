"""What is asked of the outside, and what it gives. A failure is an answer too, so that it is recorded like one."""

from typing import Literal, Protocol

from pydantic import JsonValue

from konkyo.base.model import Model

MAX_RESULT_BYTES = 64 * 1024
"""A larger result is a failure. It is never cut, since the part left out may be the one that matters."""
MAX_QUERY_CHARS = 400
"""Tavily's limit. A longer question is not sent."""

Argument = str | int


class Allowed(Model):
    """How one tool may be used."""

    words: tuple[str, ...] = ()
    """Words of the questions that it answers, where its own name and description lack them."""
    ids: dict[str, str] = {}
    """For an argument, the tool that lists its values."""
    verbatim: bool = False


class Setup(Model):
    """The settings as far as they decide an answer. It holds no address, command or secret."""

    format: Literal[1] = 1
    servers: dict[str, dict[str, Allowed]] = {}
    web: bool = False
    verbatim: tuple[str, ...] = ()


class Option(Model):
    value: Argument
    names: tuple[str, ...]
    """The first is the one to show."""


class Parameter(Model):
    name: str
    description: str = ""
    required: bool
    options: tuple[Option, ...] = ()


class Described(Model):
    """A tool in its server's words."""

    name: str
    description: str = ""
    parameters: tuple[Parameter, ...] = ()
    fields: tuple[str, ...] = ()
    """The names in its output schema."""


class ServerName(Model):
    server: str


class Catalog(Model):
    tools: tuple[Described, ...] = ()
    error: str | None = None


class Invocation(ServerName):
    tool: str
    arguments: dict[str, Argument] = {}


class Returned(Model):
    result: JsonValue = None
    error: str | None = None


class WebQuery(Model):
    query: str


class Page(Model):
    title: str
    url: str
    content: str


class Pages(Model):
    pages: tuple[Page, ...] = ()
    """In the service's order."""
    error: str | None = None


class Reach(Protocol):
    def catalog(self, name: ServerName, /) -> Catalog: ...

    def tool(self, invocation: Invocation, /) -> Returned: ...

    def web(self, query: WebQuery, /) -> Pages: ...


CALLS: dict[str, type[Model]] = {"catalog": Catalog, "tool": Returned, "web": Pages}
