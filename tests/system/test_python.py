"""The library, as a client and in process."""

import re
import subprocess
import sys
from contextlib import ExitStack
from decimal import Decimal

import pytest
from starlette.responses import JSONResponse, PlainTextResponse

from konkyo import Answer, Client, Embedded, KonkyoError
from konkyo.base.errors import BadInput, Conflict, NotFound, TooLarge, Unavailable
from konkyo.contract.erasure import ERASE, EraseOrder
from tests.support import ROOT, environment, server
from tests.ways import STAGES, serving

CANTEEN = "When does the canteen open?"
HANDBOOK = "# Canteen\n\nThe canteen opens at 11:30.\n\n# Parking\n\nVisitors park behind the warehouse.\n"
RULES = "rules: [{id: LIMIT, statement: At most 0.3, expression: amount <= 0.3}]"
HEAVY = {"numpy", "onnxruntime", "tokenizers", "tantivy", "starlette", "mcp", "boto3", "anthropic", "openai"}


@pytest.fixture(scope="module", params=["client", "embedded"])
def konkyo(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    (folder / "handbook.md").write_text(HANDBOOK)
    (folder / "rules.yaml").write_text(RULES)
    with ExitStack() as stack:
        if request.param == "client":
            opened = Client(str(stack.enter_context(server(folder / "data"))[1].base_url))
        else:
            opened = Embedded(folder / "data", models="none")
        stack.enter_context(opened)
        assert opened.add_knowledge(folder / "handbook.md").added == ["handbook.md"]
        assert opened.add_rules(str(folder / "rules.yaml")).added == ["LIMIT"]
        yield opened


def test_an_answer_can_be_traced_replayed_and_proved(konkyo):
    answer = konkyo.ask(CANTEEN)
    assert "11:30" in answer.generated_response
    assert konkyo.trace(answer.trace_id).reply == answer
    assert next(konkyo.traces()).trace_id == answer.trace_id
    assert {konkyo.replay(answer.trace_id, live=live).result for live in (False, True)} == {"deterministic"}
    assert answer.trace_id in konkyo.receipt(answer.trace_id).model_dump_json()
    assert konkyo.verify().ok


def test_a_stream_gives_each_stage_then_the_answer(konkyo):
    *steps, answer = konkyo.stream(CANTEEN)
    assert ([step.stage for step in steps], type(answer)) == (STAGES, Answer)
    assert konkyo.run(konkyo.translate(CANTEEN)).generated_response == answer.generated_response


def test_a_decimal_keeps_every_digit(konkyo):
    amount = Decimal("0.30000000000000000001")
    assert konkyo.evaluate("payment", {"amount": Decimal("0.3")}).may_proceed
    verdict = konkyo.evaluate("payment", {"amount": amount, "order": 10**20 + 1})
    assert (verdict.verdict, konkyo.trace(verdict.trace_id).input.data) == (
        "DENY",
        {"amount": amount, "order": 10**20 + 1},
    )
    assert not konkyo.propose_correction(verdict.trace_id, "ALLOW", "Rounding.").overrides
    assert list(konkyo.explain_rule(konkyo.search_rules("most").rules[0].rule.id).facts) == ["amount"]


def test_errors_are_the_same_typed_ones(konkyo):
    with pytest.raises(BadInput, match="as_of"):
        konkyo.ask(CANTEEN, as_of="soon")
    with pytest.raises(NotFound):
        list(konkyo.stream("And?", previous_trace_id="absent"))
    assert konkyo.ask(CANTEEN, request_id="once") == konkyo.ask(CANTEEN, request_id="once")
    with pytest.raises(Conflict):
        konkyo.ask("Where do visitors park?", request_id="once")


@pytest.mark.parametrize(
    ("status", "error", "words"),
    [
        (413, TooLarge, "too large for a gateway"),
        (503, Unavailable, "answered 503"),
        (200, KonkyoError, "Check the URL"),
    ],
)
def test_a_reply_that_is_not_konkyos_gets_a_clear_error(status, error, words):
    with (
        serving(PlainTextResponse("<html>", status)) as http,
        Client(str(http.base_url)) as client,
        pytest.raises(error, match=words),
    ):
        client.ask(CANTEEN)


def test_a_job_is_followed_through_throttles_and_a_lasting_outage_does_not_say_to_send_it_again(monkeypatch):
    job = {"job_id": "j", "operation": "erase", "caller": {"name": "a", "roles": []}, "updated": "2030-01-01T00:00:00Z"}
    replies = [(202, job), (429, {}), (503, {}), (200, job | {"state": "done", "result": {"records": 1}}), (202, job)]

    async def gateway(scope, receive, send):
        status, body = replies.pop(0) if replies else (429, {})
        await JSONResponse(body, status)(scope, receive, send)

    with serving(gateway) as http, Client(str(http.base_url)) as client:
        assert client.call(ERASE, EraseOrder(caller="bo")).records == 1
        monkeypatch.setattr("konkyo.sdk.client.OUTAGE_SECONDS", 0)
        with pytest.raises(Unavailable, match="may still be running"):
            client.call(ERASE, EraseOrder(caller="bo"))


def test_a_key_that_no_header_can_hold_is_refused_without_being_quoted():
    with pytest.raises(BadInput) as raised:
        Client(key="s3cret\n")
    assert "s3cret" not in str(raised.value)


ONE_CALL = """
import pathlib, tempfile
from konkyo.contract.traces import LIST_TRACES
from konkyo.sdk.embedded import open_service
with tempfile.TemporaryDirectory() as folder, open_service(pathlib.Path(folder)) as service:
    service.call(LIST_TRACES, LIST_TRACES.parse({}))
"""


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import konkyo.cli", {*HEAVY, "pydantic", "httpx2"}),
        (ONE_CALL, {"konkyo.service.calibration", "konkyo.service.audit", "konkyo.rules.citations"}),
        ("from konkyo import Client", HEAVY),
        ("from konkyo.api.app import create_app", HEAVY - {"starlette"}),
    ],
)
def test_importing_loads_no_library_before_it_is_needed(code, absent):
    loaded = subprocess.check_output([sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"], text=True)
    assert absent & set(loaded.split()) == set()


def test_the_documented_examples_run(tmp_path):
    examples = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL))
    (tmp_path / "handbook.md").write_text(HANDBOOK)
    with server(tmp_path / "served") as (_, http):
        code = examples.replace("http://127.0.0.1:8082", str(http.base_url))
        printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment(), text=True)
    assert all(each in printed for each in ("東京", "S13", "has_36_agreement", "11:30"))


def test_a_misspelt_choice_of_models_is_refused_and_not_taken_for_local(tmp_path):
    with pytest.raises(BadInput, match="not 'None'"):
        Embedded(tmp_path, models="None")
