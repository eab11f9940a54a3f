"""Which version of the knowledge, rules or policy is current. Each change is a record in the chain."""

from collections.abc import Callable, Iterator
from datetime import date, datetime, tzinfo
from typing import Literal, TypeVar

from konkyo.audit.chain import Chain, Event, Stale
from konkyo.base import clock
from konkyo.base.model import Model, added
from konkyo.contract.policy import Amendment
from konkyo.storage.protocols import Catalog, Item

Subject = Literal["knowledge", "rules", "policy"]
T = TypeVar("T")

CURRENT = "current"
ATTEMPTS = 20


class Edition(Model):
    format: Literal[1] = 1
    number: int
    version: str
    """The address of the content."""
    notes: str = ""
    """The address of whatever the subject keeps beside its content, which answers do not depend on."""
    time: datetime
    record_id: str
    time_zone: str = added("")
    """The store's, in which its days begin and end."""


def current_versions(catalog: Catalog) -> dict[str, str]:
    return {item.key: Edition.model_validate_json(item.value).version for item in catalog.scan(CURRENT)}


def zone_name(catalog: Catalog) -> str:
    """The policy's edition has the last word. Until one names another, it is the zone of the host that wrote first."""
    zones = {item.key: Edition.model_validate_json(item.value).time_zone for item in catalog.scan(CURRENT)}
    return zones.get("policy") or next(filter(None, zones.values()), "")


def time_zone(catalog: Catalog) -> tzinfo | None:
    """None, which stands for the host's, while nothing has been published with one."""
    return clock.zone_named(name) if (name := zone_name(catalog)) else None


def today(catalog: Catalog) -> date:
    return clock.today(time_zone(catalog))


class Register:
    def __init__(self, subject: Subject, catalog: Catalog, chain: Chain) -> None:
        self._subject = subject
        self._history = f"editions/{subject}"
        self._catalog = catalog
        self._chain = chain

    def current(self) -> Edition | None:
        return self._edition(CURRENT, self._subject)

    def version(self) -> str:
        """The current version; empty before the first."""
        edition = self.current()
        return edition.version if edition else ""

    def edition(self, number: int) -> Edition | None:
        return self._edition(self._history, f"{number:010}")

    def history(self) -> Iterator[Edition]:
        return (Edition.model_validate_json(item.value) for item in self._catalog.scan(self._history))

    def time_zone(self) -> tzinfo | None:
        return time_zone(self._catalog)

    def today(self) -> date:
        return today(self._catalog)

    def publish(self, after: Edition | None, version: str, author: str, change: Model, notes: str = "") -> Edition:
        """Make a version current. Stale if `after` no longer is."""
        number = after.number + 1 if after else 1
        named = change.time_zone if isinstance(change, Amendment) else None
        zone = named or zone_name(self._catalog) or clock.host_zone()
        edition = Edition(
            number=number, version=version, notes=notes, time=clock.now(), record_id=clock.new_id(), time_zone=zone
        )
        value = edition.model_dump_json()
        items = (Item(CURRENT, self._subject, value, number), Item(self._history, f"{number:010}", value))
        parts = {"edition": value.encode(), "change": change.model_dump_json().encode()}
        self._chain.append(Event(self._subject, author, parts, id=edition.record_id, items=items))
        return edition

    def edit(self, change: Callable[[Edition | None], T]) -> T:
        """Run a change that publishes, and run it again on top of any editor who published first."""
        for _ in range(ATTEMPTS - 1):
            try:
                return change(self.current())
            except Stale:
                continue
        return change(self.current())

    def _edition(self, space: str, key: str) -> Edition | None:
        item = self._catalog.get(space, key)
        return Edition.model_validate_json(item.value) if item else None
