"""The API function: the same application as `konkyo serve`, behind API Gateway."""

import json
import os
import time
from functools import cache, lru_cache

from aws_lambda_powertools.utilities.parameters import SecretsProvider
from aws_lambda_powertools.utilities.typing import LambdaContext
from mangum import Mangum
from mangum.adapter import DEFAULT_TEXT_MIME_TYPES
from starlette.applications import Starlette

from konkyo.api.access import Access
from konkyo.api.app import create_app
from konkyo.api.lanes import Lanes
from konkyo.api.problems import problem
from konkyo.api.slack import Message
from konkyo.aws import console, telemetry
from konkyo.aws.machine import WARM_ONLY
from konkyo.aws.root import root
from konkyo.aws.runner import WAIT_SECONDS, StepFunctionsRunner
from konkyo.aws.telemetry import Event
from konkyo.contract.problems import MEDIA_TYPE
from konkyo.identity.settings import AccessSettings, in_force
from konkyo.service.core import Service
from konkyo.storage.aws.clients import translated

MAX_BODY_BYTES = 6_000_000
"""Lambda carries 6 MiB each way, headers included."""
UPLOAD_TOO_LARGE = "On AWS a request can have 6 MB. Send a larger one in parts, through /api/v1/uploads."
REPLY_TOO_LARGE = "The response is over the 6 MB that AWS can carry. Ask for less at a time."
SECRET_SECONDS = 60
RUNNING = 4
"""Of a batch, at once. Each takes a copy of a stage, which may have to start, and a new account has ten in all."""
TEXT_TYPES = [*DEFAULT_TEXT_MIME_TYPES, MEDIA_TYPE, "image/svg+xml"]
"""Any other type would be sent as base64, which the gateway passes on undecoded."""


@telemetry.observed
def handler(event: Event, context: LambdaContext) -> Event:
    if event == WARM_ONLY:
        warm()
        return {}
    if message := event.get("slack"):
        application().state.slack.answer(Message.model_validate(message))
        return {}
    if len(event.get("body") or "") > MAX_BODY_BYTES:
        response = _refusal(413, UPLOAD_TOO_LARGE)
    else:
        buffered = Mangum(application(), lifespan="off", text_mime_types=TEXT_TYPES)
        response = console.adapted(event, buffered(event, context))  # type: ignore[arg-type]
        if len(json.dumps(response["body"], ensure_ascii=False).encode()) > MAX_BODY_BYTES:
            response = _refusal(413, REPLY_TOO_LARGE)
    # Not the path or the query, which are the caller's text.
    telemetry.logger.info("request", method=event["httpMethod"], status=response["statusCode"])
    return response


def warm() -> None:
    application()
    root().clients("stepfunctions", WAIT_SECONDS)


def application() -> Starlette:
    owner_key = str(_secrets().get(root().settings.owner_secret, max_age=SECRET_SECONDS))
    return _application(owner_key, _access_settings(int(time.monotonic() // SECRET_SECONDS)))


@lru_cache(1)
def _access_settings(period: int) -> str:
    """Read once in each period. As JSON, which can be a cache's key."""
    return in_force(root().store.catalog).model_dump_json()


@cache
def _secrets() -> SecretsProvider:
    return SecretsProvider(boto3_client=root().clients("secretsmanager"))


@cache
def _service() -> Service:
    here = root()
    return Service(here.engine, StepFunctionsRunner(here.clients, here.settings.pipeline, here.store), _launch)


@lru_cache(1)
def _application(owner_key: str, settings: str) -> Starlette:
    access = Access(owner_key=owner_key, check_origin=False, settings=AccessSettings.model_validate_json(settings))
    return create_app(_service(), access, Lanes(RUNNING), hand_over=_answer_later)


def _launch(_: Service, job_id: str) -> None:
    _invoke(root().settings.worker_function, {"job_id": job_id})


def _answer_later(message: Message) -> None:
    """In a second run of this function, as Lambda freezes this one once Slack has its acknowledgement."""
    function = f"{os.environ['AWS_LAMBDA_FUNCTION_NAME']}:{os.environ['AWS_LAMBDA_FUNCTION_VERSION']}"
    _invoke(function, {"slack": message.model_dump()})


def _invoke(function: str, event: Event) -> None:
    with translated():
        root().clients("lambda").invoke(FunctionName=function, InvocationType="Event", Payload=json.dumps(event))


def _refusal(status: int, detail: str) -> Event:
    body = bytes(problem(status, detail).body).decode()
    return {"statusCode": status, "headers": {"content-type": MEDIA_TYPE}, "body": body}
