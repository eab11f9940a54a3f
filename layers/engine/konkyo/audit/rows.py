"""What a record says of the catalog rows that were written with it."""

from typing import NamedTuple

from konkyo.base.canonical import digest
from konkyo.storage.protocols import Item

ROWS = "rows"
"""The part of a payload that lists them."""
ERASED_ROWS = "erased_rows"
"""The part in which an erasure takes that list over from each payload that it empties."""
MARKER = "marker"


class Written(NamedTuple):
    space: str
    key: str
    revision: int
    sha256: str

    @classmethod
    def of(cls, item: Item) -> "Written":
        return cls(item.space, item.key, item.revision, digest(item.value.encode()))
