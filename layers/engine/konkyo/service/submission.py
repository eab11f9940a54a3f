"""Putting a request through the stages so that it is recorded exactly once, however the run ends."""

import time
from typing import overload

from konkyo.base import clock
from konkyo.base.canonical import fingerprint
from konkyo.base.errors import Conflict, KonkyoError, error_for
from konkyo.contract.asking import Answer, Question
from konkyo.contract.evaluating import Subject, Verdict
from konkyo.contract.traces import Input, Reply
from konkyo.pipeline.recording import Recording, event_of
from konkyo.pipeline.runner import Watcher
from konkyo.pipeline.state import Request, State, input_hash
from konkyo.pipeline.step import failure_of
from konkyo.service.core import Call
from konkyo.storage.protocols import AuditLog


@overload
def submit(call: Call, given: Question, watch: Watcher | None = None) -> Answer: ...
@overload
def submit(call: Call, given: Subject, watch: Watcher | None = None) -> Verdict: ...
def submit(call: Call, given: Input, watch: Watcher | None = None) -> Reply:
    log, runner = call.engine.store.log, call.service.runner
    request = Request(
        trace_id=clock.new_id(),
        caller=call.caller.name,
        groups=call.caller.groups,
        reads_all=call.caller.may("audit"),
        marker=fingerprint([call.caller.name, call.request_id]) if call.request_id else None,
        deadline=time.time() + runner.seconds,
        input=given,
    )
    if request.marker and log.marked(request.marker):
        return _recorded(log, request)
    try:
        if reply := runner.run(request, watch):
            return reply
    except Exception as error:
        # The run may have been recorded all the same. Then this append loses, and that outcome stands.
        failure = failure_of(error, "runner", request.trace_id)
        call.engine.chain.append(event_of(State(request=request, failure=failure)))
    return _recorded(log, request)


def _recorded(log: AuditLog, request: Request) -> Reply:
    winner = (request.marker and log.marked(request.marker)) or request.trace_id
    recording = Recording.find(log, winner)
    if recording.working().input_hash != input_hash(request.input):
        raise Conflict("This Idempotency-Key was already used with a different request.")
    exchange = recording.exchange()
    if exchange.failure:
        raise error_for(exchange.failure.status, exchange.failure.message, trace_id=winner)
    if exchange.reply is None:
        raise KonkyoError("The record holds no outcome.", trace_id=winner)
    return exchange.reply
