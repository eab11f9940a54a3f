"""An owner's answer as a knowledge file. It is versioned, retired and purged like any other."""

import math
from collections.abc import Iterable
from datetime import date
from itertools import islice

from pydantic_core import to_json

from konkyo.base import clock
from konkyo.base.canonical import digest
from konkyo.base.errors import BadInput
from konkyo.base.text import language_of
from konkyo.contract.asking import Answer, Question
from konkyo.contract.knowledge import File, Upload
from konkyo.contract.operation import Progress
from konkyo.contract.review import Answered, OwnersAnswer, Retried
from konkyo.feedback.grouping import plain
from konkyo.feedback.queue import close
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.recording import Recording
from konkyo.pipeline.state import Request
from konkyo.replay.runs import run
from konkyo.replay.scratch import scratch_engine

MOST_RETRIED = 30
_CREDIT = {"en": "Answered by {author} on {day}", "ja": "{author} の回答（{day}）"}


def publish(
    engine: Engine, given: OwnersAnswer, traces: Iterable[Recording], author: str, progress: Progress
) -> Answered:
    """A trace leaves the queue only if its own wording is now asserted: a group may hold a question that differs."""
    own = (Question(text=text) for text in (given.question, *given.rewordings))
    asked: dict[Question, tuple[str, list[str]]] = {question: (author, []) for question in own}
    for recording in traces:
        if not isinstance(question := recording.exchange().input, Question):
            raise BadInput(f"Trace {recording.record.id} is a rule check, and not a question.")
        asked.setdefault(question, (recording.caller, []))[1].append(recording.record.id)

    # Named by its question, so that answering again revises the answer and does not contradict it.
    entry_id = f"answer-{digest(plain(given.question).encode())[:12]}"
    change = engine.library.add(_upload(given, entry_id, author, engine.today()), author, progress)

    retried: list[Retried] = []
    settled: list[str] = []
    with scratch_engine(engine) as scratch:
        for question, (caller, trace_ids) in islice(asked.items(), MOST_RETRIED):
            progress("Asking again", len(retried), min(len(asked), MOST_RETRIED))
            retried.append(_retry(scratch, question, caller, entry_id))
            settled += trace_ids if retried[-1].answered else []
    closed = close(engine.chain, author, settled, entry_id)
    return Answered(entry_id=entry_id, change=change, retried=retried, closed=closed)


def _upload(given: OwnersAnswer, entry_id: str, author: str, day: date) -> Upload:
    # The wordings share one entry: as several they would compete, and lower each other's confidence.
    wordings = dict.fromkeys(" ".join(each.split()) for each in (given.question, *given.rewordings))
    entry = {
        "id": entry_id,
        "title": " / ".join(wordings),
        "content": given.answer,
        "source_uri": _CREDIT[language_of(given.question)].format(author=author, day=day),
    }
    return Upload(files=[File(name=f"answers/{entry_id}.json", data=to_json([entry]))])


def _retry(engine: Engine, question: Question, caller: str, entry_id: str) -> Retried:
    done = run(
        engine, Request(trace_id=clock.new_id(), caller=caller, deadline=math.inf, input=question), {}, live=True
    )
    decision = done.outcome.decision
    evidence = done.reply.evidence if isinstance(done.reply, Answer) else []
    answered = decision == "assert" and evidence[0].id.partition("#")[0] == entry_id
    return Retried(text=question.text, decision=decision, answered=answered)
