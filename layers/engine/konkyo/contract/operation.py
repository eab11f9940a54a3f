"""An operation is declared once. The REST routes, OpenAPI, the client and the role check all read it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, Protocol, TypeVar

from konkyo.base.errors import Forbidden
from konkyo.base.model import Model, added

Role = Literal["ask", "book", "edit", "audit", "admin"]
Q = TypeVar("Q", bound=Model)
R = TypeVar("R", bound=Model)

Progress = Callable[[str, int, int], None]
"""Told what is being done, how much of it is finished, and how much there is."""

MAX_BODY_BYTES = 64 * 1024


def quietly(doing: str, done: int, total: int) -> None:
    """Progress that nobody watches."""


class Nothing(Model):
    """The request of an operation that takes no arguments."""


class Caller(Model):
    name: str
    roles: frozenset[Role]
    groups: tuple[str, ...] = added(())
    delegate: bool = added(False)
    display_name: str = added("", description="What the identity provider calls a person. It identifies nobody.")

    def may(self, role: Role) -> bool:
        return role in self.roles or "admin" in self.roles


LOCAL = Caller(name="local", roles=frozenset({"admin"}))
"""Whoever can open the store's files, or reach a server on loopback that has no key."""


@dataclass(frozen=True, eq=False)
class Operation(Generic[Q, R]):
    name: str
    method: Literal["GET", "POST"]
    path: str
    """Names in braces are fields of the request. The other fields go in the query (GET) or the body (POST)."""
    roles: tuple[Role, ...]
    """Any one of these will do, as will admin."""
    request: type[Q]
    response: type[R]
    summary: str
    background: bool = False
    """Over HTTP it answers 202 with a job, as it may outlast a gateway's time limit."""
    idempotent: bool = False
    """It honours Idempotency-Key."""
    max_bytes: int = MAX_BODY_BYTES

    @property
    def path_fields(self) -> set[str]:
        return set(re.findall(r"{(\w+)}", self.path))

    def admits(self, caller: Caller) -> bool:
        return any(map(caller.may, self.roles))

    def authorise(self, caller: Caller) -> None:
        if not self.admits(caller):
            raise Forbidden(f"This needs the role {' or '.join(self.roles)}.")

    def parse(self, fields: Mapping[str, Any]) -> Q:
        return self.request.checked(fields)


class Backend(Protocol):
    """An engine in this process, or a deployment over HTTP."""

    def call(
        self, operation: Operation[Q, R], request: Q, *, request_id: str | None = None, progress: Progress = quietly
    ) -> R: ...
