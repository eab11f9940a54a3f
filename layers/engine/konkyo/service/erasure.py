"""Erasing traces, purging a document, and doing both again after a restore."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from typing import TYPE_CHECKING

from pydantic_core import from_json, to_json

from konkyo.audit import holds, restore, retention, sealing, tallies
from konkyo.audit.chain import Event
from konkyo.audit.checks import Unproven, open_parts
from konkyo.audit.erasure import ERASABLE, Eraser, forget_callers, hold_on, holds_text
from konkyo.audit.order import after_seal, seal_before
from konkyo.audit.tree import Tree
from konkyo.base import clock
from konkyo.base.errors import Conflict, KonkyoError, NotFound
from konkyo.contract.approvals import APPROVE_CHANGE
from konkyo.contract.audit import RESTORED, Epoch
from konkyo.contract.calibration import CALIBRATE
from konkyo.contract.erasure import (
    ERASE,
    GET_RETENTION,
    PURGE,
    SET_RETENTION,
    Erased,
    EraseOrder,
    PurgeOrder,
    Retention,
)
from konkyo.contract.holds import RELEASE_HOLD, HeldPurge, Safeguard
from konkyo.contract.intents import TRANSLATION
from konkyo.contract.knowledge import ADD_KNOWLEDGE, RETIRE_KNOWLEDGE, ROLL_BACK_KNOWLEDGE
from konkyo.contract.models import CALL_PART
from konkyo.contract.operation import Nothing
from konkyo.contract.review import CLOSE_REVIEW, CONFIRM_ANSWERS, REOPEN_REVIEW
from konkyo.contract.rules import LOAD_RULES
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.safeguarding import restrict_again
from konkyo.service import jobs
from konkyo.service.core import Call, handles
from konkyo.storage.protocols import Store, Stored

if TYPE_CHECKING:
    from konkyo.knowledge.purge import Purge, Purger

PURGES = "purges"
IN_FLIGHT = timedelta(minutes=5)
"""Longer than a request can take."""
TEXT_FREE = {
    operation.name
    for operation in (ADD_KNOWLEDGE, RETIRE_KNOWLEDGE, LOAD_RULES, CALIBRATE, CLOSE_REVIEW, ERASE, PURGE, RESTORED)
} | {ROLL_BACK_KNOWLEDGE.name, CONFIRM_ANSWERS.name, RELEASE_HOLD.name, APPROVE_CHANGE.name, REOPEN_REVIEW.name}
"""Their results quote nothing, and whoever made the change must still hear that it was made."""


@handles(ERASE)
def erase(call: Call, order: EraseOrder) -> Erased:
    store = call.engine.store
    found, in_force = list(map(store.log.find, order.trace_ids)), holds.Holds(store)
    for trace_id, stored in zip(order.trace_ids, found, strict=True):
        if stored is None or stored.record.type not in ERASABLE:
            raise NotFound(f"There is no trace {trace_id}. Nothing was erased.")
        if hold := hold_on(store, in_force, trace_id):
            raise Conflict(f"Trace {trace_id} is under the legal hold {hold.name}. Nothing was erased.")
    targets = store.log.recent(ERASABLE, order.caller) if order.caller else filter(None, found)
    if order.dry_run:
        held = [bool(hold_on(store, in_force, each.record.id)) for each in filter(holds_text, targets)]
        return Erased(records=held.count(False), held=held.count(True))
    eraser = Eraser(store, call.engine.chain, call.caller.name, "request")
    count = eraser.erase(_with_translations(store, targets))
    _conclude(call.engine)
    return Erased(records=count, held=eraser.held)


@handles(PURGE)
def purge(call: Call, order: PurgeOrder) -> Erased:
    purger = _purger(call.engine)
    names = purger.names_of(order.name)
    plan = purger.plan(lambda name, _: name in names)
    if not plan.entries:
        raise NotFound(f"No version of the knowledge has held a file named {order.name}.")
    store = call.engine.store
    waits_for = _hold_on_purge(store, purger, plan)
    if order.dry_run:
        count = sum(1 for _ in _ever_touched(store, purger, plan))
    elif waits_for:
        _postpone(call, HeldPurge(id=clock.new_id(), documents=sorted(plan.entries)))
        count = 0
    else:
        count = _purge(call, set(plan.entries))
    if not order.dry_run:
        _conclude(call.engine)
    return Erased(records=count, revisions=len(plan.entries), waits_for=waits_for)


def resume_purges(call: Call) -> tuple[int, int]:
    """Carry out those that nothing holds any longer. Gives how many, and how many records they erased."""
    store, purger, counts = call.engine.store, _purger(call.engine), []
    for waiting in holds.waiting_purges(store.catalog):
        if not _hold_on_purge(store, purger, _plan(purger, set(waiting.documents))):
            counts.append(_purge(call, set(waiting.documents)))
            holds.save(store.catalog, call.engine.chain, call.caller.name, waiting.model_copy(update={"done": True}))
    if counts:
        _conclude(call.engine)
    return len(counts), sum(counts)


@handles(RESTORED)
def restored(call: Call, _: Nothing) -> Epoch:
    store, chain = call.engine.store, call.engine.chain
    sealing.seal(store, sealing.Order(restored={}))
    known = Tree(store).gaps
    loss = restore.loss(store)
    # Erased again before the epoch is signed, so that running this again after a crash finds the same loss.
    count = sum(Eraser(store, chain, call.caller.name, e.ground, again=True).erase(e.ids) for e in loss.erasures)
    if documents := {address for each in loss.erasures for address in each.documents}:
        count += _purge(call, documents, again=True)
    _safeguard_again(call, loss.safeguards)
    if loss.erasures:
        forget_callers(store)
    if loss.kept:
        chain.append(Event("restore", call.caller.name, {"kept": to_json(loss.kept)}))
        store.blobs.delete(tallies.FOLDER)
    jobs.drop_text(store, TEXT_FREE)
    if problems := sealing.seal(store, sealing.Order(restored=loss.kept)).problems:
        raise Unproven(f"the log cannot be sealed. {problems[0]}")
    return Epoch(gaps=Tree(store).gaps[len(known) :], erased=count)


@handles(GET_RETENTION)
def get_retention(call: Call, _: Nothing) -> Retention:
    return retention.period(call.engine.store.catalog)


@handles(SET_RETENTION)
def set_retention(call: Call, period: Retention) -> Retention:
    retention.set_period(call.engine.store.catalog, call.engine.chain, call.caller.name, period)
    return period


def _conclude(engine: Engine) -> None:
    """Sealing puts the erasure where a restore cannot undo it."""
    from konkyo.service.approvals import drop_erased

    store = engine.store
    drop_erased(engine)
    jobs.drop_text(store, TEXT_FREE)
    sealing.seal(store)
    forget_callers(store)


def finish_purges(engine: Engine) -> int:
    """Erase the traces of requests that were in flight during a purge, and let go of the purged indexes."""
    store, register, count = engine.store, engine.register("knowledge"), 0
    for name in store.blobs.names(PURGES):
        from konkyo.knowledge.purge import Purge

        if data := store.blobs.get(f"{PURGES}/{name}"):
            plan, now = Purge.model_validate_json(data), clock.now()
            for version in plan.versions.keys() - {register.version()}:
                engine.indexes.drop(version)
            touched = _touched(store, plan, plan.seal)
            if any(each.number > plan.edition and each.version in plan.versions for each in register.history()):
                # The file has been loaded again, so only when a request began tells whether it was in flight.
                touched = (stored for stored in touched if stored.record.id < name)
            eraser = Eraser(store, engine.chain, retention.AUTHOR, "purge")
            count += eraser.erase(_with_translations(store, touched))
            if abs(now - plan.time) > IN_FLIGHT and not eraser.held:
                store.blobs.delete(f"{PURGES}/{name}")
    return count


def _safeguard_again(call: Call, forgotten: list[Safeguard]) -> None:
    for each in forgotten:
        if each.purge and not each.purge.done:
            _postpone(call, each.purge)
        elif state := each.hold or each.purge:
            holds.save(call.engine.store.catalog, call.engine.chain, call.caller.name, state)
    restrictions = [restriction for each in forgotten for restriction in each.restrictions]
    restrict_again(call.engine, restrictions, call.caller.name, call.progress)


def _hold_on_purge(store: Store, purger: "Purger", plan: "Purge") -> str | None:
    """A hold on everyone keeps every document. One on a caller keeps those that their held traces rest on."""
    in_force = holds.Holds(store)
    touched = _ever_touched(store, purger, plan) if in_force.in_force else ()
    general = (hold for hold in in_force.in_force if hold.caller is None)
    particular = filter(None, (hold_on(store, in_force, stored.record.id) for stored in touched))
    return hold.name if (hold := next(general, None) or next(particular, None)) else None


def _postpone(call: Call, purge: HeldPurge) -> None:
    _purger(call.engine).withdraw(purge.documents, call.caller.name, call.progress)
    holds.save(call.engine.store.catalog, call.engine.chain, call.caller.name, purge)


def _plan(purger: "Purger", documents: set[str]) -> "Purge":
    return purger.plan(lambda _, held: held.address in documents)


def _purge(call: Call, documents: set[str], *, again: bool = False) -> int:
    """The documents go last: until then, a purge that was interrupted can simply be run again."""
    from konkyo.service.approvals import drop_purged

    store, purger = call.engine.store, _purger(call.engine)
    eraser = Eraser(store, call.engine.chain, call.caller.name, "purge", again=again)
    purger.withdraw(documents, call.caller.name, call.progress)
    plan = _plan(purger, documents)
    store.blobs.put(f"{PURGES}/{clock.new_id()}", plan.to_keep(Tree(store).last).model_dump_json().encode())
    eraser.record(documents=sorted(documents))
    count = eraser.erase(_with_translations(store, _ever_touched(store, purger, plan)))
    if eraser.held:
        # A hold was placed just now.
        _postpone(call, HeldPurge(id=clock.new_id(), documents=sorted(documents)))
    else:
        drop_purged(call.engine, purger.names_in(plan))
        purger.destroy(plan)
    return count + finish_purges(call.engine)


def _ever_touched(store: Store, purger: "Purger", plan: "Purge") -> Iterable[Stored]:
    if first := purger.first_published(plan):
        yield from _touched(store, plan, seal_before(store, first.record_id))
        yield from _drafted_from(store, purger.names_in(plan))


def _drafted_from(store: Store, names: set[str]) -> Iterator[Stored]:
    for stored in store.log.recent(["drafting"]):
        with suppress(KonkyoError):
            if from_json(open_parts(stored)[CALL_PART])["request"].get("document") in names:
                yield stored


def _touched(store: Store, plan: "Purge", seal: int) -> Iterator[Stored]:
    found = filter(holds_text, after_seal(store, seal))
    return (stored for stored in found if stored.payload and plan.touches(stored.payload.body))


def _with_translations(store: Store, traces: Iterable[Stored]) -> list[str]:
    """Their ids, after those of the translations that gave their callers the envelopes which they ran."""
    ids: list[str] = []
    asked: dict[str, set[str]] = {}
    for stored in traces:
        ids.append(stored.record.id)
        with suppress(KonkyoError, LookupError, TypeError):
            parts = open_parts(stored)
            asked.setdefault(from_json(parts["caller"]), set()).add(from_json(parts["exchange"])["input"]["text"])
    found: list[str] = []
    for stored in store.log.recent([TRANSLATION]) if asked else ():
        with suppress(KonkyoError):
            parts = open_parts(stored)
            envelope = from_json(parts[TRANSLATION])["envelope"]
            if any(envelope["goal"] in text for text in asked.get(from_json(parts["caller"]), ())):
                found += (envelope["record_id"], stored.record.id)
    return list(dict.fromkeys(found + ids))


def _purger(engine: Engine) -> "Purger":
    from konkyo.knowledge.purge import Purger

    return Purger(engine.store.blobs, engine.register("knowledge"), engine.library, engine.indexes)
