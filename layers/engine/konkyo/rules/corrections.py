"""Corrections in the log. One refers to its trace, copies none of its text, and is erased with it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from konkyo.audit.chain import Chain, Event, Stale
from konkyo.audit.checks import open_parts
from konkyo.audit.erasure import attach
from konkyo.audit.totals import Books
from konkyo.base import clock
from konkyo.base.errors import BadInput, Gone
from konkyo.base.model import Model
from konkyo.contract.corrections import Correction, NewCorrection
from konkyo.contract.evaluating import Verdict
from konkyo.contract.operation import Caller
from konkyo.contract.rule_definition import VerdictName
from konkyo.storage.protocols import Item, Store, Stored

TYPE = "correction"
SPACE = "corrections"
MAX_RULES = 100


class Note(Model):
    """What a correction says apart from its words. It is kept in the catalog too, by trace, for counting."""

    format: Literal[1] = 1
    trace_id: str
    overrides: bool
    original: VerdictName
    verdict: VerdictName
    rule_ids: tuple[str, ...]


class _Written(Note):
    reason: str


def correct(store: Store, chain: Chain, given: NewCorrection, verdict: Verdict, caller: Caller) -> Correction:
    results = verdict.results
    if given.rule_id and all(result.rule_id != given.rule_id for result in results):
        raise BadInput(f"{given.rule_id} had no part in that verdict.")
    last = next(of_trace(store, given.trace_id), None)
    if given.verdict == verdict.verdict and not last:
        raise BadInput(f"The verdict is {verdict.verdict} already.")
    deciding = [result.rule_id for result in results if result.verdict == verdict.verdict][:MAX_RULES]
    note = Note(
        trace_id=given.trace_id,
        overrides=caller.may("edit"),
        original=verdict.verdict,
        verdict=given.verdict,
        rule_ids=(given.rule_id,) if given.rule_id else tuple(deciding),
    )
    record_id, written = clock.new_id(), _Written(**dict(note), reason=given.reason)
    if (
        last
        and last.by == caller.name
        and all(getattr(last, name) == value for name, value in written if name != "format")
    ):
        return last
    item = Item(SPACE, f"{given.trace_id}/{record_id}", note.model_dump_json())
    event = Event(TYPE, caller.name, {TYPE: written.model_dump_json().encode()}, id=record_id, items=[item])
    _append(store, chain, note, event)
    if (correction := _read(store.log.find(record_id))) is None:
        raise Gone(f"The text of {given.trace_id} was erased.")
    return correction


def _append(store: Store, chain: Chain, note: Note, event: Event) -> None:
    """A claim counts towards its totals for as long as the verdict that stands is ALLOW."""
    while True:
        books = Books(store.catalog)
        if note.overrides and (trace := store.log.find(note.trace_id)):
            books.recount(trace, counted=note.verdict == "ALLOW")
        with suppress(Stale):
            attach(store, chain, note.trace_id, replace(event, items=[*event.items, *books.items()]))
            return


def recent(store: Store, caller: str | None = None, before: str | None = None) -> Iterator[Correction]:
    return filter(None, map(_read, store.log.recent([TYPE], caller, before)))


def of_trace(store: Store, trace_id: str) -> Iterator[Correction]:
    ids = [item.key.partition("/")[2] for item in _items(store, f"{trace_id}/", f"{trace_id}0")]
    return filter(None, (_read(store.log.find(record_id)) for record_id in reversed(ids)))


def standing(store: Store, start: str, end: str) -> list[Note]:
    """For traces with ids in a range: each one's newest override, unless that puts the original back."""
    notes = (Note.model_validate_json(item.value) for item in _items(store, start, end))
    newest = {note.trace_id: note for note in notes if note.overrides}
    return [note for note in newest.values() if note.verdict != note.original]


def _items(store: Store, start: str, end: str) -> Iterator[Item]:
    for item in store.catalog.scan(SPACE, start):
        if item.key >= end:
            return
        yield item


def _read(stored: Stored | None) -> Correction | None:
    if stored is None or stored.payload is None or stored.payload.erased_by:
        return None
    fields = _Written.model_validate_json(open_parts(stored)[TYPE]).model_dump(exclude={"format"})
    return Correction(correction_id=stored.record.id, time=stored.record.time, by=stored.payload.caller, **fields)
