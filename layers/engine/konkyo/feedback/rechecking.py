"""Asking deferred questions again, with no trace, outside model or tool."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from konkyo.base import clock
from konkyo.contract.asking import Answer, Question
from konkyo.contract.audiences import Reader
from konkyo.contract.operation import Caller, Progress
from konkyo.contract.review import NowAnswered
from konkyo.feedback.closures import close
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.recording import Recording
from konkyo.pipeline.state import Request
from konkyo.replay.runs import Run, run
from konkyo.replay.scratch import scratch_engine

MOST_RECHECKED = 200


def ask_again(engine: Engine, question: Question, caller: str, asker: Reader) -> Run:
    request = Request(
        trace_id=clock.new_id(),
        caller=caller,
        groups=asker.groups,
        reads_all=asker.everything,
        deadline=math.inf,
        input=question,
    )
    return run(engine, request, {}, live=True)


def recheck(engine: Engine, traces: Iterable[Recording], owner: Caller, progress: Progress) -> Iterator[NowAnswered]:
    """Each is asked from what both its asker and the owner may read."""
    alike: dict[tuple[Question, Reader], list[Recording]] = defaultdict(list)
    for recording in traces:
        if isinstance(question := (gist := recording.gist()).input, Question):
            bare = Question(text=question.text, as_of=question.as_of, previous_trace_id=gist.follows)
            alike[bare, recording.working().reader.limited_to(Reader.of(owner))].append(recording)
    chosen = list(alike.items())[:MOST_RECHECKED]
    with scratch_engine(engine) as scratch:
        for done, ((question, asker), recordings) in enumerate(chosen):
            progress("Asking again", done, len(chosen))
            reply = ask_again(scratch, question, recordings[0].caller, asker).reply
            if isinstance(reply, Answer) and reply.decision.decision_type == "assert":
                trace_ids = [each.record.id for each in recordings]
                yield NowAnswered(
                    text=question.text,
                    trace_ids=trace_ids,
                    response=reply.generated_response,
                    source_uri=reply.evidence[0].source_uri,
                    closure_id=close(engine.chain, owner.name, trace_ids),
                )
