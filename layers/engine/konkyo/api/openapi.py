"""The OpenAPI document, written from the operations."""

from collections.abc import Collection
from typing import Any

from pydantic.json_schema import models_json_schema

from konkyo.api import mcp, rpc
from konkyo.api.dispatch import MAX_REQUEST_ID_CHARS
from konkyo.base.model import Model
from konkyo.base.version import __version__
from konkyo.contract.asking import ASK
from konkyo.contract.jobs import Job
from konkyo.contract.operation import Operation
from konkyo.contract.problems import MEDIA_TYPE, ProblemDocument
from konkyo.contract.streaming import STREAM_PATH, STREAM_TYPE

Json = dict[str, Any]


def describe(operations: Collection[Operation[Any, Any]]) -> Json:
    models: set[type[Model]] = {Job, ProblemDocument}
    models.update(model for each in operations for model in (each.request, each.response))
    found, definitions = models_json_schema(
        [(model, "validation") for model in sorted(models, key=str)], ref_template="#/components/schemas/{model}"
    )
    references = {model: reference for (model, _), reference in found.items()}
    paths: Json = {"/healthz": {"get": {"security": [], "responses": {"200": {"description": "Ready to answer"}}}}}
    for operation in operations:
        described = _operation(operation, references, definitions["$defs"])
        paths.setdefault(operation.path, {})[operation.method.lower()] = described
    asking = paths[ASK.path]["post"]
    problems = {"default": asking["responses"]["default"]}
    paths[STREAM_PATH] = {"post": asking | _stream(problems)}
    paths[rpc.PATH] = {"post": _messages("rpc", f"JSON-RPC 2.0: {', '.join(rpc.METHODS)}", problems)}
    paths[mcp.PATH] = {"post": _messages("mcp", "MCP, as stateless streamable HTTP", problems)}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Konkyo", "version": __version__},
        "paths": paths,
        "security": [{"key": []}, {"bearer": []}],
        "components": {
            "schemas": definitions["$defs"],
            "securitySchemes": {
                "key": {"type": "apiKey", "in": "header", "name": "X-API-Key"},
                "bearer": {"type": "http", "scheme": "bearer"},
            },
        },
    }


def _operation(operation: Operation[Any, Any], references: dict[Any, Json], schemas: Json) -> Json:
    def content(model: type[Model], media_type: str = "application/json") -> Json:
        return {media_type: {"schema": references[model]}}

    schema = schemas[references[operation.request]["$ref"].rpartition("/")[2]]
    fields, required = dict(schema["properties"]), schema.get("required", ())
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": fields.pop(name)}
        for name in sorted(operation.path_fields)
    ]
    described: Json = {
        "operationId": operation.name,
        "summary": operation.summary,
        "description": f"Role: {' or '.join(operation.roles)}.",
        "parameters": parameters,
        "responses": {"default": {"description": "A problem", "content": content(ProblemDocument, MEDIA_TYPE)}},
    }
    if operation.method == "GET":
        parameters += [{"name": n, "in": "query", "required": n in required, "schema": s} for n, s in fields.items()]
    elif fields:
        body = schema | {"properties": fields, "required": [name for name in required if name in fields]}
        described["requestBody"] = {
            "required": bool(body["required"]),
            "content": {"application/json": {"schema": body}},
        }
    if operation.idempotent:
        parameters.append(
            {"name": "Idempotency-Key", "in": "header", "schema": {"type": "string", "maxLength": MAX_REQUEST_ID_CHARS}}
        )
    if operation.background:
        result = f"A job. Its result is a {operation.response.__name__}."
        described["responses"]["202"] = {"description": result, "content": content(Job)}
    else:
        described["responses"]["200"] = {
            "description": operation.response.__name__,
            "content": content(operation.response),
        }
    return described


def _stream(problems: Json) -> Json:
    events = "A `stage` event for each stage, then a `result` that holds an Answer or an `error` that holds a problem."
    return {
        "operationId": "ask_stream",
        "summary": "Answer a question, reporting each stage as it ends",
        "responses": problems | {"200": {"description": events, "content": {STREAM_TYPE: {}}}},
    }


def _messages(name: str, summary: str, problems: Json) -> Json:
    """A route that speaks JSON-RPC, whose own errors are replies."""
    content = {"application/json": {"schema": {"type": ["object", "array"]}}}
    reply, none = {"description": "A reply", "content": content}, {"description": "A notification has no reply"}
    by_status = (
        {"200": reply, "204": none} if name == "rpc" else {"202": none, "2XX": reply, "4XX": _either(reply, problems)}
    )
    return {
        "operationId": name,
        "summary": summary,
        "description": "Role: that of the operation which is called.",
        "requestBody": {"required": True, "content": content},
        "responses": problems | by_status,
    }


def _either(reply: Json, problems: Json) -> Json:
    return {"description": "An error reply, or a problem", "content": reply["content"] | problems["default"]["content"]}
