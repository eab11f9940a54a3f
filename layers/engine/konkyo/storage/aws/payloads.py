"""Payloads: compressed rows in a table of their own, so that erasing one needs no right to change the chain."""

import json
import secrets
import zlib
from collections.abc import Sequence
from datetime import datetime, timedelta

from konkyo.base import clock
from konkyo.storage.aws.catalog import DynamoCatalog
from konkyo.storage.aws.clients import Clients, in_parallel
from konkyo.storage.aws.dynamo import Row, Statement, Table
from konkyo.storage.protocols import Blobs, Item, Payload

FOLDER = "payloads"
RUNS = "runs"
"""Where a run keeps a state that is too large for Step Functions. One that was cut short may have left it there."""
UNSCRUBBED = "unscrubbed"
"""S3 cannot join a transaction, so an erasure notes here which blobs are still to be deleted."""
PENDING = f"{FOLDER}/pending"
"""An empty note for each blob whose record may never land. It is written first, and `scrub` settles it."""
LANDS_WITHIN = timedelta(minutes=20)
"""Longer than any function can run."""
MAX_INLINE_BYTES = 64 * 1024
"""Compressed. An item may have 400 KB, but each KB is a write unit of its partition."""


def _note(key: str) -> str:
    return f"{PENDING}/{key.removeprefix(f'{FOLDER}/').replace('/', '_')}"


class Payloads:
    def __init__(self, clients: Clients, table: str, blobs: Blobs, catalog: DynamoCatalog) -> None:
        self.table = Table(clients, table)
        self._blobs = blobs
        self._catalog = catalog

    def prepare(self, record_id: str, payload: Payload) -> Row:
        """The row to insert. A large body is stored first, under a name that no other attempt can take."""
        row: Row = {"id": record_id, "caller": payload.caller}
        body = zlib.compress(payload.body)
        if len(body) <= MAX_INLINE_BYTES:
            return row | {"body": body}
        key = f"{FOLDER}/{record_id}/{clock.now():%Y%m%dT%H%M%SZ}_{secrets.token_hex(8)}"
        self._blobs.put(_note(key), b"")
        self._blobs.put(key, body)
        return row | {"blob": key}

    def abandon(self, row: Row) -> None:
        """No record names this blob, so it need not wait for `scrub`."""
        if "blob" in row:
            self._blobs.delete(row["blob"])
            self._blobs.delete(_note(row["blob"]))

    def erasures(self, ids: Sequence[str], erased_by: str) -> list[Statement]:
        if not ids:
            return []
        present = self.table.get_many([{"id": each} for each in dict.fromkeys(ids)])
        emptied = {"caller": "", "erased_by": erased_by}
        return [
            *(self.table.update({"id": row["id"]}, emptied, ["body", "blob", "by_caller"]) for row in present),
            self._catalog.statement(Item(UNSCRUBBED, erased_by, json.dumps(list(ids)))),
        ]

    def scrub(self) -> None:
        for pending in self._catalog.scan(UNSCRUBBED):
            ids = json.loads(pending.value)
            in_parallel(self._blobs.delete, (f"{folder}/{each}" for folder in (FOLDER, RUNS) for each in ids))
            self._catalog.remove(pending)
        in_parallel(self._settle, self._blobs.names(PENDING))

    def _settle(self, note: str) -> None:
        """Delete the blob unless its record has landed with it, or still may."""
        record_id, written, token = note.rsplit("_", 2)
        key, row = f"{FOLDER}/{record_id}/{written}_{token}", self.table.get(id=record_id)
        if row is None and clock.now() < datetime.fromisoformat(written) + LANDS_WITHIN:
            return
        if row is None or row.get("blob") != key:
            self._blobs.delete(key)
        self._blobs.delete(_note(key))

    def fetch(self, ids: Sequence[str]) -> dict[str, Row]:
        return {row["id"]: row for row in self.table.get_many([{"id": each} for each in dict.fromkeys(ids) if each])}

    def open(self, row: Row | None) -> Payload | None:
        """What was altered in the table must reach the verifier as a wrong value, not stop it."""
        if row is None:
            return None
        body = self._blobs.get(row["blob"]) if "blob" in row else row.get("body", b"")
        if body is None:
            # It may have been erased since the row was read.
            again = self.table.get(id=row["id"])
            return None if again == row else self.open(again)
        try:
            body = zlib.decompress(body)
        except (zlib.error, TypeError):
            body = body if isinstance(body, bytes) else str(body).encode()
        return Payload(str(row.get("caller", "")), body, str(row.get("erased_by", "")))
