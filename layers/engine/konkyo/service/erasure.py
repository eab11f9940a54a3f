"""Orders to erase traces and to purge a document, and the retention period."""

from konkyo.audit import holds, retention
from konkyo.audit.erasure import ERASABLE, Eraser, hold_on, holds_text
from konkyo.base import clock
from konkyo.base.errors import Conflict, NotFound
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
from konkyo.contract.holds import HeldPurge
from konkyo.contract.operation import Nothing
from konkyo.service.aftermath import conclude, with_translations
from konkyo.service.core import Call, handles
from konkyo.service.purges import (
    ever_touched,
    hold_on_purge,
    postpone,
    purge_documents,
    purger_of,
)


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
    count = eraser.erase(with_translations(store, targets))
    conclude(call.engine)
    return Erased(records=count, held=eraser.held)


@handles(PURGE)
def purge(call: Call, order: PurgeOrder) -> Erased:
    purger = purger_of(call.engine)
    names = purger.names_of(order.name)
    plan = purger.plan(lambda name, _: name in names)
    if not plan.entries:
        raise NotFound(f"No version of the knowledge has held a file named {order.name}.")
    store = call.engine.store
    waits_for = hold_on_purge(store, purger, plan)
    if order.dry_run:
        count = sum(1 for _ in ever_touched(store, purger, plan))
    elif waits_for:
        postpone(call, HeldPurge(id=clock.new_id(), documents=sorted(plan.entries)))
        count = 0
    else:
        count = purge_documents(call, set(plan.entries))
    if not order.dry_run:
        conclude(call.engine)
    return Erased(records=count, revisions=len(plan.entries), waits_for=waits_for)


@handles(GET_RETENTION)
def get_retention(call: Call, _: Nothing) -> Retention:
    return retention.period(call.engine.store.catalog)


@handles(SET_RETENTION)
def set_retention(call: Call, period: Retention) -> Retention:
    retention.set_period(call.engine.store.catalog, call.engine.chain, call.caller.name, period)
    return period
