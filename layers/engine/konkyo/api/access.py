"""Who may come in: the Host and Origin that a request names, and the key, token or session that it carries."""

import hmac
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from starlette.datastructures import Headers
from starlette.requests import Request

from konkyo.base.errors import Forbidden, Unauthenticated
from konkyo.contract.operation import LOCAL, Caller
from konkyo.identity.keys import OWNER, has_keys, holder
from konkyo.identity.settings import AccessSettings
from konkyo.service.core import Service

if TYPE_CHECKING:
    from konkyo.identity.sessions import Sessions

CONSOLE_HEADER = "x-konkyo-console"
"""A page of another origin can make a browser send our cookies, but not this, so they count only beside it."""
METADATA_PATH = "/.well-known/oauth-protected-resource"


@dataclass(frozen=True)
class Access:
    owner_key: str | None = None
    keyless: bool = False
    """Whether callers need no key until one is made. Only for a server that nothing but loopback reaches."""
    hosts: frozenset[str] | None = None
    """The names that the server answers to, against DNS rebinding. None, for any, is safe only with keys."""
    check_origin: bool = True
    """Off behind a gateway that rewrites Host. A foreign page has no key, and no response allows it to read."""
    settings: AccessSettings = field(default_factory=AccessSettings)

    def check_site(self, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        if self.hosts is not None and _name(host) not in self.hosts:
            raise Forbidden("This server does not answer to that Host. Add it to allowed_hosts in the config file.")
        origin = headers.get("origin")
        if self.check_origin and origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise Forbidden("Requests from other origins are refused.")

    def identify(self, http: Request, service: Service, sessions: "Sessions | None") -> Caller:
        catalog = service.engine.store.catalog
        if self.keyless and not self.owner_key and not has_keys(catalog):
            return LOCAL
        scheme, _, token = http.headers.get("authorization", "").partition(" ")
        key = http.headers.get("x-api-key") or (token.strip() if scheme.lower() == "bearer" else "")
        if self.owner_key and hmac.compare_digest(key.encode(), self.owner_key.encode()):
            return OWNER
        with service.refusals.recorded():
            if key:
                return sessions.bearer(key) if sessions and key.count(".") == 2 else holder(catalog, key)
            if sessions and (secret := self.cookie(http, "session")):
                return sessions.caller(secret)
        raise Unauthenticated("Send an API key in X-API-Key or as Authorization: Bearer.")

    @property
    def secure(self) -> bool:
        return bool(self.settings.sign_in and self.settings.sign_in.url.startswith("https:"))

    def cookie_name(self, purpose: str) -> str:
        """With the prefix, a browser lets no neighbouring host set it."""
        return f"{'__Host-' * self.secure}konkyo-{purpose}"

    def cookie(self, http: Request, purpose: str) -> str:
        return http.cookies.get(self.cookie_name(purpose), "") if CONSOLE_HEADER in http.headers else ""

    def challenge(self, path: str) -> str:
        """For WWW-Authenticate. It tells an MCP client where to learn how to sign in (RFC 9728)."""
        if not self.settings.sign_in:
            return "Bearer"
        return f'Bearer resource_metadata="{self.settings.sign_in.url}{METADATA_PATH}{path if path == "/mcp" else ""}"'


def _name(host: str) -> str:
    name, _, port = host.rpartition(":")
    return name if port.isdigit() else host
