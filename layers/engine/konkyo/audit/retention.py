"""The retention period. It is kept in the store, and each change to it is a record."""

import time
from datetime import date, timedelta
from itertools import islice, takewhile
from typing import Literal

from konkyo.audit.chain import Chain, Event
from konkyo.audit.erasure import ERASABLE, Eraser, forget_callers
from konkyo.base import clock
from konkyo.base.model import Model
from konkyo.contract.erasure import Retention
from konkyo.storage.protocols import Catalog, Item, Store
from konkyo.storage.working import WorkingRow

SPACE = "retention"
AUTHOR = "konkyo"
STEP = 1000


class _Period(Retention):
    format: Literal[1] = 1


class _Reached(Model):
    format: Literal[1] = 1
    seqs: dict[int, int] = {}
    """For each shard, the last record that has been dealt with."""
    forgotten: date | None = None
    """When stray names were last destroyed. That holds up other writers, so it is done once a day."""


def period(catalog: Catalog) -> Retention:
    item = catalog.get(SPACE, "period")
    return Retention(days=_Period.model_validate_json(item.value).days if item else None)


def set_period(catalog: Catalog, chain: Chain, author: str, retention: Retention) -> None:
    before = catalog.get(SPACE, "period")
    item = Item(SPACE, "period", _Period(days=retention.days).model_dump_json(), before.revision + 1 if before else 1)
    chain.append(Event(SPACE, author, {SPACE: item.value.encode()}, items=[item]))


def expire(store: Store, chain: Chain, seconds: float) -> int:
    """Erase what is past the period, carrying on from the last run."""
    if (days := period(store.catalog).days) is None:
        return 0
    give_up, cutoff = time.monotonic() + seconds, clock.stamp(clock.now() - timedelta(days))
    row = WorkingRow(store.catalog, SPACE, "reached", _Reached())
    eraser, seqs, count = Eraser(store, chain, AUTHOR, "retention"), dict(row.value.seqs), 0
    for shard in range(store.log.shards):
        due = takewhile(lambda record: record.time < cutoff, store.log.links(shard, seqs.get(shard, 0)))
        while time.monotonic() < give_up and (step := list(islice(due, STEP))):
            count += eraser.erase(record.id for record in step if record.type in ERASABLE)
            seqs[shard] = step[-1].seq
    if (reached := _Reached(seqs=seqs, forgotten=clock.now().date())).forgotten != row.value.forgotten:
        forget_callers(store)
    row.save(reached)
    return count
