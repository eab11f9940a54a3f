"""Past requests, run against the current versions and against proposed ones, by the same engine on the same day."""

import time
from datetime import UTC, date, datetime
from typing import NamedTuple

from pydantic import JsonValue

from konkyo.base.errors import Gone, KonkyoError
from konkyo.contract.audiences import Reader
from konkyo.contract.decisions import Versions
from konkyo.contract.impact import Affected, Impact, Outcome, Proposal
from konkyo.contract.operation import Caller, Progress
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.recording import Recording
from konkyo.pipeline.stages.receive import Reading
from konkyo.pipeline.state import Request, input_hash, need
from konkyo.replay.layers import source_of
from konkyo.replay.proposals import Staged, stage
from konkyo.replay.runs import outcome_of, request_of, run, versions_now
from konkyo.replay.scratch import scratch_engine
from konkyo.storage.protocols import Stored

MAX_SECONDS = 600
"""A page ends well inside the 15 minutes that a Lambda has."""
MAX_BYTES = 3_000_000
"""And fits a Lambda's response."""
MAX_LATER_DAYS = 4
DECIDED_BY = {"knowledge": "answer", "rules": "verdict"}
"""The type of the records that each kind of version has a say in."""


class Shift(NamedTuple):
    day: date
    current: Outcome
    proposed: Outcome


class Trial:
    def __init__(self, engine: Engine, staged: dict[str, Staged], as_of: date | None) -> None:
        self._engine = engine
        self._current = versions_now(engine).model_copy(update={name: each.current for name, each in staged.items()})
        self._proposed = self._current.model_copy(update={name: each.proposed for name, each in staged.items()})
        self._turning = set() if as_of else {day for each in staged.values() for day in each.turning_days}
        first = as_of or engine.today()
        later = sorted(day for day in self._turning if day > first)
        # Without the later days, a post-dated proposal would seem to change nothing.
        self.days = [first, *later[:-1][: MAX_LATER_DAYS - 1], *later[-1:]]
        self._settled: dict[tuple[str, Reader, date], Shift] = {}

    def shift(self, request: Request, asked_on: date) -> Shift | None:
        """The first of the days on which the two versions treat the request differently."""
        days = [request.input.as_of] if request.input.as_of else list(self.days)
        if any(asked_on < day <= self.days[0] for day in self._turning) and not request.input.as_of:
            # The proposal corrects something that counted then and no longer does.
            days.append(asked_on)
        shared: dict[str, JsonValue] = {}
        for day in days:
            if (key := (input_hash(request.input), request.reader, day)) not in self._settled:
                outcomes = (self._outcome(request, day, each, shared) for each in (self._current, self._proposed))
                self._settled[key] = Shift(day, *outcomes)
            if (shift := self._settled[key]).current.differs_from(shift.proposed):
                return shift
        return None

    def _outcome(self, request: Request, day: date, versions: Versions, shared: dict[str, JsonValue]) -> Outcome:
        """Whatever no version decides is observed once and shared, so it cannot be what sets the runs apart."""
        reading = Reading(time=datetime.combine(day, datetime.min.time(), UTC))
        pinned = {"clock": reading.model_dump(mode="json"), "versions": versions.model_dump(mode="json")}
        done = run(self._engine, request, shared | pinned, live=True)
        done.check_reached(request.trace_id)
        shared |= {key: answer for key, answer in done.observations.items() if not source_of(key).versioned}
        return done.outcome


def assess(engine: Engine, proposal: Proposal, editor: Caller, progress: Progress) -> Impact:
    """Without the role audit, others' changes are only counted, and no rerun reads what the editor may not."""
    deadline = time.monotonic() + MAX_SECONDS
    with scratch_engine(engine, models=proposal.knowledge is not None) as scratch:
        staged = stage(scratch, proposal, editor, progress)
        trial = Trial(scratch, staged, proposal.as_of)
        changes: list[Affected] = []
        examined = changed = skipped = size = 0
        last = more = None
        for stored in engine.store.log.recent([DECIDED_BY[name] for name in staged], before=proposal.before):
            if last and (examined == proposal.limit or size > MAX_BYTES or time.monotonic() > deadline):
                more = last
                break
            last = stored.record.id
            progress("Rerunning requests", examined, proposal.limit)
            if (recording := _opened(stored)) is None:
                skipped += 1
                continue
            request = request_of(recording, Reader.of(editor))
            try:
                shift = trial.shift(request, need(recording.exchange().reply).time.date())
            except Gone:
                skipped += 1
                continue
            examined += 1
            changed += shift is not None
            if shift and (editor.may("audit") or editor.name == recording.caller):
                changes.append(_affected(recording, shift))
                size += len(changes[-1].model_dump_json().encode())
    return Impact(
        days=trial.days,
        examined=examined,
        changed=changed,
        changes=changes,
        skipped=skipped,
        next=more,
    )


def _opened(stored: Stored) -> Recording | None:
    try:
        return Recording(stored)
    except KonkyoError:
        return None


def _affected(recording: Recording, shift: Shift) -> Affected:
    exchange = recording.exchange()
    return Affected(
        trace_id=recording.record.id,
        time=recording.record.time,
        caller=recording.caller,
        request=exchange.input.text,
        given=outcome_of(need(exchange.reply)),
        **shift._asdict(),
    )
