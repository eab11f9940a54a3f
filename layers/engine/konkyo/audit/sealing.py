"""Extending the tree. A seal is stored write-once before it is signed, so there is only ever one history to sign."""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from konkyo.audit import checkpoints
from konkyo.audit.checks import Unproven, erasure_in, link_problem
from konkyo.audit.safeguards import safeguard_in
from konkyo.audit.seals import Head, Manifest, Seal
from konkyo.audit.tree import BadSeal, Tree
from konkyo.base import clock
from konkyo.base.model import Model
from konkyo.base.record import Record
from konkyo.contract.audit import Gap, Problem, Sealing
from konkyo.contract.erasure import ERASURE
from konkyo.contract.holds import SAFEGUARD
from konkyo.storage.protocols import MAX_ERASES, AuditLog, Rejected, Store

MAX_LEAVES = 5000


class Order(Model):
    restored: dict[int, int] | None = None
    """Start an epoch. For each shard that went back: the last record that is still as it was sealed."""


class Break(Unproven):
    def __init__(self, shard: int, seq: int, reason: str, trace_id: str = "") -> None:
        super().__init__(f"shard {shard}, record {seq}: {reason}")
        self.problem = Problem(shard=shard, seq=seq, trace_id=trace_id, problem=reason)


def seal(store: Store, order: Order | None = None) -> Sealing:
    """Seal now, in this process or in the one that may sign."""
    order = order or Order()
    if store.sealer:
        return Sealing.model_validate_json(store.sealer(order.model_dump_json().encode()))
    return obey(store, order.model_dump(), math.inf)


def obey(store: Store, event: Mapping[str, Any], seconds: float) -> Sealing:
    """Seal until no record is left or the time is up. A broken shard is reported, and the others go on."""
    restored = Order.model_validate(event, extra="ignore").restored
    give_up, sealed = time.monotonic() + seconds, 0
    try:
        while True:
            previous, note = _settle(store, restoring=restored is not None)
            problems: list[Problem] = []
            if previous and restored:
                new, caught_up = _epoch(store.log, previous, restored), False
            else:
                added, caught_up = _gather(store.log, previous, problems)
                new = _extend(store.log, previous, added, clock.now(), caught_up and not problems) if added else None
            if new:
                try:
                    store.seals.put("seals", new.number, new.file.model_dump_json().encode())
                except Rejected:
                    continue
                note, sealed = _sign(store, new), sealed + new.size - new.start - 1
            restored = None
            if caught_up or time.monotonic() > give_up:
                return Sealing(sealed=sealed, checkpoint=note, problems=problems)
    except BadSeal as error:
        return Sealing(sealed=sealed, checkpoint="", problems=[error.problem])


def unsealed(log: AuditLog, shard: int, previous: Seal | None) -> Iterator[Record]:
    """The records that continue a shard from its sealed head. Break where they do not."""
    head = previous.head(shard) if previous else Head()
    seq, prev = head.seq, head.hash
    links = log.links(shard, max(seq - 1, 0))
    if seq and ((found := next(links, None)) is None or found.hash != prev):
        raise Break(shard, seq, "the last sealed record is missing or was replaced")
    for record in links:
        if problem := link_problem(record, seq, prev):
            raise Break(shard, record.seq, problem, record.id)
        yield record
        seq, prev = record.seq, record.hash


def check_unsigned(log: AuditLog, previous: Seal | None, pending: Seal) -> None:
    """A seal that nobody signed is believed only if sealing the log gives the very same one."""
    with suppress(Break):
        added: list[Record] = []
        for run in pending.runs():
            added += (record for _, record in zip(run.seqs, unsealed(log, run.shard, previous), strict=False))
        if _extend(log, previous, added, pending.manifest.time, pending.manifest.caught_up).file == pending.file:
            return
    raise BadSeal(pending.number, "the seal is unsigned, and is not what the log gives")


