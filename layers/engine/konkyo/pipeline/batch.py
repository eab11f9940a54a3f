"""Many checks in order, in this process. Each passes the stages and has a record of its own, but they share writes."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

from pydantic import JsonValue

from konkyo.audit.chain import ATTEMPTS, BUSY, Stale, pause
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
from konkyo.rules.subjects import ReadSubject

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


class Batch:
    def __init__(
        self, engine: Engine, subjects: Sequence[Subject], request_for: Callable[[Subject], Request], *, books: bool
    ) -> None:
        self._engine = engine
        self._subjects = subjects
        self._request_for = request_for
        self._books = Books(engine.store.catalog)
        self._supposed = Books(engine.store.catalog) if not books or any(each.as_of for each in subjects) else None
        """For advisory rows: the totals as they would be if every row counted. It is never written."""
        self._rows_of: dict[str, list[tuple[int, str]]] = defaultdict(list)
        """By claim, the rows that had it, and their traces."""
        self._pinned: dict[str, JsonValue] = {}
        """Every row has the versions of the first, and the time of the first in its group."""

    def __iter__(self) -> Iterator[Checked | KonkyoError]:
        """One for each subject, once its record is durable."""
        done = lost = 0
        try:
            while done < len(self._subjects):
                group = self._run_group(done, max(1, self._engine.store.log.batch >> lost))
                if self._record([each for each in group if isinstance(each, tuple)]):
                    yield from (each if isinstance(each, KonkyoError) else _outcome(*each) for each in group)
                    done, lost = done + len(group), 0
                elif (lost := lost + 1) < ATTEMPTS:
                    pause(lost)
                else:
                    raise Unavailable(BUSY)
        except Unavailable as error:
            yield from [error] * (len(self._subjects) - done)

    def _run_group(self, start: int, most: int) -> list[tuple[State, Context] | KonkyoError]:
        group: list[tuple[State, Context] | KonkyoError] = []
        until = time.monotonic() + GROUP_SECONDS
        self._pinned.pop("clock", None)
        for row, subject in enumerate(self._subjects[start : start + most], start):
            try:
                group.append(self._run(row, self._request_for(subject)))
            except KonkyoError as refusal:
                group.append(refusal)
            if time.monotonic() > until:
                break
        return group

    def _run(self, row: int, request: Request) -> tuple[State, Context]:
        state = State(request=request, steps=[], observations=dict(self._pinned))
        context = _RowContext(self._engine, state)
        context.look = lambda claims: self._look(row, request, claims)
        stage: Stage | None = FIRST
        while stage and stage is not LAST:
            stage = advance(stage, state, context)
        self._pinned = {key: state.observations[key] for key in ("clock", "versions") if key in state.observations}
        if isinstance(state.reply, Verdict) and context.read_subject and (earlier := context.read_subject.earlier):
            for books in filter(None, (self._books if earlier.books else None, self._supposed)):
                books.enter(earlier.claims, request.trace_id, counted=state.reply.may_proceed)
        return state, context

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

    def _record(self, runs: Sequence[tuple[State, Context]]) -> bool:
        """False if another check changed one of their totals first. They are then run again."""
        if events := [event_of(state) for state, _ in runs]:
            try:
                self._engine.chain.append_together([*events[:-1], replace(events[-1], items=self._books.items())])
            except Stale:
                self._books = Books(self._engine.store.catalog)
                return False
            self._books.written()
        return True


def _outcome(state: State, context: Context) -> Checked | KonkyoError:
    if failure := state.failure:
        return error_for(failure.status, failure.message, trace_id=state.request.trace_id)
    return Checked(cast(Verdict, state.reply), context.read_subject, state.validated.marks if state.validated else ())
