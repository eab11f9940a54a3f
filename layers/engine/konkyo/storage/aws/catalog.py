"""The catalog in DynamoDB: a partition for each space."""

import math
import secrets
import time
from collections.abc import Iterator
from datetime import datetime

from konkyo.storage.aws.clients import Clients
from konkyo.storage.aws.dynamo import Row, Statement, Table
from konkyo.storage.protocols import Item


def _live(row: Row) -> bool:
    """DynamoDB can take days to remove an expired row."""
    return bool(row.get("expires", math.inf) > time.time())


def _item(row: Row) -> Item:
    return Item._make(row.get(field, "") for field in Item._fields)


class DynamoCatalog:
    def __init__(self, clients: Clients, table: str) -> None:
        self._table = Table(clients, table)

    def get(self, space: str, key: str) -> Item | None:
        row = self._table.get(space=space, key=key)
        return _item(row) if row and _live(row) else None

    def scan(self, space: str, after: str = "") -> Iterator[Item]:
        for page in self._table.pages(("space", space), ("key", ">", after) if after else None):
            yield from map(_item, filter(_live, page))

    def everything(self, after: tuple[str, str] | None = None) -> Iterator[Item]:
        return map(_item, filter(_live, self._table.scan({"space": after[0], "key": after[1]} if after else None)))

    def put(self, item: Item, expires: datetime | None = None) -> None:
        row = item._asdict() | ({"expires": math.ceil(expires.timestamp())} if expires else {})
        # The SDK sends a write again when its reply is lost. The nonce keeps it from losing a race with itself.
        row["nonce"] = secrets.token_hex(8)
        values = {":now": int(time.time()), ":nonce": row["nonce"]}
        if item.revision == 1:
            condition = "attribute_not_exists(revision) OR expires <= :now"
        else:
            condition = "revision = :before AND (attribute_not_exists(expires) OR expires > :now)"
            values[":before"] = item.revision - 1
        self._table.put(row, f"{condition} OR nonce = :nonce", values)

    def remove(self, item: Item) -> None:
        self._table.delete(space=item.space, key=item.key)

    def statement(self, item: Item) -> Statement:
        """The same write, as part of the audit log's transaction."""
        if item.revision == 1:
            return self._table.insert(item._asdict())
        stored = {"space": item.space, "key": item.key, "revision": item.revision - 1}
        changes = {"value": item.value, "revision": item.revision, "record": item.record}
        return self._table.update(stored, changes, ["expires"])
