"""An owner's answer as a knowledge file. It is versioned, retired and purged like any other."""

from collections.abc import Iterable, Mapping
from datetime import date
from itertools import count, islice

from pydantic_core import to_json

from konkyo.base.canonical import digest
from konkyo.base.errors import BadInput, NotFound
from konkyo.base.text import language_of
from konkyo.contract.asking import Answer, Question
from konkyo.contract.audiences import Reader
from konkyo.contract.entries import Entry, Passage
from konkyo.contract.knowledge import File, Upload
from konkyo.contract.operation import Caller, Progress
from konkyo.contract.review import Answered, HeldAnswer, OwnersAnswer, Retried
from konkyo.feedback.closures import close
from konkyo.feedback.grouping import plain
from konkyo.feedback.held import file_of, held_answers
from konkyo.feedback.rechecking import ask_again
from konkyo.knowledge.answers import Subject
from konkyo.knowledge.search import Query
from konkyo.knowledge.versions import WORDINGS, KnowledgeVersions
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.recording import Recording
from konkyo.replay.scratch import scratch_engine

MOST_RETRIED = 30
MOST_WORDINGS = 5
MOST_COMPARED = 10
_CREDIT = {"en": "Answered by {author} on {day}", "ja": "{author} の回答（{day}）"}


def publish(
    engine: Engine,
    knowledge: KnowledgeVersions,
    given: OwnersAnswer,
    traces: Iterable[Recording],
    owner: Caller,
    progress: Progress,
) -> Answered:
    """A trace leaves the queue only if its own wording is now asserted: a group may hold a question that differs."""
    own = (Question(text=text) for text in (given.question, *given.rewordings))
    author, reader = owner.name, Reader.of(owner)
    asked: dict[Question, tuple[str, Reader, list[str]]] = {question: (author, reader, []) for question in own}
    quoted: list[str] = []
    for recording in traces:
        if not isinstance(question := recording.exchange().input, Question):
            raise BadInput(f"Trace {recording.record.id} is a rule check, and not a question.")
        if isinstance(reply := recording.exchange().reply, Answer) and reply.decision.decision_type in (
            "assert",
            "hedge",
        ):
            quoted += (_entry_id(each.id) for each in reply.evidence[:1])
        asker = recording.working().reader
        _, _, trace_ids = asked.setdefault(question, (recording.caller, asker.limited_to(reader), []))
        # For someone outside its audience, the question is still unanswered.
        trace_ids += [recording.record.id] if asker.may_read(given.audience or ()) else []

    held = {each.entry_id: each for each in held_answers(knowledge, engine.register("knowledge").version())}
    given, entry_id = _revising(given, held, quoted, engine.today())
    change = engine.library.of(owner).add(_upload(given, entry_id, author, engine.today()), author, progress)

    retried: list[Retried] = []
    settled: list[str] = []
    with scratch_engine(engine) as scratch:
        for question, (caller, asker, trace_ids) in islice(asked.items(), MOST_RETRIED):
            progress("Asking again", len(retried), min(len(asked), MOST_RETRIED))
            retried.append(_retry(scratch, question, caller, asker, entry_id))
            settled += trace_ids if retried[-1].answered else []
    files = engine.knowledge.manifest(change.version).documents
    stored = engine.knowledge.document(files[file_of(entry_id)]).current()[-1]
    against = _contradicting(engine, change.version, stored.model_copy(update={"id": entry_id}), reader)
    close(engine.chain, author, settled, entry_id)
    return Answered(entry_id=entry_id, change=change, retried=retried, closed=len(settled), contradicts=against)


def _revising(
    given: OwnersAnswer, held: Mapping[str, HeldAnswer], quoted: list[str], today: date
) -> tuple[OwnersAnswer, str]:
    """The answer that this one revises, or else a new id: two answers to one question would contradict each other."""
    if given.replaces and given.replaces not in held:
        raise NotFound(f"There is no answer {given.replaces}.")
    wrong = next((held[id] for id in quoted if id in held and given.replaces in (None, id)), None)
    same = (
        each
        for each in held.values()
        if each.audience == (given.audience or ())
        and plain(given.question) in map(plain, (each.question, *each.rewordings))
    )
    if not (earlier := held.get(given.replaces or "") or wrong or next(same, None)):
        name = "\n".join((plain(given.question), *(given.audience or ())))
        # An answer keeps its id when its question is edited, so the one for these words may be taken.
        ids = (f"answer-{digest(name.encode() + bytes(turn))[:12]}" for turn in count())
        return given, next(id for id in ids if id not in held)
    update: dict[str, object] = {"correction": given.correction or wrong is not None}
    if not given.replaces and plain(given.question) != plain(earlier.question):
        update["rewordings"] = [earlier.question, *given.rewordings, *earlier.rewordings][:MOST_WORDINGS]
    since = earlier.unconfirmed_from
    if since and since < today and not (update["correction"] or given.valid_from):
        # The earlier answer must not be asserted for the days since its document changed.
        update["valid_from"] = since
    return given.model_copy(update=update), earlier.entry_id


def _contradicting(engine: Engine, version: str, entry: Entry, reader: Reader) -> list[Passage]:
    subject, text, day = Subject(entry), f"{entry.title} {entry.content}", entry.valid_from or date.min
    query = Query(
        text=text,
        language=language_of(text),
        concepts=subject.concepts,
        as_of=max(day, engine.today()),
        depth=MOST_COMPARED,
        vectors=False,
    )
    index = engine.indexes.open(version)
    near = index.passages([hit.id for hit in index.search(query, None, reader).keyword], reader)
    return [
        each.on(query.as_of) for each in near if _entry_id(each.id) != entry.id and subject.is_contradicted_by(each)
    ]


def _entry_id(passage_id: str) -> str:
    return passage_id.partition("#")[0].partition("@")[0]


def _upload(given: OwnersAnswer, entry_id: str, author: str, day: date) -> Upload:
    # The wordings share one entry: as several they would compete, and lower each other's confidence.
    wordings = dict.fromkeys(" ".join(each.split()) for each in (given.question, *given.rewordings))
    entry = {
        "id": entry_id,
        "title": WORDINGS.join(wordings),
        "content": given.answer,
        "source_uri": _CREDIT[language_of(given.question)].format(author=author, day=day),
    }
    file = File(name=file_of(entry_id), data=to_json([entry]))
    return Upload(files=[file], audience=given.audience, correction=given.correction, valid_from=given.valid_from)


def _retry(engine: Engine, question: Question, caller: str, asker: Reader, entry_id: str) -> Retried:
    done = ask_again(engine, question, caller, asker)
    decision = done.outcome.decision
    evidence = done.reply.evidence if isinstance(done.reply, Answer) else []
    answered = decision == "assert" and _entry_id(evidence[0].id) == entry_id
    return Retried(text=question.text, decision=decision, answered=answered)
