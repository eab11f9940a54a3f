"""Proof and erasure on the deployed stack, where each function has only its own role's rights."""

import json

from tests.support import ROOT


def ask(stack, text):
    reply = stack.http.post("/api/v1/ask", json={"text": text})
    assert reply.status_code == 200, reply.text
    return reply.json()["trace_id"]


def printed(stack, *arguments):
    result = stack.konkyo("audit", *arguments)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def scheduled(stack, function):
    return stack.invoke(function, json.loads((ROOT / "events" / f"{function}.json").read_text()))


def test_a_fresh_answer_gets_a_receipt_and_an_export_that_the_kms_key_vouches_for(stack, tmp_path):
    files = {name: tmp_path / name for name in ("public-key", "seal", "receipt", "export")}
    for name, path in files.items():
        path.write_text(printed(stack, name, *([ask(stack, "日本の首都は？")] if name == "receipt" else [])))
    for name in ("receipt", "export"):
        assert printed(stack, "check", files[name], "--public-key", files["public-key"]).startswith("OK")
    assert "only grown" in printed(stack, "verify", "--since", files["seal"])


def test_the_scheduled_functions_report_a_deleted_record_and_the_api_shows_it(stack):
    record = stack.storage.open().log.find(ask(stack, "日本の首都は？")).record
    assert scheduled(stack, "sealer")["problems"] == []
    stack.storage.delete_record(record)
    try:
        for function in ("sealer", "verifier"):
            assert (record.shard, record.seq) in [
                (p["shard"], p["seq"]) for p in scheduled(stack, function)["problems"]
            ]
        assert [stack.http.get(f"/api/v1/audit/{route}").json()["ok"] for route in ("status", "verify")] == [False] * 2
    finally:
        stack.storage.put_record(record)
    assert scheduled(stack, "verifier")["ok"]
    assert stack.http.get("/api/v1/audit/status").json()["full_pass_age_seconds"] < 120


def test_erased_and_purged_text_leaves_every_table_bucket_and_log(stack, tmp_path):
    (tmp_path / "pay.md").write_text("The salary of the zookeeper is 98765 quatloos.")
    assert stack.konkyo("knowledge", "add", tmp_path / "pay.md").returncode == 0
    asked, quoting = ask(stack, "Does Wolfeschlegel get leave?"), ask(stack, "What is the salary of the zookeeper?")
    assert stack.storage.holds("Wolfeschlegel")
    printed(stack, "erase", asked)
    assert not stack.storage.holds("olfeschlegel")
    assert stack.storage.holds("quatloos")
    printed(stack, "purge", "pay.md", "--yes")
    assert not stack.storage.holds("quatloo")
    assert not any(word in stack.logs() for word in ("olfeschlegel", "quatloo"))
    assert "purged" in stack.http.get(f"/api/v1/traces/{quoting}/receipt").json()["detail"]
    assert printed(stack, "verify").startswith("OK")
    assert printed(stack, "restored").startswith("No sealed record was lost")
