"""Many checks in order, in this process. Each passes the stages and has a record of its own, but they share writes."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Generic, NamedTuple, TypeVar, cast

from pydantic import JsonValue

from konkyo.audit.chain import ATTEMPTS, BUSY, Event, Stale, pause
from konkyo.audit.totals import Books, Claims, Earlier
from konkyo.base.errors import KonkyoError, Unavailable, error_for
from konkyo.contract.evaluating import Subject, Verdict
from konkyo.pipeline.context import Context
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.recording import event_of
from konkyo.pipeline.state import Request, State
from konkyo.pipeline.step import advance
from konkyo.pipeline.table import FIRST, LAST, Stage
from konkyo.rules.findings import Found
from konkyo.rules.reasons import Worded
from konkyo.rules.subjects import ReadSubject

T = TypeVar("T")

GROUP_SECONDS = 1.0
"""The longest that a row waits for others to share its write."""


class Checked(NamedTuple):
    verdict: Verdict
    read: ReadSubject | None
    found: Found


class _RowContext(Context):
    look: Callable[[Claims], Earlier]

    def earlier_claims(self, claims: Claims) -> Earlier:
        return self.look(claims)


class Batch(Generic[T]):
    def __init__(
        self,
        engine: Engine,
        subjects: Sequence[Subject],
        request_for: Callable[[Subject], Request],
        describe: Callable[[int, Checked], T],
        *,
        books: bool,
    ) -> None:
        """`describe` keeps what is wanted of a subject's check, which is large. It is given the subject's place."""
        self._engine = engine
        self._subjects = subjects
        self._request_for = request_for
        self._describe = describe
        self._books = Books(engine.store.catalog)
        self._supposed = Books(engine.store.catalog) if not books or any(each.as_of for each in subjects) else None
        """For advisory rows: the totals as they would be if every row counted. It is never written."""
        self._rows_of: dict[str, list[tuple[int, str]]] = defaultdict(list)
        """By claim, the rows that had it, and their traces."""
        self._worded: Worded = {}
        self._pinned: dict[str, JsonValue] = {}
        """Every row has the versions of the first, and the time of the first in its group."""

    def __iter__(self) -> Iterator[T | KonkyoError]:
        """One for each subject, once its record is durable."""
        done = lost = 0
        try:
            while done < len(self._subjects):
                outcomes, events = self._run_group(done, max(1, self._engine.store.log.batch >> lost))
                if self._record(events):
                    yield from outcomes
                    done, lost = done + len(outcomes), 0
                elif (lost := lost + 1) < ATTEMPTS:
                    pause(lost)
                else:
                    raise Unavailable(BUSY)
        except Unavailable as error:
            yield from [error] * (len(self._subjects) - done)

    def _run_group(self, start: int, most: int) -> tuple[list[T | KonkyoError], list[Event]]:
        outcomes: list[T | KonkyoError] = []
        events, until = [], time.monotonic() + GROUP_SECONDS
        self._pinned.pop("clock", None)
        for row, subject in enumerate(self._subjects[start : start + most], start):
            try:
                state = State(request=self._request_for(subject), steps=[], observations=dict(self._pinned))
            except KonkyoError as refusal:
                outcomes.append(refusal)
                continue
            outcomes.append(self._run(row, state))
            events.append(event_of(state))
            if time.monotonic() > until:
                break
        return outcomes, events

    def _run(self, row: int, state: State) -> T | KonkyoError:
        request, context = state.request, _RowContext(self._engine, state)
        context.look, context.worded = partial(self._look, row, request), self._worded
        stage: Stage | None = FIRST
        while stage and stage is not LAST:
            stage = advance(stage, state, context)
        self._pinned = {key: state.observations[key] for key in ("clock", "versions") if key in state.observations}
        if failure := state.failure:
            return error_for(failure.status, failure.message, trace_id=request.trace_id)
        verdict, read = cast(Verdict, state.reply), context.read_subject
        if read and read.earlier:
            for books in filter(None, (self._books if read.earlier.books else None, self._supposed)):
                books.enter(read.earlier.claims, request.trace_id, counted=verdict.may_proceed)
        return self._describe(row, Checked(verdict, read, state.validated.marks if state.validated else ()))

    def _look(self, row: int, request: Request, claims: Claims) -> Earlier:
        """A claim that an earlier row had does not replace that row. It is one more, and is said to repeat it."""
        distinct, repeats = {}, None
        for key, shares in claims.items():
            rows = self._rows_of[key]
            while rows and rows[-1][0] >= row:
                rows.pop()
            repeats = rows[0][1] if rows else repeats
            distinct[f"{key}/{len(rows)}" if rows else key] = shares
            rows.append((row, request.trace_id))
        entered = request.books and not request.input.as_of
        books = self._books if entered else self._supposed or self._books
        return books.look(distinct, books=entered, repeats=repeats)

    def _record(self, events: Sequence[Event]) -> bool:
        """False if another check changed one of their totals first. They are then run again."""
        if events:
            try:
                self._engine.chain.append_together([*events[:-1], replace(events[-1], items=self._books.items())])
            except Stale:
                self._books = Books(self._engine.store.catalog)
                return False
            self._books.written()
        return True
