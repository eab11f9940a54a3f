"""Marks, the review queue and the overview. As everywhere, reading another caller's text needs the role audit."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from konkyo.audit.tallies import days_between
from konkyo.base.errors import Gone
from konkyo.contract import review as contract
from konkyo.contract.marks import LIST_MARKS, MARK_ANSWER, Mark, Marks, NewMark
from konkyo.contract.metrics import Span
from konkyo.contract.overview import OVERVIEW, Overview
from konkyo.contract.traces import TraceId
from konkyo.feedback import marks
from konkyo.pipeline.recording import Recording
from konkyo.service.core import Call, handles

MARKS_LISTED = 50


@handles(MARK_ANSWER)
def mark(call: Call, given: NewMark) -> Mark:
    engine = call.engine
    only = call.sees_only if call.caller.may("edit") else call.caller.name
    reply = Recording.find(engine.store.log, given.trace_id, only).exchange().reply
    return marks.mark(engine.store, engine.chain, given, reply, call.caller)


@handles(LIST_MARKS)
def list_marks(call: Call, wanted: TraceId) -> Marks:
    Recording.find(call.engine.store.log, wanted.trace_id, call.sees_only)
    return Marks(marks=list(islice(marks.of_trace(call.engine.store, wanted.trace_id), MARKS_LISTED)))


@handles(contract.REVIEW_QUEUE)
def list_queue(call: Call, query: contract.QueueQuery) -> contract.Queue:
    from konkyo.feedback.queue import queue

    engine, days = call.engine, days_between(query.since, None, call.engine.today())
    glossary = engine.policies.get(engine.register("policy").version()).glossary
    return queue(engine.store, days, query.grouped, call.sees_only, glossary)


@handles(contract.CLOSE_REVIEW)
def close_items(call: Call, closing: contract.Closing) -> contract.Closed:
    from konkyo.feedback.queue import close

    trace_ids = [each.record.id for each in _recordings(call, closing.trace_ids)]
    return contract.Closed(closed=close(call.engine.chain, call.caller.name, trace_ids))


@handles(contract.ANSWER_QUESTION)
def answer(call: Call, given: contract.OwnersAnswer) -> contract.Answered:
    from konkyo.feedback.answers import publish

    return publish(call.engine, given, _recordings(call, given.trace_ids), call.caller.name, call.progress)


@handles(OVERVIEW)
def show_overview(call: Call, span: Span) -> Overview:
    from konkyo.feedback.activity import overview

    days = days_between(span.since, span.until, call.engine.today())
    return overview(call.engine.store, days, span.period, call.progress)


def _recordings(call: Call, trace_ids: Iterable[str]) -> Iterator[Recording]:
    """A trace that was erased meanwhile has left the queue by itself."""
    for trace_id in dict.fromkeys(trace_ids):
        with suppress(Gone):
            yield Recording.find(call.engine.store.log, trace_id, call.sees_only)
