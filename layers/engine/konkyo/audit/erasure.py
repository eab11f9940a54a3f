"""Erasing text. The records stay, and a new record names them, so that a missing payload is otherwise tampering."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Protocol, runtime_checkable

from pydantic_core import to_json

from konkyo.audit.catalog_check import CatalogCheck
from konkyo.audit.chain import Chain, Event, Stale
from konkyo.audit.holds import Holds
from konkyo.audit.rows import ERASED_ROWS
from konkyo.audit.totals import Books
from konkyo.base import clock
from konkyo.contract.erasure import ERASURE, Erasure, Ground
from konkyo.contract.holds import Hold
from konkyo.contract.models import CALL_TYPES
from konkyo.contract.people import DENIAL
from konkyo.contract.traces import TRACE_TYPES
from konkyo.storage.protocols import MAX_ERASES, Item, Store, Stored

ERASABLE = (*TRACE_TYPES, *CALL_TYPES, "correction", "mark", "translation", DENIAL)
"""The others record changes to knowledge, rules, policy and keys, and hold no question."""
MAX_TOTALS_ROWS = 15
"""Once this many are to change, a record erases no further trace, so that it fits any back end's transaction."""


@runtime_checkable
class _KeepsStrayNames(Protocol):
    def rebuild_caller_index(self) -> None: ...


def forget_callers(store: Store) -> None:
    """Destroy stray entries that tie erased traces to a name. It takes time, so it is done once for many."""
    if isinstance(store.log, _KeepsStrayNames):
        store.log.rebuild_caller_index()


class Eraser:
    def __init__(self, store: Store, chain: Chain, author: str, ground: Ground, *, again: bool = False) -> None:
        """With `again` it finishes or repeats an erasure that was already made, which no hold stops."""
        self._store = store
        self._chain = chain
        self._author = author
        self._ground = ground
        self._again = again
        self.held = 0
        """How many records it has passed over for a legal hold."""

    def erase(self, ids: Iterable[str]) -> int:
        """Erase these records and those attached to them. Gives how many still held text."""
        count, given = 0, iter(ids)
        while batch := list(islice(given, MAX_ERASES)):
            batch = self._unheld(batch)
            # Attachments go first so that a crash strands none, and are sought again in case one was just written.
            count += self._write([*self._attached(batch), *batch]) + self._write(self._attached(batch))
        self._store.log.scrub()
        return count

    def record(self, erased: Sequence[Stored] = (), documents: Sequence[str] = (), items: Sequence[Item] = ()) -> None:
        ids = [stored.record.id for stored in erased]
        erasure = Erasure(ground=self._ground, ids=ids, documents=list(documents))
        # The id ends in the ground, so that an erased payload can say why without another read.
        record_id = f"{clock.new_id()}-{self._ground}"
        parts = {ERASURE: erasure.model_dump_json().encode()}
        if standing := CatalogCheck(self._store).standing_rows(erased, items):
            parts[ERASED_ROWS] = to_json(standing)
        self._chain.append(Event(ERASURE, self._author, parts, id=record_id, items=items, erases=ids))

    def _unheld(self, ids: list[str]) -> list[str]:
        holds = Holds(self._store)
        free = [each for each in ids if self._again or not hold_on(self._store, holds, each)]
        self.held += len(ids) - len(free)
        return free

    def _attached(self, ids: Iterable[str]) -> list[str]:
        return [record_id for trace_id in ids for record_id in attached(self._store, trace_id)]

    def _write(self, ids: Iterable[str]) -> int:
        due = [stored for stored in map(self._store.log.find, dict.fromkeys(ids)) if stored and holds_text(stored)]
        done = 0
        while done < len(due):
            books, some = Books(self._store.catalog), []
            for stored in due[done : done + MAX_ERASES]:
                if len(books.changed) < MAX_TOTALS_ROWS:
                    books.erase(stored)
                    some.append(stored)
            with suppress(Stale):
                self.record(some, items=books.items())
                done += len(some)
        return done


def hold_on(store: Store, holds: Holds, record_id: str) -> Hold | None:
    """A trace is kept for the sake of a held mark or correction too, which would go with it."""
    family = (record_id, *attached(store, record_id)) if holds.in_force else ()
    return next(filter(None, (holds.covering(store.log.find(each)) for each in family)), None)


def holds_text(stored: Stored | None) -> bool:
    return bool(stored and stored.record.type in ERASABLE and stored.payload and stored.payload.body)


def attach(store: Store, chain: Chain, trace_id: str, event: Event) -> bool:
    """Append an event whose text must go when that of a trace does."""
    written = chain.append(replace(event, items=[*event.items, Item(_attachments(trace_id), event.id, "{}")]))
    if written and not holds_text(store.log.find(trace_id)):
        Eraser(store, chain, event.caller, "request", again=True).erase([event.id])
    return written


def attached(store: Store, trace_id: str) -> list[str]:
    """The ids of the records attached to a trace, oldest first."""
    return [item.key for item in store.catalog.scan(_attachments(trace_id))]


def _attachments(trace_id: str) -> str:
    return f"attached/{trace_id}"
