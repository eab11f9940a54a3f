"""One storage fault at a time, at a chosen call. tests/soak mixes them under load."""

import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from datetime import timedelta
from itertools import count
from pathlib import Path

import pytest

from konkyo.audit.chain import Chain, Event
from konkyo.base import clock
from konkyo.base.errors import Unavailable
from konkyo.contract.erasure import ERASE, PURGE, EraseOrder, PurgeOrder
from konkyo.contract.jobs import GET_JOB, JobId
from konkyo.contract.keys import CREATE_KEY, LIST_KEYS, KeyRequest
from konkyo.contract.operation import LOCAL, Nothing
from konkyo.contract.rules import LOAD_RULES
from konkyo.service import jobs, upkeep
from konkyo.storage.local import disk, open_store
from tests.audit_support import service_over, write
from tests.support import add, environment


def fail_once(monkeypatch, number, moment, *methods):
    """Of the calls to these methods, the one with this number."""
    calls = count()

    def failing(real):
        def call(*arguments):
            chosen = next(calls) == number
            if not chosen or moment == "after":
                real(*arguments)
            if chosen:
                raise Unavailable("An outage.")

        return call

    for method in methods:
        monkeypatch.setattr(method.__self__, method.__name__, failing(method))
    return calls


def waiting_job(store):
    service = service_over(store)
    service.launch = lambda *_: None
    return service, jobs.start(service, CREATE_KEY, KeyRequest(name="ann"), LOCAL).job_id


def test_a_write_that_took_effect_is_acknowledged_and_one_that_did_not_is_not(store, monkeypatch):
    landed, lost = (Event("key", "ann", {"key": b"1"}) for _ in range(2))
    fail_once(monkeypatch, 0, "after", store.log.write)
    assert Chain(store).append(landed)
    monkeypatch.undo()
    fail_once(monkeypatch, 0, "before", store.log.write)
    with pytest.raises(Unavailable):
        Chain(store).append(lost)
    assert [record.id for record in store.log.links(0)] == [landed.id]


@pytest.mark.parametrize("moment", ["before", "after"])
@pytest.mark.parametrize("number", range(4))
def test_a_job_runs_once_and_ends_whichever_of_its_own_writes_fails(store, monkeypatch, number, moment):
    service, job_id = waiting_job(store)
    calls = fail_once(monkeypatch, number, moment, store.catalog.put, store.blobs.put, store.blobs.delete)
    for _ in range(2):
        jobs.work(service, job_id)
    assert next(calls) > number + 1
    [key] = service.call(LIST_KEYS, Nothing()).keys
    assert service.call(GET_JOB, JobId(job_id=job_id)).result["key_id"] == key.key_id


def test_a_job_that_is_not_heard_from_is_reported_and_never_starts_late(store, monkeypatch):
    service, job_id = waiting_job(store)
    later = clock.now() + timedelta(seconds=61)
    monkeypatch.setattr(clock, "now", lambda: later)
    jobs.work(service, job_id)
    assert service.call(GET_JOB, JobId(job_id=job_id)).status == 504
    assert service.call(LIST_KEYS, Nothing()).keys == []


def test_a_long_job_that_reports_no_progress_is_not_taken_for_lost(store, monkeypatch):
    service, job_id = waiting_job(store)
    later, beaten, put, seen = clock.now() + timedelta(hours=1), threading.Event(), store.catalog.put, []

    def slow(*_, **__):
        monkeypatch.setattr(store.catalog, "put", lambda *given: (put(*given), beaten.set()))
        monkeypatch.setattr(clock, "now", lambda: later)
        assert beaten.wait(60)
        seen.append(call(GET_JOB, JobId(job_id=job_id)).state)

    call, service.call = service.call, slow
    monkeypatch.setattr(jobs, "REPORT_SECONDS", 0.01)
    monkeypatch.setattr(jobs, "BEAT_SECONDS", 1800)
    jobs.work(service, job_id)
    assert seen == ["running"]


