"""Checking a store: the log against its seals, a window of them at a time, and then the catalog and the blobs.

It can be resumed at any record, row or blob.
"""

import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache, partial

from konkyo.audit import records
from konkyo.audit.blob_check import BlobCheck
from konkyo.audit.catalog_check import CatalogCheck
from konkyo.audit.checks import erased_problem, erasure_in, link_problem, missing, payload_problem
from konkyo.audit.sealing import MAX_LEAVES, check_unsigned
from konkyo.audit.seals import Seal, record_leaf
from konkyo.audit.tree import BadSeal, Tree
from konkyo.contract.audit import MAX_PROBLEMS, Cursor, Gap, Part, Problem
from konkyo.storage.protocols import Store, Stored

WINDOW_SEALS = 128
READERS = 8
START = ("", "")
SETTLING_SECONDS = 0.3

Sealed = dict[int, tuple[bytes, int]]
"""One shard's leaves by seq, each with the number of its seal."""


def sweep(store: Store, cursor: Cursor | None = None, seconds: float = math.inf, *, log_only: bool = False) -> Part:
    """Check from the cursor on, until the end or until the time is up. It always gets somewhere."""
    work, left = _Sweep(store, seconds), cursor or Cursor()
    stopped = left if left.row or left.blob else work.records(left)
    if not log_only and (stopped is None or stopped.row or stopped.blob):
        stopped = work.holdings(stopped or Cursor(row=START))
    return work.part(stopped)


