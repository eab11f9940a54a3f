"""The tools as a server of the official SDK, for either transport."""

import json
from collections.abc import Awaitable, Callable
from decimal import Decimal
from functools import cache
from importlib.resources import files
from typing import Any

from mcp import MCPError, types
from mcp.server import Server
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID

from konkyo.api.mcp.tools import ANSWER_VIEW, INSTRUCTIONS, TOOLS
from konkyo.api.problems import problem_of
from konkyo.base.exact import TAG, parse_json
from konkyo.base.model import Model
from konkyo.base.version import __version__
from konkyo.contract.operation import Operation

Perform = Callable[[Operation[Any, Any], dict[str, Any]], Awaitable[Model]]
"""Checks the caller's role, then the arguments, and calls the operation."""


def server_over(perform: Perform) -> Server[Any]:
    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=_listed())

    async def call_tool(_: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"There is no such tool. There are {', '.join(TOOLS)}.")
        try:
            result = await perform(TOOLS[params.name].operation, params.arguments or {})
        except Exception as error:
            # As a result and not a protocol error, so that the model reads it and can put its call right.
            return types.CallToolResult(content=[_text(problem_of(error))], is_error=True)
        return types.CallToolResult(content=[_text(result)], structured_content=result.model_dump(mode="json"))

    server: Server[Any] = Server(
        "konkyo",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=_list_views,
        on_read_resource=_read_view,
    )
    server.extensions[EXTENSION_ID] = {}
    return server


async def _list_views(*_: object) -> types.ListResourcesResult:
    title = "An answer, with its evidence and tool calls"
    view = types.Resource(uri=ANSWER_VIEW, name="answer", title=title, mime_type=APP_MIME_TYPE)
    return types.ListResourcesResult(resources=[view])


async def _read_view(_: object, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
    if params.uri != ANSWER_VIEW:
        raise MCPError(types.INVALID_PARAMS, f"There is no such resource. There is {ANSWER_VIEW}.")
    page = (files(__package__) / "answer.html").read_text("utf-8")
    view = types.TextResourceContents(uri=ANSWER_VIEW, mime_type=APP_MIME_TYPE, text=page)
    return types.ReadResourceResult(contents=[view])


def kept_exact(message: str | bytes) -> str:
    """The SDK reads fractions as doubles, so those that a double would round are tagged before it sees them."""

    def tagged(number: Decimal) -> object:
        return float(number) if Decimal(repr(float(number))) == number and number.is_finite() else {TAG: str(number)}

    return json.dumps(parse_json(message, "The message"), default=tagged)


def _text(value: Model) -> types.TextContent:
    return types.TextContent(text=value.model_dump_json())


@cache
def _listed() -> list[types.Tool]:
    return [
        types.Tool(
            name=name,
            title=tool.title,
            description=tool.description,
            input_schema=tool.operation.request.model_json_schema(),
            output_schema=tool.operation.response.model_json_schema(),
            annotations=types.ToolAnnotations(read_only_hint=not tool.records, destructive_hint=False),
            _meta={"ui": {"resourceUri": tool.view}} if tool.view else None,
        )
        for name, tool in TOOLS.items()
    ]
