"""An operation as a REST endpoint."""

from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from konkyo.api.dispatch import Dispatcher, Endpoint, as_json, parse_object, read_body, request_id
from konkyo.contract.operation import Caller, Operation
from konkyo.service import jobs


def endpoint(dispatcher: Dispatcher, operation: Operation[Any, Any]) -> Endpoint:
    def respond(http: Request, caller: Caller, body: bytes) -> Response:
        fields = parse_object(body) if operation.method == "POST" else dict(http.query_params)
        request = operation.parse(fields | http.path_params)
        if operation.background:
            return as_json(jobs.start(dispatcher.service, operation, request, caller).model_dump_json(), 202)
        reply = dispatcher.service.call(operation, request, caller=caller, request_id=request_id(http))
        return as_json(reply.model_dump_json())

    async def serve(http: Request) -> Response:
        caller = await dispatcher.identify(http)
        await dispatcher.authorise(operation, caller)
        body = await read_body(http, operation.max_bytes)
        # A large upload takes long to parse, so that happens in the lane too.
        return await dispatcher.lanes.run(operation.name, lambda: respond(http, caller, body))

    return serve
