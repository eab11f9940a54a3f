"""Appending to the chain: exactly once, whoever else is writing."""

import random
import threading
import time
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pydantic_core import to_json

from konkyo.audit import records
from konkyo.audit.rows import MARKER, ROWS, Written
from konkyo.base import clock
from konkyo.base.errors import Conflict, Unavailable
from konkyo.storage.protocols import Append, Item, Payload, Rejected, Store

ATTEMPTS = 60
MAX_PAUSE_SECONDS = 0.05
BUSY = "The audit log is too busy to take the record. Try again."
CHANGED = "Someone else made a change at the same time. Try again."


class Stale(Conflict):
    """Someone else changed an item first."""


@dataclass(frozen=True)
class Event:
    """Something to record, with the catalog changes and erasures that must happen with it or not at all."""

    type: str
    caller: str
    parts: Mapping[str, bytes]
    id: str = field(default_factory=clock.new_id)
    marker: str | None = None
    items: Sequence[Item] = ()
    erases: Sequence[str] = ()


class _Waiting:
    def __init__(self, event: Event) -> None:
        self.event = event
        self.items = [item._replace(record=event.id) for item in event.items]
        beside = {MARKER: event.marker, ROWS: list(map(Written.of, event.items))}
        parts = {"caller": to_json(event.caller), **event.parts}
        parts |= {name: to_json(value) for name, value in beside.items() if value}
        self.payload = Payload(event.caller, records.pack(parts))
        self.commitment = records.commit(records.part_digests(self.payload.body))
        self.outcome: bool | Exception | None = None
        self.woken = threading.Event()


class Chain:
    """Threads that append at the same time share one write, and so one flush to disk."""

    def __init__(self, store: Store) -> None:
        self._log = store.log
        self._catalog = store.catalog
        self._queue: deque[_Waiting] = deque()
        self._lock = threading.Lock()
        self.has_written = False

    def append(self, event: Event) -> bool:
        """Return once the event is durable. False if a record with its id or marker was there first."""
        mine = _Waiting(event)
        with self._lock:
            self._queue.append(mine)
            first = len(self._queue) == 1
        if not first:
            mine.woken.wait()
        if mine.outcome is None:
            self._lead()
        if isinstance(mine.outcome, Exception):
            raise mine.outcome
        return bool(mine.outcome)

    def append_together(self, events: Sequence[Event]) -> None:
        """All or none, in one write of at most `log.batch` new events. Stale if an item of theirs is."""
        batch = list(map(_Waiting, events))
        for attempt in range(ATTEMPTS):
            if self._attempt(batch) or self._log.find(events[0].id):
                return
            if any(self._stale(item) for event in events for item in event.items):
                raise Stale(CHANGED)
            pause(attempt)
        raise Unavailable(BUSY)

    def _lead(self) -> None:
        """The thread at the front of the queue writes for those behind it, then wakes the next in line."""
        with self._lock:
            batch = list(self._queue)[: self._log.batch]
        failure: Exception = Unavailable("The write to the audit log was interrupted.")
        try:
            self._write(batch)
        except Exception as error:
            failure = error
        finally:
            with self._lock:
                for waiting in batch:
                    if waiting.outcome is None:
                        waiting.outcome = failure
                    self._queue.popleft().woken.set()
                if self._queue:
                    self._queue[0].woken.set()

    def _write(self, batch: list[_Waiting]) -> None:
        if len(batch) > 1 and self._attempt(batch):
            return
        # One at a time, so that a duplicate or a stale change fails alone.
        for waiting in batch:
            for attempt in range(ATTEMPTS):
                if self._attempt([waiting]) or self._refused(waiting):
                    break
                pause(attempt)
            else:
                raise Unavailable(BUSY)

    def _attempt(self, batch: list[_Waiting]) -> bool:
        shard = random.randrange(self._log.shards)
        head = self._log.head(shard)
        moment = clock.stamp(clock.now())
        appends = []
        for waiting in batch:
            event = waiting.event
            head = records.link(head, shard, moment, event.type, event.id, waiting.commitment)
            appends.append(Append(head, waiting.payload, event.marker, waiting.items, event.erases))
        try:
            self._log.write(appends)
        except Rejected:
            return False
        except Unavailable:
            # It may have taken effect. A caller who was told that it had not would make the change a second time.
            stored = self._log.find(appends[0].record.id)
            if stored is None or stored.record != appends[0].record:
                raise
        self.has_written = True
        for waiting in batch:
            waiting.outcome = True
        return True

    def _refused(self, waiting: _Waiting) -> bool:
        """Settle a rejected event, unless it only lost the race for a place in a shard."""
        event = waiting.event
        if stored := self._log.find(event.id):
            # The salts make a commitment unique, so an equal one is this very write, acknowledged late.
            waiting.outcome = stored.record.commitment == waiting.commitment
        elif event.marker and self._log.marked(event.marker):
            waiting.outcome = False
        elif any(map(self._stale, event.items)):
            waiting.outcome = Stale(CHANGED)
        return waiting.outcome is not None

    def _stale(self, item: Item) -> bool:
        stored = self._catalog.get(item.space, item.key)
        return (stored.revision if stored else 0) != item.revision - 1


def pause(attempt: int) -> None:
    time.sleep(random.uniform(0, min(MAX_PAUSE_SECONDS, 0.001 * 2 ** min(attempt, 10))))
