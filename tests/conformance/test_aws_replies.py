"""Replies that AWS gives and the emulator never does. They are put in under the SDK, so its own retries take part."""

import io
import json
import time

import pytest
from botocore.awsrequest import AWSResponse
from botocore.config import Config
from botocore.exceptions import ConnectionClosedError, ReadTimeoutError
from urllib3 import HTTPResponse

from konkyo.audit.chain import Chain, Event
from konkyo.aws.deploy import Stack
from konkyo.aws.envelope import Outcome
from konkyo.aws.runner import WAIT_SECONDS, StepFunctionsRunner
from konkyo.base import clock
from konkyo.base.errors import BadInput, PastDeadline, Unavailable
from konkyo.contract.asking import Question
from konkyo.pipeline.state import Request
from konkyo.storage.aws import open_store
from konkyo.storage.aws.clients import QUICK, Clients
from konkyo.storage.protocols import Item, Rejected
from tests.stack.storage import Storage

THROTTLED = (400, {"__type": "ThrottlingException"})
CLOSED = ConnectionClosedError(endpoint_url="")


@pytest.fixture(scope="module")
def resources(emulator):
    return Storage.create(emulator).resources


@pytest.fixture
def clients(emulator, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: None)
    config = QUICK.merge(Config(read_timeout=300, inject_host_prefix=False))
    return Clients(emulator.session(), emulator.endpoint, config)


@pytest.fixture
def aws(resources, clients, tmp_path):
    return open_store(resources, clients, tmp_path)


def first(client, operation, *replies):
    """Each reply is an error, (status, body), or a function of the request. Later calls reach the emulator."""
    waiting, sent = list(replies), []

    def answer(request, **_):
        sent.append(request)
        if not waiting:
            return None
        if isinstance(reply := waiting.pop(0), Exception):
            raise reply
        status, body = reply(json.loads(request.body)) if callable(reply) else reply
        raw = io.BytesIO((body if isinstance(body, str) else json.dumps(body)).encode())
        return AWSResponse(request.url, status, {}, HTTPResponse(raw, preload_content=False))

    client.meta.events.register(f"before-send.*.{operation}", answer)
    return sent


def send_twice(client, operation):
    """As the SDK does when a reply is lost."""
    client.meta.events.register_first(f"needs-retry.dynamodb.{operation}", lambda attempts, **_: attempts == 1 or None)
    return first(client, operation)


def event():
    return Event("answer", "ann", {"text": b'"x"'})


def test_a_catalog_write_whose_reply_was_lost_does_not_lose_to_itself(aws, clients):
    sent = send_twice(clients("dynamodb"), "PutItem")
    for revision in (1, 2):
        aws.catalog.put(item := Item("jobs", "one", "running", revision))
    assert (aws.catalog.get("jobs", "one"), len(sent)) == (item, 4)
    with pytest.raises(Rejected):
        aws.catalog.put(item)


def test_a_transaction_is_sent_again_under_the_same_token(aws, clients):
    in_progress = (400, {"__type": "TransactionInProgressException"})
    sent = first(clients("dynamodb"), "ExecuteTransaction", ReadTimeoutError(endpoint_url=""), in_progress)
    assert Chain(aws).append(event())
    assert (len(sent), len({json.loads(each.body)["ClientRequestToken"] for each in sent})) == (3, 1)


@pytest.mark.parametrize("reason", ["ThrottlingError", "TransactionConflict", "DuplicateItem"])
def test_a_cancelled_transaction_is_tried_again_and_recorded_once(aws, clients, reason):
    cancelled = {"__type": "TransactionCanceledException", "CancellationReasons": [{"Code": reason}, {"Code": "None"}]}
    sent = first(clients("dynamodb"), "ExecuteTransaction", (400, cancelled), (400, cancelled))
    assert Chain(aws).append(asked := event())
    assert (len(sent), aws.log.find(asked.id).payload.caller) == (3, "ann")


