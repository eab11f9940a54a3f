"""Marks, the review queue and the overview. Without the role audit, a reviewer is not told who asked."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from functools import reduce
from itertools import islice, takewhile

from konkyo.answers.sentences import say
from konkyo.audit.tallies import days_between
from konkyo.base import clock
from konkyo.base.errors import Gone
from konkyo.base.text import fold, language_of
from konkyo.contract import review as contract
from konkyo.contract.asking import Answer
from konkyo.contract.audiences import Reader, narrowed
from konkyo.contract.knowledge import Change
from konkyo.contract.marks import LIST_MARKS, MARK_ANSWER, Mark, Marks, NewMark
from konkyo.contract.metrics import Span
from konkyo.contract.operation import Nothing
from konkyo.contract.overview import OVERVIEW, Overview
from konkyo.contract.traces import TraceId
from konkyo.feedback import marks
from konkyo.feedback.closures import answered_since, close, closed_by, closings, reopen
from konkyo.feedback.held import file_of, held_answers
from konkyo.feedback.queue import MAX_EXAMINED, queue
from konkyo.feedback.reading import readable
from konkyo.pipeline.recording import Recording
from konkyo.service.core import Call, handles
from konkyo.service.reviewers import Reviewer

MARKS_LISTED = 50
LISTED = 200
TOLD_FOR = timedelta(days=30)


@handles(MARK_ANSWER)
def mark(call: Call, given: NewMark) -> Mark:
    engine = call.engine
    if call.caller.may("edit"):
        recording = Reviewer(call).find(given.trace_id)
    else:
        recording = Recording.find(engine.store.log, given.trace_id, call.caller.name)
    return marks.mark(engine.store, engine.chain, given, recording.exchange().reply, call.caller)


@handles(LIST_MARKS)
def list_marks(call: Call, wanted: TraceId) -> Marks:
    Recording.find(call.engine.store.log, wanted.trace_id, call.sees_only)
    return Marks(marks=list(islice(marks.of_trace(call.engine.store, wanted.trace_id), MARKS_LISTED)))


@handles(contract.REVIEW_QUEUE)
def list_queue(call: Call, query: contract.QueueQuery) -> contract.Queue:
    engine, version = call.engine, call.engine.register("knowledge").version()
    answers = held_answers(call.knowledge, version, only_unconfirmed=True)
    rules = (
        contract.OutdatedRule(
            rule_id=id, statement=each.rule.statement, source=str(each.rule.source), unconfirmed_from=day
        )
        for id, (each, day) in call.ledger().unconfirmed(engine.today()).items()
    )
    outdated = {"outdated_answers": list(islice(answers, LISTED)), "outdated_rules": list(islice(rules, LISTED))}
    found = _queue(call, query)
    recheck = version if any(_asked_before(call, found, version)) else ""
    return found.model_copy(update={**outdated, "recheck": recheck})


@handles(contract.RECHECK_REVIEW)
def recheck_items(call: Call, query: contract.QueueQuery) -> contract.Rechecked:
    """What an owner has put back stays, whatever the documents seem to say."""
    from konkyo.feedback.rechecking import recheck

    engine = call.engine
    reopened = closings(engine.store, days_between(query.since, None, engine.today())).reopened
    older = _asked_before(call, _queue(call, query), engine.register("knowledge").version())
    traces = (each for each in older if each.record.id not in reopened)
    return contract.Rechecked(answered=list(recheck(engine, traces, call.caller, call.progress)))


@handles(contract.LIST_ANSWERS)
def list_answers(call: Call, query: contract.AnswerQuery) -> contract.HeldAnswers:
    words = fold(query.q or "").split()
    found = (
        each
        for each in held_answers(call.knowledge, call.engine.register("knowledge").version())
        if all(word in fold("\n".join((each.question, *each.rewordings, each.answer))) for word in words)
    )
    page = list(islice(found, query.start, query.start + LISTED + 1))
    return contract.HeldAnswers(answers=page[:LISTED], next=query.start + LISTED if page[LISTED:] else None)


@handles(contract.CONFIRM_ANSWERS)
def confirm_answers(call: Call, wanted: contract.AnswerIds) -> Change:
    return call.library.confirm(list(map(file_of, dict.fromkeys(wanted.entry_ids))), call.caller.name, call.progress)


@handles(contract.CLOSE_REVIEW)
def close_items(call: Call, closing: contract.Closing) -> contract.Closed:
    trace_ids = [each.record.id for each in _recordings(Reviewer(call), closing.trace_ids)]
    return contract.Closed(closed=len(trace_ids), closure_id=close(call.engine.chain, call.caller.name, trace_ids))


@handles(contract.REOPEN_REVIEW)
def reopen_items(call: Call, wanted: contract.Reopening) -> contract.Reopened:
    traces = list(_recordings(Reviewer(call), closed_by(call.engine.store, wanted.closure_id)))
    reopen(call.engine.chain, call.caller.name, wanted.closure_id)
    return contract.Reopened(reopened=len(traces))


@handles(contract.ANSWER_QUESTION)
def answer(call: Call, given: contract.OwnersAnswer) -> contract.Answered:
    from konkyo.feedback.answers import publish

    reviewer = Reviewer(call)
    traces = list(_recordings(reviewer, given.trace_ids))
    audiences = [nearest.audience for nearest in map(reviewer.nearest, traces) if nearest]
    if given.audience is None and any(audiences):
        given = given.model_copy(update={"audience": reduce(narrowed, audiences)})
    return publish(call.engine, call.knowledge, given, traces, call.caller, call.progress)


@handles(contract.MY_ANSWERED)
def answered(call: Call, _: Nothing) -> contract.LateAnswers:
    store, version = call.engine.store, call.engine.register("knowledge").version()
    settled = answered_since(store, clock.stamp(clock.now() - TOLD_FOR))
    if not settled:
        return contract.LateAnswers(answers=[])
    oldest, documents = min(settled), call.knowledge.manifest(version).documents
    own = takewhile(lambda each: each.record.id >= oldest, store.log.recent(["answer"], call.caller.name))
    answers = []
    for recording in readable(each for each in islice(own, MAX_EXAMINED) if each.record.id in settled):
        entry_id, time = settled[recording.record.id]
        held, person = documents.get(file_of(entry_id)), recording.on_behalf_of
        reader = call.reader.limited_to(Reader(groups=person.groups)) if person else call.reader
        question = recording.gist().input.text
        in_doubt = held and held.touch and held.touch.first <= call.engine.today()
        caveat = f"\n{say('unconfirmed', language_of(question))}" if in_doubt else ""
        answers += [
            contract.LateAnswer(
                trace_id=recording.record.id,
                on_behalf_of=person.id if person else None,
                question=question,
                answer=entry.content + caveat,
                source_uri=entry.source_uri,
                time=time,
            )
            for entry in (call.knowledge.document(held).entries if held else ())
            if entry.id == entry_id and reader.may_read(entry.audience)
        ]
    return contract.LateAnswers(answers=sorted(answers, key=lambda each: each.time, reverse=True))


@handles(OVERVIEW)
def show_overview(call: Call, span: Span) -> Overview:
    from konkyo.feedback.activity import overview

    days = days_between(span.since, span.until, call.engine.today())
    return overview(call.engine.store, days, span.period, call.progress)


def _queue(call: Call, query: contract.QueueQuery) -> contract.Queue:
    engine, days = call.engine, days_between(query.since, None, call.engine.today())
    return queue(engine.store, days, query.grouped, Reviewer(call), engine.policies.current().glossary)


def _asked_before(call: Call, found: contract.Queue, version: str) -> Iterator[Recording]:
    """The listed questions that were deferred under another version of the knowledge."""
    trace_ids = (trace_id for group in found.groups for trace_id in group.trace_ids)
    for recording in readable(map(call.engine.store.log.find, trace_ids)):
        if isinstance(reply := recording.exchange().reply, Answer) and reply.versions.knowledge != version:
            yield recording


def _recordings(reviewer: Reviewer, trace_ids: Iterable[str]) -> Iterator[Recording]:
    """A trace that was erased meanwhile has left the queue by itself."""
    for trace_id in dict.fromkeys(trace_ids):
        with suppress(Gone):
            yield reviewer.find(trace_id)
