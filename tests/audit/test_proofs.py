import csv
import json
import random
import re
from datetime import timedelta
from decimal import Decimal
from types import SimpleNamespace

import pytest

from konkyo.audit import export, merkle, offline
from konkyo.audit.chain import Chain
from konkyo.audit.checkpoints import PublicKey
from konkyo.audit.checks import Unproven
from konkyo.audit.erasure import Eraser
from konkyo.audit.proving import Prover
from konkyo.audit.sealing import seal
from konkyo.audit.tree import Tree
from konkyo.audit.verify import verify
from konkyo.base import clock
from konkyo.base.errors import KonkyoError
from konkyo.cli import proofs
from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.proofs import RECEIPT, LogQuery
from konkyo.contract.traces import TraceId
from konkyo.storage.local import open_store
from tests.audit_support import ALWAYS, Folder, files_holding, key_of, service_over, write, write_sealed

UNKNOWN = {"入力": ['引用"\\\n\u2028', 0.30000000000000004, 1.0, 1e-7, 10**30, True, None]}


def receipt_of(store, trace_id):
    return service_over(store).call(RECEIPT, TraceId(trace_id=trace_id)).model_dump_json().encode()


def exported(store, **period):
    return list(proofs.export_lines(service_over(store), LogQuery(**ALWAYS | period)))


def checked(store, lines):
    traces = []
    offline.check_export(lines, key_of(store), traces.append)
    return [trace.record.id for trace in traces]


def test_a_payload_that_this_version_cannot_parse_verifies_and_gives_a_receipt(store, tmp_path):
    [trace_id] = write(store, 1, exchange=UNKNOWN)
    assert offline.check_receipt(receipt_of(store, trace_id), key_of(store)).exchange == UNKNOWN
    assert verify(store).ok
    assert "1 shown" in proofs.check_export(exported(store), key_of(store), tmp_path / "out.csv")


def test_a_receipt_opens_only_the_exchange_and_never_changes(store):
    [trace_id] = write(store, 1, caller="tanaka")
    receipt = receipt_of(store, trace_id)
    assert b"tanaka" not in receipt
    assert b"hidden" not in receipt
    write_sealed(store, 2)
    assert receipt_of(store, trace_id) == receipt


def test_any_changed_byte_of_a_receipt_fails(store):
    write_sealed(store, 3)
    receipt = receipt_of(store, write(store, 3, exchange=UNKNOWN)[1])
    for at in range(len(receipt)):
        for bit in (1, 2, 32):
            changed = receipt[:at] + bytes([receipt[at] ^ bit]) + receipt[at + 1 :]
            if changed != receipt.replace(b"1e-7", b"1E-7", 1):
                with pytest.raises(Unproven):
                    offline.check_receipt(changed, key_of(store))


@pytest.mark.parametrize(
    ("old", "new"),
    [(b"true", b"1"), (b'{"format"', b'{"note":"approved","format"'), (b'{"format"', b'{"exchange":"other","format"')],
)
def test_a_receipt_cannot_display_more_than_it_proves(store, old, new):
    receipt = receipt_of(store, write(store, 1, exchange=UNKNOWN)[0])
    with pytest.raises(Unproven):
        offline.check_receipt(receipt.replace(old, new, 1), key_of(store))


def test_a_receipt_survives_reformatting_but_not_another_key(store):
    receipt = json.dumps(json.loads(receipt_of(store, write(store, 1)[0])), indent=4, sort_keys=True).encode()
    offline.check_receipt(receipt, PublicKey.parse(f"{key_of(store)}\r\n"))
    with pytest.raises(Unproven, match="not signed by this key"):
        offline.check_receipt(receipt, PublicKey(bytes(32)))


def test_a_proof_reads_a_logarithmic_number_of_seals(store):
    ids, reads = write_sealed(store, *[1, 2, 3, 1] * 64), []

    def get(series, number):
        reads.append(number)
        return store.seals.get(series, number)

    counted = store._replace(seals=SimpleNamespace(get=get, last=store.seals.last))
    latest = key_of(store).open(seal(store).checkpoint)
    for trace_id in ids[::37]:
        reads.clear()
        old = key_of(store).open(Prover(counted).receipt(store.log.find(trace_id)).checkpoint)
        assert len(reads) <= 8 + 5
        reads.clear()
        assert merkle.is_consistent(*old, *latest, Tree(counted).consistency(old.size))
        assert len(reads) <= 2 * 8


