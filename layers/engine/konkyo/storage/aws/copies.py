"""Local copies of stored folders, such as models and indexes, within a bounded share of the disk."""

import os
import shutil
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from konkyo.base.errors import Unavailable

SHARE_OF_DISK = 0.6
"""The rest is for an index being built, and for evicted files that are still mapped."""


class Copies:
    """The bookkeeping is on disk, because a Lambda that times out loses its memory but keeps /tmp."""

    def __init__(self, root: Path, limit: int | None = None) -> None:
        self._root = root
        self._limit = limit
        self._filling: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def ensure(self, name: str, size: int, fill: Callable[[Path], None]) -> Path:
        target = self._root / name
        with self._filling[name]:
            if not target.is_dir():
                self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._make_room(size)
                with tempfile.TemporaryDirectory(dir=self._root) as draft:
                    fill(Path(draft))
                    try:
                        Path(draft).rename(target)
                    except OSError:
                        if not target.is_dir():
                            raise
        os.utime(target)
        return target

    def drop(self, name: str) -> None:
        shutil.rmtree(self._root / name, ignore_errors=True)

    def _make_room(self, size: int) -> None:
        limit = self._limit or int(shutil.disk_usage(self._root).total * SHARE_OF_DISK)
        if size > limit:
            raise Unavailable(f"A folder of {size:,} bytes does not fit this function's disk. Raise DiskMegabytes.")
        held = []
        for folder in self._root.iterdir():
            # Another thread's draft can be renamed at any moment.
            with suppress(FileNotFoundError):
                held.append((folder.stat().st_mtime_ns, sum(file.stat().st_size for file in folder.rglob("*")), folder))
        excess = size + sum(taken for _, taken, _ in held) - limit
        for _, taken, folder in sorted(held):
            if excess <= 0:
                return
            shutil.rmtree(folder, ignore_errors=True)
            excess -= taken
