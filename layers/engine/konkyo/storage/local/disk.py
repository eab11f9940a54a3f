"""Writing files so that a crash leaves no half of one: each is written aside, flushed and then renamed."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from konkyo.base.errors import Unavailable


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


def remove(path: Path) -> None:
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
        stack.callback(remove, draft)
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
            remove(draft)
            removed.append(draft)
    return removed
