"""The records that take traces out of the review queue, and those that put them back."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from itertools import takewhile
from typing import Literal, NamedTuple

from pydantic_core import from_json

from konkyo.audit.chain import Chain, Event
from konkyo.audit.checks import open_parts
from konkyo.audit.tallies import Tally
from konkyo.base import clock
from konkyo.base.errors import KonkyoError, NotFound
from konkyo.base.model import Model, added
from konkyo.rules import corrections
from konkyo.storage.protocols import Store, Stored

TYPE = "review"


class _Closure(Model):
    format: Literal[1] = 1
    trace_ids: Sequence[str]
    entry_id: str | None
    """The owner's answer that settles them, if one does."""
    undoes: str = added("")
    """An earlier closure. This one then closes nothing."""


class DayClosed(Tally):
    NAME = "closed"
    TYPES = (TYPE, corrections.TYPE)

    traces: dict[str, list[str]] = {}
    """By the record that closed them."""
    undone: list[str] = []

    def add(self, store: Store, records: Iterable[Stored]) -> None:
        for stored in records:
            with suppress(KonkyoError):
                said = from_json(open_parts(stored)[stored.record.type])
                if "undoes" in said:
                    self.undone.append(said["undoes"])
                elif stored.record.type == TYPE:
                    self.traces[stored.record.id] = said["trace_ids"]
                elif said["overrides"]:
                    self.traces[stored.record.id] = [said["trace_id"]]


class Closings(NamedTuple):
    closed: dict[str, str]
    """By trace, the latest record that closed it and still stands."""
    reopened: set[str]


def closings(store: Store, days: list[date]) -> Closings:
    tallies = [tally for _, tally in DayClosed.by_day(store, days)]
    undone = {record_id for tally in tallies for record_id in tally.undone}
    made = sorted(each for tally in tallies for each in tally.traces.items())
    return Closings(
        {trace_id: record_id for record_id, trace_ids in made if record_id not in undone for trace_id in trace_ids},
        {trace_id for record_id, trace_ids in made if record_id in undone for trace_id in trace_ids},
    )


def close(chain: Chain, author: str, trace_ids: Sequence[str], entry_id: str | None = None) -> str:
    """Gives the closure's id, if there was anything to close."""
    return _record(chain, author, _Closure(trace_ids=trace_ids, entry_id=entry_id)) if trace_ids else ""


def closed_by(store: Store, closure_id: str) -> Sequence[str]:
    """A closure that came with an owner's answer is not found: its askers have been told."""
    stored = store.log.find(closure_id)
    if stored and stored.record.type == TYPE and (closure := _read(stored)).trace_ids and not closure.entry_id:
        return closure.trace_ids
    raise NotFound(f"There is no closure {closure_id} to undo.")


def reopen(chain: Chain, author: str, closure_id: str) -> None:
    _record(chain, author, _Closure(trace_ids=(), entry_id=None, undoes=closure_id))


def answered_since(store: Store, earliest: str) -> dict[str, tuple[str, str]]:
    """For each trace that an owner's answer has settled since that time: the answer's id, and when."""
    found: dict[str, tuple[str, str]] = {}
    for stored in takewhile(lambda each: each.record.time >= earliest, store.log.recent([TYPE])):
        with suppress(KonkyoError):
            closure = _read(stored)
            for trace_id in closure.trace_ids if closure.entry_id else ():
                found.setdefault(trace_id, (closure.entry_id or "", stored.record.time))
    return found


def _record(chain: Chain, author: str, closure: _Closure) -> str:
    event = Event(TYPE, author, {TYPE: closure.model_dump_json().encode()}, id=clock.new_id())
    chain.append(event)
    return event.id


def _read(stored: Stored) -> _Closure:
    return _Closure.model_validate_json(open_parts(stored)[TYPE])
