"""Streaming, JSON-RPC and MCP on the deployed stack."""

import json
import os
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx
import pytest

from konkyo.api.server import bind
from konkyo.aws import progress
from konkyo.aws.sam import Sam
from konkyo.aws.stack import Stack
from tests.stack import built
from tests.stack.deployed import konkyo_deploy
from tests.stack.emulator import tool
from tests.stack.storage import Storage
from tests.ways import CAPITAL, JUST_OVER, STAGES, TOKYO, events, message, over_http, over_stdio, use_every_tool

STREAM = "/api/v1/ask/stream"
SECOND = ("--stack", "unverified", "--time-zone", "UTC", "--models", "none")


def progress_rows(stack, trace_id):
    rows = stack.storage.rows(stack.storage.resources.catalog_table)
    return [row for row in rows if row["space"] == progress.SPACE.format(trace_id)]


def test_without_the_adapter_the_events_come_all_at_once(stack):
    *steps, answer = stack.client.stream(**CAPITAL)
    assert ([step.stage for step in steps], answer.generated_response) == (STAGES, TOKYO)
    assert stack.http.post(STREAM, json={"text": " "}).status_code == 422


def test_progress_is_written_only_when_watched_holds_no_text_and_expires(stack):
    assert progress_rows(stack, stack.client.ask(**CAPITAL).trace_id) == []
    *_, answer = stack.client.stream(**CAPITAL)
    rows = progress_rows(stack, answer.trace_id)
    assert [sorted(json.loads(row["value"])) for row in rows] == [["ms", "name", "stage"]] * 12
    assert all(row["expires"] < time.time() + 600 for row in rows)


def test_json_rpc_translates_runs_and_keeps_digits_in_a_batch(stack):
    envelope = stack.http.post("/rpc", json=message("mythic.translate", CAPITAL)).json()["result"]
    batch = [message("mythic.run", {"envelope": envelope}), message("mythic.evaluate", "?", 2)]
    answer, verdict = stack.http.post("/rpc", content=json.dumps(batch).replace('"?"', JUST_OVER)).json()
    assert (answer["result"]["generated_response"], verdict["result"]["verdict"]) == (TOKYO, "DENY")


def test_the_official_mcp_client_works_twice_on_a_warm_function(stack):
    for mode in ("auto", "legacy"):
        over_http(stack.url, stack.key, use_every_tool, mode)
    logged = (json.loads(line) for line in stack.logs().splitlines() if '"message":"request"' in line)
    assert not any(each["cold_start"] for each in [each for each in logged if "cold_start" in each][-10:])


def test_mcp_never_holds_a_stream_open_which_the_gateway_could_only_buffer(stack):
    accept = {"Accept": "application/json, text/event-stream"}
    assert stack.http.get("/mcp", headers=accept).status_code == 405
    told = stack.http.post("/mcp", json={"jsonrpc": "2.0", "method": "notifications/initialized"}, headers=accept)
    assert (told.status_code, told.content) == (202, b"")
    meta = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
    listen = message("subscriptions/listen", {"_meta": meta, "notifications": {"toolsListChanged": True}})
    headers = accept | {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "subscriptions/listen"}
    assert stack.http.post("/mcp", json=listen, headers=headers).json()["error"]["code"] == -32601


def test_mcp_over_stdio_reaches_a_deployment(stack):
    over_stdio(["--url", stack.url, "--key", stack.key], use_every_tool)


def stored_things(emulator):
    keys = [
        emulator.client("kms").describe_key(KeyId=key["KeyId"]) for key in emulator.client("kms").list_keys()["Keys"]
    ]
    return (
        emulator.client("dynamodb").list_tables()["TableNames"],
        [bucket["Name"] for bucket in emulator.client("s3").list_buckets()["Buckets"]],
        [key["KeyMetadata"]["KeyId"] for key in keys if key["KeyMetadata"]["KeyState"] == "Enabled"],
        [each["StackName"] for each in emulator.client("cloudformation").describe_stacks()["Stacks"]],
    )


def test_a_creation_that_cloudfront_refuses_leaves_nothing_and_names_the_way_round(stack):
    before = stored_things(stack.emulator)
    done = konkyo_deploy(stack.emulator, *SECOND)
    assert (done.returncode, "--parameter CloudFront=false" in done.stderr) == (1, True), done.stderr[-3000:]
    assert stored_things(stack.emulator) == before


