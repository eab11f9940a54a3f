"""The retention period. It is kept in the store, and each change to it is a record."""

import time
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from itertools import islice, takewhile
from typing import Literal

from konkyo.audit.chain import Chain, Event
from konkyo.audit.erasure import ERASABLE, Eraser, forget_callers
from konkyo.audit.holds import every_hold
from konkyo.base import clock
from konkyo.base.model import Model
from konkyo.base.record import Record
from konkyo.contract.erasure import Retention
from konkyo.storage.protocols import Catalog, Item, Store, revision_after
from konkyo.storage.working import WorkingRow

SPACE = "retention"
AUTHOR = "konkyo"
STEP = 1000
SKEW = timedelta(minutes=1)
"""Writers' clocks differ, so a record may be dated this much before the one that it follows."""


class _Period(Retention):
    format: Literal[1] = 1


class _Shard(Model):
    """Wherever the clock went back, a new stretch begins. Within one, records fall due in their order."""

    seen: int = 0
    latest: datetime = datetime.min.replace(tzinfo=UTC) + SKEW
    """The latest time in the last stretch."""
    reached: list[int] = [0]
    """For each stretch, the last record that has been dealt with."""

    def extended(self, records: Iterable[Record]) -> "_Shard":
        seen, latest, reached = self.seen, self.latest, list(self.reached)
        for record in records:
            if (moment := datetime.fromisoformat(record.time)) < latest - SKEW:
                reached.append(seen)
                latest = moment
            seen, latest = record.seq, max(latest, moment)
        return _Shard(seen=seen, latest=latest, reached=reached)


class _Reached(Model):
    format: Literal[1] = 1
    shards: dict[int, _Shard] = {}
    released: int = 0
    """How many holds have been released. Each sends the search back over what it had passed."""
    forgotten: date | None = None
    """When stray names were last destroyed. That holds up other writers, so it is done once a day."""


def period(catalog: Catalog) -> Retention:
    item = catalog.get(SPACE, "period")
    return Retention(days=_Period.model_validate_json(item.value).days if item else None)


def set_period(catalog: Catalog, chain: Chain, author: str, retention: Retention) -> None:
    before = catalog.get(SPACE, "period")
    item = Item(SPACE, "period", _Period(days=retention.days).model_dump_json(), revision_after(before))
    chain.append(Event(SPACE, author, {SPACE: item.value.encode()}, items=[item]))


def expire(store: Store, chain: Chain, seconds: float) -> int:
    """Erase what is past the period, carrying on from the last run."""
    if (days := period(store.catalog).days) is None:
        return 0
    give_up, cutoff = time.monotonic() + seconds, clock.stamp(clock.now() - timedelta(days))
    row, eraser = _row(store.catalog), Eraser(store, chain, AUTHOR, "retention")
    released = sum(1 for hold in every_hold(store.catalog) if hold.released)
    shards, count = dict(row.value.shards) if released == row.value.released else {}, 0
    for number in range(store.log.shards):
        shard, reached = shards.get(number, _Shard()), set()
        shard = shard.extended(takewhile(lambda _: time.monotonic() < give_up, store.log.links(number, shard.seen)))
        for seq in shard.reached:
            due = takewhile(lambda record: record.time < cutoff, store.log.links(number, seq))
            while time.monotonic() < give_up and (step := list(islice(due, STEP))):
                count += eraser.erase(record.id for record in step if record.type in ERASABLE)
                seq = step[-1].seq
            reached.add(seq)
        shards[number] = shard.model_copy(update={"reached": sorted(reached)})
    if (today := clock.now().date()) != row.value.forgotten:
        forget_callers(store)
    row.save(_Reached(shards=shards, released=released, forgotten=today))
    return count


def _row(catalog: Catalog) -> WorkingRow[_Reached]:
    return WorkingRow(catalog, "work/retention", "reached", _Reached())
