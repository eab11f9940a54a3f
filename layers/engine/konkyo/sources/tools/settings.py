"""The config file's tools, web search and verbatim documents. Nothing outside is reached unless it is named here."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from konkyo.base.canonical import fingerprint
from konkyo.base.model import Model
from konkyo.models.llm.secrets import Secret
from konkyo.sources.tools.calls import Allowed, Setup

TAVILY = "https://api.tavily.com"
WEB = "web"
"""The server under whose name a web search is shown."""

Url = Annotated[str, Field(pattern=r"^https?://[^\s/@?#]+(/[^\s?#]*)?$")]
Seconds = Annotated[float, Field(gt=0, le=20)]


def _by_name(tools: Any) -> Any:
    tools = dict.fromkeys(map(str, tools)) if isinstance(tools, list) else tools
    return {name: use or {} for name, use in tools.items()} if isinstance(tools, dict) else tools


class Server(Model):
    url: Url | None = None
    token: Secret | None = None
    command: tuple[str, ...] = ()
    env: tuple[Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")], ...] = ()
    """The variables that the command is given, besides HOME, PATH and the like."""
    folder: str = "."
    timeout: Seconds = 8
    allow: Annotated[dict[str, Allowed], BeforeValidator(_by_name), Field(min_length=1, max_length=64)]

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if bool(self.url) == bool(self.command):
            raise ValueError("give either url or command")
        if self.env if self.url else self.token:
            raise ValueError("token goes with url, and env with command")
        if lacking := {lister for use in self.allow.values() for lister in use.ids.values()} - self.allow.keys():
            raise ValueError(f"{min(lacking)} lists ids, so it must be under allow too")
        return self


class WebSearch(Model):
    api_key: Secret
    base_url: Url = TAVILY
    max_results: int = Field(5, ge=1, le=10)
    include_domains: tuple[str, ...] = ()
    exclude_domains: tuple[str, ...] = ()
    timeout: Seconds = 8


class OutsideSettings(Model):
    mcp_servers: dict[Annotated[str, Field(pattern=r"^[\w.-]{1,64}$")], Server] = Field({}, max_length=16)
    web_search: WebSearch | None = None
    verbatim: tuple[str, ...] = ()
    """Patterns for the documents that are given whole or not at all."""

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        if WEB in self.mcp_servers:
            raise ValueError(f"the server name {WEB} is kept for web search")
        return self

    def outside(self) -> "OutsideSettings":
        """Without the rest of the config."""
        return OutsideSettings(mcp_servers=self.mcp_servers, web_search=self.web_search, verbatim=self.verbatim)

    def beside(self, folder: Path) -> Self:
        """Commands start in the config file's folder, wherever Konkyo was started."""
        servers = {
            name: server.model_copy(update={"folder": str(folder.resolve() / server.folder)})
            if server.command
            else server
            for name, server in self.mcp_servers.items()
        }
        return self.model_copy(update={"mcp_servers": servers}) if servers else self

    def setup(self) -> Setup:
        servers = {name: server.allow for name, server in self.mcp_servers.items()}
        return Setup(servers=servers, web=self.web_search is not None, verbatim=self.verbatim)

    def outside_version(self) -> str:
        """What a trace pins. Empty if nothing is set."""
        if not (self.mcp_servers or self.web_search or self.verbatim):
            return ""
        return fingerprint(self.outside().model_dump(mode="json", exclude={"mcp_servers": {"__all__": {"folder"}}}))
