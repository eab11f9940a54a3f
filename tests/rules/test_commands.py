import csv
import json
from decimal import Decimal

import pytest

from konkyo.contract.evaluating import EVALUATE, Subject
from konkyo.sdk.client import Client
from tests.rules.support import R_042
from tests.support import konkyo, server

EXACT = """
  - id: =SUM
    statement: The sums agree.
    scope: {domain: finance}
    expression: a + b == 0.3 and c * 3 == 3.3 and id == 12345678901234567891
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    (folder / "rules.yaml").write_text(R_042 + EXACT)
    with server(folder / "data", "--rules", folder / "rules.yaml") as (_, http):
        yield http


def test_the_contracts_example_over_http(served):
    subject = {"kind": "business_event", "data": {"event_type": "overtime", "hours": 52}, "scope": {"domain": "hr"}}
    reply = served.post("/api/v1/evaluate", json=subject).json()
    assert (reply["verdict"], reply["missing"]) == ("NEEDS_CONFIRMATION", ["has_36_agreement"])
    assert [(each["rule_id"], each["verdict"]) for each in reply["results"]] == [("R-042", "NEEDS_CONFIRMATION")]
    assert served.post(f"/api/v1/traces/{reply['trace_id']}/replay").json()["result"] == "deterministic"
    assert served.get("/api/v1/knowledge").json()["files"] == []


def test_numbers_arrive_exact_as_json_and_through_the_client(served):
    body = '{"kind": "k", "scope": {"domain": "finance"}, "data": {"a": 0.1, "b": 0.2, "c": 1.1, "id": %s}}'
    verdicts = [
        served.post("/api/v1/evaluate", content=body % n).json() for n in (12345678901234567891, 12345678901234567890)
    ]
    assert [each["verdict"] for each in verdicts] == ["ALLOW", "DENY"]
    subject = EVALUATE.parse(json.loads(body % 12345678901234567891))
    nearly = Subject(**dict(subject) | {"data": subject.data | {"a": Decimal("0.10000000000000000001")}})
    with Client(str(served.base_url)) as client:
        assert [client.call(EVALUATE, each).verdict for each in (subject, nearly)] == ["ALLOW", "DENY"]
    for bad in ("1e999999", "NaN", "[" * 30 + "]" * 30, "[" * 20_000):
        assert served.post("/api/v1/evaluate", content=body % bad).status_code == 422


def test_a_batch_accounts_for_every_row_in_a_safe_sheet(served, tmp_path):
    batch = tmp_path / "batch.csv"
    batch.write_text(
        "domain,event_type,hours,has_36_agreement\nhr,overtime,45,\nhr,overtime,52,いいえ\n\n"
        "hr,overtime,52,\nhr,overtime\nfinance,,,\n"
    )
    run = konkyo("evaluate", batch, "--csv", "--url", served.base_url)
    rows = [(row["row"], row["verdict"], row["reason"]) for row in csv.DictReader(run.stdout.splitlines())]
    confirm = "NEEDS_CONFIRMATION"
    assert [row[:2] for row in rows] == [("2", "ALLOW"), ("3", "DENY"), ("5", confirm), ("6", "ERROR"), ("7", confirm)]
    assert (rows[-1][2][:5], run.returncode, run.stderr[:6]) == ("'=SUM", 2, "5 rows")


def test_rules_are_loaded_used_and_retired_from_the_command_line(tmp_path):
    rules, subject, store = tmp_path / "rules.yaml", tmp_path / "subject.json", ("--data", tmp_path / "data")
    rules.write_text(R_042 + "    examples: [{data: {event_type: overtime, hours: 46}, verdict: ALLOW}]")
    assert konkyo("rules", "test", rules, *store).returncode == 1
    rules.write_text(R_042)
    subject.write_text('{"kind": "k", "data": {"event_type": "overtime", "hours": 45}}')
    assert "Added: R-042" in konkyo("rules", "add", rules, *store).stdout
    run = konkyo("evaluate", subject, "--json", *store)
    assert (json.loads(run.stdout)["verdict"], run.returncode) == ("ALLOW", 0)
    assert konkyo("rules", "retire", "R-042", *store).returncode == 0
    assert "retired" in konkyo("rules", "list", "--status", "any", *store).stdout


def test_a_result_is_written_to_a_new_workbook_and_never_over_a_file(served, tmp_path):
    batch, result = tmp_path / "batch.csv", tmp_path / "result.xlsx"
    batch.write_text("domain,event_type,hours,as_of\nhr,overtime,45,2026-01-05\n")
    runs = [konkyo("evaluate", batch, "--output", result, "--url", served.base_url) for _ in range(2)]
    assert ([run.returncode for run in runs], runs[0].stderr.strip()) == ([0, 2], "1 row, 1 ALLOW (advisory).")
    assert result.read_bytes().startswith(b"PK")


def test_a_total_is_listed_and_denies_nothing(served, tmp_path):
    batch = tmp_path / "batch.csv"
    batch.write_text("name,domain,event_type,hours\n,,,(h)\nA,hr,overtime,40\nB,hr,overtime,30\n合計,,,70\n")
    run = konkyo("evaluate", batch, "--json", "--url", served.base_url)
    found = [(row["row"], row.get("verdict"), "skipped" in row) for row in json.loads(run.stdout)]
    assert found == [(2, None, True), (3, "ALLOW", False), (4, "ALLOW", False), (5, None, True)]
    assert (run.returncode, run.stderr.strip()) == (0, "4 rows, 2 ALLOW, 2 SKIPPED.")
