"""Scheduled verification. Each run checks what is new, then carries the full sweep on from where it stopped."""

import time
from contextlib import suppress
from datetime import datetime
from typing import Literal

from konkyo.audit.sealing import Break, unsealed
from konkyo.audit.sweep import sweep
from konkyo.audit.tree import BadSeal, Tree
from konkyo.base import clock
from konkyo.base.errors import Unavailable
from konkyo.base.model import Model
from konkyo.contract.audit import Cursor, Problem, Watch, merged
from konkyo.storage.protocols import Store
from konkyo.storage.working import WorkingRow

SPACE, KEY = "audit", "watch"
STALE_SECONDS = 600


class _State(Model):
    format: Literal[1] = 1
    last_run: datetime | None = None
    problems: list[Problem] = []
    """A problem stays until a full pass no longer finds it."""
    unsealed_seconds: float = 0
    news: Cursor | None = None
    full_pass: datetime | None = None
    pass_began: datetime | None = None
    pass_cursor: Cursor | None = None
    pass_problems: list[Problem] = []


def watch(store: Store, seconds: float) -> Watch:
    give_up = time.monotonic() + seconds
    row = _row(store)
    state = row.value
    began = state.pass_began or clock.now()
    tree = Tree(store)
    waiting, fresh = _heads(store, tree)
    news = Cursor(seal=tree.last, good=tree.last)
    # The first run has no need of this: its full pass starts with everything.
    if state.news:
        part = sweep(store, state.news, seconds / 2, log_only=True)
        fresh, news = merged(fresh, part.problems), part.next or Cursor(seal=part.seals, good=part.seals)
    part = sweep(store, state.pass_cursor, give_up - time.monotonic())
    found = merged(state.pass_problems, part.problems)
    state = _State(
        last_run=clock.now(),
        problems=merged(found, fresh, state.problems if part.next else []),
        unsealed_seconds=waiting,
        news=news,
        # Its start, as that is when its first record was last seen whole.
        full_pass=state.full_pass if part.next else began,
        pass_began=began if part.next else None,
        pass_cursor=part.next,
        pass_problems=found if part.next else [],
    )
    row.save(state)
    return _report(state)


def note(store: Store, problems: list[Problem], *, complete: bool = False) -> None:
    """Keep what a verification on request found. One that was `complete` also ends the problems that it did not."""
    with suppress(Unavailable):
        state = (row := _row(store)).value
        found = problems if complete else merged(state.problems, problems)
        in_pass = merged([] if complete else state.pass_problems, problems) if state.pass_cursor else []
        row.save(state.model_copy(update={"problems": found, "pass_problems": in_pass}))


def status(store: Store) -> Watch:
    return _report(_row(store).value)


def _heads(store: Store, tree: Tree) -> tuple[float, list[Problem]]:
    """How long the oldest unsealed record has waited, and the shards that no longer end as sealed."""
    try:
        latest = tree.latest()
    except BadSeal as error:
        return 0, [error.problem]
    now, waiting, problems = clock.now(), 0.0, []
    for shard in range(store.log.shards):
        try:
            if record := next(unsealed(store.log, shard, latest), None):
                waiting = max(waiting, (now - datetime.fromisoformat(record.time)).total_seconds())
        except Break as error:
            problems.append(error.problem)
    return waiting, problems


def _row(store: Store) -> WorkingRow[_State]:
    return WorkingRow(store.catalog, SPACE, KEY, _State())


def _report(state: _State) -> Watch:
    stale = state.unsealed_seconds > STALE_SECONDS
    return Watch(
        ok=not (state.problems or stale) if state.last_run or state.problems else None,
        last_run=state.last_run,
        problems=state.problems,
        unsealed_seconds=state.unsealed_seconds,
        stale=stale,
        full_pass=state.full_pass,
        full_pass_age_seconds=(clock.now() - state.full_pass).total_seconds() if state.full_pass else None,
    )
