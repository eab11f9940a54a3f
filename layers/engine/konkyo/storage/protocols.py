"""What a back end must provide. tests/conformance holds every back end to these promises."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from konkyo.base.record import Record

MAX_ERASES = 40
"""The most payloads that one record erases, so that it fits any back end's transaction."""

Series = Literal["seals", "checkpoints"]


class Rejected(Exception):
    """A condition of a write did not hold, and nothing was written."""


class Payload(NamedTuple):
    """The text that a record commits to. Erasure empties it and names the record that ordered that."""

    caller: str
    body: bytes
    erased_by: str = ""
    filed: bool = True
    """`read` gives False if the record cannot be looked up by its id, its type or its caller."""


class Stored(NamedTuple):
    record: Record
    payload: Payload | None


class Item(NamedTuple):
    """A catalog row. Writing revision n requires revision n - 1 to be stored; revision 1, that nothing is."""

    space: str
    key: str
    value: str
    revision: int = 1
    record: str = ""
    """The id of the record that it was written with. The chain sets it."""


def revision_after(stored: Item | None) -> int:
    return stored.revision + 1 if stored else 1


class Append(NamedTuple):
    record: Record
    payload: Payload
    marker: str | None = None
    items: Sequence[Item] = ()
    erases: Sequence[str] = ()
    """Ids of the records whose payloads this record erases."""


class AuditLog(Protocol):
    shards: int
    batch: int
    """The most appends that one write takes."""

    def head(self, shard: int) -> Record | None:
        """The shard's last record, read consistently."""

    def write(self, appends: Sequence[Append]) -> None:
        """Durably write all or nothing. Rejected if a position, id or marker is taken or an item is stale."""

    def read(self, shard: int, after: int = 0, until: int | None = None) -> Iterator[Stored]:
        """The shard's records past seq `after` and up to `until`, in order, read consistently a page at a time."""

    def links(self, shard: int, after: int = 0) -> Iterator[Record]:
        """The same without the payloads."""

    def find(self, record_id: str) -> Stored | None: ...

    def marked(self, marker: str) -> str | None:
        """The id of the record that was written with this marker."""

    def recent(self, types: Collection[str], caller: str | None = None, before: str | None = None) -> Iterator[Stored]:
        """Records of these types by falling id, fetched a page at a time. It may lag a moment behind writes."""

    def scrub(self) -> None:
        """Destroy any copy of an erased payload that the write itself could not, such as one in a journal.

        The same goes for a payload whose record never landed.
        """


class Catalog(Protocol):
    def get(self, space: str, key: str) -> Item | None: ...

    def scan(self, space: str, after: str = "") -> Iterator[Item]:
        """The space's items past key `after`, by rising key."""

    def everything(self, after: tuple[str, str] | None = None) -> Iterator[Item]:
        """The items of every space, in an order that stays the same, past the one with this space and key."""

    def put(self, item: Item, expires: datetime | None = None) -> None:
        """Write a working row, such as a job's progress. Changes that need a record go through AuditLog.write."""


class Blobs(Protocol):
    def put(self, key: str, data: bytes) -> None: ...

    def get(self, key: str) -> bytes | None: ...

    def delete(self, prefix: str) -> None:
        """Remove for good the blob with this key, and everything under it as a folder."""

    def names(self, prefix: str) -> list[str]:
        """The sorted names of the blobs and folders directly under a folder, or at the top if it is empty."""

    def put_folder(self, prefix: str, folder: Path) -> None:
        """Store a folder so that it appears whole or not at all. If one is already there, it stays."""

    def folder(self, prefix: str) -> Path | None:
        """A local, read-only copy of a stored folder. Never one that has been altered."""

    def scratch(self) -> AbstractContextManager[str]:
        """A local folder to work in. On a disk that lasts, `delete` also removes any that a killed process left."""


class Seals(Protocol):
    """Write-once objects, numbered from 1. They are kept apart from the log, so that restoring it leaves them."""

    def put(self, series: Series, number: int, data: bytes) -> None:
        """Store durably and whole. Rejected if the number is taken."""

    def get(self, series: Series, number: int) -> bytes | None: ...

    def last(self, series: Series) -> int:
        """The highest number stored, or 0, at a cost that does not grow with the series."""


class Signer(Protocol):
    """An Ed25519 key."""

    def public_key(self) -> bytes:
        """Its 32 raw bytes."""

    def sign(self, message: bytes) -> bytes: ...


class Store(NamedTuple):
    log: AuditLog
    catalog: Catalog
    blobs: Blobs
    seals: Seals
    signer: Signer
    sealer: Callable[[bytes], bytes] | None = None
    """Where this process may not sign: has one that may run `audit.sealing.obey` on an order, and gives its reply."""
