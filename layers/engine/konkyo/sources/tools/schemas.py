"""The SDK's tools and results, as bounded plain data."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from mcp.types import CallToolResult, TextContent, Tool
from pydantic import JsonValue
from pydantic_core import from_json, to_json

from konkyo.sources.tools.calls import MAX_RESULT_BYTES, Described, Option, Parameter, Returned
from konkyo.sources.tools.listings import as_argument

MAX_DEPTH = 12
_LONGEST_TEXT = 1000
_MOST_OPTIONS = 500
_MOST_FIELDS = 100

Schema = dict[str, Any]


def only_reads(tool: Tool) -> bool:
    """Most servers say nothing, so the allow-list is what counts. One that admits to writing is believed."""
    notes = tool.annotations
    return not (notes and (notes.read_only_hint is False or (notes.destructive_hint and not notes.read_only_hint)))


def described(tool: Tool) -> Described:
    schema = tool.input_schema
    return Described(
        name=tool.name,
        description=" ".join(f"{tool.title or ''} {tool.description or ''}".split())[:_LONGEST_TEXT],
        parameters=tuple(
            Parameter(
                name=name,
                description=str(each.get("description", ""))[:_LONGEST_TEXT],
                required=name in schema.get("required", ()),
                options=tuple(_options(each, schema.get("$defs", {})))[:_MOST_OPTIONS],
            )
            for name, each in schema.get("properties", {}).items()
            if isinstance(each, dict)
        ),
        fields=tuple(dict.fromkeys(_fields(tool.output_schema)))[:_MOST_FIELDS],
    )


def returned(reply: CallToolResult) -> Returned:
    text = "\n".join(part.text for part in reply.content if isinstance(part, TextContent))
    if reply.is_error:
        return Returned(error=f"The tool reported an error: {' '.join(text.split())[:_LONGEST_TEXT]}")
    result = reply.structured_content
    if result is None:
        result = text
        # Older servers give their JSON as text.
        with suppress(ValueError):
            result = from_json(text) if text.lstrip()[:1] in ("{", "[") else text
    elif isinstance(result, dict) and list(result) == ["result"]:
        result = result["result"]
    if len(to_json(result)) > MAX_RESULT_BYTES or _too_deep(result, MAX_DEPTH):
        return Returned(error=f"The result is over {MAX_RESULT_BYTES // 1024} KB or {MAX_DEPTH} levels deep.")
    if result is None or (isinstance(result, str) and not result.strip()):
        return Returned(error="The tool returned no text or data.")
    return Returned(result=json.loads(json.dumps(result), parse_constant=lambda _: None))


def _options(schema: Schema, definitions: Schema, depth: int = 3) -> Iterator[Option]:
    schema = definitions.get(schema.get("$ref", "").rpartition("/")[2], schema)
    title = (str(schema["title"]),) if "const" in schema and "title" in schema and depth < 3 else ()
    for value in [schema["const"]] if "const" in schema else schema.get("enum", ()):
        if (argument := as_argument(value)) is not None:
            yield Option(value=argument, names=(*title, str(value)))
    for key in ("anyOf", "oneOf", "allOf") if depth else ():
        for branch in schema.get(key, ()):
            yield from _options(branch, definitions, depth - 1)


def _fields(schema: JsonValue) -> Iterator[str]:
    if isinstance(schema, dict):
        if isinstance(properties := schema.get("properties"), dict):
            yield from (name for name in properties if name != "result")
        schema = list(schema.values())
    for part in schema if isinstance(schema, list) else ():
        yield from _fields(part)


def _too_deep(value: JsonValue, left: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    return not left or any(_too_deep(each, left - 1) for each in (value.values() if isinstance(value, dict) else value))
