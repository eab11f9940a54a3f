"""Putting a request through the stages so that it is recorded exactly once, however the run ends."""

import time
from itertools import count
from typing import overload

from konkyo.audit.chain import pause
from konkyo.base import clock
from konkyo.base.canonical import fingerprint
from konkyo.base.errors import Conflict, KonkyoError, NotFound, error_for
from konkyo.contract.asking import Answer, Question, check_length
from konkyo.contract.evaluating import Subject, Verdict
from konkyo.contract.traces import Input, Reply
from konkyo.pipeline.recording import Recording, event_of
from konkyo.pipeline.runner import Watcher
from konkyo.pipeline.state import Request, State, input_hash
from konkyo.pipeline.step import failure_of
from konkyo.service.core import Call
from konkyo.service.delegates import vouched_for
from konkyo.storage.protocols import AuditLog


@overload
def submit(call: Call, given: Question, watch: Watcher | None = None) -> Answer: ...
@overload
def submit(call: Call, given: Subject, watch: Watcher | None = None) -> Verdict: ...
def submit(call: Call, given: Input, watch: Watcher | None = None) -> Reply:
    log, request = call.engine.store.log, request_for(call, given)
    if request.marker and log.marked(request.marker):
        return _recorded(log, request)
    try:
        _check_earlier_turn(log, request)
        # A check that lost a race for a total has no record. Once past its deadline, that failure is recorded.
        for attempt in count():
            if reply := call.service.runner.run(request, watch):
                return reply
            if log.find(request.trace_id) or (request.marker and log.marked(request.marker)):
                break
            pause(attempt)
    except Exception as error:
        # The run may have been recorded all the same. Then this append loses, and that outcome stands.
        failure = failure_of(error, "runner", request.trace_id)
        call.engine.chain.append(event_of(State(request=request, failure=failure)))
    return _recorded(log, request)


def request_for(call: Call, given: Input) -> Request:
    if isinstance(given, Question):
        check_length(given.text)
    call.engine.policies.adopt()
    person = vouched_for(call, given.on_behalf_of) if given.on_behalf_of else None
    return Request(
        trace_id=clock.new_id(),
        caller=call.caller.name,
        on_behalf_of=person,
        groups=(person or call.caller).groups,
        reads_all=not person and call.caller.may("audit"),
        books=call.caller.may("book"),
        marker=fingerprint([call.caller.name, call.request_id]) if call.request_id else None,
        deadline=time.time() + call.service.runner.seconds,
        input=given.model_copy(update={"on_behalf_of": None}) if person else given,
    )


def _check_earlier_turn(log: AuditLog, request: Request) -> None:
    """A delegate's traces are all its own, and still one person must not follow up another's question."""
    earlier = request.input.previous_trace_id if isinstance(request.input, Question) else None
    stored = log.find(earlier) if earlier else None
    if stored and stored.payload and stored.payload.caller == request.caller:
        people = (Recording(stored).on_behalf_of, request.on_behalf_of)
        if len({person.id if person else None for person in people}) > 1:
            raise NotFound(f"There is no trace {earlier}.")


def _recorded(log: AuditLog, request: Request) -> Reply:
    winner = (request.marker and log.marked(request.marker)) or request.trace_id
    recording = Recording.find(log, winner)
    if recording.working().input_hash != input_hash(request.input) or recording.on_behalf_of != request.on_behalf_of:
        raise Conflict("This Idempotency-Key was already used with a different request.")
    exchange = recording.exchange()
    if exchange.failure:
        raise error_for(exchange.failure.status, exchange.failure.message, trace_id=winner)
    if exchange.reply is None:
        raise KonkyoError("The record holds no outcome.", trace_id=winner)
    return exchange.reply