def _settle(store: Store, *, restoring: bool) -> tuple[Seal | None, str]:
    """The last seal and its checkpoint, once any seal that another sealer left unsigned has been signed."""
    tree = Tree(store)
    previous, note = tree.signed(tree.last) if tree.last else (None, "")
    while store.seals.get("seals", number := previous.number + 1 if previous else 1) is not None:
        if store.seals.get("checkpoints", number) is not None:
            previous, note = tree.signed(number)
            continue
        pending = tree.seal(number)
        if not (restoring and pending.follows(previous)):
            check_unsigned(store.log, previous, pending)
        previous, note = pending, _sign(store, pending)
    return previous, note


def _sign(store: Store, new: Seal) -> str:
    note = checkpoints.sign(store.signer, new.checkpoint)
    with suppress(Rejected):
        store.seals.put("checkpoints", new.number, note.encode())
    return note


def _gather(log: AuditLog, previous: Seal | None, problems: list[Problem]) -> tuple[list[Record], bool]:
    """As many new records as fit one seal, and whether that is all of them."""
    added: list[Record] = []
    room = MAX_LEAVES
    for turn in range(log.shards):
        # Each seal starts at another shard, so that a backlog starves none.
        shard = (turn + (previous.number if previous else 0)) % log.shards
        try:
            for record in unsealed(log, shard, previous):
                if room <= 0:
                    return added, False
                added.append(record)
                room -= MAX_ERASES if record.type in (ERASURE, SAFEGUARD) else 1
        except Break as error:
            problems.append(error.problem)
    return added, True


def _extend(log: AuditLog, previous: Seal | None, added: Sequence[Record], moment: datetime, caught_up: bool) -> Seal:
    added = sorted(added, key=lambda record: (record.shard, record.seq))
    before = _heads(previous)
    heads = before | {
        shard: Head(seq=last.seq, hash=last.hash, added=last.seq - before.get(shard, Head()).seq)
        for shard, last in {record.shard: record for record in added}.items()
    }
    erasures = (erasure_in(log.find(record.id)) for record in added if record.type == ERASURE)
    safeguards = (safeguard_in(log.find(record.id)) for record in added if record.type == SAFEGUARD)
    manifest = Manifest(
        number=previous.number + 1 if previous else 1,
        time=moment,
        start=previous.size if previous else 0,
        caught_up=caught_up,
        heads=heads,
        gaps=previous.manifest.gaps if previous else [],
        erasures=list(filter(None, erasures)),
        safeguards=list(filter(None, safeguards)),
    )
    return Seal.make(previous, manifest, added)


def _epoch(log: AuditLog, previous: Seal, restored: Mapping[int, int]) -> Seal | None:
    """A seal that takes each head back and names what was lost. The tree keeps the lost leaves."""
    manifest = _extend(log, previous, [], clock.now(), caught_up=False).manifest
    heads, gaps = dict(manifest.heads), []
    for shard, seq in sorted(restored.items()):
        head = previous.head(shard)
        if seq < head.seq and hash_at(log, shard, head.seq) != head.hash and (kept := hash_at(log, shard, seq)):
            heads[shard] = Head(seq=seq, hash=kept)
            gaps.append(
                Gap(
                    seal=manifest.number,
                    size=previous.size,
                    time=manifest.time,
                    shard=shard,
                    first=seq + 1,
                    last=head.seq,
                )
            )
    update = {"heads": heads, "gaps": manifest.gaps + gaps}
    return Seal.make(previous, manifest.model_copy(update=update), []) if gaps else None


def _heads(previous: Seal | None) -> dict[int, Head]:
    heads = previous.manifest.heads if previous else {}
    return {shard: Head(seq=head.seq, hash=head.hash) for shard, head in heads.items()}


def hash_at(log: AuditLog, shard: int, seq: int) -> str | None:
    if not seq:
        return Head().hash
    record = next(log.links(shard, seq - 1), None)
    return record.hash if record and record.seq == seq else None
