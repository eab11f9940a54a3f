"""The catalog in SQLite."""

import sqlite3
import time
from collections.abc import Iterator
from datetime import datetime

from konkyo.storage.local.database import Database
from konkyo.storage.protocols import Item, Rejected

PAGE = 500
LIVE = "SELECT space, key, value, revision, record FROM items WHERE (expires IS NULL OR expires > ?)"


def write_item(connection: sqlite3.Connection, item: Item, expires: float | None = None) -> None:
    if item.revision == 1:
        insert = "INSERT INTO items (space, key, value, revision, record, expires) VALUES (?, ?, ?, ?, ?, ?)"
        connection.execute(insert, (*item, expires))
        return
    changed = connection.execute(
        "UPDATE items SET value = ?, revision = ?, record = ?, expires = ? WHERE (space, key, revision) = (?, ?, ?)",
        (item.value, item.revision, item.record, expires, item.space, item.key, item.revision - 1),
    )
    if not changed.rowcount:
        raise Rejected


class SqliteCatalog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, space: str, key: str) -> Item | None:
        rows = self._database.rows(f"{LIVE} AND space = ? AND key = ?", (time.time(), space, key))
        return Item(*rows[0]) if rows else None

    def scan(self, space: str, after: str = "") -> Iterator[Item]:
        while True:
            query = f"{LIVE} AND space = ? AND key > ? ORDER BY key LIMIT {PAGE}"
            rows = self._database.rows(query, (time.time(), space, after))
            yield from map(Item._make, rows)
            if len(rows) < PAGE:
                return
            after = rows[-1][1]

    def everything(self, after: tuple[str, str] | None = None) -> Iterator[Item]:
        query = f"{LIVE} AND (space, key) > (?, ?) ORDER BY space, key LIMIT {PAGE}"
        while rows := self._database.rows(query, (time.time(), *(after or ("", "")))):
            yield from map(Item._make, rows)
            after = rows[-1][:2]

    def put(self, item: Item, expires: datetime | None = None) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM items WHERE expires <= ?", (time.time(),))
            write_item(connection, item, expires.timestamp() if expires else None)
