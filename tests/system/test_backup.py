"""Backup and restore, through the functions behind the commands, and once through the commands beside a server."""

import json
import random
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest

from konkyo.audit import offline
from konkyo.base.errors import BadInput, Conflict, Unauthenticated
from konkyo.contract.asking import ASK, Question
from konkyo.contract.erasure import ERASE, GET_RETENTION, PURGE, SET_RETENTION, EraseOrder, PurgeOrder, Retention
from konkyo.contract.keys import CREATE_KEY, REVOKE_KEY, KeyId, KeyRequest
from konkyo.contract.operation import Nothing
from konkyo.contract.proofs import RECEIPT
from konkyo.contract.traces import TraceId
from konkyo.identity.keys import holder
from konkyo.pipeline.config import Config
from konkyo.sdk.backups import DRAFT, back_up, restore
from konkyo.sdk.embedded import open_service
from konkyo.storage.local import archive, open_store
from konkyo.storage.local.disk import draft_in
from tests.audit_support import Folder, files_holding, key_of, write, write_sealed
from tests.support import add, konkyo, server

PASSPHRASE = "correct horse battery"
NO_MODELS = Config.checked({"models": "none"})
FILES = {"pay.md": "The salary of the zookeeper is 98765 quatloos.", "leave.md": "Annual leave is 25 days."}


@pytest.fixture
def backed_up(tmp_path):
    def make():
        assert back_up(tmp_path / "data", tmp_path / "backup.zip", lambda: PASSPHRASE).ok
        return tmp_path / "backup.zip"

    return make


def restored(file, passphrase=PASSPHRASE, old=None, lost=False):
    return restore(file, file.with_name("new"), NO_MODELS, lambda: passphrase, old, lost)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_beside_a_busy_server_one_command_backs_up_and_one_restores(tmp_path):
    data, file, new, stop, asked = tmp_path / "data", tmp_path / "b.zip", tmp_path / "new", threading.Event(), []

    def ask():
        asked.append(http.post("/api/v1/ask", json={"text": "日本の首都は？"}).json())

    def keep_asking():
        while not stop.wait(0.02):
            ask()

    with server(data) as (_, http), ThreadPoolExecutor(1) as pool:
        ask()
        assert "KONKYO_KEY_PASSPHRASE" in konkyo("backup", file, "--data", data).stderr
        load = pool.submit(keep_asking)
        made = konkyo("backup", file, "--data", data, KONKYO_KEY_PASSPHRASE=PASSPHRASE)
        stop.set()
        load.result()
        assert (made.returncode, "OK: " in made.stdout) == (0, True), made.stderr
        ask()
        http.post("/api/v1/audit/seal")
        done = konkyo("restore", file, "--data", new)
        assert (done.returncode, "lost records" in done.stdout, "OK: " in done.stdout) == (0, True, True), done.stderr
        assert http.get("/api/v1/audit/verify").json()["gaps"] == []
    with open_service(new, NO_MODELS) as service:
        receipt = service.call(RECEIPT, TraceId(trace_id=asked[0]["trace_id"]))
        assert receipt.exchange["reply"] == asked[0]
        assert service.engine.store.log.find(asked[-1]["trace_id"]) is None
        assert "東京" in service.call(ASK, Question(text="日本の首都は？")).generated_response


def test_what_was_erased_purged_or_revoked_since_the_backup_stays_so(service, backed_up, tmp_path):
    add(service, FILES)
    service.call(SET_RETENTION, Retention(days=30))
    kept, revoked = (service.call(CREATE_KEY, KeyRequest(name=name)) for name in ("ann", "bo"))
    personal = service.call(ASK, Question(text="Does Wolfeschlegel get annual leave?")).trace_id
    service.call(ASK, Question(text="What is the salary of the zookeeper?"))
    file = backed_up()
    service.call(ERASE, EraseOrder(trace_ids=[personal]))
    service.call(PURGE, PurgeOrder(name="pay.md"))
    service.call(REVOKE_KEY, KeyId(key_id=revoked.key_id))
    service.call(SET_RETENTION, Retention(days=None))

    done = restored(file)
    assert (done.epoch.erased, done.verification.ok, done.carried_over) == (2, True, True)
    assert files_holding(tmp_path / "new", "olfeschlegel") == files_holding(tmp_path / "new", "quatloo") == []
    with open_service(tmp_path / "new", NO_MODELS) as new:
        assert holder(new.engine.store.catalog, kept.key).name == kept.name
        with pytest.raises(Unauthenticated, match="revoked"):
            holder(new.engine.store.catalog, revoked.key)
        assert new.call(GET_RETENTION, Nothing()).days is None


def test_a_ruined_database_is_no_obstacle_to_following_the_old_seals(tmp_path, backed_up):
    with open_service(tmp_path / "data", NO_MODELS) as service:
        [trace_id] = write(service.engine.store, 1)
        file = backed_up()
        service.call(ERASE, EraseOrder(trace_ids=[trace_id]))
    (moved := (tmp_path / "data").rename(tmp_path / "moved")).joinpath("konkyo.db").write_bytes(b"ruined" * 1000)
    with open_store(tmp_path / "data") as another:
        write_sealed(another, 1)
    with pytest.raises(BadInput, match="--old"):
        restored(file)
    done = restored(file, old=moved)
    assert (done.epoch.erased, done.verification.ok, done.carried_over) == (1, True, False)


