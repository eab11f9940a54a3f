"""A period of the log as an unbroken run of the tree's leaves, so that leaving a record out shows."""

import time
from collections.abc import Iterator
from datetime import timedelta

from konkyo.audit.checks import erasure_in, payload_problem
from konkyo.audit.proving import EXCHANGE, Prover, opened
from konkyo.audit.seals import Seal, record_leaf
from konkyo.base.errors import NotFound
from konkyo.contract.erasure import ERASURE
from konkyo.contract.proofs import (
    ErasureLine,
    FirstLine,
    LastLine,
    Line,
    LogPage,
    LogQuery,
    LostLine,
    RecordLine,
    SealLine,
)
from konkyo.contract.traces import TRACE_TYPES, Link
from konkyo.storage.protocols import Store, Stored

PAGE_CHARS = 1_000_000
PAGE_SECONDS = 10
MARGIN = timedelta(minutes=5)
"""For clocks that differ, and for the time that a record takes to be written and sealed."""


class Exporter:
    def __init__(self, store: Store, query: LogQuery) -> None:
        self._log = store.log
        self._query = query
        self._prover = Prover(store)
        self._erasures: dict[str, Stored | None] = {}

    def page(self) -> LogPage:
        give_up = time.monotonic() + PAGE_SECONDS
        lines: list[Line] = []
        if (index := self._query.leaf) is None:
            lines.append(first := self._first_line())
            index = first.size
        tree, size = self._prover.tree, 0
        if not tree.last or index >= tree.seal(tree.last).size:
            raise NotFound("The log has no such leaf.")
        for number in range(tree.holding(index).number, tree.last + 1):
            seal, note = tree.signed(number)
            for group in self._leaves(seal, index):
                if size and (size > PAGE_CHARS or time.monotonic() > give_up):
                    return LogPage(lines=lines, next=index)
                lines += group
                size += sum(len(line.model_dump_json()) for line in group)
                index += 1
            if seal.manifest.caught_up and seal.manifest.time - MARGIN > self._query.end:
                break
        return LogPage(lines=[*lines, LastLine(checkpoint=note)], next=None)

    def _first_line(self) -> FirstLine:
        """The run opens with the manifest of a seal from before the period, which proves that nothing came earlier."""
        self._prover.seal()
        tree, query = self._prover.tree, self._query
        before = tree.first(lambda seal: seal.manifest.time + MARGIN >= query.start) - 1
        if not before:
            return FirstLine(start=query.start, end=query.end, size=0, peaks=[])
        frontier = (seal := tree.seal(before)).frontier(seal.size - 1)
        peaks = [peak.hex() for peak in frontier.peaks]
        return FirstLine(start=query.start, end=query.end, size=frontier.size, peaks=peaks)

    def _leaves(self, seal: Seal, index: int) -> Iterator[list[Line]]:
        """The lines for each of the seal's leaves from `index` on."""
        for shard, seqs, first in seal.runs():
            if not (wanted := seqs[max(index - first, 0) :]):
                continue
            rows = self._log.read(shard, wanted.start - 1, wanted.stop - 1)
            stored = next(rows, None)
            for seq in wanted:
                while stored and stored.record.seq < seq:
                    stored = next(rows, None)
                leaf = seal.leaf(first + seq - seqs.start)
                yield (
                    self._record(stored)
                    if stored and record_leaf(stored.record) == leaf
                    else [LostLine(leaf=leaf.hex())]
                )
        yield [SealLine(manifest=seal.file.manifest)]

    def _record(self, stored: Stored) -> list[Line]:
        """A trace whose payload was tampered with stays shut, and so fails the check by name."""
        record, payload = stored
        link = Link.of(record)
        if record.type not in TRACE_TYPES or not self._query.holds(link):
            return [RecordLine(record=link)]
        if not (payload and payload.erased_by):
            return [
                RecordLine(record=link, parts=[] if payload_problem(*stored) else opened(stored, "caller", EXCHANGE))
            ]
        new = payload.erased_by not in self._erasures
        if new:
            self._erasures[payload.erased_by] = self._log.find(payload.erased_by)
        erasure = self._erasures[payload.erased_by]
        proofs = (
            [ErasureLine(proven=self._prover.prove(erasure, ERASURE))]
            if new and erasure and erasure_in(erasure)
            else []
        )
        return [*proofs, RecordLine(record=link)]
