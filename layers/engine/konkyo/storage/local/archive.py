"""A store's folder as one zip file, and back. A signed manifest lists the digest of every other member."""

import hashlib
import shutil
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from io import BufferedIOBase
from pathlib import Path
from typing import IO, Literal, cast
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from pydantic import AwareDatetime

from konkyo.base import clock
from konkyo.base.errors import BadInput, Conflict, KonkyoError
from konkyo.base.model import Model
from konkyo.storage.local import BLOBS, DATABASE, SEALS, SIGNING_KEY
from konkyo.storage.local.database import Database
from konkyo.storage.local.seals import FolderSeals, read_key, write_key

MANIFEST, SIGNATURE = "backup.json", "backup.sig"
SIGNED_AS = b"konkyo.backup.v1\n"
LEFT_OUT = ("indexes", "jobs", "metrics")
"""Folders of blobs that are made again when needed."""
PURGES = "purges"


class Backup(Model):
    format: Literal[1] = 1
    time: AwareDatetime
    origin: str
    """Where the store was."""
    public_key: bytes
    locked_key: str
    files: dict[str, str]

    def unlock(self, passphrase: str) -> Ed25519PrivateKey:
        with suppress(ValueError):
            key = serialization.load_pem_private_key(self.locked_key.encode(), _stretched(passphrase, self.public_key))
            if isinstance(key, Ed25519PrivateKey) and key.public_key().public_bytes_raw() == self.public_key:
                return key
        raise BadInput("That is not the passphrase that this backup was made with.")

    def key_in(self, folder: Path) -> Ed25519PrivateKey | None:
        key = read_key(folder / SIGNING_KEY)
        return key if key and key.public_key().public_bytes_raw() == self.public_key else None


def snapshot(folder: Path, copy: Path) -> None:
    """Copy a store that others may be writing, without its key.

    The order makes it whole: the log holds all that was sealed before, and a blob is stored before a record names it.
    """
    copy.mkdir(mode=0o700)
    purges = set(folder.glob(f"{BLOBS}/{PURGES}/*"))
    FolderSeals(copy / SEALS).catch_up(FolderSeals(folder / SEALS))
    with closing(Database(folder / DATABASE)) as database:
        database.copy_to(copy / DATABASE)
    for kind in (folder / BLOBS).glob("[!.]*"):
        for blob in () if kind.name in LEFT_OUT else kind.rglob("*"):
            (target := copy / blob.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileNotFoundError, IsADirectoryError):
                shutil.copyfile(blob, target)
    if set(folder.glob(f"{BLOBS}/{PURGES}/*")) - purges:
        raise Conflict("A document was purged while the store was being copied. Run the backup again.")


def pack(copy: Path, file: Path, origin: Path, passphrase: str) -> None:
    """Pack a snapshot, with the key of its origin encrypted."""
    if (key := read_key(origin / SIGNING_KEY)) is None:
        raise KonkyoError(f"The signing key in {origin} is damaged.")
    public_key = key.public_key().public_bytes_raw()
    encryption = serialization.BestAvailableEncryption(_stretched(passphrase, public_key))
    locked = key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, encryption)
    files = {}
    file.touch(mode=0o600)
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for path in sorted(copy.rglob("*")):
            if path.is_file():
                archive.write(path, name := path.relative_to(copy).as_posix())
                files[name] = _digest(path.open("rb"))
        backup = Backup(
            time=clock.now(), origin=str(origin), public_key=public_key, locked_key=locked.decode(), files=files
        )
        archive.writestr(MANIFEST, manifest := backup.model_dump_json().encode())
        archive.writestr(SIGNATURE, key.sign(SIGNED_AS + manifest))


def describe(file: Path) -> Backup:
    """It is signed by the key that it names. Only a passphrase, or the old store, shows that this is the right key."""
    with _opened(file) as archive:
        backup = Backup.model_validate_json(manifest := archive.read(MANIFEST))
        Ed25519PublicKey.from_public_bytes(backup.public_key).verify(archive.read(SIGNATURE), SIGNED_AS + manifest)
        return backup


def unpack(file: Path, backup: Backup, key: Ed25519PrivateKey, folder: Path) -> None:
    with _opened(file) as archive:
        for name, digest in backup.files.items():
            if _digest(archive.open(name)) != digest:
                raise ValueError(name)
    with ZipFile(file) as archive:
        for name in backup.files:
            Path(archive.extract(name, folder)).chmod(0o600)
    write_key(folder / SIGNING_KEY, key)


@contextmanager
def _opened(file: Path) -> Iterator[ZipFile]:
    with file.open("rb") as data:
        try:
            with ZipFile(data) as archive:
                yield archive
        except (BadZipFile, zlib.error, InvalidSignature, EOFError, KeyError, OSError, RuntimeError, ValueError):
            raise BadInput(f"{file} is damaged, incomplete or not a backup. Nothing was restored.") from None


def _digest(file: IO[bytes]) -> str:
    with file:
        return hashlib.file_digest(cast(BufferedIOBase, file), "sha256").hexdigest()


def _stretched(passphrase: str, salt: bytes) -> bytes:
    """PKCS #8 alone would let a passphrase be guessed at great speed."""
    return hashlib.scrypt(passphrase.encode(), salt=salt, n=2**16, r=8, p=2, maxmem=2**27).hex().encode()
