"""Marks, the queue, an owner's answer and the overview on the deployed stack."""

from konkyo.contract.asking import ASK, Question
from konkyo.contract.marks import LIST_MARKS, MARK_ANSWER, NewMark
from konkyo.contract.metrics import Span
from konkyo.contract.overview import OVERVIEW
from konkyo.contract.review import ANSWER_QUESTION, REVIEW_QUEUE, OwnersAnswer, QueueQuery
from konkyo.contract.traces import TraceId
from tests.feedback.support import ANSWERS
from tests.stack.deployed import DEMO


def test_a_deferred_question_is_answered_asserted_reported_and_counted(stack):
    call, (question, answer, [reworded]) = stack.client.call, ANSWERS[0]
    deferred = call(ASK, Question(text=question))
    since = deferred.time.date()
    assert any(deferred.trace_id in group.trace_ids for group in call(REVIEW_QUEUE, QueueQuery(since=since)).groups)
    try:
        done = call(ANSWER_QUESTION, OwnersAnswer(question=question, answer=answer, trace_ids=[deferred.trace_id]))
        asserted = call(ASK, Question(text=reworded))
    finally:
        stack.load(DEMO)
    assert (done.closed, asserted.decision.decision_type, asserted.generated_response) == (1, "assert", answer)

    mark = call(MARK_ANSWER, NewMark(trace_id=asserted.trace_id, right=False, comment="The rack has moved"))
    assert call(LIST_MARKS, TraceId(trace_id=asserted.trace_id)).marks == [mark]
    queue = call(REVIEW_QUEUE, QueueQuery(since=since))
    assert queue.reports[0].mark == mark
    assert not any(deferred.trace_id in group.trace_ids for group in queue.groups)
    figures = call(OVERVIEW, Span(since=since)).overall
    assert min(figures.wrong, figures.decisions["assert"], figures.decisions["defer"]) >= 1