class _Sweep:
    def __init__(self, store: Store, seconds: float) -> None:
        self._give_up = time.monotonic() + seconds
        self._store = store
        self._tree = Tree(store)
        self._erasure = lru_cache(256)(lambda record_id: erasure_in(store.log.find(record_id)))
        self._catalog = CatalogCheck(store)
        self._records = self._unsealed = 0
        self._problems: list[Problem] = []
        self._gaps: list[Gap] = []
        # A bad last seal is reported when the sweep reaches it.
        with suppress(BadSeal):
            self._gaps = self._tree.gaps

    def records(self, cursor: Cursor) -> Cursor | None:
        """Gives where the time ran out."""
        if cursor.seal > self._tree.last:
            self._report(Problem(seal=cursor.seal, problem="the seal was there at the last check, and is gone"))
            cursor = Cursor()
        good = self._good(cursor.good)
        while True:
            if cursor.through is None and cursor.seal == self._tree.last:
                self._check_unsigned(good)
            window, through = self._window(cursor, good)
            tail = through == cursor.seal
            stopped = self._shards(cursor, good, window, tail=tail)
            if stopped:
                return cursor.model_copy(update={"through": through, "shard": stopped[0], "seq": stopped[1]})
            if tail:
                return None
            good = window[-1] if window else good
            cursor = Cursor(seal=through, good=good.number if good else 0)
            if time.monotonic() > self._give_up:
                return cursor

    def holdings(self, cursor: Cursor) -> Cursor | None:
        blobs = BlobCheck(self._store)
        for item in self._store.catalog.everything(None if cursor.row == START else cursor.row) if cursor.row else ():
            if problem := self._settled(partial(self._catalog.row_problem, item)) or blobs.edition_problem(item):
                self._report(Problem(problem=problem))
            if time.monotonic() > self._give_up:
                return Cursor(row=(item.space, item.key))
        for place in blobs.places(cursor.blob or START):
            if problem := blobs.blob_problem(*place):
                self._report(Problem(problem=problem))
            if time.monotonic() > self._give_up:
                return Cursor(blob=place)
        return None

    def _settled(self, check: Callable[[], str | None]) -> str | None:
        """While a write commits, a back end may show a record before its rows, or a row before its record."""
        if (problem := check()) and not self._problems:
            time.sleep(SETTLING_SECONDS)
            return check()
        return problem

    def _good(self, number: int) -> Seal | None:
        try:
            return self._tree.signed(number)[0] if number else None
        except BadSeal as error:
            self._report(error.problem)
            return None

    def _window(self, cursor: Cursor, good: Seal | None) -> tuple[list[Seal], int]:
        """The next seals that hold, and the number of the last one looked at."""
        resumed = cursor.through is not None
        end = min(self._tree.last, cursor.seal + WINDOW_SEALS, math.inf if cursor.through is None else cursor.through)
        window: list[Seal] = []
        through = cursor.seal
        for through, seal in self._read(range(cursor.seal + 1, int(end) + 1)):
            if isinstance(seal, Seal) and (good.number if good else 0) == through - 1 and not seal.follows(good):
                seal = BadSeal(through, "the seal does not follow the one before it")
            if isinstance(seal, Seal):
                window.append(good := seal)
                if seal.size - window[0].start >= MAX_LEAVES:
                    break
            elif not resumed:
                self._report(seal.problem)
        return window, through

    def _read(self, numbers: range) -> Iterator[tuple[int, Seal | BadSeal]]:
        def read(number: int) -> tuple[int, Seal | BadSeal]:
            try:
                return number, self._tree.read_signed(number)[0]
            except BadSeal as error:
                return number, error

        # One by one while they may be full, for one such seal fills the window.
        for number in numbers[:2]:
            yield read(number)
        with ThreadPoolExecutor(READERS) as pool:
            for start in range(2, len(numbers), READERS):
                yield from pool.map(read, numbers[start : start + READERS])

    def _check_unsigned(self, good: Seal | None) -> None:
        number, seals = self._tree.last + 1, self._store.seals
        if (good.number if good else 0) == number - 1 and seals.get("seals", number) is not None:
            try:
                check_unsigned(self._store.log, good, self._tree.seal(number))
            except BadSeal as error:
                self._report(error.problem)

    def _shards(self, cursor: Cursor, good: Seal | None, window: list[Seal], *, tail: bool) -> tuple[int, int] | None:
        """Check the window's records, or those past every seal. Gives the shard and seq where the time ran out."""
        sealed: dict[int, Sealed] = {}
        for seal in window:
            for shard, seqs, first in seal.runs():
                # A position that is sealed again after a restore replaces the lost one.
                leaves = ((seq, (seal.leaf(index), seal.number)) for index, seq in enumerate(seqs, first))
                sealed.setdefault(shard, {}).update(leaves)
        for shard in range(cursor.shard, self._store.log.shards if window or tail else 0):
            after = max(good.reach(shard, self._gaps) if good else 0, cursor.seq if shard == cursor.shard else 0)
            until = None if tail else window[-1].reach(shard, self._gaps)
            if (until is None or after < until) and (seq := self._walk(shard, after, until, sealed.get(shard, {}))):
                return shard, seq
        return None

    def _walk(self, shard: int, after: int, until: int | None, sealed: Sealed) -> int | None:
        seq, prev = after, None if after else records.GENESIS
        for record, payload in self._store.log.read(shard, max(after - 1, 0), until):
            if after and record.seq <= after:
                prev = record.hash
                continue
            self._records += 1
            self._unsealed += until is None
            leaf, number = sealed.get(record.seq, (None, None))
            problem = link_problem(record, seq, prev)
            if not problem and leaf and leaf != record_leaf(record):
                problem = "the record is not the one that was sealed"
            if not problem and payload and payload.erased_by:
                problem = erased_problem(record, payload, self._erasure(payload.erased_by))
            elif not problem:
                problem = payload_problem(record, payload)
            if not problem and payload and not payload.filed:
                problem = "the record can no longer be looked up by its id, its type or its caller"
            problem = problem or self._settled(partial(self._catalog.record_problem, Stored(record, payload)))
            if problem:
                self._report(
                    Problem(shard=shard, seq=record.seq, seal=number, trace_id=str(record.id), problem=problem)
                )
            if record.seq > seq:
                seq, prev = record.seq, record.hash
                if seq != until and time.monotonic() > self._give_up:
                    return seq
        if until and seq < until:
            number = sealed.get(seq + 1, (None, None))[1]
            self._report(Problem(shard=shard, seq=seq + 1, seal=number, problem=f"sealed {missing(seq + 1, until)}"))
        return None

    def _report(self, problem: Problem) -> None:
        if len(self._problems) < MAX_PROBLEMS:
            self._problems.append(problem)

    def part(self, cursor: Cursor | None) -> Part:
        return Part(
            records=self._records,
            unsealed=self._unsealed,
            problems=self._problems,
            gaps=self._gaps,
            seals=self._tree.last,
            next=cursor,
        )
