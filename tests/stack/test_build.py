import json
import socket
import subprocess

import pytest

from konkyo.aws.machine import WARM_ONLY
from konkyo.pipeline.table import STAGES
from tests.stack import built
from tests.stack.emulator import tool
from tests.support import ROOT

LAMBDA_LIMIT_BYTES = 250 * 1024 * 1024
HEAVY = {"numpy", "onnxruntime", "tokenizers", "tantivy", "starlette", "markdown_it", "sqlite3"}


def sample(function):
    return json.loads((ROOT / "events" / f"{function}.json").read_text())


def test_the_template_passes_sams_lint(stack):
    command = [tool("sam", "sam"), "validate", "--lint"]
    done = subprocess.run(command, cwd=ROOT, env=stack.emulator.environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_function_is_within_lambdas_limits(stack):
    for function in built.FUNCTIONS:
        assert built.size(function) < LAMBDA_LIMIT_BYTES
        assert len(built.folders(function)[1:]) <= 5


@pytest.mark.parametrize("function", ["invoke", "check", "end", "api"])
def test_a_function_loads_no_heavy_library_before_it_needs_one(stack, function):
    loaded = built.run(function, f"import {function}; print(*sys.modules)", stack.emulator.environment())
    assert HEAVY & set(loaded.split()) == ({"starlette"} if function == "api" else set())


@pytest.mark.parametrize("function", sorted(set(built.FUNCTIONS) - {"api", "sealer", "verifier", "worker"}))
def test_a_stages_sample_event_runs_without_failure(stack, function):
    event = sample(function)
    result = stack.invoke(function, event)
    state = json.loads(result["outcome" if function == "end" else "state"])
    assert state.get("failure") is None, "if State has changed, run `make events`"
    assert state["steps"][-1]["stage"] == event["next"]


def test_every_stage_can_be_warmed(stack):
    """The state machine carries on when one cannot, so nothing else would notice."""
    assert [stack.invoke(stage.name, WARM_ONLY) for stage in STAGES] == [{}] * len(STAGES)


def test_the_apis_sample_event_is_answered(stack):
    event = json.loads(json.dumps(sample("api")).replace("YOUR-KEY", stack.key))
    response = stack.invoke("api", event)
    assert (response["statusCode"], json.loads(response["body"])["evidence"][0]["id"]) == (200, "geo-001")


def test_the_gateways_own_url_leads_to_the_console_under_it(stack):
    event = sample("api") | {"httpMethod": "GET", "path": "/", "requestContext": {"stage": "live", "path": "/live"}}
    response = stack.invoke("api", event)
    assert (response["statusCode"], response["headers"]["location"]) == (308, "live/")


def test_the_scheduled_sample_events_seal_verify_and_tidy(stack):
    assert stack.invoke("sealer", sample("sealer"))["problems"] == []
    assert stack.invoke("verifier", sample("verifier"))["problems"] == []
    stack.invoke("worker", sample("worker"))
    logs = stack.logs()
    assert all(each in logs for each in ('"ChainBreaks":[0.0]', '"UnsealedAge":', '"message":"upkeep"'))


def test_an_xray_segment_has_the_trace_id_and_no_question(stack):
    event = sample("receive")
    with socket.socket(type=socket.SOCK_DGRAM) as daemon:
        daemon.bind(("127.0.0.1", 0))
        daemon.settimeout(5)
        lambda_environment = {
            "AWS_XRAY_DAEMON_ADDRESS": f"127.0.0.1:{daemon.getsockname()[1]}",
            "LAMBDA_TASK_ROOT": str(ROOT / "functions"),
            "POWERTOOLS_TRACE_DISABLED": "false",
            "_X_AMZN_TRACE_ID": f"Root=1-{'1' * 8}-{'2' * 24};Parent={'3' * 16};Sampled=1",
        }
        function = stack.emulator.client("lambda").get_function_configuration(FunctionName=stack.ids["ReceiveFunction"])
        environment = stack.emulator.environment() | function["Environment"]["Variables"] | lambda_environment
        code = f"import receive, unittest.mock; receive.handler({event!r}, unittest.mock.Mock(spec=None))"
        built.run("receive", code, environment)
        segment = daemon.recv(65536).decode()
    assert f'"trace_id": "{event["trace_id"]}"' in segment
    assert "Canada" not in segment
