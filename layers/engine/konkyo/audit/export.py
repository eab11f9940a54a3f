"""A period of the log as an unbroken run of the tree's leaves, so that leaving a record out shows."""

import time
from collections.abc import Iterator
from datetime import timedelta

from konkyo.audit.checks import erased_problem, erasure_in, payload_problem
from konkyo.audit.erasure import attached
from konkyo.audit.proving import Prover, opened
from konkyo.audit.seals import Seal, record_leaf
from konkyo.base.errors import NotFound
from konkyo.contract.audit import Problem, merged
from konkyo.contract.erasure import ERASURE, Erasure
from konkyo.contract.proofs import (
    CORRECTION,
    OPENED,
    ErasureLine,
    FirstLine,
    LastLine,
    LateLine,
    Line,
    LogPage,
    LogQuery,
    LostLine,
    RecordLine,
    SealLine,
)
from konkyo.contract.traces import Link
from konkyo.storage.protocols import Store, Stored

PAGE_CHARS = 1_000_000
PAGE_SECONDS = 10
MARGIN = timedelta(minutes=5)
"""For clocks that differ, and for the time that a record takes to be written and sealed."""


class Exporter:
    def __init__(self, store: Store, query: LogQuery) -> None:
        self._store = store
        self._query = query
        self._prover = Prover(store)
        self._erasures: dict[str, Erasure | None] = {}
        self._problems: list[Problem] = []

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
                    return LogPage(lines=lines, next=index, problems=merged(self._problems))
                lines += group
                size += sum(len(line.model_dump_json()) for line in group)
                index += 1
            if seal.manifest.caught_up and seal.manifest.time - MARGIN > self._query.end:
                break
        return LogPage(lines=[*lines, LastLine(checkpoint=note)], next=None, problems=merged(self._problems))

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
            rows = self._store.log.read(shard, wanted.start - 1, wanted.stop - 1)
            stored = next(rows, None)
            for seq in wanted:
                while stored and stored.record.seq < seq:
                    stored = next(rows, None)
                leaf = seal.leaf(first + seq - seqs.start)
                if stored and record_leaf(stored.record) == leaf:
                    yield self._record(stored)
                else:
                    self._problems.append(Problem(shard=shard, seq=seq, problem="the sealed record is absent"))
                    yield [LostLine(leaf=leaf.hex())]
        yield [SealLine(manifest=seal.file.manifest)]

    def _record(self, stored: Stored) -> list[Line]:
        """A record whose payload was tampered with stays shut, and so fails the check by name."""
        record, payload = stored
        shut = RecordLine(record=Link.of(record))
        if not self._query.opens(shut.record):
            return [shut]
        proofs: list[Line] = []
        if payload and payload.erased_by:
            proofs = self._erasure_proof(payload.erased_by)
            problem = erased_problem(record, payload, self._erasures[payload.erased_by])
        elif not (problem := payload_problem(record, payload)):
            return [RecordLine(record=shut.record, parts=opened(stored, *OPENED[record.type])), *self._late(stored)]
        if problem:
            self._problems.append(Problem(shard=record.shard, seq=record.seq, trace_id=record.id, problem=problem))
        return [*proofs, shut]

    def _erasure_proof(self, erasure_id: str) -> list[Line]:
        """Only the first time that it is needed."""
        if erasure_id in self._erasures:
            return []
        self._erasures[erasure_id] = erasure = erasure_in(stored := self._store.log.find(erasure_id))
        return [ErasureLine(proven=self._prover.prove(stored, ERASURE))] if stored and erasure else []

    def _late(self, trace: Stored) -> Iterator[Line]:
        ids = attached(self._store, trace.record.id) if trace.record.type == "verdict" else ()
        for stored in filter(None, map(self._store.log.find, ids)):
            late = stored.record.type == CORRECTION and not self._query.opens(Link.of(stored.record))
            if late and not payload_problem(*stored):
                yield LateLine(proven=self._prover.prove(stored, *OPENED[CORRECTION]))
