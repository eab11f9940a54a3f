"""The audit log in SQLite: one shard, since SQLite has one writer."""

import heapq
import math
from collections.abc import Collection, Iterator, Sequence
from operator import itemgetter
from typing import Any

from konkyo.base.record import Record
from konkyo.storage.local.catalog import write_item
from konkyo.storage.local.database import Database
from konkyo.storage.protocols import Append, Payload, Stored

PAGE = 200
SELECT = "SELECT r.*, p.caller, CAST(p.body AS BLOB), p.erased_by"
BY_RECORD = f"{SELECT} FROM records r LEFT JOIN payloads p ON p.id = r.id"
BY_CALLER = f"{SELECT} FROM by_caller c CROSS JOIN payloads p USING (caller, id) CROSS JOIN records r ON p.id = r.id"
LISTED = "p.erased_by <> '' OR EXISTS (SELECT 1 FROM by_caller c WHERE (c.caller, c.id) = (p.caller, p.id))"
WITH_FILING = f"{SELECT}, {LISTED} FROM records r LEFT JOIN payloads p ON p.id = r.id"
PAST_EVERY_ID = "~"


def _stored(row: Any) -> Stored:
    return Stored(Record._make(row[:9]), None if row[9] is None else Payload(*row[9:]))


class SqliteLog:
    shards = 1
    batch = 256

    def __init__(self, database: Database) -> None:
        self._database = database

    def head(self, shard: int) -> Record | None:
        rows = self._database.rows("SELECT * FROM records ORDER BY seq DESC LIMIT 1")
        return Record._make(rows[0]) if rows else None

    def write(self, appends: Sequence[Append]) -> None:
        with self._database.transaction() as connection:
            for record, payload, marker, items, erases in appends:
                connection.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", record)
                connection.execute(
                    "INSERT INTO payloads VALUES (?, ?, '', ?)", (record.id, payload.caller, payload.body)
                )
                connection.execute("INSERT INTO by_caller VALUES (?, ?)", (payload.caller, record.id))
                if marker:
                    connection.execute("INSERT INTO markers VALUES (?, ?)", (marker, record.id))
                for item in items:
                    write_item(connection, item)
                for erased in erases:
                    connection.execute(
                        "DELETE FROM by_caller WHERE (caller, id) = (SELECT caller, id FROM payloads WHERE id = ?)",
                        (erased,),
                    )
                    connection.execute(
                        "UPDATE payloads SET caller = '', body = x'', erased_by = ? WHERE id = ?", (record.id, erased)
                    )

    def read(self, shard: int, after: int = 0, until: int | None = None) -> Iterator[Stored]:
        return map(_stored, self._rising(WITH_FILING, after, until))

    def links(self, shard: int, after: int = 0) -> Iterator[Record]:
        return map(Record._make, self._rising("SELECT * FROM records r", after, None))

    def find(self, record_id: str) -> Stored | None:
        rows = self._database.rows(f"{BY_RECORD} WHERE r.id = ?", (record_id,))
        return _stored(rows[0]) if rows else None

    def marked(self, marker: str) -> str | None:
        rows = self._database.rows("SELECT id FROM markers WHERE marker = ?", (marker,))
        return rows[0][0] if rows else None

    def recent(self, types: Collection[str], caller: str | None = None, before: str | None = None) -> Iterator[Stored]:
        if caller is not None:
            query = f"{BY_CALLER} WHERE c.caller = ? AND c.id < ? ORDER BY c.id DESC LIMIT {PAGE}"
            return (stored for stored in self._falling(query, caller, before) if stored.record.type in types)
        # A page is fetched in the order of writing, since the system reads a file ahead only forwards.
        page = f"SELECT seq FROM records WHERE type = ? AND id < ? ORDER BY id DESC LIMIT {PAGE}"
        query = f"{BY_RECORD} WHERE r.seq IN ({page})"
        each = [self._falling(query, kind, before) for kind in types]
        return iter(heapq.merge(*each, key=lambda stored: stored.record.id, reverse=True))

    def scrub(self) -> None:
        self._database.empty_journal()

    def rebuild_caller_index(self) -> None:
        """`secure_delete` misses the copies that SQLite leaves in a page's unused middle when it moves entries."""
        with self._database.transaction() as connection:
            connection.execute("CREATE TABLE aside AS SELECT * FROM by_caller")
            connection.execute("DELETE FROM by_caller")
            connection.execute("INSERT INTO by_caller SELECT * FROM aside")
            connection.execute("DROP TABLE aside")
        self.scrub()

    def _rising(self, select: str, after: int, until: int | None) -> Iterator[Any]:
        query = f"{select} WHERE r.seq > ? AND r.seq <= ? ORDER BY r.seq LIMIT {PAGE}"
        # A row slipped in before the first must reach the verifier too.
        low, high = after or -math.inf, math.inf if until is None else until
        while rows := self._database.rows(query, (low, high)):
            yield from rows
            low = rows[-1][2]

    def _falling(self, query: str, value: str, before: str | None) -> Iterator[Stored]:
        while rows := self._database.rows(query, (value, before or PAST_EVERY_ID)):
            rows.sort(key=itemgetter(6), reverse=True)
            yield from map(_stored, rows)
            before = rows[-1][6]
