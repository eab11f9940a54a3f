"""A row for each person who has signed in. Name and address stay out of the log, so they can be dropped."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Literal, Self

from pydantic_core import to_json

from konkyo.audit.chain import Chain, Event, Stale
from konkyo.base import clock
from konkyo.base.errors import Forbidden, NotFound
from konkyo.base.model import Model
from konkyo.contract.operation import Caller
from konkyo.contract.people import Person
from konkyo.identity.claims import Identity
from konkyo.storage.protocols import Catalog, Item, revision_after

SPACE = "people"
ATTEMPTS = 5
NO_ROLE = "You are known to the identity provider, but have no role in Konkyo. Ask an administrator."

Place = Literal["console", "slack"]


class Session(Model):
    place: Place
    ends: datetime


class StoredPerson(Model):
    format: Literal[1] = 1
    person: Person
    sessions: dict[str, Session] = {}
    """By the digest of each one's secret, oldest first."""

    def having(self, **fields: object) -> Self:
        return self.model_copy(update={"person": self.person.model_copy(update=fields)})

    def with_sessions(self, sessions: dict[str, Session]) -> Self:
        live = {id: session for id, session in sessions.items() if session.ends > clock.now()}
        linked = any(session.place == "slack" for session in live.values())
        return self.having(slack=linked).model_copy(update={"sessions": live})


def newcomer(identity: Identity) -> StoredPerson:
    return StoredPerson(person=Person(**identity._asdict(), first_seen=clock.now()))


def caller_of(person: Person) -> Caller:
    if person.blocked:
        raise Forbidden("An administrator has blocked you from Konkyo.", caller=person.name)
    if not person.roles:
        raise Forbidden(NO_ROLE, caller=person.name)
    return Caller(
        name=person.name,
        roles=frozenset((*person.roles, *person.added_roles)),
        groups=tuple(sorted({*person.groups, *person.added_groups})),
        display_name=person.display_name,
    )


class Directory:
    def __init__(self, catalog: Catalog, chain: Chain) -> None:
        self._catalog, self._chain = catalog, chain

    def find(self, name: str) -> StoredPerson | None:
        item = self._catalog.get(SPACE, name)
        return StoredPerson.model_validate_json(item.value) if item else None

    def everyone(self) -> list[Person]:
        people = (StoredPerson.model_validate_json(item.value).person for item in self._catalog.scan(SPACE))
        return sorted(people, key=lambda person: (person.display_name.casefold(), person.name))

    def edit(
        self,
        name: str,
        author: str,
        act: str,
        change: Callable[[StoredPerson], StoredPerson],
        blank: StoredPerson | None = None,
    ) -> StoredPerson:
        """Recorded, unless nothing changes. `blank` stands in for a person who has no row yet."""

        def attempt() -> StoredPerson:
            item = self._catalog.get(SPACE, name)
            if not (before := StoredPerson.model_validate_json(item.value) if item else blank):
                raise NotFound(f"Nobody has signed in as {name}.")
            after = change(before)
            if not item or after != before:
                terms = after.person.model_dump(mode="json", exclude={"display_name", "email"})
                row = Item(SPACE, name, after.model_dump_json(), revision_after(item))
                parts = {"person": to_json({"format": 1, "act": act, **terms})}
                self._chain.append(Event("person", author, parts, items=[row]))
            return after

        for _ in range(ATTEMPTS - 1):
            with suppress(Stale):
                return attempt()
        return attempt()
