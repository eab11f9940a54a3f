"""The stored seals, read as one tree. Make one for each piece of work: it remembers what it has read."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property, lru_cache

from konkyo.audit import merkle
from konkyo.audit.checkpoints import PublicKey
from konkyo.audit.checks import Unproven
from konkyo.audit.seals import Seal, SealFile
from konkyo.base.errors import NewerFormat
from konkyo.base.record import Record
from konkyo.contract.audit import Gap, Problem
from konkyo.storage.protocols import Store

REMEMBERED = 64


class BadSeal(Unproven):
    def __init__(self, number: int, reason: str) -> None:
        super().__init__(f"seal {number}: {reason}")
        self.problem = Problem(seal=number, problem=reason)


class Tree:
    def __init__(self, store: Store) -> None:
        self._seals = store.seals
        self.last = store.seals.last("checkpoints")
        """The number of the last signed seal."""
        self._signer = store.signer
        self.seal: Callable[[int], Seal] = lru_cache(REMEMBERED)(self.read)
        self.signed: Callable[[int], tuple[Seal, str]] = lru_cache(2)(self.read_signed)

    @cached_property
    def key(self) -> PublicKey:
        return PublicKey(self._signer.public_key())

    def latest(self) -> Seal | None:
        return self.signed(self.last)[0] if self.last else None

    @cached_property
    def gaps(self) -> list[Gap]:
        return latest.manifest.gaps if (latest := self.latest()) else []

    def read(self, number: int) -> Seal:
        if (data := self._seals.get("seals", number)) is None:
            raise BadSeal(number, "the seal is missing")
        try:
            if (seal := Seal(SealFile.model_validate_json(data))).number == number:
                return seal
        except NewerFormat as error:
            raise BadSeal(number, f"the seal was altered, or {error.reason}") from None
        except ValueError:
            pass
        raise BadSeal(number, "the seal is malformed")

    def read_signed(self, number: int) -> tuple[Seal, str]:
        """A seal and its checkpoint, only if the key vouches for every leaf and for the manifest."""
        seal = self.read(number)
        if (data := self._seals.get("checkpoints", number)) is None:
            raise BadSeal(number, "the seal's checkpoint is missing")
        note = data.decode(errors="replace")
        try:
            checkpoint = self.key.open(note)
        except Unproven as error:
            raise BadSeal(number, error.reason) from None
        if checkpoint != seal.checkpoint:
            raise BadSeal(number, "the seal is not the one that was signed")
        return seal, note

    def first(self, wanted: Callable[[Seal], bool], low: int = 1) -> int:
        """The first seal from which on `wanted` holds. One past the last if there is none."""
        return bisect_left(range(self.last + 1), True, low, key=lambda number: wanted(self.seal(number)))

    def place(self, record: Record) -> tuple[int, int] | None:
        """The seal, and the leaf, of the record's position. None while it is unsealed."""
        shard, seq = record.shard, record.seq
        if (latest := self.latest()) is None or latest.head(shard).seq < seq:
            return None
        # After a restore the same position is sealed a second time.
        epoch = max((gap.seal for gap in self.gaps if gap.shard == shard and gap.first <= seq), default=1)
        seal = self.seal(self.first(lambda seal: seal.head(shard).seq >= seq, epoch))
        for run in seal.runs():
            if run.shard == shard and seq in run.seqs:
                return seal.number, run.first_leaf + run.seqs.index(seq)
        raise BadSeal(seal.number, "the seal does not follow the one before it")

    def holding(self, index: int) -> Seal:
        seal = self.seal(self.last)
        while index < seal.start:
            if (earlier := seal.toward(index)) >= seal.number:
                raise BadSeal(seal.number, "the seal is malformed")
            seal = self.seal(earlier)
        return seal

    def consistency(self, old_size: int) -> list[bytes]:
        size = self.seal(self.last).size
        return merkle.consistency_proof(old_size, size, lambda low, high: self.holding(high - 1).subtree(low, high))
