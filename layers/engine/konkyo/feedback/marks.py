"""Marks in the log. One refers to its trace, copies none of its text, and is erased with it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from operator import attrgetter
from typing import Literal, NamedTuple

from konkyo.audit.chain import Chain, Event
from konkyo.audit.checks import open_parts
from konkyo.audit.erasure import attach, attached
from konkyo.audit.tallies import Tally
from konkyo.base import clock
from konkyo.base.errors import BadInput, Gone, KonkyoError
from konkyo.base.model import added
from konkyo.contract.asking import Answer
from konkyo.contract.marks import Mark, NewMark
from konkyo.contract.operation import Caller
from konkyo.contract.traces import Reply
from konkyo.storage.protocols import Store, Stored

TYPE = "mark"


class _Written(NewMark):
    format: Literal[1] = 1
    by_owner: bool
    confidence: float
    deferred: bool = added(False)


class Note(NamedTuple):
    """What a mark says apart from its words. Notes sort by age."""

    mark_id: str
    trace_id: str
    right: bool
    by_owner: bool
    confidence: float
    deferred: bool = False


class DayMarks(Tally):
    NAME = "marks"
    TYPES = (TYPE,)

    marks: list[Note] = []

    def add(self, store: Store, records: Iterable[Stored]) -> None:
        self.marks.extend(notes(records))


def mark(store: Store, chain: Chain, given: NewMark, reply: Reply | None, caller: Caller) -> Mark:
    if not isinstance(reply, Answer) or reply.decision.decision_type not in ("assert", "hedge", "defer"):
        raise BadInput(f"Trace {given.trace_id} holds no answer to mark: only Assert, Hedge and Defer can be marked.")
    confidence, deferred = reply.decision.confidence, reply.decision.decision_type == "defer"
    written = _Written(**dict(given), by_owner=caller.may("edit"), confidence=confidence, deferred=deferred)
    event = Event(TYPE, caller.name, {TYPE: written.model_dump_json().encode()}, id=clock.new_id())
    attach(store, chain, given.trace_id, event)
    if (made := find(store, event.id)) is None:
        raise Gone(f"The text of {given.trace_id} was erased.")
    return made


def find(store: Store, mark_id: str) -> Mark | None:
    stored = store.log.find(mark_id)
    if stored is None or stored.payload is None or (written := _read(stored)) is None:
        return None
    fields = written.model_dump(exclude={"format", "confidence", "deferred"})
    return Mark(mark_id=mark_id, time=stored.record.time, by=stored.payload.caller, **fields)


def of_trace(store: Store, trace_id: str) -> Iterator[Mark]:
    return filter(None, (find(store, record_id) for record_id in reversed(attached(store, trace_id))))


def notes(records: Iterable[Stored]) -> Iterator[Note]:
    for stored in records:
        if each := _read(stored):
            yield Note(stored.record.id, each.trace_id, each.right, each.by_owner, each.confidence, each.deferred)


def standing(marks: Iterable[Note]) -> list[Note]:
    """For each answer, an owner's newest mark, or else the asker's. A Defer's says nothing of any confidence."""
    ranked = sorted((note for note in marks if not note.deferred), key=attrgetter("by_owner", "mark_id"))
    return list({note.trace_id: note for note in ranked}.values())


def _read(stored: Stored) -> _Written | None:
    with suppress(KonkyoError):
        if stored.record.type == TYPE:
            return _Written.model_validate_json(open_parts(stored)[TYPE])
    return None
