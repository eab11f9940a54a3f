"""How a version of the knowledge is stored. Its id is the digest of its manifest, so it can never change."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import Literal

from konkyo.audit.register import Edition
from konkyo.base.errors import Gone, NotFound
from konkyo.base.model import Model, added
from konkyo.base.timeline import Claim, day_before
from konkyo.contract.audiences import Audience
from konkyo.contract.entries import Doubt, Entry
from konkyo.knowledge.originals import Originals
from konkyo.storage.contents import Contents, address
from konkyo.storage.protocols import Blobs

WORDINGS = " / "
"""Between the wordings of an owner's answer, which share its entry's title."""


def is_answer(name: str) -> bool:
    """Whether this is the file of an owner's answer."""
    return name.startswith("answers/answer-")


class Touch(Model):
    """A change to the documents that may have outdated an owner's answer."""

    first: date
    """The day on which it takes effect."""
    files: tuple[str, ...]


class Held(Model):
    address: str
    entries: int
    """Without those that have lapsed, so a retired file has none."""
    whole: bool = False
    """Its one entry has the file's name for an id, so it need not be read to learn its ids."""
    audiences: tuple[Audience, ...] = added(())
    """Each that its entries have, if any of them is restricted."""
    since: date | None = added(None)
    """The day of its first load."""
    formerly: tuple[str, ...] = added(())
    """The files that it took the place of."""
    touch: Touch | None = added(None)
    """Of an owner's answer, until it is confirmed."""
    unconfirmed_pages: tuple[int, ...] = added(())
    """Those of its latest revision that were read by OCR, and that no owner has confirmed."""

    def doubts(self, first_day: date | None) -> Iterator[Doubt]:
        """Those of an entry with this first day."""
        if self.since and not first_day:
            yield Doubt(caveat="before_first_load", last=day_before(self.since))
        if self.touch:
            yield Doubt(caveat="unconfirmed", first=self.touch.first)


def changed_files(before: Mapping[str, Held], after: Mapping[str, Held]) -> set[str]:
    was, now = ({(name, held.address) for name, held in files.items()} for files in (before, after))
    return {name for name, _ in was ^ now}


class Superseded(Model):
    """How release 0.1.0 kept what an earlier revision said of itself, before a later one ended it."""

    id: str
    valid_until: date | None


class Kept(Model):
    """A revision of an entry as it is stored. With neither `ids` nor `entry`, it is an ending."""

    claim: Claim
    ids: tuple[str, ...] = ()
    """The document's entries that hold its text, one for each span of its days."""
    entry: Entry | None = None
    """Its text, while it counts on no day."""
    given: bool = False
    settled: bool = False


class Document(Model):
    """The entries of one file: each text that counts on some day, with those days."""

    format: Literal[1] = 1
    entries: list[Entry]
    superseded: dict[str, Superseded] = {}
    revisions: dict[str, list[Kept]] = added({})
    """By the id under which they were loaded, unless there is only one and its entry says all."""
    lapsed: tuple[str, ...] = added(())
    """The entries that an undated revision or a retirement has ended. They answer for past days alone."""

    def current(self) -> list[Entry]:
        lapsed = set(self.lapsed)
        return [entry for entry in self.entries if entry.id not in lapsed]

    def settled(self) -> set[str]:
        return {id for history in self.revisions.values() for kept in history if kept.settled for id in kept.ids}

    def held(self, name: str, before: Held | None = None) -> Held:
        """What `before` says of the file, and not of its text, carries over."""
        audiences = tuple(sorted({entry.audience for entry in self.entries}))
        own = {
            "address": address(self),
            "entries": len(self.entries) - len(self.lapsed),
            "whole": len(self.entries) == 1 and self.entries[0].id == name,
            "audiences": audiences * any(audiences),
            "unconfirmed_pages": next((each.unconfirmed_pages for each in self.current()[-1:]), ()),
        }
        return Held.model_validate(dict(before or ()) | own)

    def with_only(self, entries: list[Entry]) -> "Document":
        """For reading: revisions may hold text that is left out, so they go."""
        lapsed = set(self.lapsed)
        return Document(entries=entries, lapsed=tuple(entry.id for entry in entries if entry.id in lapsed))


class Manifest(Model):
    format: Literal[1] = 1
    documents: dict[str, Held] = {}
    """With the retired files that still answer for past days."""

    def current(self) -> dict[str, Held]:
        return {name: held for name, held in self.documents.items() if held.entries}


class Origin(Model):
    path: str
    digest: str
    valid_from: date | None = None
    valid_until: date | None = None
    """The dates that came with these bytes rather than in them."""
    loaded: date | None = added(None)
    """The day on which they were published."""
    reading: str = ""
    """Which release read it, and into what. While that holds, the same bytes need not be read again."""
    reader: int = added(0)
    """The edition of the reader that read it."""
    original: str = added("")
    """The address under which the file itself is kept."""
    overtaken: dict[str, str] = {}
    """The digest of each earlier revision that lies at another path, which a restart must not bring back."""

    def is_rereading_of(self, earlier: "Origin") -> bool:
        return self.digest == earlier.digest and self.reader != earlier.reader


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
    left: str = added("")
    """The path that it had, once it has left its folder. Its text still answers for past days."""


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


class KnowledgeVersions(Contents):
    def __init__(self, blobs: Blobs) -> None:
        super().__init__(blobs, "knowledge")
        self.originals = Originals(blobs)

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
                yield from self.document(held).current()[start:]
            start = max(0, start - held.entries)

    def in_force(self, version: str, day: date) -> Iterator[Entry]:
        documents = map(self.document, self.manifest(version).documents.values())
        return (entry for document in documents for entry in document.entries if entry.in_force(day))
