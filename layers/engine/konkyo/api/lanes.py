"""Where operations run: a few threads for each, behind a queue that is bounded in length and in time."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from konkyo.base.errors import Unavailable

T = TypeVar("T")

RUNNING = 16
WAITING = 512
WAIT_SECONDS = 20.0
BUSY = "The server is busy, and did not start this request. Send it again in a moment."


class Lanes:
    """Each name has its own, so that a flood of questions holds up neither verdicts nor an auditor."""

    def __init__(self, running: int = RUNNING, waiting: int = WAITING, wait_seconds: float = WAIT_SECONDS) -> None:
        self._pools: dict[str, ThreadPoolExecutor] = defaultdict(lambda: ThreadPoolExecutor(running))
        self._admitted: Counter[str] = Counter()
        self._most = running + waiting
        self._wait_seconds = wait_seconds

    async def run(self, name: str, work: Callable[[], T]) -> T:
        """Work that has started runs to its end, even if nobody is left to wait for it."""
        if self._admitted[name] >= self._most:
            raise Unavailable(BUSY)
        self._admitted[name] += 1
        queued = self._pools[name].submit(work)
        outcome = asyncio.wrap_future(queued)
        try:
            await asyncio.wait([outcome], timeout=self._wait_seconds)
            if queued.cancel():
                raise Unavailable(BUSY)
            return await outcome
        finally:
            queued.cancel()
            self._admitted[name] -= 1

    def drain(self) -> None:
        """Wait for the work that has started."""
        for pool in self._pools.values():
            pool.shutdown(cancel_futures=True)
