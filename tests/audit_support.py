"""Logs to test proofs on, and the owner's power to change a store behind the adapters' back."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime

from pydantic_core import to_json

from konkyo.audit.chain import Chain, Event
from konkyo.audit.checkpoints import PublicKey
from konkyo.audit.sealing import seal
from konkyo.models.settings import ModelSettings
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.runner import InProcessRunner
from konkyo.service import jobs
from konkyo.service.core import Service
from konkyo.storage.local.seals import FolderSeals

ALWAYS = {"start": datetime(2000, 1, 1, tzinfo=UTC), "end": datetime(2200, 1, 1, tzinfo=UTC)}


def write(store, count, caller="ann", exchange=None):
    """Append traces, and give their ids."""
    events = [
        Event(
            "answer",
            caller,
            {"exchange": to_json(exchange or {"input": {"text": f"質問 {n}"}}), "working": b'"hidden"'},
        )
        for n in range(count)
    ]
    for event in events:
        Chain(store).append(event)
    return [event.id for event in events]


def write_sealed(store, *counts):
    """A seal for each count."""
    ids = []
    for count in counts:
        ids += write(store, count)
        assert seal(store).sealed == count
    return ids


def key_of(store):
    return PublicKey(store.signer.public_key())


def service_over(store):
    engine = Engine(store, ModelSettings.none(), None)
    return Service(engine, InProcessRunner(engine), jobs.work)


def owner_of(request):
    """For the `store` of the conformance suite."""
    if request.node.callspec.params["store"] == "aws":
        request.getfixturevalue("store").log.shards = 3
        return request.getfixturevalue("aws_storage")
    return Folder(request.getfixturevalue("tmp_path") / "data")


class Folder:
    """The counterpart of tests.stack.storage.Storage."""

    def __init__(self, path):
        self.path = path

    def run(self, statement, *values):
        with closing(sqlite3.connect(self.path / "konkyo.db", isolation_level=None)) as database:
            for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
                database.execute(f"DROP TRIGGER {name}")
            database.execute(statement, values)

    def put_record(self, record):
        self.run("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", *record)

    def delete_record(self, record):
        self.run("DELETE FROM records WHERE seq = ?", record.seq)

    def put_payload(self, record_id, payload):
        caller, body, erased_by, _ = payload
        self.run("INSERT OR REPLACE INTO payloads VALUES (?, ?, ?, ?)", record_id, caller, erased_by, body)

    def delete_payload(self, record_id):
        self.run("DELETE FROM payloads WHERE id = ?", record_id)

    def put_item(self, item):
        self.run("INSERT OR REPLACE INTO items (space, key, value, revision, record) VALUES (?, ?, ?, ?, ?)", *item)

    def delete_item(self, item):
        self.run("DELETE FROM items WHERE (space, key) = (?, ?)", item.space, item.key)

    def delete_marker(self, marker):
        self.run("DELETE FROM markers WHERE marker = ?", marker)

    def unlist(self, record_id):
        """From its caller's traces."""
        self.run("DELETE FROM by_caller WHERE id = ?", record_id)

    def put_seal(self, series, number, data):
        FolderSeals(self.path / "seals")._path(series, number).write_bytes(data)

    def delete_seal(self, series, number):
        FolderSeals(self.path / "seals")._path(series, number).unlink()

    def holds(self, text):
        return bool(files_holding(self.path, text))

    def snapshot(self):
        _copy(self.path / "konkyo.db", snapshot := self.path.parent / "backup.db")
        return snapshot

    def restore(self, snapshot):
        _copy(snapshot, self.path / "konkyo.db")


def _copy(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


def files_holding(folder, text):
    return [path for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]
