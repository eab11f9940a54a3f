import io
import json
import time
import zipfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from konkyo.aws.envelope import MAX_INLINE_BYTES, enclose
from konkyo.aws.machine import WARM_ONLY
from konkyo.base import clock
from konkyo.contract.asking import Question
from konkyo.pipeline.recording import Recording
from konkyo.pipeline.state import Request, State
from konkyo.pipeline.table import FIRST
from tests.support import ROOT

SECRET = "Is the xylophone budget confidential"
STATE_LIMIT_BYTES = 256 * 1024


@contextmanager
def faulty(stack, name, seconds):
    client, function = stack.emulator.client("lambda"), stack.ids[f"{name.title()}Function"]
    timeout = client.get_function_configuration(FunctionName=function)["Timeout"]

    def install(source, seconds):
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            archive.write(source, f"{name}.py")
        client.update_function_code(FunctionName=function, ZipFile=data.getvalue())
        client.update_function_configuration(FunctionName=function, Timeout=seconds)

    install(Path(__file__).with_name("faults.py"), seconds)
    try:
        yield
    finally:
        install(ROOT / "functions" / f"{name}.py", timeout)


@pytest.fixture(scope="module")
def faults(stack):
    with ExitStack() as installed:
        installed.enter_context(faulty(stack, "emit", 3))
        installed.enter_context(faulty(stack, "end", 20))
        yield


@pytest.mark.parametrize(
    ("fault", "status", "stage"),
    [
        ("emit throws", 500, "S12"),
        ("emit dies", 500, "S12"),
        ("emit is garbled", 500, "S12"),
        ("emit hangs", 504, "S12"),
        ("end throws", 503, "runner"),
    ],
)
def test_a_fault_gives_a_recorded_failure_and_a_5xx_and_logs_no_text(stack, faults, fault, status, stage):
    # The fault before has killed a function, and a slow machine would spend the request's time on starting it.
    for name in ("emit", "end"):
        stack.invoke(name, WARM_ONLY)
    response = stack.http.post("/api/v1/ask", json={"text": f"{SECRET} if {fault}?"})
    problem = response.json()
    assert (response.status_code, response.headers["Content-Type"]) == (status, "application/problem+json"), problem
    trace = stack.http.get(f"/api/v1/traces/{problem['trace_id']}").json()
    assert (trace["reply"], trace["failure"]) == (
        None,
        {"stage": stage, "status": status, "message": problem["detail"]},
    )
    logs = stack.logs()
    assert problem["trace_id"] in logs
    assert "xylophone" not in logs


def run(stack, deadline, **observations):
    """Start the machine as the API does. Gives the record, and the size of each state that the machine carried."""
    question = Question(text="What is the capital of Canada?")
    request = Request(trace_id=clock.new_id(), caller="test", deadline=time.time() + deadline, input=question)
    store, machines = stack.storage.open(), stack.emulator.client("stepfunctions")
    given = enclose(State(request=request, observations=observations), FIRST, store.blobs).model_dump_json()
    execution = machines.start_sync_execution(stateMachineArn=stack.described.outputs["Pipeline"], input=given)
    assert execution["status"] == "SUCCEEDED"
    events = machines.get_execution_history(executionArn=execution["executionArn"], maxResults=1000)["events"]
    carried = [each["stateEnteredEventDetails"]["input"] for each in events if "stateEnteredEventDetails" in each]
    return Recording.find(store.log, request.trace_id), [len(json.dumps(json.loads(each))) for each in carried]


def test_a_run_past_its_deadline_is_recorded_as_timed_out(stack):
    exchange = run(stack, -1)[0].exchange()
    assert (exchange.reply, exchange.failure.status) == (None, 504)


@pytest.mark.parametrize(
    "padding",
    ["x" * (MAX_INLINE_BYTES - 3000), "x" * (STATE_LIMIT_BYTES - 100), '語"' * 30_000],
    ids=["grows past the limit", "just under 256 KiB", "large once escaped"],
)
def test_a_large_state_travels_by_reference_and_leaves_nothing_behind(stack, padding):
    exact = [2**63 + 1, 1e-7, 1.0]
    recording, sizes = run(stack, 25, padding=padding, numbers=exact)
    assert recording.exchange().reply.evidence[0].id == "geo-004"
    assert recording.observations()["padding"] == padding
    assert repr(recording.observations()["numbers"]) == repr(exact)
    assert sizes[-1] < 1000
    assert max(sizes) < MAX_INLINE_BYTES + 1000
    left = stack.emulator.client("s3").list_object_versions(Bucket=stack.storage.resources.data_bucket, Prefix="runs/")
    assert "Versions" not in left
