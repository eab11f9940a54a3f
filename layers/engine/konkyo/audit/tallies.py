"""What each day's records add up to, worked out once and kept. A tally is derived from the log, and holds no text.

Nothing is written when a record is, so there is no item for requests to queue on.
"""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta, tzinfo
from itertools import islice, takewhile
from typing import ClassVar, Literal, Self

from konkyo.audit.checks import erasure_in
from konkyo.audit.register import time_zone
from konkyo.base import clock
from konkyo.base.errors import BadInput
from konkyo.base.model import Model
from konkyo.contract.erasure import ERASURE
from konkyo.storage.derived import get_derived, put_derived
from konkyo.storage.protocols import Store, Stored

FOLDER = "metrics"
SETTLING = timedelta(minutes=5)
"""A record may be written, and listed, this long after its id was made. Younger ones are counted afresh each time."""
DAYS_AT_ONCE = 10
USUAL_DAYS = 30
MAX_DAYS = 366
EARLIEST = date(2000, 1, 1)


def id_range(day: date, zone: tzinfo | None) -> tuple[str, str]:
    return clock.first_id(clock.midnight(day, zone)), clock.first_id(clock.midnight(day + timedelta(days=1), zone))


def days_between(since: date | None, until: date | None, today: date) -> list[date]:
    last = min(max(until or today, EARLIEST), today)
    count = (last - since).days + 1 if since else USUAL_DAYS
    if not 0 < count <= MAX_DAYS:
        raise BadInput(f"From since to until (or today) there must be 1 to {MAX_DAYS} days.")
    return [last - timedelta(back) for back in reversed(range(count))]


def period_of(day: date, period: str) -> date:
    """The first day of its day, week or month."""
    return day - timedelta({"day": 0, "week": day.weekday(), "month": day.day - 1}[period])


class Tally(Model):
    NAME: ClassVar[str]
    TYPES: ClassVar[tuple[str, ...]]

    format: Literal[1] = 1
    through: str
    """Every record of its types, and every erasure, with a lower id is accounted for."""
    heeded: list[str] = []
    """Younger erasures that it was counted again for. It is counted a last time when they have settled."""

    def add(self, store: Store, records: Iterable[Stored]) -> None:
        """Take in records of the day. They come in no useful order, and some may have been erased."""
        raise NotImplementedError

    @classmethod
    def by_day(cls, store: Store, days: Iterable[date]) -> Iterator[tuple[date, Self]]:
        """Days are read a few at a time, as they are reached. One that lost a record to erasure is counted again."""
        settled, erasures = clock.first_id(clock.now() - SETTLING), _Erasures(store)
        zone = time_zone(store.catalog)
        for day, data in cls._kept(store, iter(days), zone):
            start, end = id_range(day, zone)
            tally = cls.model_validate_json(data) if data else None
            erased = erasures.since(tally.through) if tally else {}
            own = [erasure for erasure, ids in erased.items() if any(start <= each < end for each in ids)]
            if tally is None or any(each < settled or each not in tally.heeded for each in own):
                tally = cls(through=start, heeded=[each for each in own if each >= settled])
            if tally.through < settled and (tally.through < end or any(each < settled for each in erased)):
                tally.add(store, _records(store, cls.TYPES, tally.through, min(end, settled)))
                tally = tally.model_copy(update={"through": settled})
                put_derived(store.blobs, cls._key(day, zone), tally.model_dump_json().encode())
            if tally.through < end:
                tally.add(store, _records(store, cls.TYPES, tally.through, end))
            yield day, tally

    @classmethod
    def _key(cls, day: date, zone: tzinfo | None) -> str:
        return "_".join((f"{FOLDER}/{cls.NAME}", *id_range(day, zone)))

    @classmethod
    def _kept(cls, store: Store, days: Iterator[date], zone: tzinfo | None) -> Iterator[tuple[date, bytes | None]]:
        """Side by side, since on S3 each is a round trip."""
        with ThreadPoolExecutor(DAYS_AT_ONCE) as pool:
            while some := list(islice(days, DAYS_AT_ONCE)):
                kept = pool.map(lambda day: get_derived(store.blobs, cls._key(day, zone)), some)
                yield from zip(some, list(kept), strict=True)


class _Erasures:
    """Read back only as far as some day needs."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._from = "~"
        self._ids: dict[str, list[str]] = {}

    def since(self, record_id: str) -> dict[str, list[str]]:
        """The records that each erasure names."""
        for stored in _records(self._store, (ERASURE,), record_id, self._from):
            if erasure := erasure_in(stored):
                self._ids[stored.record.id] = erasure.ids
        self._from = min(self._from, record_id)
        return {erasure_id: ids for erasure_id, ids in self._ids.items() if erasure_id >= record_id}


def _records(store: Store, types: tuple[str, ...], start: str, end: str) -> Iterable[Stored]:
    return takewhile(lambda each: each.record.id >= start, store.log.recent(types, before=end)) if start < end else ()
