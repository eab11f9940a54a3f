"""How a version of the knowledge is stored. Its id is the digest of its manifest, so it can never change."""

from collections.abc import Iterator
from datetime import date
from typing import Literal

from konkyo.audit.register import Edition
from konkyo.base.errors import Gone, NotFound
from konkyo.base.model import Model, added
from konkyo.contract.audiences import Audience
from konkyo.contract.entries import Entry
from konkyo.storage.contents import Contents, address
from konkyo.storage.protocols import Blobs


class Held(Model):
    address: str
    entries: int
    whole: bool = False
    """Its one entry has the file's name for an id, so it need not be read to learn its ids."""
    audiences: tuple[Audience, ...] = added(())
    """Each that its entries have, if any of them is restricted."""


class Superseded(Model):
    """What an earlier revision of an entry said of itself, before a later one ended it."""

    id: str
    valid_until: date | None


class Document(Model):
    """The entries of one file."""

    format: Literal[1] = 1
    entries: list[Entry]
    superseded: dict[str, Superseded] = {}
    """Those of the entries that are earlier revisions, by id."""

    def held(self, name: str) -> Held:
        whole = len(self.entries) == 1 and self.entries[0].id == name
        audiences = tuple(sorted({entry.audience for entry in self.entries}))
        return Held(address=address(self), entries=len(self.entries), whole=whole, audiences=audiences * any(audiences))

    def with_only(self, entries: list[Entry]) -> "Document":
        superseded = {entry.id: self.superseded[entry.id] for entry in entries if entry.id in self.superseded}
        return self.model_copy(update={"entries": entries, "superseded": superseded})


class Manifest(Model):
    format: Literal[1] = 1
    documents: dict[str, Held] = {}


class Origin(Model):
    path: str
    digest: str
    valid_from: date | None = None
    valid_until: date | None = None
    """The dates that came with the file rather than in it."""
    reading: str = ""
    """Which release read it, and into what. While that holds, the same bytes need not be read again."""
    reader: int = added(0)
    """The edition of the reader that read it."""
    overtaken: dict[str, str] = {}
    """The digest of each earlier revision that lies at another path, which a restart must not bring back."""


Given = dict[str, Audience]
"""Whichever of `audience`, `applies_to` and `owners` came with a load."""


class Terms(Model):
    own: Given = {}
    """Given for this file alone."""
    applied: Given = {}
    """With those of its folders."""
    settled: bool = False
    """It has a label that looks like a restriction, and is for everyone all the same."""
    loader: str = ""
    """The editor who added it, unless that was someone who reads everything."""


class Access(Model):
    folders: dict[str, Given] = {}
    """By path."""
    files: dict[str, Terms] = {}
    latest: dict[str, Held] = {}
    """The last document of each restricted file, retired ones included."""


class Origins(Model):
    """Where each file was loaded from. It is kept apart so that equal content has an equal version anywhere."""

    format: Literal[1] = 1
    files: dict[str, Origin] = {}
    demo: bool = False
    access: Access = added(Access())


class Shelf(Contents):
    def __init__(self, blobs: Blobs) -> None:
        super().__init__(blobs, "knowledge")

    def manifest(self, version: str) -> Manifest:
        return self.get(version, Manifest) if version else Manifest()

    def named(self, version: str) -> Manifest:
        """That of a version which a request names, and which may be none."""
        try:
            return self.manifest(version)
        except (Gone, ValueError):
            raise NotFound(f"The knowledge has no version {version}.") from None

    def origins(self, edition: Edition | None) -> Origins:
        return self.get(edition.notes, Origins) if edition else Origins()

    def document(self, held: Held) -> Document:
        try:
            return self.get(held.address, Document)
        except Gone:
            raise Gone("A document of this version was purged, so it can no longer be searched or exported.") from None

    def entries(self, version: str, start: int = 0) -> Iterator[Entry]:
        for held in self.manifest(version).documents.values():
            if start < held.entries:
                yield from self.document(held).entries[start:]
            start = max(0, start - held.entries)
