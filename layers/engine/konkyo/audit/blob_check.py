"""Holding each blob against its hash, and each published version against the blobs that it is made of."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from pydantic_core import from_json

from konkyo.audit import tallies
from konkyo.audit.checks import erasure_in
from konkyo.audit.register import Edition
from konkyo.base.canonical import digest
from konkyo.contract.erasure import ERASURE
from konkyo.storage.derived import blob_is_altered, folder_is_altered
from konkyo.storage.protocols import Item, Store

ADDRESS = re.compile("[0-9a-f]{64}")
INDEXES = "indexes"
CHECKED_ELSEWHERE = ("models", "payloads")
WORKING = ("work", "jobs", "runs", "purges")


class _Needed(NamedTuple):
    folder: str
    address: str
    document: str = ""
    """The one whose purge would take it."""


class BlobCheck:
    """Each check gives the problem in words, or None."""

    def __init__(self, store: Store) -> None:
        self._blobs = store.blobs
        self._names = cache(lambda folder: set(store.blobs.names(folder)))
        self._parts = cache(lambda original: self._read("originals", original).get("parts", ()))
        self._log = store.log
        self._purged: set[str] = set()

    def places(self, after: tuple[str, str]) -> Iterator[tuple[str, str]]:
        """Each folder with each name in it, in order."""
        for folder in self._blobs.names(""):
            if folder >= after[0] and folder not in (*CHECKED_ELSEWHERE, *WORKING) and not folder.startswith("."):
                yield from ((folder, name) for name in self._blobs.names(folder) if (folder, name) > after)

    def blob_problem(self, folder: str, name: str) -> str | None:
        key = f"{folder}/{name}"
        if folder == INDEXES:
            # An index's folder has no dot in its name. Each blob that an earlier release kept beside it has one.
            checks = ((blob_is_altered if "." in each else folder_is_altered, each) for each in self._blobs.names(key))
            altered = any(check(self._blobs, f"{key}/{each}") for check, each in checks)
        elif folder == tallies.FOLDER:
            altered = blob_is_altered(self._blobs, key)
        else:
            data = self._blobs.get(key) if ADDRESS.fullmatch(name) else None
            altered = data is not None and digest(data) != name
        return f"the blob {key} was altered: it does not match its hash" if altered else None

    def edition_problem(self, item: Item) -> str | None:
        """For a row that a record vouches for."""
        kind, _, subject = item.space.partition("/")
        if kind != "editions":
            return None
        edition = Edition.model_validate_json(item.value)
        wanted = [_Needed(subject, address) for address in (edition.version, edition.notes) if address]
        for each in (*wanted, *(self._documents(edition) if subject == "knowledge" else ())):
            if not self._is_stored(each.folder, each.address) and not self._was_purged(each.document):
                return f"the blob {each.folder}/{each.address} is missing, and no purge is recorded"
        return None

    def _documents(self, edition: Edition) -> Iterator[_Needed]:
        """Each with the file that it was read from."""
        origins = self._read("knowledge", edition.notes).get("files", {})
        for name, held in self._read("knowledge", edition.version).get("documents", {}).items():
            yield _Needed("knowledge", document := held["address"], document)
            if original := origins.get(name, {}).get("original"):
                yield _Needed("originals", original, document)
                yield from (_Needed("original-parts", part, document) for part in self._parts(original))

    def _read(self, folder: str, address: str) -> Any:
        """Empty if it is missing or altered, which is reported by itself."""
        data = self._blobs.get(f"{folder}/{address}") if address else None
        return from_json(data) if data and digest(data) == address else {}

    def _is_stored(self, folder: str, address: str) -> bool:
        """It may be newer than the list."""
        return address in self._names(folder) or self._blobs.get(f"{folder}/{address}") is not None

    def _was_purged(self, address: str) -> bool:
        """The log is read afresh for one that is not known, as its purge may be under way."""
        if address not in self._purged:
            erasures = filter(None, map(erasure_in, self._log.recent([ERASURE])))
            self._purged = {each for erasure in erasures for each in erasure.documents}
        return address in self._purged
