"""The stored versions as one reader may see them: without the files and rows that are for others."""

from collections.abc import Collection
from contextlib import suppress

from konkyo.base.errors import Gone
from konkyo.contract.audiences import Reader
from konkyo.knowledge.versions import Access, Document, Held, KnowledgeVersions, Manifest
from konkyo.storage.protocols import Blobs


class ReadableKnowledge(KnowledgeVersions):
    """A file's latest audience holds for its earlier versions too, even once it is retired."""

    def __init__(self, blobs: Blobs, access: Access, reader: Reader, withdrawn: Collection[str] = ()) -> None:
        """`withdrawn` are the addresses of documents that only a legal hold keeps."""
        super().__init__(blobs)
        self._latest = access.latest
        self._reader = reader
        self._withdrawn = () if reader.everything else withdrawn
        self._parts: dict[str, Document] = {}

    def manifest(self, version: str) -> Manifest:
        seen = ((name, self._seen(name, held)) for name, held in super().manifest(version).documents.items())
        return Manifest(documents={name: held for name, held in seen if held})

    def document(self, held: Held) -> Document:
        return self._parts.get(held.address) or super().document(held)

    def is_whole(self, version: str, name: str) -> bool:
        """Whether the version has this file, and the reader may read every row and revision in it."""
        held = super().manifest(version).documents.get(name)
        return held is not None and self._seen(name, held) == held

    def knows(self, name: str) -> bool:
        """Whether they may hear of a file by this name."""
        return name not in self._latest or any(self._reader.may_read_each(self._latest[name].audiences))

    def hidden(self, version: str) -> set[str]:
        """The ids of the version's entries that the reader may not read."""
        ids = set()
        for name, held in super().manifest(version).documents.items():
            if (seen := self._seen(name, held)) != held:
                with suppress(Gone):
                    every = {name} if held.whole else {entry.id for entry in self.document(held).entries}
                    ids |= every - {entry.id for entry in (self.document(seen).entries if seen else ())}
        return ids

    def _seen(self, name: str, held: Held) -> Held | None:
        latest, reader = self._latest.get(name, held), self._reader
        if held.address in self._withdrawn or not self.knows(name):
            return None
        if reader.may_read_all(held.audiences + latest.audiences):
            return held
        with suppress(Gone):
            document, newest = self.document(held), self.document(latest)
            entries = [entry for entry in document.entries if reader.may_read(entry.audience)]
            if not reader.may_read_all(latest.audiences):
                # Text that has left the file may be what is now restricted, in other words.
                still = {entry.content for entry in newest.entries if reader.may_read(entry.audience)}
                entries = [entry for entry in entries if entry.content in still]
            if entries:
                part = document.with_only(entries)
                self._parts[(seen := part.held(name, held)).address] = part
                return seen
        return None
