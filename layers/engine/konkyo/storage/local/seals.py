"""Seals and the signing key as files. They are outside the database, so that an older copy of it gives itself away."""

import os
import tempfile
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import get_args

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from konkyo.base.errors import KonkyoError
from konkyo.storage.local.disk import as_outage, flush, make_parents
from konkyo.storage.protocols import Rejected, Seals, Series

PER_FOLDER = 1000


@as_outage()
def _create(path: Path, data: bytes) -> None:
    """A hard link, unlike a rename, fails if the name is taken."""
    make_parents(path)
    with tempfile.NamedTemporaryFile(prefix=".draft-", dir=path.parent) as draft:
        draft.write(data)
        draft.flush()
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, path)
        except FileExistsError:
            raise Rejected from None
    flush(path.parent)


def _falling(folder: Path) -> list[Path]:
    return sorted((path for path in folder.glob("[0-9]*") if path.name.isdecimal()), reverse=True)


class FolderSeals:
    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, series: Series, number: int, data: bytes) -> None:
        _create(self._path(series, number), data)

    @as_outage()
    def get(self, series: Series, number: int) -> bytes | None:
        try:
            return self._path(series, number).read_bytes()
        except FileNotFoundError:
            return None

    def last(self, series: Series) -> int:
        return next((int(file.name) for folder in _falling(self._root / series) for file in _falling(folder)), 0)

    def catch_up(self, other: Seals) -> None:
        """Copy the signed seals that the other has and this one lacks. A verification names any that is missing."""
        for number in range(self.last("checkpoints") + 1, other.last("checkpoints") + 1):
            for series in get_args(Series):
                if (data := other.get(series, number)) is not None:
                    (path := self._path(series, number)).parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(data)

    def _path(self, series: Series, number: int) -> Path:
        return self._root / f"{series}/{number // PER_FOLDER:06}/{number:09}"


class FileSigner:
    """The key is made on first use."""

    def __init__(self, path: Path, seals: Seals) -> None:
        self._path = path
        self._seals = seals

    def public_key(self) -> bytes:
        return self._key.public_key().public_bytes_raw()

    def sign(self, message: bytes) -> bytes:
        return self._key.sign(message)

    @cached_property
    def _key(self) -> Ed25519PrivateKey:
        if not self._path.exists() and not self._seals.last("checkpoints"):
            with suppress(Rejected):
                write_key(self._path, Ed25519PrivateKey.generate())
        if key := read_key(self._path):
            return key
        raise KonkyoError(f"The signing key {self._path} is missing or damaged. `konkyo restore` brings it back.")


def write_key(path: Path, key: Ed25519PrivateKey) -> None:
    plain = serialization.NoEncryption()
    _create(path, key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, plain))


def read_key(path: Path) -> Ed25519PrivateKey | None:
    with suppress(FileNotFoundError, ValueError, TypeError):
        if isinstance(key := serialization.load_pem_private_key(path.read_bytes(), None), Ed25519PrivateKey):
            return key
    return None
