"""What came after what, by the log's own order. A record's time and its id only say what some clock read."""

from collections.abc import Iterator
from contextlib import suppress

from konkyo.audit.tree import BadSeal, Tree
from konkyo.storage.protocols import Store, Stored


def seal_before(store: Store, record_id: str) -> int:
    """A seal that holds nothing written after this record, or 0."""
    tree = Tree(store)
    with suppress(BadSeal):
        if stored := store.log.find(record_id):
            holding, _ = tree.place(stored.record) or (tree.last + 1, 0)
            # A seal that left no record waiting and lacks this one was begun before it, though not ended before it.
            return next((n for n in range(holding - 1, 0, -1) if tree.seal(n).manifest.caught_up), 1) - 1
    return 0


def after_seal(store: Store, number: int) -> Iterator[Stored]:
    """The records that this seal and those before it do not hold. All of them, if the seals cannot tell."""
    tree, reached = Tree(store), [0] * store.log.shards
    with suppress(BadSeal):
        if number:
            seal, _ = tree.signed(number)
            reached = [seal.reach(shard, tree.gaps) for shard in range(store.log.shards)]
    for shard, seq in enumerate(reached):
        yield from store.log.read(shard, seq)
