"""Whether a deployed stack works, from its stages to its public address."""

import json
from collections.abc import Iterator

import httpx2

from konkyo.aws.machine import RUN_SECONDS, WARM_ONLY, left_cold
from konkyo.aws.stack import Stack
from konkyo.base.errors import Unavailable
from konkyo.sdk.checkup import Finding, exercise, findings
from konkyo.sdk.client import TIMEOUT_SECONDS, Client
from konkyo.storage.aws.clients import Clients, translated


def examine_stack(clients: Clients, stack: Stack) -> Iterator[Finding]:
    url = stack.url(clients)
    yield from findings([("stages", lambda: _warm(clients, stack)), ("console", lambda: _console(url))])
    with Client(url, stack.key(clients)) as client:
        yield from exercise(client)


def _warm(clients: Clients, stack: Stack) -> str:
    with translated():
        run = clients("stepfunctions", RUN_SECONDS + 10).start_sync_execution(
            stateMachineArn=stack.outputs["Pipeline"], input=json.dumps(WARM_ONLY)
        )
    if run["status"] != "SUCCEEDED":
        raise Unavailable(f"The state machine did not reach its end ({run.get('error') or run['status']}).")
    if cold := left_cold(run["output"]):
        raise Unavailable(f"{', '.join(cold)} could not start. The functions' log says why.")
    return "all have started"


def _console(url: str) -> str:
    try:
        httpx2.get(f"{url}/", timeout=TIMEOUT_SECONDS).raise_for_status()
    except httpx2.HTTPError as error:
        raise Unavailable(f"{url}/ cannot be loaded: {error}") from None
    return f"{url}/"
