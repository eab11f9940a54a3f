"""Work that no request starts. On AWS schedules run it; an embedded server runs it on a thread."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Literal

from konkyo.audit import retention, sealing
from konkyo.audit.watch import watch
from konkyo.base import clock
from konkyo.base.errors import KonkyoError
from konkyo.base.logs import log_safely
from konkyo.base.model import Model
from konkyo.contract.audit import Problem
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.qualifying import keep_current
from konkyo.service import jobs
from konkyo.service.aftermath import TEXT_FREE
from konkyo.service.core import Service
from konkyo.service.pending import drop_lapsed
from konkyo.service.purges import finish_purges
from konkyo.storage.working import WorkingRow

SEAL_SECONDS = 60
WATCH_SECONDS = 3600
BUDGET_SECONDS = 20
UNUSED_INDEX_KEPT = timedelta(hours=1)
"""An index is stored just before its version is published, and read for a while after that is replaced."""

log = logging.getLogger(__name__)


class _Unused(Model):
    format: Literal[1] = 1
    since: dict[str, datetime] = {}


def tidy(service: Service, seconds: float) -> int:
    """Apply the retention period, and finish what erasures and purges could not. Gives how many payloads it erased."""
    engine = service.engine
    count = finish_purges(engine) + retention.expire(engine.store, engine.chain, seconds)
    if count:
        jobs.drop_text(engine.store, TEXT_FREE)
    else:
        jobs.drop_leftovers(engine.store)
    _drop_unused_indexes(engine)
    drop_lapsed(engine)
    engine.follow_clauses()
    return count


def settle(service: Service, seconds: float) -> None:
    _run("Erasure", lambda: tidy(service, seconds))
    _run("Sealing", lambda: sealing.seal(service.engine.store).problems)


@contextmanager
def running(service: Service, interval: float = SEAL_SECONDS) -> Iterator[None]:
    stop = threading.Event()

    def work() -> None:
        from konkyo.feedback.upkeep import keep_up

        due = time.monotonic()
        settle(service, BUDGET_SECONDS)
        while not stop.wait(interval):
            settle(service, BUDGET_SECONDS)
            _run("Tallying", lambda: keep_up(service.engine.store))
            if time.monotonic() >= due:
                due = time.monotonic() + WATCH_SECONDS
                _run("Verification", lambda: watch(service.engine.store, BUDGET_SECONDS).problems)

    def examine() -> None:
        while not stop.wait(WATCH_SECONDS):
            _run("The qualifying exam", lambda: keep_current(service.engine))

    # A sitting takes minutes, which sealing must not wait for.
    threading.Thread(target=examine, name="exam", daemon=True).start()
    thread = threading.Thread(target=work, name="upkeep", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        # Each duty can be cut off safely, so a long one need not hold up a shutdown.
        thread.join(timeout=2)


def _drop_unused_indexes(engine: Engine) -> None:
    """Publishing drops those of earlier versions, but not that of a change which failed or lost a race."""
    row, now = WorkingRow(engine.store.catalog, "upkeep", "indexes", _Unused()), clock.now()
    unused = set(engine.store.blobs.names("indexes")) - {engine.register("knowledge").version(), "empty"}
    seen = _Unused(since={version: row.value.since.get(version, now) for version in unused})
    for version, since in seen.since.items():
        if now - since > UNUSED_INDEX_KEPT:
            engine.indexes.drop(version)
    row.save(seen)


def _run(duty: str, work: Callable[[], list[Problem] | int]) -> None:
    """A failure is logged, and the next turn tries again."""
    try:
        if isinstance(problems := work(), list) and problems:
            log.error("%s found the audit log broken. %s. Run `konkyo audit verify`.", duty, problems[0])
    except KonkyoError as error:
        log.error("%s failed. %s", duty, error.message)
    except Exception as error:
        log_safely(error, duty.lower())
