"""JSON-RPC 2.0. Each method is an operation under another name."""

import asyncio
import json
from decimal import Decimal
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from konkyo.api.dispatch import Dispatcher, Endpoint, as_json, read_body, request_id
from konkyo.api.problems import problem_of
from konkyo.base.errors import BadInput
from konkyo.base.exact import parse_json
from konkyo.contract.asking import ASK
from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.intents import RUN, TRANSLATE
from konkyo.contract.models import CHAT
from konkyo.contract.operation import Caller, Operation
from konkyo.contract.problems import ProblemDocument

PATH = "/rpc"
METHODS: dict[str, Operation[Any, Any]] = {
    "mythic.ask": ASK,
    "mythic.translate": TRANSLATE,
    "mythic.run": RUN,
    "mythic.evaluate": EVALUATE,
    "llm.chat": CHAT,
}
MAX_BATCH = 32
MAX_BYTES = 2**20

PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS, INTERNAL_ERROR = -32700, -32600, -32601, -32602, -32603
OTHER_ERROR = -32000
CODES = {413: INVALID_PARAMS, 422: INVALID_PARAMS, 500: INTERNAL_ERROR}
SHAPE = 'A request is an object with "jsonrpc": "2.0", a method, and optionally params and an id.'

Id = str | int | Decimal | None


def endpoint(dispatcher: Dispatcher) -> Endpoint:
    async def serve(http: Request) -> Response:
        caller, key = await dispatcher.identify(http), request_id(http)
        body = await read_body(http, MAX_BYTES)
        try:
            given = parse_json(body, "The body")
        except BadInput as error:
            return as_json(failure(None, PARSE_ERROR, error.message))
        if not isinstance(given, list):
            reply = await _answer(dispatcher, caller, given, key)
        elif not 0 < len(given) <= MAX_BATCH:
            reply = failure(None, INVALID_REQUEST, f"A batch has 1 to {MAX_BATCH} requests. None was run.")
        else:
            # No header holds a line break, so these keys cannot meet another request's.
            calls = (_answer(dispatcher, caller, each, key and f"{key}\n{place}") for place, each in enumerate(given))
            replies = ",".join(filter(None, await asyncio.gather(*calls)))
            reply = replies and f"[{replies}]"
        return as_json(reply) if reply else Response(status_code=204)

    return serve


async def _answer(dispatcher: Dispatcher, caller: Caller, message: Any, key: str | None) -> str:
    """Nothing for a notification, even one that fails."""
    if not isinstance(message, dict) or not _is_id(id := message.get("id")):
        return failure(None, INVALID_REQUEST, SHAPE)
    method, params = message.get("method"), message.get("params", {})
    if message.get("jsonrpc") != "2.0" or not isinstance(method, str) or not isinstance(params, dict | list):
        return failure(id, INVALID_REQUEST, SHAPE)
    if (operation := METHODS.get(method)) is None:
        reply = failure(id, METHOD_NOT_FOUND, f"There is no such method. There are {', '.join(METHODS)}.")
    else:
        try:
            await dispatcher.authorise(operation, caller)
            result = await dispatcher.call(operation, operation.parse(_named(params, operation)), caller, key)
            reply = _reply(id, "result", result.model_dump_json())
        except Exception as error:
            problem = problem_of(error)
            reply = failure(id, CODES.get(problem.status, OTHER_ERROR), problem.detail, problem)
    return reply if "id" in message else ""


def _is_id(value: object) -> bool:
    return value.is_finite() if isinstance(value, Decimal) else value is None or type(value) in (str, int)


def _named(params: dict[str, Any] | list[Any], operation: Operation[Any, Any]) -> dict[str, Any]:
    names = list(operation.request.model_fields)
    if isinstance(params, list) and len(params) > len(names):
        raise BadInput(f"By position, the parameters are {', '.join(names)}.")
    return params if isinstance(params, dict) else dict(zip(names, params, strict=False))


def failure(id: Id, code: int, message: str, problem: ProblemDocument | None = None) -> str:
    data = {"data": problem.model_dump()} if problem else {}
    return _reply(id, "error", json.dumps({"code": code, "message": message, **data}))


def _reply(id: Id, member: str, value: str) -> str:
    """Put together as text, so that a numeric id comes back digit for digit."""
    return f'{{"jsonrpc":"2.0","id":{id if isinstance(id, Decimal) else json.dumps(id)},"{member}":{value}}}'
