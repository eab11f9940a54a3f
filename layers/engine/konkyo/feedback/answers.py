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
from konkyo.contract.audiences import Reader
from konkyo.contract.knowledge import File, Upload
from konkyo.contract.operation import Caller, Progress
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
    engine: Engine, given: OwnersAnswer, traces: Iterable[Recording], owner: Caller, progress: Progress
) -> Answered:
    """A trace leaves the queue only if its own wording is now asserted: a group may hold a question that differs."""
    own = (Question(text=text) for text in (given.question, *given.rewordings))
    author, reader = owner.name, Reader.of(owner)
    asked: dict[Question, tuple[str, Reader, list[str]]] = {question: (author, reader, []) for question in own}
    for recording in traces:
        if not isinstance(question := recording.exchange().input, Question):
            raise BadInput(f"Trace {recording.record.id} is a rule check, and not a question.")
        asker = recording.working().reader
        _, _, trace_ids = asked.setdefault(question, (recording.caller, asker.limited_to(reader), []))
        # For someone outside its audience, the question is still unanswered.
        trace_ids += [recording.record.id] if asker.may_read(given.audience or ()) else []

    # Named by its question, so that answering again revises the answer and does not contradict it.
    name = "\n".join((plain(given.question), *(given.audience or ())))
    entry_id = f"answer-{digest(name.encode())[:12]}"
    change = engine.library.of(owner).add(_upload(given, entry_id, author, engine.today()), author, progress)

    retried: list[Retried] = []
    settled: list[str] = []
    with scratch_engine(engine) as scratch:
        for question, (caller, asker, trace_ids) in islice(asked.items(), MOST_RETRIED):
            progress("Asking again", len(retried), min(len(asked), MOST_RETRIED))
            retried.append(_retry(scratch, question, caller, asker, entry_id))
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
    return Upload(files=[File(name=f"answers/{entry_id}.json", data=to_json([entry]))], audience=given.audience)


def _retry(engine: Engine, question: Question, caller: str, asker: Reader, entry_id: str) -> Retried:
    request = Request(
        trace_id=clock.new_id(),
        caller=caller,
        groups=asker.groups,
        reads_all=asker.everything,
        deadline=math.inf,
        input=question,
    )
    done = run(engine, request, {}, live=True)
    decision = done.outcome.decision
    evidence = done.reply.evidence if isinstance(done.reply, Answer) else []
    answered = decision == "assert" and evidence[0].id.partition("#")[0] == entry_id
    return Retried(text=question.text, decision=decision, answered=answered)
