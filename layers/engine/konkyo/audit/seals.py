"""A seal: one step of the tree's growth. Its leaves are the new records, by shard and seq, and then its manifest."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple, Self

from pydantic import AwareDatetime, NonNegativeInt

from konkyo.audit import merkle, records
from konkyo.audit.checkpoints import Checkpoint
from konkyo.base.model import Model, added
from konkyo.base.record import Record
from konkyo.contract.audit import Digest, Gap
from konkyo.contract.erasure import Erasure
from konkyo.contract.holds import Safeguard

HASH_BYTES = 32


class Head(Model):
    seq: NonNegativeInt = 0
    hash: Digest = records.GENESIS
    added: NonNegativeInt = 0
    """How many of the shard's records this seal adds."""


class Manifest(Model):
    format: Literal[1] = 1
    number: int
    time: AwareDatetime
    start: NonNegativeInt
    """The size of the tree before this seal."""
    caught_up: bool
    """No record was left for a later seal."""
    heads: dict[int, Head]
    gaps: list[Gap]
    """Those of every restore so far."""
    erasures: list[Erasure]
    """Copied out of the log, so that they can be applied again after it is restored."""
    safeguards: list[Safeguard] = added([])
    """Likewise."""


class Peak(Model):
    hash: Digest
    seal: int
    """The seal that holds this subtree's last leaf. Following these finds any node in O(log n) reads."""


class SealFile(Model):
    format: Literal[1] = 1
    manifest: str
    base: list[Peak]
    """The frontier before this seal."""
    leaves: bytes


class Run(NamedTuple):
    """The records that a seal adds from one shard."""

    shard: int
    seqs: range
    first_leaf: int


def record_leaf(record: Record) -> bytes:
    return merkle.leaf_hash(records.record_text(record))


def manifest_leaf(manifest: str) -> bytes:
    return merkle.leaf_hash(f"konkyo.seal.v1\n{manifest}\n".encode())


class Seal:
    def __init__(self, file: SealFile) -> None:
        """ValueError if its parts do not fit together."""
        self.file = file
        self.manifest = Manifest.model_validate_json(file.manifest)
        self.number, self.start = self.manifest.number, self.manifest.start
        self.size = self.start + sum(head.added for head in self.manifest.heads.values()) + 1
        self._leaves = file.leaves + manifest_leaf(file.manifest)
        self._base = dict(zip(merkle.peak_spans(self.start), file.base, strict=True))
        if len(self._leaves) != (self.size - self.start) * HASH_BYTES:
            raise ValueError("the leaves are not those that the manifest counts")

    @classmethod
    def make(cls, previous: "Seal | None", manifest: Manifest, added: Sequence[Record]) -> Self:
        base = previous.peaks if previous else []
        return cls(SealFile(manifest=manifest.model_dump_json(), base=base, leaves=b"".join(map(record_leaf, added))))

    def follows(self, previous: "Seal | None") -> bool:
        expected = (previous.number + 1, previous.size, previous.peaks) if previous else (1, 0, [])
        return (self.number, self.start, self.file.base) == expected

    def head(self, shard: int) -> Head:
        return self.manifest.heads.get(shard) or Head()

    def reach(self, shard: int, gaps: Sequence[Gap]) -> int:
        """The shard's last record under this seal that no later restore lost."""
        lost = (gap.first - 1 for gap in gaps if gap.shard == shard and gap.seal > self.number)
        return min((self.head(shard).seq, *lost))

    def runs(self) -> Iterator[Run]:
        index = self.start
        for shard, head in sorted(self.manifest.heads.items()):
            if head.added:
                yield Run(shard, range(head.seq - head.added + 1, head.seq + 1), index)
                index += head.added

    def leaf(self, index: int) -> bytes:
        offset = (index - self.start) * HASH_BYTES
        return self._leaves[offset : offset + HASH_BYTES]

    def subtree(self, low: int, high: int) -> bytes:
        """The hash of a node that ends in this seal or belongs to its base."""
        if high <= self.start:
            return bytes.fromhex(self._base[low, high].hash)
        if high - low == 1:
            return self.leaf(low)
        middle = merkle.split(low, high)
        return merkle.node_hash(self.subtree(low, middle), self.subtree(middle, high))

    def toward(self, index: int) -> int:
        """An earlier seal that is nearer to a leaf of the base."""
        return next(peak.seal for (_, high), peak in self._base.items() if index < high)

    def frontier(self, size: int) -> merkle.Frontier:
        return merkle.Frontier(size, (self.subtree(*span) for span in merkle.peak_spans(size)))

    @cached_property
    def peaks(self) -> list[Peak]:
        spans = merkle.peak_spans(self.size)
        return [self._base.get(span) or Peak(hash=self.subtree(*span).hex(), seal=self.number) for span in spans]

    @property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.size, merkle.Frontier(self.size, (bytes.fromhex(p.hash) for p in self.peaks)).root())
