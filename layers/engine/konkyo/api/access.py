"""Who may come in: the Host and Origin that a request names, and the key that it carries."""

import hmac
from dataclasses import dataclass

from starlette.datastructures import Headers

from konkyo.base.errors import Forbidden, Unauthenticated
from konkyo.contract.operation import LOCAL, Caller
from konkyo.service.keys import OWNER, has_keys, holder
from konkyo.storage.protocols import Catalog


@dataclass(frozen=True)
class Access:
    owner_key: str | None = None
    keyless: bool = False
    """Whether callers need no key until one is made. Only for a server that nothing but loopback reaches."""
    hosts: frozenset[str] | None = None
    """The names that the server answers to, against DNS rebinding. None, for any, is safe only with keys."""
    check_origin: bool = True
    """Off behind a gateway that rewrites Host. A foreign page has no key, and no response allows it to read."""

    def check_site(self, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        if self.hosts is not None and _name(host) not in self.hosts:
            raise Forbidden("This server does not answer to that Host. Add it to allowed_hosts in the config file.")
        origin = headers.get("origin")
        if self.check_origin and origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise Forbidden("Requests from other origins are refused.")

    def identify(self, headers: Headers, catalog: Catalog) -> Caller:
        if self.keyless and not self.owner_key and not has_keys(catalog):
            return LOCAL
        scheme, _, token = headers.get("authorization", "").partition(" ")
        key = headers.get("x-api-key") or (token.strip() if scheme.lower() == "bearer" else "")
        if not key:
            raise Unauthenticated("Send an API key in X-API-Key or as Authorization: Bearer.")
        if self.owner_key and hmac.compare_digest(key.encode(), self.owner_key.encode()):
            return OWNER
        return holder(catalog, key)


def _name(host: str) -> str:
    name, _, port = host.rpartition(":")
    return name if port.isdigit() else host
