import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic_core import to_json

from konkyo.audit import records
from konkyo.audit.chain import Chain, Event
from konkyo.audit.checks import payload_problem
from konkyo.audit.verify import verify
from konkyo.base.errors import Unavailable
from konkyo.storage.protocols import Payload


@pytest.fixture
def database(store, tmp_path):
    for n in range(5):
        Chain(store).append(Event("answer", "ann", {"text": to_json(f"質問 {n}")}))
    with closing(sqlite3.connect(tmp_path / "data" / "konkyo.db", isolation_level=None)) as connection:
        yield connection


def drop_triggers(database):
    for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
        database.execute(f"DROP TRIGGER {name}")


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE records SET type = 'x'",
        "DELETE FROM records",
        "INSERT OR REPLACE INTO records SELECT * FROM records",
        "UPDATE payloads SET body = 'x'",
        "DELETE FROM payloads",
    ],
)
def test_triggers_refuse_changes(database, statement):
    with pytest.raises(sqlite3.IntegrityError):
        database.execute(statement)


THIRD = "id = (SELECT id FROM records WHERE seq = 3)"


@pytest.mark.parametrize(
    ("statement", "seq", "words"),
    [
        *(
            (f"UPDATE records SET {column} = {column} || '1' WHERE seq = 3", 3, "record was altered")
            for column in ("format", "shard", "prev", "time", "type", "id", "commitment", "hash")
        ),
        ("UPDATE records SET time = CAST(x'ff' AS TEXT) WHERE seq = 3", 3, "record was altered"),
        ("DELETE FROM records WHERE seq = 3", 4, "record 3 is missing"),
        (f"UPDATE payloads SET body = replace(body, '質', '疑') WHERE {THIRD}", 3, "payload was altered"),
        (f"UPDATE payloads SET caller = 'bo' WHERE {THIRD}", 3, "another caller"),
        (f"UPDATE payloads SET body = x'', caller = '', erased_by = 'x' WHERE {THIRD}", 3, "payload"),
        (f"DELETE FROM payloads WHERE {THIRD}", 3, "payload is missing"),
    ],
)
def test_verify_names_the_altered_record(store, database, statement, seq, words):
    drop_triggers(database)
    database.execute(statement)
    result = verify(store)
    assert not result.ok
    assert result.problems[0].seq == seq
    assert words in result.problems[0].problem


@given(st.lists(st.text(), min_size=1, max_size=4), st.data())
def test_any_changed_byte_of_a_payload_breaks_its_commitment(texts, data):
    parts = {"caller": b'"ann"'} | {f"part{n}": to_json(text) for n, text in enumerate(texts)}
    body = records.pack(parts)
    record = records.link(None, 0, "t", "answer", "id", records.commit(records.part_digests(body)))
    assert records.unpack(body) == parts
    assert payload_problem(record, Payload("ann", body)) is None
    changed = bytearray(body)
    changed[data.draw(st.integers(0, len(body) - 1))] ^= data.draw(st.integers(1, 255))
    assert payload_problem(record, Payload("ann", bytes(changed)))


def test_a_failed_write_is_reported_and_does_not_block_the_next(store, monkeypatch):
    def full(appends):
        raise Unavailable("the disk is full")

    chain = Chain(store)
    with monkeypatch.context() as patch:
        patch.setattr(store.log, "write", full)
        with pytest.raises(Unavailable):
            chain.append(Event("answer", "ann", {}))
    assert chain.append(Event("answer", "ann", {}))
    assert verify(store).records == 1
