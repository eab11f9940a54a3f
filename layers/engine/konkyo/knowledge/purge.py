"""Removing a document from every version. The manifests stay, so other versions keep their ids."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Literal

from pydantic_core import from_json

from konkyo.audit.register import Edition, Register
from konkyo.base import clock
from konkyo.base.canonical import digest
from konkyo.base.errors import Gone
from konkyo.base.model import Model, added
from konkyo.contract.operation import LOCAL, Progress
from konkyo.knowledge.draft import Draft
from konkyo.knowledge.indexes import Indexes
from konkyo.knowledge.library import Library
from konkyo.knowledge.versions import Held, KnowledgeVersions, Manifest
from konkyo.storage.protocols import Blobs

# Read from the bytes, so that a trace of any engine version is recognised.
PINNED = re.compile(rb'"knowledge":"([0-9a-f]{64})"')
FETCHED = re.compile(rb'"entry_id":("(?:[^"\\]|\\.)*")')


class Purge(Model):
    format: Literal[1] = 1
    time: datetime
    entries: dict[str, frozenset[str]]
    """The ids in each document to purge, or their digests, by its address."""
    versions: dict[str, list[str]]
    """Those documents in each version that holds one."""
    edition: int = added(0)
    """The number of the version that was current."""
    seal: int = added(0)
    """No request that was still in flight is under this seal."""

    def to_keep(self, seal: int) -> "Purge":
        """A row's id is the document's text too, such as a name or an address."""
        entries = {address: _digests(ids) for address, ids in self.entries.items()}
        return self.model_copy(update={"entries": entries, "seal": seal})

    def touches(self, payload: bytes) -> bool:
        """Whether a trace fetched a passage of one of the documents."""
        documents = {held for version in PINNED.findall(payload) for held in self.versions.get(version.decode(), ())}
        fetched = set(map(from_json, FETCHED.findall(payload))) if documents else set()
        fetched |= _digests(fetched)
        return any(not self.entries[held].isdisjoint(fetched) for held in documents)


def _digests(ids: Iterable[str]) -> frozenset[str]:
    return frozenset(digest(each.encode()) for each in ids)


class Purger:
    def __init__(self, blobs: Blobs, register: Register, library: Library, indexes: Indexes) -> None:
        self._blobs = blobs
        self._knowledge = KnowledgeVersions(blobs)
        self._register = register
        self._library = library
        self._indexes = indexes

    def plan(self, wanted: Callable[[str, Held], bool]) -> Purge:
        entries: dict[str, frozenset[str]] = {}
        versions: dict[str, list[str]] = {}
        for version, manifest in self._manifests():
            for name, held in manifest.documents.items():
                if wanted(name, held):
                    versions.setdefault(version, []).append(held.address)
                    if held.address not in entries:
                        entries[held.address] = self._ids(held)
        current = self._register.current()
        return Purge(time=clock.now(), entries=entries, versions=versions, edition=current.number if current else 0)

    def names_of(self, name: str) -> set[str]:
        """Every name that a file has had, as each of its versions holds its earlier text."""
        files = (
            {each, *held.formerly} for _, manifest in self._manifests() for each, held in manifest.documents.items()
        )
        return {name}.union(*(names for names in files if name in names))

    def names_in(self, purge: Purge) -> set[str]:
        files = (
            each for version in purge.versions for each in self._knowledge.get(version, Manifest).documents.items()
        )
        return {name for name, held in files if held.address in purge.entries}

    def first_published(self, purge: Purge) -> Edition | None:
        return next((edition for edition in self._register.history() if edition.version in purge.versions), None)

    def withdraw(self, documents: Collection[str], author: str, progress: Progress) -> None:
        """Publish a version without them. It never reads them, as after a restore they may be gone already."""

        def attempt(edition: Edition | None) -> None:
            held = self._knowledge.manifest(edition.version if edition else "").documents
            kept = {name: document for name, document in held.items() if document.address not in documents}
            if edition and kept != held:
                draft = Draft(
                    self._knowledge,
                    Manifest(documents=kept),
                    self._knowledge.origins(edition),
                    LOCAL,
                    self._register.today(),
                )
                change = draft.change().model_copy(update={"retired": sorted(held.keys() - kept), "published": True})
                # The notes stay, so that `serve --knowledge` does not load the unchanged file again.
                self._register.publish(edition, self._library.stage(draft, progress), author, change, edition.notes)

        self._register.edit(attempt)

    def destroy(self, purge: Purge) -> None:
        """Documents before indexes, so that none can be built from them again."""
        self._knowledge.originals.purge(purge.entries)
        for address in purge.entries:
            self._knowledge.delete(address)
        for version in purge.versions:
            self._indexes.drop(version)

    def _ids(self, held: Held) -> frozenset[str]:
        with suppress(Gone):
            return frozenset(entry.id for entry in self._knowledge.document(held).entries)
        return frozenset()

    def _manifests(self) -> Iterator[tuple[str, Manifest]]:
        """Every stored one, for a version that was only tried out holds the text too."""
        for address in self._blobs.names("knowledge"):
            with suppress(ValueError, Gone):
                yield address, self._knowledge.get(address, Manifest)
