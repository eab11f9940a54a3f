"""Blobs as files. Each is written aside, flushed and then renamed, so a crash leaves no half of one."""

import fcntl
import logging
import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from konkyo.base.errors import Unavailable
from konkyo.storage.derived import LISTING, Listing

DRAFT = ".draft-"
CHECKED_KEPT = 8

log = logging.getLogger(__name__)


@contextmanager
def as_outage() -> Iterator[None]:
    """A full or failing disk is no fault of the request, which can be sent again."""
    try:
        yield
    except OSError as error:
        raise Unavailable(f"The store cannot be used: {error.strerror or 'a file could not be copied'}.") from error


def flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def make_parents(path: Path) -> None:
    for folder in reversed([folder for folder in path.parents if not folder.is_dir()]):
        folder.mkdir(mode=0o700, exist_ok=True)
        flush(folder.parent)


def put_in_place(draft: Path, target: Path) -> None:
    """Make a file or a folder appear whole, and stay through a power cut."""
    for path in (*draft.rglob("*"), draft):
        flush(path)
    draft.replace(target)
    flush(target.parent)


@contextmanager
def _locked(path: Path, how: int) -> Iterator[None]:
    """The system lets go of it when the process dies."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)


def _remove(path: Path) -> None:
    """Another process may be removing it too."""
    while path.exists():
        with suppress(FileNotFoundError):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


@contextmanager
def draft_in(folder: Path, prefix: str) -> Iterator[Path]:
    """A folder that is locked while in use. Its parent's lock hides it from `remove_abandoned` until then."""
    with ExitStack() as stack:
        with _locked(folder, fcntl.LOCK_SH):
            draft = Path(tempfile.mkdtemp(prefix=prefix, dir=folder))
            stack.enter_context(_locked(draft, fcntl.LOCK_EX))
        stack.callback(_remove, draft)
        yield draft


def remove_abandoned(folder: Path, prefix: str) -> list[Path]:
    """Remove the drafts that killed processes left, and give their paths."""
    with _locked(folder, fcntl.LOCK_EX):
        drafts = list(folder.glob(f"{prefix}*"))
    removed = []
    for draft in drafts:
        with (
            suppress(FileNotFoundError, BlockingIOError, PermissionError),
            _locked(draft, fcntl.LOCK_EX | fcntl.LOCK_NB),
        ):
            _remove(draft)
            removed.append(draft)
    return removed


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
        _remove(deleted)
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