def test_with_the_store_lost_it_takes_the_passphrase_and_then_signs_with_the_same_key(store, backed_up, tmp_path):
    write(store, 2)
    file, key, plain = backed_up(), key_of(store), (tmp_path / "data" / "signing.key").read_bytes().splitlines()[1]
    with ZipFile(file) as zipped:
        assert not any(plain in zipped.read(name) for name in zipped.namelist())
    shutil.rmtree(tmp_path / "data")
    with pytest.raises(BadInput, match="--old-is-lost"):
        restored(file)
    with pytest.raises(BadInput, match="not the passphrase"):
        restored(file, "another passphrase", lost=True)
    assert names(tmp_path) == ["backup.zip"]

    assert restored(file, lost=True).verification.records == 2
    assert all(path.stat().st_mode & 0o077 == 0 for path in (file, tmp_path / "new", tmp_path / "new" / "signing.key"))
    with open_service(tmp_path / "new", NO_MODELS) as new:
        [trace_id] = write(new.engine.store, 1)
        offline.check_receipt(new.call(RECEIPT, TraceId(trace_id=trace_id)).model_dump_json().encode(), key)


def test_a_backup_that_is_cut_short_damaged_or_edited_is_refused_and_leaves_nothing(store, backed_up, tmp_path):
    write(store, 2)
    file, chance = backed_up(), random.Random(0)
    whole = file.read_bytes()
    with ZipFile(file) as zipped:
        members = {name: zipped.read(name) for name in zipped.namelist()}
        inside = [each.header_offset + 30 + len(each.filename) + each.compress_size // 2 for each in zipped.infolist()]

    def repacked(changes):
        with ZipFile(file, "w") as zipped:
            for name, data in (members | changes).items():
                if data is not None:
                    zipped.writestr(name, data)
        return file.read_bytes()

    manifest = json.loads(members[archive.MANIFEST])
    manifest["files"].popitem()
    damaged = [whole[:size] for size in (0, len(whole) - 1, *chance.sample(range(len(whole)), 10))]
    damaged += [whole[:at] + bytes(byte ^ 0xFF for byte in whole[at : at + 8]) + whole[at + 8 :] for at in inside]
    damaged += [repacked({name: change}) for name in members for change in (None, members[name] + b" ")]
    damaged.append(repacked({archive.MANIFEST: json.dumps(manifest)}))
    for data in damaged:
        file.write_bytes(data)
        with pytest.raises(BadInput, match="damaged, incomplete or not a backup"):
            restored(file)
        assert names(tmp_path) == ["backup.zip", "data"]


def test_nothing_is_overwritten_and_a_weak_passphrase_is_refused(store, backed_up, tmp_path):
    with pytest.raises(BadInput, match="at least 12"):
        back_up(tmp_path / "data", tmp_path / "backup.zip", lambda: "short")
    whole = (file := backed_up()).read_bytes()
    with pytest.raises(Conflict, match="already there"):
        backed_up()
    with pytest.raises(Conflict, match="not empty"):
        restore(file, tmp_path / "data", NO_MODELS, lambda: PASSPHRASE, None, False)
    assert file.read_bytes() == whole
    assert restored(file).verification.records == 0


def test_a_backup_that_a_purge_overtakes_is_not_written(service, backed_up, tmp_path, monkeypatch):
    add(service, FILES)
    copy_to = archive.Database.copy_to
    purge = PurgeOrder(name="pay.md")
    monkeypatch.setattr(archive.Database, "copy_to", lambda *given: (copy_to(*given), service.call(PURGE, purge)))
    with pytest.raises(Conflict, match="Run the backup again"):
        backed_up()
    assert names(tmp_path) == ["data"]


def test_a_log_that_was_tampered_with_is_backed_up_and_restored_as_broken(store, tmp_path):
    trace_id, _ = write_sealed(store, 2)
    Folder(tmp_path / "data").delete_payload(trace_id)
    made = back_up(tmp_path / "data", tmp_path / "backup.zip", lambda: PASSPHRASE)
    for verification in (made, restored(tmp_path / "backup.zip").verification):
        assert [problem.trace_id for problem in verification.problems] == [trace_id]


def test_what_a_killed_backup_or_restore_left_is_removed_and_named_but_not_one_under_way(store, tmp_path):
    write(store, 1)
    commands = [("backup", "--data", tmp_path / "data"), ("restore", "--data", tmp_path / "new")]
    with draft_in(tmp_path, DRAFT) as under_way:
        for command, *options in commands:
            left = shutil.copytree(tmp_path / "data", tmp_path / f"{DRAFT}killed" / "draft").parent
            done = konkyo(command, tmp_path / "b.zip", *options, KONKYO_KEY_PASSPHRASE=PASSPHRASE)
            assert (done.returncode, f"Removed {left}" in done.stderr) == (0, True), done.stderr
            assert list(tmp_path.glob(f"{DRAFT}*")) == [under_way]
