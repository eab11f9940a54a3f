"""The audit log in DynamoDB.

The chain table only ever takes inserts. It holds three kinds of row:

    pk            seq   holds
    shard#N       1...  a record
    id#ID         0     where that record is; it also keeps ids unique
    marker#HASH   0     the id of the record that took the marker
"""

import heapq
import time
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain, islice
from typing import TypeVar

from konkyo.base.record import Record
from konkyo.storage.aws.catalog import DynamoCatalog
from konkyo.storage.aws.clients import Clients, in_parallel
from konkyo.storage.aws.dynamo import PAGE, Row, Statement, Table
from konkyo.storage.aws.payloads import Payloads
from konkyo.storage.protocols import Append, Payload, Rejected, Stored

T = TypeVar("T")

SPREAD = 8
"""Ids rise with time, so one index partition would take every write. Each type and caller has this many."""
RECENT_PAGE = 32
LINKS_PAGE = 1000
SETTLING_SECONDS = (0.02, 0.1, 0.3)


def place(shard: int, seq: int) -> Row:
    return {"pk": f"shard#{shard}", "seq": seq}


def record_rows(record: Record) -> list[Row]:
    return [
        record._asdict() | place(record.shard, record.seq) | {"by_type": _spread(record.type, record.id)},
        {"pk": f"id#{record.id}", "seq": 0, "at_shard": record.shard, "at_seq": record.seq},
    ]


def _spread(name: str, record_id: str) -> str:
    return f"{name}#{zlib.crc32(record_id.encode()) % SPREAD}"


def filing(record: Record, payload: Payload) -> Row:
    """What the index by caller holds."""
    return {
        "by_caller": _spread(payload.caller, record.id),
        "type": record.type,
        "shard": record.shard,
        "seq": record.seq,
    }


def _ids(rows: list[Row]) -> set[str]:
    return {str(row.get("id", "")) for row in rows}


def _record(row: Row) -> Record:
    return Record._make(row.get(field, "") for field in Record._fields)


def _settled(read: Callable[[], T], whole: Callable[[T], object] = bool) -> T:
    """While a transaction commits, even consistent reads can see one of its rows before another."""
    for pause in SETTLING_SECONDS:
        if whole(found := read()):
            return found
        time.sleep(pause)
    return read()


class DynamoLog:
    shards = 128
    batch = 1
    """A Lambda serves one request at a time, and one erasure can take half of a transaction's 100 statements."""

    def __init__(self, clients: Clients, table: str, payloads: Payloads, catalog: DynamoCatalog) -> None:
        self._table = Table(clients, table)
        self._payloads = payloads
        self._catalog = catalog

    def head(self, shard: int) -> Record | None:
        row = self._table.last("pk", f"shard#{shard}")
        return _record(row) if row else None

    def write(self, appends: Sequence[Append]) -> None:
        rows = [self._payloads.prepare(append.record.id, append.payload) for append in appends]
        try:
            self._table.transact([*chain.from_iterable(map(self._statements, appends, rows))])
        except Rejected:
            for row in rows:
                self._payloads.abandon(row)
            raise

    def read(self, shard: int, after: int = 0, until: int | None = None) -> Iterator[Stored]:
        return chain.from_iterable(map(self._with_filing, self._pages(shard, after, until)))

    def links(self, shard: int, after: int = 0) -> Iterator[Record]:
        return map(_record, chain.from_iterable(self._pages(shard, after, size=LINKS_PAGE)))

    def find(self, record_id: str) -> Stored | None:
        if (at := self._table.get(pk=f"id#{record_id}", seq=0)) is None:
            return None
        row = _settled(lambda: self._table.get(**place(at["at_shard"], at["at_seq"])))
        return next(self._with_payloads([row])) if row and row.get("id") == record_id else None

    def marked(self, marker: str) -> str | None:
        if (row := self._table.get(pk=f"marker#{marker}", seq=0)) is None:
            return None
        record_id: str = row["record_id"]
        _settled(lambda: self._table.get(pk=f"id#{record_id}", seq=0))
        return record_id

    def recent(self, types: Collection[str], caller: str | None = None, before: str | None = None) -> Iterator[Stored]:
        if caller is None:
            places = ({"pk": row["pk"], "seq": row["seq"]} for row in _falling(self._table, "by_type", types, before))
        else:
            filed = _falling(self._payloads.table, "by_caller", [caller], before)
            places = (place(row["shard"], row["seq"]) for row in filed if row["type"] in types)
        while keys := list(islice(places, RECENT_PAGE)):
            rows = sorted(self._table.get_many(keys), key=lambda row: row["id"], reverse=True)
            for stored in self._with_payloads(rows):
                # The index may not have heard of an erasure yet.
                if caller is None or (stored.payload and stored.payload.caller == caller):
                    yield stored

    def scrub(self) -> None:
        self._payloads.scrub()

    def _pages(self, shard: int, after: int, until: int | None = None, size: int = PAGE) -> Iterator[list[Row]]:
        if until is None:
            return self._table.pages(("pk", f"shard#{shard}"), ("seq", ">", after), size=size)
        if until <= after:
            return iter(())
        return self._table.pages(("pk", f"shard#{shard}"), ("seq", "BETWEEN", after + 1, until), size=size)

    def _statements(self, append: Append, payload: Row) -> list[Statement]:
        record = append.record
        rows = record_rows(record)
        if append.marker:
            rows.append({"pk": f"marker#{append.marker}", "seq": 0, "record_id": record.id})
        return [
            *map(self._table.insert, rows),
            self._payloads.table.insert(payload | filing(record, append.payload)),
            *map(self._catalog.statement, append.items),
            *self._payloads.erasures(append.erases, record.id),
        ]

    def _with_payloads(self, rows: list[Row]) -> Iterator[Stored]:
        payloads = self._payload_rows(rows)
        return (Stored(record, self._payloads.open(payloads.get(record.id))) for record in map(_record, rows))

    def _with_filing(self, rows: list[Row]) -> Iterator[Stored]:
        payloads, keys = self._payload_rows(rows), [{"pk": f"id#{each}", "seq": 0} for each in _ids(rows)]
        pointers = _settled(lambda: self._table.get_many(keys), lambda found: len(found) == len(keys))
        for row in rows:
            record = _record(row)
            if payload := self._payloads.open(held := payloads.get(record.id)):
                own, pointer = record_rows(record)
                listed = payload.erased_by or filing(record, payload).items() <= (held or {}).items()
                payload = payload._replace(filed=bool(listed) and row == own and pointer in pointers)
            yield Stored(record, payload)

    def _payload_rows(self, rows: list[Row]) -> dict[str, Row]:
        ids = _ids(rows)
        return _settled(lambda: self._payloads.fetch(list(ids)), lambda fetched: fetched.keys() >= ids)


def _falling(table: Table, index: str, names: Collection[str], before: str | None) -> Iterator[Row]:
    def start(partition: str) -> Iterator[Row]:
        pages = table.pages((index, partition), ("id", "<", before) if before else None, index, RECENT_PAGE)
        return chain(next(pages), chain.from_iterable(pages))

    partitions = in_parallel(start, (f"{name}#{part}" for name in names for part in range(SPREAD)))
    return iter(heapq.merge(*partitions, key=lambda row: row["id"], reverse=True))
