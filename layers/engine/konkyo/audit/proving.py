"""Making proofs out of a store. `offline` checks them."""

from hashlib import sha256

from pydantic_core import from_json

from konkyo.audit import merkle, sealing
from konkyo.audit.checks import Unproven, open_parts
from konkyo.audit.seals import record_leaf
from konkyo.audit.tree import Tree
from konkyo.base.errors import Unavailable
from konkyo.contract.audit import Problem
from konkyo.contract.proofs import Growth, Inclusion, Proven, Receipt
from konkyo.contract.traces import Link
from konkyo.storage.protocols import Store, Stored

EXCHANGE = "exchange"


def opened(stored: Stored, *names: str) -> list[str]:
    """A payload with only these parts shown, and the others as their digests."""
    shown = [name in names for name in open_parts(stored)]
    lines = stored.payload.body.split(b"\n") if stored.payload else []
    return [line.decode() if show else sha256(line).hexdigest() for line, show in zip(lines, shown, strict=True)]


class Prover:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.tree = Tree(store)

    def seal(self) -> list[Problem]:
        problems = sealing.seal(self._store).problems
        self.tree = Tree(self._store)
        return problems

    def prove(self, stored: Stored, *names: str) -> Proven:
        """Against the checkpoint that first covered the record, so the proof is the same whenever it is asked for."""
        record, parts = stored.record, opened(stored, *names)
        if (place := self.tree.place(record)) is None:
            problems = self.seal()
            if (place := self.tree.place(record)) is None:
                if problems:
                    raise Unproven(f"the record cannot be sealed. {problems[0]}", trace_id=record.id)
                raise Unavailable("The record is not sealed yet. Try again in a minute.", trace_id=record.id)
        number, index = place
        seal, note = self.tree.signed(number)
        if seal.leaf(index) != record_leaf(record):
            raise Unproven("the record is not the one that was sealed", trace_id=record.id)
        hashes = [node.hex() for node in merkle.inclusion_proof(index, seal.size, seal.subtree)]
        return Proven(record=Link.of(record), parts=parts, proof=Inclusion(index=index, hashes=hashes), checkpoint=note)

    def receipt(self, stored: Stored) -> Receipt:
        """The exchange is shown as plain JSON, so a receipt does not depend on this version's models."""
        proven = self.prove(stored, EXCHANGE)
        return Receipt(trace_id=stored.record.id, exchange=from_json(open_parts(stored)[EXCHANGE]), **dict(proven))

    def growth(self, since: int | None) -> Growth:
        if not self.tree.last:
            raise Unproven("the log has no checkpoint")
        seal, note = self.tree.signed(self.tree.last)
        return Growth(
            checkpoint=note,
            consistency=[node.hex() for node in self.tree.consistency(since)] if since and since <= seal.size else [],
            manifest=seal.file.manifest,
            inclusion=[node.hex() for node in merkle.inclusion_proof(seal.size - 1, seal.size, seal.subtree)],
        )
