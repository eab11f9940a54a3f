"""The queue. Nothing is put in it: it is the traces that ended unsettled, less those that later records dealt with."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import islice, takewhile
from typing import Literal

from konkyo.audit.tallies import Tally
from konkyo.contract.asking import Answer
from konkyo.contract.evaluating import Subject
from konkyo.contract.policy import Glossary
from konkyo.contract.review import Asked, Group, Nearest, Queue, Report, Unconfirmed
from konkyo.feedback import marks
from konkyo.feedback.closures import closings
from konkyo.feedback.grouping import grouped, plain
from konkyo.feedback.reading import readable
from konkyo.pipeline.recording import Recording
from konkyo.storage.protocols import Store, Stored

LISTED = 50
WORDINGS_LISTED = 5
MAX_EXAMINED = 10_000
"""Of each kind, in search of one reviewer's."""


class Remit(ABC):
    """Which items are one reviewer's, and what they may know of each."""

    @abstractmethod
    def knows_asker(self, recording: Recording) -> bool: ...

    @abstractmethod
    def may_read(self, recording: Recording) -> bool: ...

    @abstractmethod
    def owns(self, recording: Recording) -> bool: ...

    @abstractmethod
    def nearest(self, recording: Recording) -> Nearest | None: ...

    def covers(self, recording: Recording) -> bool:
        return self.knows_asker(recording) or (self.may_read(recording) and self.owns(recording))


class DayUnsettled(Tally):
    NAME = "unsettled"
    TYPES = ("answer", "verdict")

    deferred: list[str] = []
    unconfirmed: list[str] = []

    def add(self, store: Store, records: Iterable[Stored]) -> None:
        for recording in readable(records):
            gist = recording.gist()
            if gist.outcome == "defer":
                self.deferred.append(recording.record.id)
            elif gist.outcome == "NEEDS_CONFIRMATION" and gist.reply and not gist.reply.advisory:
                self.unconfirmed.append(recording.record.id)


def queue(store: Store, days: list[date], most: int, remit: Remit, glossary: Glossary) -> Queue:
    """Other owners' items are counted and not listed. Those that the reviewer may not read are not even counted."""
    closed = closings(store, days).closed
    reported = _reported(store, days, closed)
    withheld = 0

    def waiting(kind: Literal["deferred", "unconfirmed"]) -> Iterator[str]:
        for _, tally in DayUnsettled.by_day(store, reversed(days)):
            yield from sorted((each for each in getattr(tally, kind) if each not in closed), reverse=True)

    def visible(trace_ids: Iterable[str]) -> Iterator[Recording]:
        nonlocal withheld
        for recording in readable(map(store.log.find, islice(trace_ids, MAX_EXAMINED))):
            if remit.covers(recording):
                yield recording
            else:
                withheld += remit.may_read(recording)

    deferred = list(islice(visible(waiting("deferred")), most + 1))
    marked = list(islice(visible(reported), LISTED + 1))
    unconfirmed = list(islice(visible(waiting("unconfirmed")), LISTED + 1))
    groups = _groups(store, deferred[:most], remit, glossary)
    return Queue(
        groups=groups[:LISTED],
        more_groups=len(groups[LISTED:]),
        more_questions=len(deferred) > most,
        reports=[report for each in marked[:LISTED] if (report := _report(store, each, closed, remit))],
        more_reports=len(marked) > LISTED,
        cases=[case for each in unconfirmed[:LISTED] if (case := _case(each, remit))],
        more_cases=len(unconfirmed) > LISTED,
        withheld=withheld,
    )


def _reported(store: Store, days: list[date], closed: dict[str, str]) -> list[str]:
    """The traces, by their newest mark. A report that comes after a closure opens the matter again."""
    notes = sorted(note for _, tally in marks.DayMarks.by_day(store, days) for note in tally.marks)
    newest = sorted({note.trace_id: note for note in notes}.values(), reverse=True)
    return [each.trace_id for each in newest if not each.right and each.mark_id > closed.get(each.trace_id, "")]


def _context(store: Store, recording: Recording, remit: Remit) -> tuple[str, ...]:
    """A conversation may have come from a document that the reviewer may not read."""
    earlier = takewhile(lambda each: remit.knows_asker(each) or remit.may_read(each), recording.earlier(store.log))
    return tuple(reversed([each.gist().input.text for each in earlier]))


def _groups(store: Store, newest_first: Sequence[Recording], remit: Remit, glossary: Glossary) -> list[Group]:
    recordings = {each.record.id: each for each in newest_first}
    asked: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
    spellings: dict[str, str] = {}
    latest: dict[str, Asked] = {}
    for each in newest_first:
        own = Asked(text=each.gist().input.text, count=1, trace_id=each.record.id, follows=_context(store, each, remit))
        # The same words after another question are another question.
        text = spellings.setdefault(plain(whole := " ".join((own.text, *own.follows))), whole)
        latest.setdefault(text, own)
        asked[text].append((each.record.id, each.record.time, each.caller))
    groups = []
    for texts in grouped(sorted(asked, key=lambda text: -len(asked[text])), glossary):
        trace_ids, times, callers = zip(*(each for text in texts for each in asked[text]), strict=True)
        wordings = [latest[text].model_copy(update={"count": len(asked[text])}) for text in texts]
        groups.append(
            Group(
                count=len(trace_ids),
                callers=len(set(callers)),
                last_asked=max(times),
                wordings=wordings[:WORDINGS_LISTED],
                trace_ids=list(trace_ids),
                nearest=remit.nearest(recordings[trace_ids[0]]),
            )
        )
    return sorted(groups, key=lambda group: (group.count, group.last_asked), reverse=True)


def _report(store: Store, recording: Recording, closed: dict[str, str], remit: Remit) -> Report | None:
    """Neither an owner who agrees nor a second press of the button takes the place of what the reporter wrote."""
    exchange, since = recording.exchange(), closed.get(recording.record.id, "")
    made = takewhile(lambda each: not each.right and each.mark_id > since, marks.of_trace(store, recording.record.id))
    mark = max(made, key=lambda each: (each.by == recording.caller, bool(each.comment)), default=None)
    if mark is None or not isinstance(answer := exchange.reply, Answer):
        return None
    return Report(
        question=exchange.input.text,
        follows=_context(store, recording, remit),
        response=answer.generated_response,
        decision=answer.decision.decision_type,
        confidence=answer.decision.confidence,
        source_uri=next((each.source_uri for each in answer.evidence), ""),
        mark=mark
        if remit.knows_asker(recording) or mark.by != recording.caller
        else mark.model_copy(update={"by": ""}),
        nearest=remit.nearest(recording),
    )


def _case(recording: Recording, remit: Remit) -> Unconfirmed | None:
    gist, record = recording.gist(), recording.record
    if not (isinstance(gist.input, Subject) and (verdict := gist.reply)):
        return None
    return Unconfirmed(
        trace_id=record.id,
        time=record.time,
        caller=recording.caller if remit.knows_asker(recording) else "",
        subject=gist.input,
        reason=verdict.reason,
        missing=verdict.missing,
        unnamed=verdict.unnamed,
    )
