"""Running a request through the state machine."""

import json
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from botocore.exceptions import ReadTimeoutError

from konkyo.aws import progress, telemetry
from konkyo.aws.envelope import Outcome, discard, enclose
from konkyo.base.errors import PastDeadline, Unavailable
from konkyo.contract.traces import Reply
from konkyo.pipeline.runner import Watcher
from konkyo.pipeline.state import Request, State
from konkyo.pipeline.table import FIRST
from konkyo.storage.aws.clients import Clients, translated
from konkyo.storage.protocols import Store

DEADLINE_SECONDS = 25
POLL_SECONDS = 0.1
WAIT_SECONDS = DEADLINE_SECONDS + 2
"""Short of the gateway's 29 seconds, so that the caller hears of a time-out from us, with its trace id."""


class StepFunctionsRunner:
    seconds = float(DEADLINE_SECONDS)

    def __init__(self, clients: Clients, machine: str, store: Store) -> None:
        self._clients = clients
        self._machine = machine
        self._blobs = store.blobs
        self._catalog = store.catalog

    def run(self, request: Request, watch: Watcher | None = None) -> Reply | None:
        telemetry.correlate(request.trace_id)
        envelope = enclose(State(request=request), FIRST, self._blobs)
        name = request.trace_id
        given = envelope.model_copy(update={"watched": bool(watch)}).model_dump_json()
        try:
            output, told = self._follow(name, given, watch) if watch else (self._execute(name, given), 0)
        except (PastDeadline, Unavailable) as error:
            telemetry.logger.error(error.message)
            telemetry.measure("Failures")
            discard(request.trace_id, self._blobs)
            raise
        outcome = Outcome.model_validate_json(output["outcome"])
        if watch:
            for step in outcome.steps[told:]:
                watch(step)
        return outcome.reply

    def _follow(self, name: str, given: str, watch: Watcher) -> tuple[Any, int]:
        """The output, and how many steps were passed on while the machine ran."""
        told = 0
        with ThreadPoolExecutor(1) as thread:
            execution = thread.submit(self._execute, name, given)
            while wait([execution], POLL_SECONDS).not_done:
                for step in progress.steps_after(self._catalog, name, told):
                    watch(step)
                    told += 1
        return execution.result(), told

    def _execute(self, name: str, given: str) -> Any:
        """The SDK may send it twice. Both runs then have one trace id, and the log takes only the first to end."""
        client = self._clients("stepfunctions", WAIT_SECONDS)
        with translated():
            try:
                execution = client.start_sync_execution(stateMachineArn=self._machine, name=name, input=given)
            except ReadTimeoutError:
                raise PastDeadline("The request ran out of time.") from None
        # A run that fails is still a successful call.
        if execution["status"] != "SUCCEEDED":
            raise Unavailable(f"The run did not reach its end ({execution.get('error') or execution['status']}).")
        return json.loads(execution["output"])
