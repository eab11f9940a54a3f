"""The files as they were loaded. Each belongs to the document that it was read into, and is purged with it."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Literal, NamedTuple

from konkyo.base.canonical import digest, fingerprint
from konkyo.base.errors import Gone
from konkyo.base.model import Model
from konkyo.contract.audiences import Audience
from konkyo.contract.entries import Entry
from konkyo.contract.uploads import PART_BYTES
from konkyo.storage.contents import Contents
from konkyo.storage.protocols import Blobs

_RECORDS, _PARTS = "originals", "original-parts"


class Original(Model):
    format: Literal[1] = 1
    name: str
    digest: str
    document: str
    """The address of the file's document once it was loaded."""
    parts: tuple[str, ...]
    texts: tuple[str, ...]
    """A mark of each entry that it was read into."""
    audiences: tuple[Audience, ...]
    conceals: bool
    """It holds text that its pages do not show."""


class Unsaved(NamedTuple):
    original: Original
    data: bytes


def mark_of(entry: Entry) -> str:
    return fingerprint([entry.title, entry.content])[:16]


def original_of(name: str, data: bytes, document: str, entries: Collection[Entry], *, conceals: bool) -> Unsaved:
    original = Original(
        name=name,
        digest=digest(data),
        document=document,
        parts=tuple(map(digest, _parts(data, document))),
        texts=tuple(sorted(set(map(mark_of, entries)))),
        audiences=tuple(sorted({entry.audience for entry in entries})),
        conceals=conceals,
    )
    return Unsaved(original, data)


def _parts(data: bytes, document: str) -> Iterable[bytes]:
    """Each starts with the document's address, so that purging one copy of a file leaves another whole."""
    return (document.encode() + data[at : at + PART_BYTES] for at in range(0, len(data), PART_BYTES))


class Originals:
    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs
        self._records = Contents(blobs, _RECORDS)
        self._parts = Contents(blobs, _PARTS)

    def put(self, unsaved: Unsaved) -> None:
        """The record first, as only it leads a purge to the parts."""
        self._records.put(unsaved.original)
        for part in _parts(unsaved.data, unsaved.original.document):
            self._parts.put_bytes(part)

    def find(self, address: str) -> Original | None:
        """None once it is purged."""
        with suppress(Gone):
            return self._records.get(address, Original)
        return None

    def part(self, original: Original, number: int) -> bytes:
        return self._parts.get_bytes(original.parts[number]).removeprefix(original.document.encode())

    def purge(self, documents: Collection[str]) -> None:
        for address in self._blobs.names(_RECORDS):
            if (original := self.find(address)) and original.document in documents:
                for part in original.parts:
                    self._parts.delete(part)
                self._records.delete(address)
