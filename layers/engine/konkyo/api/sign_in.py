"""The console's way through an identity provider, and the metadata that sends MCP clients to the same one.

The provider sends the browser back to the console's own page, which passes the code on to here.
"""

import secrets
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

from pydantic import Field
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from konkyo.api import mcp
from konkyo.api.access import CONSOLE_HEADER, METADATA_PATH
from konkyo.api.dispatch import Dispatcher, Endpoint, as_json, parse_object, read_body
from konkyo.base.errors import BadInput, Forbidden
from konkyo.base.model import Model
from konkyo.contract.operation import MAX_BODY_BYTES

if TYPE_CHECKING:
    from konkyo.identity.sessions import Sessions

ATTEMPT_SECONDS = 15 * 60


class _Return(Model):
    code: Annotated[str, Field(min_length=1)]
    state: Annotated[str, Field(min_length=1)]
    slack_ticket: Annotated[str, Field(min_length=1)] | None = None


def add_sign_in(app: Starlette, dispatcher: Dispatcher) -> None:
    async def options(_: Request) -> Response:
        return JSONResponse({"sign_in": dispatcher.sessions is not None})

    app.add_route("/auth/options", options)
    if dispatcher.sessions:
        steps = _Steps(dispatcher, dispatcher.sessions)
        for step in (steps.start, steps.finish, steps.end):
            app.add_route(f"/auth/{step.__name__}", _endpoint(dispatcher, step), ["POST"])
        for resource in ("", mcp.PATH):
            app.add_route(METADATA_PATH + resource, steps.metadata(resource))


def _endpoint(dispatcher: Dispatcher, step: Callable[[Request, bytes], Response]) -> Endpoint:
    async def serve(http: Request) -> Response:
        if CONSOLE_HEADER not in http.headers:
            raise Forbidden("This route is the console's own.")
        body = await read_body(http, MAX_BODY_BYTES)

        def work() -> Response:
            with dispatcher.service.refusals.recorded():
                return step(http, body)

        return await dispatcher.lanes.run("sign_in", work)

    return serve


class _Steps:
    def __init__(self, dispatcher: Dispatcher, sessions: "Sessions") -> None:
        self._access, self._sessions = dispatcher.access, sessions
        self._settings = sessions.provider.settings
        self._read_secret = dispatcher.read_secret

    def start(self, http: Request, _: bytes) -> Response:
        attempt = secrets.token_urlsafe(32)
        response = JSONResponse({"url": self._sessions.provider.login_url(attempt)})
        return self._with_cookie(response, "attempt", attempt, ATTEMPT_SECONDS)

    def finish(self, http: Request, body: bytes) -> Response:
        given = _Return.checked(parse_object(body))
        attempt = self._access.cookie(http, "attempt")
        identity, refresh_token = self._sessions.provider.redeem(attempt, given.state, given.code)
        if given.slack_ticket:
            from konkyo.api.slack.links import Links

            if not (slack := self._access.settings.slack):
                raise BadInput("This Konkyo has no Slack app.")
            secret = Links(self._read_secret(slack.signing_secret)).redeem(given.slack_ticket, identity)
            return as_json(self._sessions.begin(secret, "slack", identity, refresh_token).model_dump_json())
        secret = secrets.token_urlsafe(32)
        response = as_json(self._sessions.begin(secret, "console", identity, refresh_token).model_dump_json())
        return self._with_cookie(response, "session", secret, self._settings.session_hours * 3600)

    def end(self, http: Request, _: bytes) -> Response:
        self._sessions.end(self._access.cookie(http, "session"))
        return self._with_cookie(JSONResponse({}), "session", "", 0)

    def metadata(self, resource: str) -> Endpoint:
        document = {
            "resource": self._settings.url + resource,
            "resource_name": "Konkyo",
            "authorization_servers": [self._settings.issuer],
            "bearer_methods_supported": ["header"],
            "scopes_supported": self._settings.token_scopes or ("openid", *self._settings.scopes),
        }

        async def serve(_: Request) -> Response:
            return JSONResponse(document)

        return serve

    def _with_cookie(self, response: Response, purpose: str, value: str, seconds: int) -> Response:
        name = self._access.cookie_name(purpose)
        response.set_cookie(name, value, seconds, secure=self._access.secure, httponly=True, samesite="strict")
        return response
