"""Carrying out the purge of a document, with the traces that hold its passages, now or once no hold keeps it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from typing import TYPE_CHECKING

from pydantic_core import from_json

from konkyo.audit import holds, retention
from konkyo.audit.checks import open_parts
from konkyo.audit.erasure import Eraser, hold_on, holds_text
from konkyo.audit.order import after_seal, seal_before
from konkyo.audit.tree import Tree
from konkyo.base import clock
from konkyo.base.errors import KonkyoError
from konkyo.contract.holds import HeldPurge
from konkyo.contract.models import CALL_PART
from konkyo.pipeline.engine import Engine
from konkyo.service.aftermath import conclude, with_translations
from konkyo.service.core import Call
from konkyo.service.pending import drop_purged
from konkyo.storage.protocols import Store, Stored

if TYPE_CHECKING:
    from konkyo.knowledge.purge import Purge, Purger

PURGES = "purges"
IN_FLIGHT = timedelta(minutes=5)
"""Longer than a request can take."""


def resume_purges(call: Call) -> tuple[int, int]:
    """Carry out those that nothing holds any longer. Gives how many, and how many records they erased."""
    store, purger, counts = call.engine.store, purger_of(call.engine), []
    for waiting in holds.waiting_purges(store.catalog):
        if not hold_on_purge(store, purger, _plan(purger, set(waiting.documents))):
            counts.append(purge_documents(call, set(waiting.documents)))
            holds.save(store.catalog, call.engine.chain, call.caller.name, waiting.model_copy(update={"done": True}))
    if counts:
        conclude(call.engine)
    return len(counts), sum(counts)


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
            count += eraser.erase(with_translations(store, touched))
            if abs(now - plan.time) > IN_FLIGHT and not eraser.held:
                store.blobs.delete(f"{PURGES}/{name}")
    return count


def hold_on_purge(store: Store, purger: "Purger", plan: "Purge") -> str | None:
    """A hold on everyone keeps every document. One on a caller keeps those that their held traces rest on."""
    in_force = holds.Holds(store)
    touched = ever_touched(store, purger, plan) if in_force.in_force else ()
    general = (hold for hold in in_force.in_force if hold.caller is None)
    particular = filter(None, (hold_on(store, in_force, stored.record.id) for stored in touched))
    return hold.name if (hold := next(general, None) or next(particular, None)) else None


def postpone(call: Call, purge: HeldPurge) -> None:
    purger_of(call.engine).withdraw(purge.documents, call.caller.name, call.progress)
    holds.save(call.engine.store.catalog, call.engine.chain, call.caller.name, purge)


def _plan(purger: "Purger", documents: set[str]) -> "Purge":
    return purger.plan(lambda _, held: held.address in documents)


def purge_documents(call: Call, documents: set[str], *, again: bool = False) -> int:
    """The documents go last: until then, a purge that was interrupted can simply be run again."""
    store, purger = call.engine.store, purger_of(call.engine)
    eraser = Eraser(store, call.engine.chain, call.caller.name, "purge", again=again)
    purger.withdraw(documents, call.caller.name, call.progress)
    plan = _plan(purger, documents)
    store.blobs.put(f"{PURGES}/{clock.new_id()}", plan.to_keep(Tree(store).last).model_dump_json().encode())
    eraser.record(documents=sorted(documents))
    count = eraser.erase(with_translations(store, ever_touched(store, purger, plan)))
    if eraser.held:
        # A hold was placed just now.
        postpone(call, HeldPurge(id=clock.new_id(), documents=sorted(documents)))
    else:
        drop_purged(call.engine, purger.names_in(plan))
        purger.destroy(plan)
    return count + finish_purges(call.engine)


def ever_touched(store: Store, purger: "Purger", plan: "Purge") -> Iterable[Stored]:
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


def purger_of(engine: Engine) -> "Purger":
    from konkyo.knowledge.purge import Purger

    return Purger(engine.store.blobs, engine.register("knowledge"), engine.library, engine.indexes)
