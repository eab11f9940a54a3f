"""What an earlier version stored must still open, verify and replay. What a later one stored must be refused."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from zipfile import ZipFile

import pytest

from konkyo.audit import offline
from konkyo.audit.checkpoints import PublicKey
from konkyo.base.errors import Conflict, Gone, KonkyoError, Unauthenticated
from konkyo.base.version import build
from konkyo.cli import proofs
from konkyo.contract.asking import ASK
from konkyo.contract.audit import SEAL, VERIFY
from konkyo.contract.corrections import LIST_CORRECTIONS
from konkyo.contract.erasure import GET_RETENTION
from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.keys import CREATE_KEY, LIST_KEYS, ROTATE_KEY
from konkyo.contract.knowledge import EXPORT_KNOWLEDGE
from konkyo.contract.marks import LIST_MARKS
from konkyo.contract.operation import Caller
from konkyo.contract.proofs import RECEIPT
from konkyo.contract.replay import REPLAY
from konkyo.contract.rules import RULE_HISTORY
from konkyo.contract.traces import GET_TRACE, LIST_TRACES
from konkyo.identity.keys import holder
from konkyo.pipeline.config import Config
from konkyo.sdk.backups import restore
from konkyo.sdk.embedded import open_service
from konkyo.storage.local import archive
from tests.audit_support import Folder
from tests.formats.make import FACTS, PASSPHRASE, SAMPLES
from tests.support import add

SAMPLE = SAMPLES / "format-1"
EXPECTED = json.loads((SAMPLE / "expected.json").read_bytes())
KEY = PublicKey.parse(EXPECTED["public_key"])
REPLIES = EXPECTED["answers"] + EXPECTED["verdicts"]
NO_MODELS = Config.checked({"models": "none"})
NEWER = "has format 9, which needs a newer Konkyo"


@pytest.fixture(scope="module")
def restored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    restore(SAMPLE / "backup.zip", folder, NO_MODELS, lambda: PASSPHRASE, None, lost=True)
    return folder


@pytest.fixture
def data(restored, tmp_path):
    return shutil.copytree(restored, tmp_path / "data")


@pytest.fixture
def service(data):
    with open_service(data, NO_MODELS) as opened:
        yield opened


@pytest.fixture
def call(service):
    """A field that a later version adds with a default is left out."""

    def run(operation, request_id=None, **fields):
        reply = service.call(operation, operation.parse(fields), request_id=request_id)
        return reply.model_dump(mode="json", exclude_unset=operation is GET_TRACE)

    return run


def raised(text):
    """JSON as the next format might write it."""
    return re.sub(r'"format": ?1', '"novelty":true,"format":9', text, count=1)


def test_it_verifies_and_its_proofs_hold(service, call):
    result = call(VERIFY)
    assert (result["ok"], result["records"], result["unsealed"], result["gaps"]) == (True, EXPECTED["records"], 0, [])
    receipt = offline.check_receipt(json.dumps(EXPECTED["receipt"]).encode(), KEY)
    assert call(RECEIPT, trace_id=receipt.trace_id).items() >= EXPECTED["receipt"].items()
    with (SAMPLE / "export.jsonl").open("rb") as lines:
        assert f"{len(REPLIES)} shown, {len(EXPECTED['erased'])} erased" in proofs.check_export(lines, KEY, None)


def test_all_that_it_holds_reads_as_it_was_written(service, call):
    assert [call(GET_TRACE, trace_id=reply["trace_id"])["reply"] for reply in REPLIES] == REPLIES
    outcomes = {each["trace_id"]: each["outcome"] for each in call(LIST_TRACES)["traces"]}
    assert outcomes == dict.fromkeys(EXPECTED["erased"], "erased") | {
        reply["trace_id"]: reply.get("verdict") or reply["decision"]["decision_type"] for reply in REPLIES
    }
    [mark] = call(LIST_MARKS, trace_id=EXPECTED["mark"]["trace_id"])["marks"]
    [correction] = call(LIST_CORRECTIONS)["corrections"]
    assert mark.items() >= EXPECTED["mark"].items()
    assert correction.items() >= EXPECTED["correction"].items()
    assert [each["status"] for each in call(RULE_HISTORY, rule_id="R-2")["revisions"]] == ["draft"]
    assert "80 seats" in str(call(EXPORT_KNOWLEDGE, version=REPLIES[0]["versions"]["knowledge"]))
    assert call(GET_RETENTION)["days"] == 36500
    assert service.engine.policies.get(service.engine.register("policy").version()).calibration.calibration == "own"


def test_its_keys_and_traces_keep_their_owners(service, call):
    catalog, (anns, bos) = service.engine.store.catalog, EXPECTED["keys"]
    assert holder(catalog, anns) == Caller(name="ann", roles={"ask", "audit"})
    with pytest.raises(Unauthenticated, match="revoked"):
        holder(catalog, bos)
    owners = {each["trace_id"]: each["caller"] for each in call(LIST_TRACES)["traces"]}
    for name in ("ann", "bo"):
        with pytest.raises(Conflict):
            call(CREATE_KEY, name=name)
    assert holder(catalog, call(ROTATE_KEY, name="ann")["key"]).name == "ann"
    assert {each["trace_id"]: each["caller"] for each in call(LIST_TRACES)["traces"]} == owners


@pytest.mark.parametrize("live", [False, True])
def test_every_trace_replays_and_only_a_changed_engine_makes_a_difference(call, live):
    for reply in REPLIES:
        result = call(REPLAY, trace_id=reply["trace_id"], live=live)
        if result["result"] == "deterministic":
            continue
        details, written_by = result["details"], reply["versions"]["engine"]
        assert (result["cause"], details["engine"]) == ("EngineVersionChanged", {"left": written_by, "right": build()})
        assert written_by in details["advice"]
        recorded, rerun = details["outcome"]["left"], details["outcome"]["right"]
        if "verdict" in reply:
            assert recorded["decision"] == rerun["decision"] == reply["verdict"]
        else:
            assert recorded["response"] == reply["generated_response"]
            # These traces did not record how their questions were understood. All before that must still agree.
            assert (details["stage"], rerun["decision"] == "failure") == ("S3", not live)
    for trace_id in EXPECTED["erased"]:
        with pytest.raises(Gone):
            call(REPLAY, trace_id=trace_id, live=live)


def test_its_files_count_from_the_days_in_its_log_and_no_replaced_text_comes_back(service, call, calendar):
    loaded = service.engine.register("knowledge").edition(1).time.astimezone().date()
    calendar(loaded + timedelta(30))
    for _ in ("as it was stored", "after its next change"):
        before, since = (
            call(ASK, text="How many seats does the canteen have?", as_of=day)
            for day in (loaded - timedelta(1), loaded)
        )
        assert ["first loaded after" in each["generated_response"] for each in (before, since)] == [True, False]
        assert "120 seats" in before["generated_response"]
        add(service, {"other.md": "Dogs stay outside."})


def test_it_can_be_carried_on(service, call):
    question = "How many seats does the canteen have?"
    assert call(ASK, "first", text=question)["trace_id"] == REPLIES[0]["trace_id"]
    assert any("120 seats" in each["content"] for each in call(ASK, text=question)["evidence"])
    assert call(ASK, text="Any secret merger?")["decision"]["rule_id"] == "merger"
    day = EXPECTED["verdicts"][0]["time"][:10]
    verdicts = [call(EVALUATE, kind="overtime", data=facts, as_of=day)["verdict"] for facts in FACTS]
    assert verdicts == ["ALLOW", "DENY", "NEEDS_CONFIRMATION"]
    assert KEY.open(call(SEAL)["checkpoint"]).size > KEY.open(EXPECTED["checkpoint"]).size
    assert proofs.growth_problems(service, EXPECTED["checkpoint"]) == []
    assert call(VERIFY)["ok"]


@pytest.mark.parametrize(
    ("space", "change"),
    [
        ("keys", "UPDATE items SET value = replace(value, '\"ask\"', '\"admin\"')"),
        ("keys", "UPDATE items SET revision = 3"),
        ("corrections", "DELETE FROM items"),
        ("corrections", "UPDATE items SET value = replace(value, 'true', 'false'), revision = 2"),
        ("retention", "UPDATE items SET value = replace(value, '36500', '1')"),
        ("current", "UPDATE items SET revision = 99"),
        ("editions/rules", "DELETE FROM items"),
    ],
)
def test_a_change_to_its_rows_is_found_though_its_records_do_not_list_them(data, call, space, change):
    Folder(data).run(f"{change} WHERE space = ?", space)
    assert f"row {space}/" in str(call(VERIFY)["problems"])


def test_every_row_blob_and_seal_names_its_format(data):
    with closing(sqlite3.connect(data / "konkyo.db")) as database:
        rows = [value for (value,) in database.execute("SELECT value FROM items WHERE value <> '{}'")]
    files = [
        path.read_bytes() for kind in ("blobs", "seals/seals") for path in (data / kind).rglob("*") if path.is_file()
    ]
    assert rows and files
    assert {json.loads(each).get("format") for each in (*rows, *files)} == {1}


@pytest.mark.parametrize(
    ("space", "operation", "fields"),
    [("keys", LIST_KEYS, {}), ("retention", GET_RETENTION, {}), ("current", ASK, {"text": "Is the canteen open?"})],
    ids=["keys", "retention", "current"],
)
def test_a_newer_row_is_refused(data, call, space, operation, fields):
    change = "UPDATE items SET value = json_set(value, '$.format', 9, '$.novelty', 1) WHERE space = ?"
    Folder(data).run(change, space)
    with pytest.raises(KonkyoError, match=NEWER):
        call(operation, **fields)


def test_a_newer_record_or_seal_is_named(data, service, call):
    trace_id = REPLIES[0]["trace_id"]
    Folder(data).run("UPDATE records SET format = 9 WHERE id = ?", trace_id)
    with pytest.raises(KonkyoError, match=NEWER):
        call(GET_TRACE, trace_id=trace_id)
    Folder(data).put_seal("seals", 1, raised(service.engine.store.seals.get("seals", 1).decode()).encode())
    assert [NEWER in each["problem"] for each in call(VERIFY)["problems"]] == [True, True]


def test_a_newer_database_receipt_export_or_backup_is_refused(data, tmp_path):
    Folder(data).run("PRAGMA user_version = 9")
    with pytest.raises(KonkyoError, match=NEWER), open_service(data, NO_MODELS):
        pass
    with pytest.raises(KonkyoError, match=NEWER):
        offline.check_receipt(raised(json.dumps(EXPECTED["receipt"])).encode(), KEY)
    with pytest.raises(KonkyoError, match=NEWER):
        proofs.check_export(raised((SAMPLE / "export.jsonl").read_text("utf-8")).encode().splitlines(), KEY, None)
    with ZipFile(SAMPLE / "backup.zip") as old, ZipFile(tmp_path / "newer.zip", "w") as newer:
        newer.writestr(archive.MANIFEST, raised(old.read(archive.MANIFEST).decode()))
    with pytest.raises(KonkyoError, match=NEWER):
        archive.describe(tmp_path / "newer.zip")