def test_keys_that_dynamodb_leaves_unprocessed_are_asked_for_again(aws, clients):
    def unprocessed(request):
        return 200, {"Responses": {}, "UnprocessedKeys": request["RequestItems"]}

    Chain(aws).append(asked := event())
    first(clients("dynamodb"), "BatchGetItem", unprocessed, THROTTLED, unprocessed)
    assert aws.log.find(asked.id).payload.caller == "ann"
    first(clients("dynamodb"), "BatchGetItem", *[unprocessed] * 20)
    with pytest.raises(Unavailable, match="throttling"):
        aws.log.find(asked.id)


def test_an_empty_page_is_not_the_end_of_a_list(aws, clients):
    aws.catalog.put(item := Item("paged", "b", "x"))
    first(
        clients("dynamodb"),
        "Query",
        (200, {"Items": [], "LastEvaluatedKey": {"space": {"S": "paged"}, "key": {"S": "a"}}}),
    )
    assert list(aws.catalog.scan("paged")) == [item]


def test_a_cursor_is_never_sent_longer_than_a_key(aws, clients):
    aws.catalog.put(item := Item("long", "問", "x"))
    sent = first(clients("dynamodb"), "Query")
    assert list(aws.catalog.scan("long", "あ" * 1000)) == [item]
    assert len(json.loads(sent[0].body)["ExpressionAttributeValues"][":s0"]["S"].encode()) <= 1024


def test_a_seal_has_the_checksum_that_object_lock_needs_and_outlasts_a_conflict(aws, clients):
    sent = first(clients("s3"), "PutObject", (409, "<Error><Code>ConditionalRequestConflict</Code></Error>"))
    aws.seals.put("seals", 1, b"sealed")
    assert (aws.seals.get("seals", 1), len(sent)) == (b"sealed", 2)
    assert "x-amz-sdk-checksum-algorithm" in sent[1].headers


def test_a_download_that_keeps_breaking_is_an_outage(aws, clients, tmp_path):
    (folder := tmp_path / "model").mkdir()
    (folder / "weights").write_bytes(b"x")
    aws.blobs.put_folder("models/m", folder)

    def broken(params, **_):
        if params["Key"].endswith("weights"):
            raise ReadTimeoutError(endpoint_url="")

    clients("s3").meta.events.register("provide-client-params.s3.GetObject", broken)
    with pytest.raises(Unavailable, match="could not be reached"):
        aws.blobs.folder("models/m")


def run(aws, clients):
    request = Request(trace_id=clock.new_id(), caller="ann", deadline=time.time() + 25, input=Question(text="Who?"))
    return StepFunctionsRunner(clients, "machine", aws).run(request)


@pytest.mark.parametrize("hitch", [CLOSED, THROTTLED], ids=["closed while frozen", "throttled"])
def test_a_run_that_could_not_start_is_started_again(aws, clients, hitch):
    ended = {"status": "SUCCEEDED", "output": json.dumps({"outcome": Outcome(steps=[]).model_dump_json()})}
    sent = first(clients("stepfunctions", WAIT_SECONDS), "StartSyncExecution", hitch, (200, ended))
    assert (run(aws, clients), len(sent)) == (None, 2)


def test_a_run_that_took_all_its_time_is_not_started_again(aws, clients):
    sent = first(clients("stepfunctions", WAIT_SECONDS), "StartSyncExecution", ReadTimeoutError(endpoint_url=""))
    with pytest.raises(PastDeadline):
        run(aws, clients)
    assert len(sent) == 1


def test_a_failed_stack_of_someone_elses_is_not_taken_over(clients):
    stacks = "<Stacks><member><StackStatus>ROLLBACK_COMPLETE</StackStatus></member></Stacks>"
    reply = f"<DescribeStacksResponse><DescribeStacksResult>{stacks}</DescribeStacksResult></DescribeStacksResponse>"
    first(clients("cloudformation"), "DescribeStacks", (200, reply))
    with pytest.raises(BadInput, match="not one of Konkyo's"):
        Stack.find(clients, "konkyo")