def test_past_the_limit_a_job_is_turned_away_and_its_request_is_not_kept(store, monkeypatch):
    service, go = service_over(store), threading.Event()
    monkeypatch.setattr(jobs, "MAX_THREADS", 1)
    monkeypatch.setattr(jobs, "work", lambda *_: go.wait(60))
    service.launch = jobs.Threads()
    first = jobs.start(service, LIST_KEYS, Nothing(), LOCAL).job_id
    with pytest.raises(Unavailable, match="busy"):
        jobs.start(service, LIST_KEYS, Nothing(), LOCAL)
    go.set()
    assert [name for name in store.blobs.names("jobs") if store.blobs.names(f"jobs/{name}")] == [first]


def test_an_erasure_does_not_hide_that_rules_were_loaded(store):
    service, load = service_over(store), LOAD_RULES.parse({"rules": [{"id": "R-1", "statement": "Be kind."}]})
    job_id = jobs.start(service, LOAD_RULES, load, LOCAL).job_id
    service.call(ERASE, EraseOrder(trace_ids=write(store, 1)))
    assert service.call(GET_JOB, JobId(job_id=job_id)).result["added"] == ["R-1"]


def test_the_index_of_a_change_that_failed_goes_after_an_hour(store, monkeypatch):
    service, later = service_over(store), clock.now() + timedelta(hours=2)
    current = add(service, {"a.md": "Gates open at six."}).version
    fail_once(monkeypatch, 0, "before", store.log.write)
    with pytest.raises(Unavailable):
        add(service, {"a.md": "Gates open at seven."})
    for _ in range(2):
        upkeep.tidy(service, 5)
    assert len(store.blobs.names("indexes")) == 2
    monkeypatch.setattr(clock, "now", lambda: later)
    upkeep.tidy(service, 5)
    assert store.blobs.names("indexes") == [current]


def test_an_erasure_that_waits_for_a_long_read_does_not_keep_writers_out(store, tmp_path):
    write(store, 1)
    with ThreadPoolExecutor(1) as pool, closing(sqlite3.connect(tmp_path / "data" / "konkyo.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM records").fetchall()
        scrubbing = pool.submit(store.log.scrub)
        assert not wait([scrubbing], timeout=0.05).done
        write(store, 3)
        assert not scrubbing.done()
    scrubbing.result()


def test_a_full_disk_is_an_outage_that_leaves_no_part_of_a_blob(store, monkeypatch, tmp_path):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(disk, "flush", full)
    with pytest.raises(Unavailable, match="No space left"):
        store.blobs.put("kind/name", b"text")
    assert [path for path in (tmp_path / "data" / "blobs").rglob("*") if path.is_file()] == []


def test_a_store_that_cannot_open_on_a_full_disk_says_so(monkeypatch, tmp_path):
    def refuse(*_, **__):
        raise sqlite3.OperationalError("disk I/O error")

    none_free = shutil.disk_usage(tmp_path)._replace(free=0)
    monkeypatch.setattr(sqlite3, "connect", refuse)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: none_free)
    with pytest.raises(Unavailable, match="its disk is full"), open_store(tmp_path / "data"):
        pass


KILLED_WHILE_INDEXING = """
import os, signal
from konkyo.cli import main
from konkyo.storage.local.blobs import FolderBlobs
FolderBlobs.put_folder = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
main()
"""


def test_a_purge_finds_the_index_that_a_killed_load_was_building(store, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    (tmp_path / "pay.md").write_text("Bonuses are doubled.")
    command = [sys.executable, "-c", KILLED_WHILE_INDEXING, "knowledge", "add", "pay.md", "--data", "data"]
    killed = subprocess.run(command, cwd=tmp_path, env=environment(TMPDIR=str(temporary)), check=False)
    assert killed.returncode == -signal.SIGKILL
    assert list(temporary.iterdir()) == []
    assert list((tmp_path / "data").rglob("manifest.json"))
    service_over(store).call(PURGE, PurgeOrder(name="pay.md"))
    assert list((tmp_path / "data").rglob("manifest.json")) == []


def test_a_deletion_spares_a_scratch_folder_that_is_in_use(store):
    with store.blobs.scratch() as folder:
        store.blobs.delete("indexes")
        assert Path(folder).is_dir()
    assert not Path(folder).exists()
