"""Blobs as files."""

import logging
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from konkyo.storage.derived import LISTING, Listing
from konkyo.storage.local.disk import (
    as_outage,
    draft_in,
    flush,
    make_parents,
    put_in_place,
    remove,
    remove_abandoned,
)

DRAFT = ".draft-"
CHECKED_KEPT = 8

log = logging.getLogger(__name__)


class FolderBlobs:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._checked: dict[Path, list[int]] = {}
        """When the files of each folder had last changed, at the time that they were hashed."""
        root.mkdir(mode=0o700, exist_ok=True)

    @as_outage()
    def put(self, key: str, data: bytes) -> None:
        with self.scratch() as aside:
            draft = Path(aside, "blob")
            draft.write_bytes(data)
            self._commit(draft, key)

    @as_outage()
    def get(self, key: str) -> bytes | None:
        try:
            return (self._root / key).read_bytes()
        except FileNotFoundError:
            return None

    @as_outage()
    def delete(self, prefix: str) -> None:
        # Renaming takes no space, so this works on a full disk too.
        deleted = self._root / f"{DRAFT}{uuid.uuid4().hex}"
        with suppress(FileNotFoundError):
            (self._root / prefix).rename(deleted)
            flush((self._root / prefix).parent)
        remove(deleted)
        # What a killed process left half written or half deleted may hold the same text.
        remove_abandoned(self._root, DRAFT)

    def names(self, prefix: str) -> list[str]:
        return sorted(path.name for path in (self._root / prefix).glob("*"))

    @as_outage()
    def put_folder(self, prefix: str, folder: Path) -> None:
        with self.scratch() as aside:
            draft, listing = Path(aside, "folder"), Listing.of(folder)
            shutil.copytree(folder, draft / listing.name)
            (draft / LISTING).write_text(listing.model_dump_json(), encoding="utf-8")
            try:
                self._commit(draft, prefix)
            except OSError:
                if self.folder(prefix) is None:
                    raise

    def folder(self, prefix: str) -> Path | None:
        """One that has been altered is deleted, so that it is made again."""
        if not (path := self._root / prefix).is_dir():
            return None
        with suppress(FileNotFoundError, ValueError):
            listing = Listing.model_validate_json((path / LISTING).read_bytes())
            files = path / listing.name
            # Every question passes here, and making a Path of each name would take longer than the system does.
            changed = [os.stat(f"{files}/{name}").st_ctime_ns for name in listing.sizes]  # noqa: PTH116
            if self._checked.get(files) == changed or listing.describes(files):
                self._checked = dict([*self._checked.items(), (files, changed)][-CHECKED_KEPT:])
                return files
        if path.is_dir():
            log.error("%s does not match its digests, and will be made again.", prefix)
            self.delete(prefix)
        return None

    @contextmanager
    def scratch(self) -> Iterator[str]:
        with draft_in(self._root, DRAFT) as draft:
            yield str(draft)

    def _commit(self, draft: Path, key: str) -> None:
        target = self._root / key
        make_parents(target)
        put_in_place(draft, target)
