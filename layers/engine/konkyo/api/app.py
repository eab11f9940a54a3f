"""The application: a route for each operation of the service, and the console."""

from functools import cache
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from konkyo.api import mcp, rest, rpc, slack, stream
from konkyo.api.access import Access
from konkyo.api.console import add_console
from konkyo.api.dispatch import Dispatcher
from konkyo.api.guard import Guard
from konkyo.api.lanes import Lanes
from konkyo.api.openapi import describe
from konkyo.api.problems import problem
from konkyo.api.sign_in import add_sign_in
from konkyo.contract.streaming import STREAM_PATH
from konkyo.service.core import Service


def create_app(
    service: Service, access: Access, lanes: Lanes | None = None, hand_over: slack.HandOver | None = None
) -> Starlette:
    dispatcher = Dispatcher.over(service, access, lanes or Lanes())
    app = Starlette(exception_handlers={HTTPException: _unrouted})
    app.router.redirect_slashes = False
    app.add_middleware(Guard, access=access)
    document = cache(lambda: describe(service.operations.values()))

    async def health(_: Request) -> Response:
        return JSONResponse({"status": "ok"})

    def openapi(http: Request) -> Response:
        access.identify(http, service, dispatcher.sessions)
        return JSONResponse(document())

    app.add_route("/healthz", health)
    app.add_route("/openapi.json", openapi)
    for operation in service.operations.values():
        app.add_route(operation.path, rest.endpoint(dispatcher, operation), [operation.method])
    app.add_route(STREAM_PATH, stream.endpoint(dispatcher), ["POST"])
    app.add_route(rpc.PATH, rpc.endpoint(dispatcher), ["POST"])
    app.add_route(mcp.PATH, mcp.endpoint(dispatcher), ["POST"])
    if access.settings.slack:
        app.state.slack = slack.SlackApp(dispatcher, access.settings.slack, hand_over)
        app.add_route(slack.PATH, app.state.slack.serve, ["POST"])
    add_sign_in(app, dispatcher)
    add_console(app)
    return app


async def _unrouted(_: Request, error: Any) -> Response:
    response = problem(error.status_code, f"{error.detail}. /openapi.json lists the routes.")
    response.headers.update(error.headers or {})
    return response
