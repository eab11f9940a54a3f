import json
import subprocess
import sys

import pytest

from konkyo.contract.knowledge import ADD_KNOWLEDGE
from tests.replay_support import record, renumbered
from tests.support import environment, konkyo, server

AGREED = {"result": "deterministic", "layer": None, "cause": None, "details": {}}
SITE = "id,content\ngates,The gates open at {}:00.\n"
RULES = "rules:\n- id: load\n  statement: Loads are limited.\n  expression: kg <= {}\n"

REPLAY_ALL = """
import collections, json, sys
from pathlib import Path
from konkyo.contract.replay import REPLAY, Replay
from konkyo.sdk.embedded import open_service

with open_service(Path(sys.argv[1])) as service:
    results = collections.Counter(service.call(REPLAY, Replay(trace_id=id)).result for id in json.load(sys.stdin))
print(json.dumps([results, sorted({"numpy", "onnxruntime", "tantivy", "tokenizers"} & set(sys.modules))]))
"""


def test_a_thousand_answers_replay_in_another_process_after_the_knowledge_changed(service, tmp_path):
    upload, answers = record(service, 1000)
    assert {"assert", "defer"} <= {answer.decision.decision_type for answer in answers}
    assert service.call(ADD_KNOWLEDGE, renumbered(upload)).replaced
    service.engine.indexes.drop(answers[0].versions.knowledge)

    done = subprocess.run(
        [sys.executable, "-c", REPLAY_ALL, tmp_path / "data"],
        input=json.dumps([answer.trace_id for answer in answers]),
        env=environment(PYTHONHASHSEED="4242", TZ="Pacific/Kiritimati", KONKYO_CACHE=str(tmp_path / "no-models")),
        capture_output=True,
        text=True,
        check=True,
    )
    assert json.loads(done.stdout) == [{"deterministic": 1000}, []]


def test_scenarios_need_no_store_and_no_models(tmp_path):
    bare = {"KONKYO_DATA": str(tmp_path / "data"), "KONKYO_CACHE": str(tmp_path / "cache"), "KONKYO_MODELS": "local"}
    every, one = (konkyo("replay", "--scenario", name, **bare) for name in ("all", "break-search-tie"))
    assert (every.returncode, one.returncode, json.loads(one.stdout)) == (0, 0, AGREED)
    causes = {each["scenario"]: each["cause"] for each in json.loads(every.stdout)}
    assert (causes["break-memory-order"], causes["break-knowledge-order"]) == (None, "ExternalNondeterminism")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["replay"], "trace id"), (["replay", "--scenario", "x"], "break-search-tie"), (["impact"], "propose")],
)
def test_a_wrong_command_says_what_to_give(arguments, said):
    done = konkyo(*arguments)
    assert (done.returncode, said in done.stderr) == (2, True)


def test_replay_and_impact_work_over_http_and_on_the_folder(tmp_path):
    data, file = tmp_path / "data", tmp_path / "site.csv"
    file.write_text(SITE.format(6))
    rules = tmp_path / "rules.yaml"
    rules.write_text(RULES.format(900))
    with server(data, "--knowledge", file, "--rules", rules) as (_, http):
        trace_id = http.post("/api/v1/ask", json={"text": "When do the gates open?"}).json()["trace_id"]
        for body in (None, {"live": True}):
            response = http.post(f"/api/v1/traces/{trace_id}/replay", json=body)
            assert (response.status_code, response.json()) == (200, AGREED)
        assert http.post("/api/v1/traces/none/replay").status_code == 404
        verdict_id = http.post("/api/v1/evaluate", json={"kind": "lift", "data": {"kg": 850}}).json()["trace_id"]
        assert http.post(f"/api/v1/traces/{verdict_id}/replay").json() == AGREED
        file.write_text(SITE.format(9))
        rules.write_text(RULES.format(800))
        for target in (("--url", http.base_url), ("--data", data)):
            # An answer given without models is replayed without them, whatever the engine has.
            done = konkyo(
                "replay", trace_id, "--live", *target, KONKYO_MODELS="local", KONKYO_CACHE=str(tmp_path / "c")
            )
            assert (done.returncode, json.loads(done.stdout)) == (0, AGREED)
            report = konkyo("impact", "--knowledge", file, "--rules", rules, *target).stdout
            assert all(
                words in report for words in (trace_id, "9:00", verdict_id, "DENY", "2 of 2 requests would change")
            )
        assert "6:00" in http.post("/api/v1/ask", json={"text": "When do the gates open?"}).text
    assert not (tmp_path / "c").exists()
