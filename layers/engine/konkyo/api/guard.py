"""What every request passes through: the site check going in; safe headers and problem documents going out."""

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from konkyo.api.access import Access
from konkyo.api.problems import problem_of, respond

CONTENT_SECURITY_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
HEADERS = [
    (b"cache-control", b"no-store"),
    (b"content-security-policy", CONTENT_SECURITY_POLICY.encode()),
    (b"referrer-policy", b"no-referrer"),
    (b"x-content-type-options", b"nosniff"),
]


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *HEADERS]
                if message["status"] == 401:
                    message["headers"].append((b"www-authenticate", self._access.challenge(scope["path"]).encode()))
            await send(message)

        try:
            self._access.check_site(Headers(scope=scope))
            return await self._app(scope, receive, send_safely)
        except ClientDisconnect:
            return None
        except Exception as error:
            return await respond(problem_of(error))(scope, receive, send_safely)