@pytest.fixture
def with_adapter(stack):
    """A second stack, with no CloudFront. The emulator makes the streaming function and its route, but runs neither."""
    adapter = f"WebAdapter={Sam().parameters()['WebAdapter']}"
    done = konkyo_deploy(stack.emulator, *SECOND, "--parameter", adapter, "--parameter", "CloudFront=false")
    assert done.stdout, done.stderr[-3000:]
    made = json.loads(done.stdout)
    failed = [each["check"] for each in made["findings"] if each["result"] == "failed"]
    assert (done.returncode, failed) == (1, ["stream"]), made
    formation, name = stack.emulator.client("cloudformation"), SECOND[1]
    listed = formation.get_paginator("list_stack_resources").paginate(StackName=name).search("StackResourceSummaries")
    ids = {each["LogicalResourceId"]: each["PhysicalResourceId"] for each in listed}
    yield ids, made["key"], Storage(stack.emulator, Stack.find(stack.emulator.clients, name).resources).open().log
    formation.delete_stack(StackName=name)


@contextmanager
def stream_server(stack, function, key):
    """Started as Lambda would: by its wrapper, with its own variables, role and layers, and nothing else."""
    iam, role = stack.emulator.client("iam"), function["Role"].rpartition("/")[2]
    trust = {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": "*"}}
    iam.update_assume_role_policy(RoleName=role, PolicyDocument=json.dumps({"Statement": [trust]}))
    keys = stack.emulator.client("sts").assume_role(RoleArn=function["Role"], RoleSessionName="test")["Credentials"]
    with bind("127.0.0.1", 0) as free:
        port = free.getsockname()[1]
    bare = stack.emulator.scratch / "bare"
    subprocess.run([tool("sam", "python"), "-m", "venv", "--without-pip", bare], check=True)
    variables = function["Environment"]["Variables"]
    layers = ("EngineLayer", "BaseLayer", "WebLayer", "ReadersLayer")
    environment = stack.emulator.environment() | variables
    environment |= {
        "AWS_ACCESS_KEY_ID": keys["AccessKeyId"],
        "AWS_SECRET_ACCESS_KEY": keys["SecretAccessKey"],
        "AWS_SESSION_TOKEN": keys["SessionToken"],
        "AWS_LWA_PORT": str(port),
        "PATH": str(bare / "bin"),
        "PYTHONPATH": os.pathsep.join(str(built.BUILD / layer / "python") for layer in layers),
    }
    wrapper = variables["AWS_LAMBDA_EXEC_WRAPPER"].replace("/var/task", str(built.BUILD / "StreamFunction"))
    with (
        subprocess.Popen([wrapper], env=environment, cwd=bare) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", headers={"X-API-Key": key}, timeout=60) as http,
    ):
        try:
            while process.poll() is None:
                with suppress(httpx.ConnectError):
                    assert http.get(variables["AWS_LWA_READINESS_CHECK_PATH"]).status_code == 200
                    break
                time.sleep(0.1)
            yield http
        finally:
            process.terminate()


def test_the_streaming_function_sends_stages_while_the_machine_runs(stack, with_adapter):
    ids, key, log = with_adapter
    function = stack.emulator.client("lambda").get_function_configuration(FunctionName=ids["StreamFunction"])
    routes = stack.emulator.client("apigateway").get_resources(restApiId=ids["Gateway"], embed=["methods"])
    [route] = (each for each in routes["items"] if each["path"] == STREAM)
    uri = route["resourceMethods"]["POST"]["methodIntegration"]["uri"]
    assert uri.endswith(f"{function['FunctionName']}/response-streaming-invocations")

    with stream_server(stack, function, key) as http:
        assert http.post(function["Environment"]["Variables"]["AWS_LWA_PASS_THROUGH_PATH"]).status_code == 200
        assert http.post(STREAM, json=CAPITAL, headers={"X-API-Key": "wrong"}).status_code == 401
        with http.stream("POST", STREAM, json=CAPITAL) as response:
            arriving = events(response)
            first, newest_then = next(arriving), next(log.recent(["answer"]), None)
            *rest, (name, answer) = arriving
    assert [data["stage"] for _, data in (first, *rest)] == STAGES
    assert (name, answer["decision"]["decision_type"]) == ("result", "defer")
    assert log.find(answer["trace_id"]) not in (None, newest_then), "the first event came only after the record"
