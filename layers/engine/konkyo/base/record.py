"""The audit record, as it is stored and as it is shown."""

from typing import NamedTuple


class Record(NamedTuple):
    """One link of the chain. It holds no text, and is never changed."""

    format: int
    shard: int
    seq: int
    prev: str
    time: str
    type: str
    id: str
    commitment: str
    hash: str
