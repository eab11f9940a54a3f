"""The search index of each knowledge version. Indexes are derived: one that is missing is built again."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path

from konkyo.audit.register import Register
from konkyo.base.canonical import fingerprint
from konkyo.base.errors import Unavailable
from konkyo.contract.entries import Passage
from konkyo.contract.operation import Progress, quietly
from konkyo.knowledge.first_loads import with_first_loads
from konkyo.knowledge.index import RECIPE, Index, build_index
from konkyo.knowledge.index_keywords import analysed
from konkyo.knowledge.namesakes import telling_folders, titled
from konkyo.knowledge.versions import KnowledgeVersions
from konkyo.models.local import LocalModels
from konkyo.storage.derived import get_derived, put_derived
from konkyo.storage.protocols import Blobs

KEPT_OPEN = 2


class Indexes:
    def __init__(self, blobs: Blobs, register: Register, models: LocalModels, embedding: str) -> None:
        self._blobs = blobs
        self._register = register
        self._models = models
        self._variant = fingerprint([RECIPE, embedding])[:16]
        self._building = threading.Lock()
        self._opened = lru_cache(KEPT_OPEN)(Index)

    def open(self, version: str) -> Index:
        # The store is asked each time, so that an index which another process purged is not served from memory.
        return self._opened(self.ensure(version))

    def ensure(self, version: str, progress: Progress = quietly) -> Path:
        if folder := self._blobs.folder(self._key(version)):
            return folder
        with self._building:
            if self._blobs.folder(self._key(version)) is None:
                self._build(version, progress)
        return self.ensure(version)

    def drop(self, version: str) -> None:
        self._blobs.delete(f"indexes/{version}")
        self._opened.cache_clear()

    def _key(self, version: str) -> str:
        return f"indexes/{version or 'empty'}/{self._variant}"

    def _build(self, version: str, progress: Progress) -> None:
        from konkyo.knowledge.prepared import prepare

        current = self._key(self._register.version())
        earlier = self._blobs.folder(current)
        knowledge = KnowledgeVersions(self._blobs)
        manifest = with_first_loads(knowledge, self._register, version)
        prepared = prepare(knowledge, manifest, get_derived(self._blobs, f"{current}.prepared"), progress)
        # Namesakes come and go while a document stays as it is, so its prepared passages leave them out.
        folders = telling_folders(manifest.documents)
        passages = [
            titled(each, folders[each.source_uri]) if each.source_uri in folders else each for each in prepared.passages
        ]

        def terms(passage: Passage) -> str:
            return analysed(passage) if passage.source_uri in folders else prepared.terms[passage.id]

        with _scratch(self._blobs) as folder:
            previous = Index(earlier) if earlier else None
            embedder, told = self._models.embedder, partial(progress, "Indexing passages")
            build_index(passages, folder, embedder, previous, told, terms)
            # It lies beside the index, so that it is dropped and purged with it, and no question downloads it.
            put_derived(self._blobs, f"{self._key(version)}.prepared", prepared.stored)
            self._blobs.put_folder(self._key(version), folder)


@contextmanager
def _scratch(blobs: Blobs) -> Iterator[Path]:
    try:
        with blobs.scratch() as scratch:
            yield Path(scratch, "index")
    except OSError as error:
        raise Unavailable(f"The index could not be built ({type(error).__name__}). Is the disk full?") from error
