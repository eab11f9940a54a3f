"""What only the AWS adapters have to get right."""

import multiprocessing
import os
import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from datetime import timedelta
from itertools import islice

import pytest
from botocore.exceptions import ClientError

from konkyo.audit import records
from konkyo.audit.chain import Chain, Event
from konkyo.audit.verify import verify
from konkyo.base import clock
from konkyo.base.errors import Unavailable
from konkyo.storage.aws.clients import translated
from konkyo.storage.aws.copies import Copies
from konkyo.storage.aws.dynamo import Table
from konkyo.storage.protocols import Append, Payload, Rejected
from tests.stack.appender import deliver

PROCESSES, EACH = 8, 50


def large(**fields):
    return Event("answer", "ann", {"text": b'"%s"' % os.urandom(100_000).hex().encode()}, **fields)


def test_eight_processes_with_retried_and_duplicated_deliveries_record_each_request_once(aws_storage):
    own = [[f"request-{process}-{n}" for n in range(EACH)] for process in range(PROCESSES)]
    # Each process also delivers every fifth of its neighbour's requests, at about the moment that the neighbour does.
    work = [
        [marker for n in range(EACH) for marker in (own[process][n], own[process - 1][n])[: 2 if n % 5 == 0 else 1]]
        for process in range(PROCESSES)
    ]
    emulator = aws_storage.emulator
    place = (emulator.endpoint, emulator.scratch, aws_storage.resources)
    with ProcessPoolExecutor(PROCESSES, multiprocessing.get_context("spawn")) as pool:
        told = [pair for pairs in pool.map(deliver, [place] * PROCESSES, work) for pair in pairs]
    store = aws_storage.open()
    stored = Counter(
        records.unpack(payload.body)["request"].decode().strip('"')
        for shard in range(store.log.shards)
        for _, payload in store.log.read(shard)
    )
    assert stored == Counter(marker for markers in own for marker in markers)
    assert len(told) > len(set(told)) == PROCESSES * EACH
    result = verify(store)
    assert (result.ok, result.records) == (True, PROCESSES * EACH)


@pytest.mark.parametrize(
    ("code", "reasons", "meaning"),
    [
        ("TransactionCanceledException", ["None", "DuplicateItem"], Rejected),
        ("TransactionCanceledException", ["ConditionalCheckFailed", "TransactionConflict"], Rejected),
        ("TransactionCanceledException", ["None", "ThrottlingError"], Rejected),
        ("TransactionCanceledException", ["ProvisionedThroughputExceeded", "None"], Rejected),
        ("TransactionCanceledException", ["DuplicateItem", "ValidationError"], Unavailable),
        ("TransactionInProgressException", [], Unavailable),
        ("ProvisionedThroughputExceededException", [], Unavailable),
        ("ConditionalCheckFailedException", [], Rejected),
        ("TransactionConflictException", [], Rejected),
        ("TransactionCanceledException", ["DuplicateItemException"], Rejected),
    ],
)
def test_only_a_lost_race_or_a_throttled_transaction_is_a_rejection(code, reasons, meaning):
    response = {"Error": {"Code": code, "Message": "the item"}, "CancellationReasons": [{"Code": c} for c in reasons]}
    with pytest.raises(meaning) as raised, translated():
        raise ClientError(response, "ExecuteTransaction")
    assert "the item" not in str(raised.value)


def test_the_blob_of_an_append_that_lost_is_not_left_behind(aws_storage):
    store, winner = aws_storage.open(), large(marker="m")
    assert Chain(store).append(winner)
    assert not Chain(store).append(large(marker="m"))
    assert not Chain(store).append(large(id=winner.id))
    assert len(store.blobs.names(f"payloads/{winner.id}")) == 1
    store.log.scrub()
    assert len(list(aws_storage.versions(aws_storage.resources.data_bucket))) == 1
    assert verify(store).ok


def test_the_blob_of_a_record_that_never_landed_goes_once_it_no_longer_can(aws_storage, monkeypatch):
    def down(*_):
        raise Unavailable("An outage.")

    store, landed, lost = aws_storage.open(), large(), large()
    Chain(store).append(landed)
    monkeypatch.setattr(Table, "transact", down)
    with pytest.raises(Unavailable):
        Chain(store).append(lost)
    store.log.scrub()
    assert store.blobs.names(f"payloads/{lost.id}")
    later = clock.now() + timedelta(minutes=21)
    monkeypatch.setattr(clock, "now", lambda: later)
    store.log.scrub()
    assert store.blobs.names("payloads") == [landed.id]
    assert len(list(aws_storage.versions(aws_storage.resources.data_bucket))) == 1
    assert verify(store).ok


def test_another_process_can_finish_an_erasure_and_leaves_no_version(aws_storage):
    store, asked = aws_storage.open(), large()
    Chain(store).append(asked)
    for state in (b"first", b"second"):
        store.blobs.put(f"runs/{asked.id}/S8", state)
    Chain(store).append(Event("erasure", "admin", {"text": b"1"}, erases=[asked.id]))
    aws_storage.open().log.scrub()
    assert list(aws_storage.versions(aws_storage.resources.data_bucket)) == []
    assert aws_storage.rows(aws_storage.resources.catalog_table) == []


def test_reads_go_on_past_a_page(aws_storage, monkeypatch):
    monkeypatch.setattr("konkyo.storage.aws.log.RECENT_PAGE", 4)
    log, head = aws_storage.open().log, None
    ids = [f"id{n:03}" for n in random.Random(0).sample(range(110), 110)]
    for record_id in ids:
        head = records.link(head, 5, "2030-01-01T00:00:00.000000Z", "answer", record_id, "c")
        log.write([Append(head, Payload("ann", b"x"))])
    assert [stored.record.id for stored in log.read(5)] == ids
    for caller in (None, "ann"):
        found = islice(log.recent(["answer"], caller, "id100"), 60)
        assert [stored.record.id for stored in found] == [f"id{n:03}" for n in range(99, 39, -1)]


def test_copies_past_the_limit_go_least_recently_used_first(tmp_path):
    copies = Copies(tmp_path, limit=250)
    for name in ("a", "b", "a", "c"):
        copies.ensure(name, 100, lambda folder: (folder / "file").write_bytes(bytes(100)))
        for each in tmp_path.iterdir():
            os.utime(each, (each.stat().st_mtime - 10,) * 2)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "c"]
    with pytest.raises(Unavailable, match="does not fit"):
        copies.ensure("d", 251, print)
