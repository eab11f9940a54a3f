"""The search index of each knowledge version. Indexes are derived: one that is missing is built again."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path

from konkyo.audit.register import Register
from konkyo.base.canonical import fingerprint
from konkyo.base.errors import Unavailable
from konkyo.contract.operation import Progress, quietly
from konkyo.knowledge.first_loads import with_first_loads
from konkyo.knowledge.index import Index
from konkyo.knowledge.index_files import RECIPE, IndexFiles
from konkyo.knowledge.index_writing import write_index
from konkyo.knowledge.versions import KnowledgeVersions
from konkyo.models.local import LocalModels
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
        from konkyo.knowledge.cutting import parts_of

        earlier = self._blobs.folder(self._key(self._register.version()))
        knowledge = KnowledgeVersions(self._blobs)
        parts = parts_of(knowledge, with_first_loads(knowledge, self._register, version), progress)
        with _scratch(self._blobs) as folder:
            previous = IndexFiles(earlier) if earlier else None
            write_index(parts, folder, self._models.embedder, previous, partial(progress, "Indexing passages"))
            self._blobs.put_folder(self._key(version), folder)


@contextmanager
def _scratch(blobs: Blobs) -> Iterator[Path]:
    try:
        with blobs.scratch() as scratch:
            yield Path(scratch, "index")
    except OSError as error:
        raise Unavailable(f"The index could not be built ({type(error).__name__}). Is the disk full?") from error
