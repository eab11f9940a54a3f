"""Which records a legal hold keeps, and the purges that wait for its release."""

from contextlib import suppress
from datetime import datetime

from pydantic_core import from_json

from konkyo.audit import safeguards
from konkyo.audit.chain import Chain
from konkyo.audit.checks import open_parts
from konkyo.base import clock
from konkyo.base.errors import KonkyoError
from konkyo.contract.holds import HeldPurge, Hold, Safeguard
from konkyo.contract.traces import ON_BEHALF_OF
from konkyo.storage.protocols import AuditLog, Catalog, Item, Store, Stored, revision_after

HOLDS = "holds"
PURGES = "held-purges"


def every_hold(catalog: Catalog) -> list[Hold]:
    return sorted((Hold.model_validate_json(item.value) for item in catalog.scan(HOLDS)), key=lambda hold: hold.placed)


def waiting_purges(catalog: Catalog) -> list[HeldPurge]:
    purges = (HeldPurge.model_validate_json(item.value) for item in catalog.scan(PURGES))
    return [purge for purge in purges if not purge.done]


def save(catalog: Catalog, chain: Chain, author: str, state: Hold | HeldPurge) -> None:
    """Each has two states, and never goes back to the first. So a restore can save them again in any order."""
    if isinstance(state, Hold):
        space, key, ended, safeguard = HOLDS, state.name, bool(state.released), Safeguard(id=clock.new_id(), hold=state)
    else:
        space, key, ended, safeguard = PURGES, state.id, state.done, Safeguard(id=clock.new_id(), purge=state)
    stored, value = catalog.get(space, key), state.model_dump_json()
    if stored is None or (ended and stored.value != value):
        safeguards.record(chain, author, safeguard, [Item(space, key, value, revision_after(stored))])


class Holds:
    """Those in force now."""

    def __init__(self, store: Store) -> None:
        self._log = store.log
        self.in_force = [hold for hold in every_hold(store.catalog) if not hold.released]

    def covering(self, stored: Stored | None) -> Hold | None:
        """A mark or a correction is held with its trace."""
        if not (self.in_force and stored and stored.payload and stored.payload.body):
            return None
        both = filter(None, (stored, trace_of(self._log, stored)))
        return next((hold for each in both for hold in self.in_force if _covers(hold, each)), None)


def trace_of(log: AuditLog, stored: Stored) -> Stored | None:
    """The trace that a mark or a correction is about."""
    with suppress(KonkyoError, LookupError):
        return log.find(from_json(open_parts(stored)[stored.record.type])["trace_id"])
    return None


def asked_for(stored: Stored) -> str | None:
    """The id that a delegate gave."""
    with suppress(KonkyoError, KeyError):
        return str(from_json(open_parts(stored)[ON_BEHALF_OF])["id"])
    return None


def _covers(hold: Hold, stored: Stored) -> bool:
    moment, caller = datetime.fromisoformat(stored.record.time), stored.payload.caller if stored.payload else ""
    in_period = (hold.start is None or hold.start <= moment) and (hold.end is None or moment < hold.end)
    return in_period and hold.caller in (None, caller, asked_for(stored))
