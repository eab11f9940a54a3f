"""What a restored log has lost, found by going back through the seals until it agrees with them."""

from typing import NamedTuple

from konkyo.audit.sealing import hash_at
from konkyo.audit.seals import Seal, record_leaf
from konkyo.audit.tree import Tree
from konkyo.contract.erasure import Erasure
from konkyo.contract.holds import Safeguard
from konkyo.storage.protocols import AuditLog, Store


class Loss(NamedTuple):
    kept: dict[int, int]
    """For each shard that went back, the last record that is still as it was sealed."""
    erasures: list[Erasure]
    """Those that the log may have forgotten."""
    safeguards: list[Safeguard]
    """Those that it has forgotten, oldest first."""


def loss(store: Store) -> Loss:
    tree = Tree(store)
    latest = tree.latest()
    heads = latest.manifest.heads.items() if latest else ()
    open_shards = {shard for shard, head in heads if head.seq and hash_at(store.log, shard, head.seq) != head.hash}
    found = Loss(dict.fromkeys(open_shards, 0), [], [])
    number = tree.last
    while open_shards and number:
        seal = tree.signed(number)[0]
        found.erasures.extend(seal.manifest.erasures)
        forgotten = (each for each in seal.manifest.safeguards if store.log.find(each.id) is None)
        found.safeguards[:0] = sorted(forgotten, key=lambda each: each.id)
        for shard, seqs, first in seal.runs():
            if shard in open_shards:
                standing = range(seqs.start, seal.reach(shard, tree.gaps) + 1)
                found.kept[shard] = _last_agreeing(store.log, shard, standing, seal, first)
                if found.kept[shard] or (standing and standing.start == 1):
                    open_shards.remove(shard)
        number -= 1
    return found


def _last_agreeing(log: AuditLog, shard: int, seqs: range, seal: Seal, first_leaf: int) -> int:
    last = 0
    for record in log.links(shard, seqs.start - 1):
        if record.seq not in seqs:
            break
        if record_leaf(record) == seal.leaf(first_leaf + record.seq - seqs.start):
            last = record.seq
    return last