def test_a_kept_checkpoint_exposes_an_owner_who_rewrote_log_and_seals_with_the_real_key(store, tmp_path):
    write_sealed(store, 3)
    kept = seal(store).checkpoint
    write_sealed(store, 2, 5)
    assert proofs.growth_problems(service_over(store), kept) == []
    with open_store(tmp_path / "rewritten") as fresh:
        rewritten = fresh._replace(signer=store.signer)
        for words in ("shrunk", "not an extension"):
            write_sealed(rewritten, 2)
            assert verify(rewritten).ok
            assert words in proofs.growth_problems(service_over(rewritten), kept)[0].problem


def test_a_lost_key_is_not_silently_replaced(store, tmp_path):
    write_sealed(store, 1)
    (tmp_path / "data" / "signing.key").unlink()
    with open_store(tmp_path / "data") as reopened, pytest.raises(KonkyoError, match="signing key"):
        seal(reopened)


@pytest.fixture
def days(store, monkeypatch):
    """Three traces on each of five days, of which one on the third is erased."""
    first, ids = clock.now(), []
    for day in range(5):
        monkeypatch.setattr(clock, "now", lambda day=day: first + timedelta(day))
        ids += write_sealed(store, 2, 1)
    Eraser(store, Chain(store), "admin", "request").erase([ids[7]])
    return {"start": first + timedelta(1.5), "end": first + timedelta(3.5)}, ids[6:12]


def test_an_export_holds_just_its_period_however_it_is_paged(store, days, monkeypatch):
    period, ids = days
    lines = exported(store, **period)
    assert checked(store, lines) == ids
    assert b"".join(lines).count("質問".encode()) == 5
    monkeypatch.setattr(export, "PAGE_CHARS", 1)
    assert exported(store, **period) == lines


def test_an_export_with_a_line_left_out_moved_shut_or_changed_fails(store, days):
    lines = exported(store, **days[0])
    spoilt = [lines[:n] + lines[n + 1 :] for n in range(len(lines))]
    spoilt += [[*lines[:n], lines[n + 1], lines[n], *lines[n + 2 :]] for n in (0, 1, len(lines) - 3, len(lines) - 2)]
    for n, line in enumerate(lines):
        if json.loads(line).get("parts"):
            for changed in (re.sub(rb'"parts":.*', b'"parts":[]}', line), line.replace("質".encode(), "疑".encode())):
                spoilt.append([*lines[:n], changed, *lines[n + 1 :]])
    spoilt.append([json.dumps(json.loads(lines[0]) | {"start": "2000-01-01T00:00:00Z"}).encode(), *lines[1:]])
    for each in spoilt:
        with pytest.raises(Unproven):
            checked(store, each)


def test_an_export_of_a_tampered_log_fails_by_name_and_writes_no_sheet(store, tmp_path):
    trace_id = write_sealed(store, 3)[1]
    Folder(tmp_path / "data").delete_payload(trace_id)
    with pytest.raises(Unproven, match=trace_id):
        proofs.check_export(exported(store), key_of(store), tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


def test_the_sheet_keeps_japanese_and_starts_no_formula(store, tmp_path):
    texts = ["=1+1", " +1", "-1", "@A1", "＝SUM(A1)", "\t1", '有給は,"何日"\n?']
    for text in texts:
        write(store, 1, exchange={"input": {"text": text}, "reply": None, "failure": {"message": "失敗"}})
    proofs.check_export(exported(store), key_of(store), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["input"] for row in csv.DictReader(file)] == [f"'{text}" for text in texts[:-1]] + texts[-1:]


def test_a_rule_check_gets_a_receipt_and_a_row_with_its_exact_numbers(service, tmp_path):
    store, number = service.engine.store, "12345678901234567890.01"
    verdict = service.call(EVALUATE, EVALUATE.parse({"kind": "expense", "data": {"金額": Decimal(number)}}))
    assert number in str(offline.check_receipt(receipt_of(store, verdict.trace_id), key_of(store)).exchange)
    proofs.check_export(exported(store), key_of(store), tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    assert (row["outcome"], row["response"]) == (verdict.verdict, verdict.reason)
    assert number in row["input"]


def test_sqlite_keeps_no_stray_copy_as_neighbouring_rows_are_erased(store, tmp_path):
    chance = random.Random(1)
    ids = {f"<{n:03}>": write(store, 1, exchange=f"<{n:03}>" * chance.randint(5, 2000))[0] for n in range(300)}
    marks = chance.sample(list(ids), 300)
    for start in range(0, 300, 100):
        Eraser(store, Chain(store), "admin", "request").erase(ids[mark] for mark in marks[start : start + 100])
        assert [mark for mark in marks if files_holding(tmp_path, mark)] == marks[start + 100 :]
