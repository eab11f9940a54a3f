"""Placing and releasing legal holds."""

from datetime import date, timedelta

from konkyo.audit import holds, sealing
from konkyo.audit.register import time_zone
from konkyo.base import clock
from konkyo.base.errors import Conflict, NotFound
from konkyo.contract.holds import ADD_HOLD, LIST_HOLDS, RELEASE_HOLD, Hold, HoldList, HoldName, NewHold, Released
from konkyo.contract.operation import Nothing
from konkyo.service.core import Call, handles
from konkyo.service.purges import resume_purges


@handles(ADD_HOLD)
def add(call: Call, wanted: NewHold) -> Hold:
    zone, first, last = time_zone(call.engine.store.catalog), wanted.first_day, wanted.last_day
    hold = Hold(
        **dict(wanted),
        start=clock.midnight(first, zone) if first and first > date.min else None,
        end=clock.midnight(last + timedelta(days=1), zone) if last and last < date.max else None,
        placed=clock.now(),
    )
    if _save(call, hold) != hold:
        raise Conflict(f"The name {wanted.name} has been used for a hold. Give this one another.")
    return hold


@handles(LIST_HOLDS)
def list_holds(call: Call, _: Nothing) -> HoldList:
    catalog = call.engine.store.catalog
    return HoldList(holds=holds.every_hold(catalog), purges_waiting=len(holds.waiting_purges(catalog)))


@handles(RELEASE_HOLD)
def release(call: Call, wanted: HoldName) -> Released:
    """Releasing it again only carries on with purges that were interrupted."""
    hold = _named(call, wanted.name)
    hold = _save(call, hold.model_copy(update={"released": hold.released or clock.now()}))
    purges, records = resume_purges(call)
    return Released(hold=hold, purges=purges, records=records)


def _named(call: Call, name: str) -> Hold:
    if item := call.engine.store.catalog.get(holds.HOLDS, name):
        return Hold.model_validate_json(item.value)
    raise NotFound(f"There is no hold named {name}.")


def _save(call: Call, hold: Hold) -> Hold:
    """Gives the hold as it is stored. Sealing puts it where a restore cannot undo it."""
    holds.save(call.engine.store.catalog, call.engine.chain, call.caller.name, hold)
    sealing.seal(call.engine.store)
    return _named(call, hold.name)
