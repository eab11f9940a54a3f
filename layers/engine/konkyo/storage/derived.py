"""What is worked out from other things, and kept only to save time. It bears its digests, and is used if they hold."""

import hashlib
import secrets
from pathlib import Path
from typing import Literal, Self

from pydantic import Field

from konkyo.base.canonical import digest
from konkyo.base.model import Model, added
from konkyo.storage.protocols import Blobs

LISTING = ".folder"
"""It sorts before the folder's files, so it is also deleted before them."""
HEADING = b"konkyo.derived.v1 "


class Listing(Model):
    """Of a stored folder, whose files lie beside it under a random name."""

    format: Literal[1] = 1
    name: str = Field(pattern=r"^[0-9a-f]{32}$")
    sizes: dict[str, int]
    digests: dict[str, str] = added({})

    @classmethod
    def of(cls, folder: Path) -> Self:
        files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
        return cls(
            name=secrets.token_hex(16),
            sizes={name: path.stat().st_size for name, path in files.items()},
            digests={name: _digest_of(path) for name, path in files.items()},
        )

    def describes(self, folder: Path) -> bool:
        return all(_digest_of(folder / name) == expected for name, expected in self.digests.items())


def put_derived(blobs: Blobs, key: str, data: bytes) -> None:
    blobs.put(key, HEADING + digest(data).encode() + b"\n" + data)


def get_derived(blobs: Blobs, key: str) -> bytes | None:
    """None if it has to be worked out again."""
    return _content(blobs.get(key) or b"")


def blob_is_altered(blobs: Blobs, key: str) -> bool:
    data = blobs.get(key) or b""
    return data.startswith(HEADING) and _content(data) is None


def folder_is_altered(blobs: Blobs, prefix: str) -> bool:
    if (data := blobs.get(f"{prefix}/{LISTING}")) is None:
        return False
    try:
        listing = Listing.model_validate_json(data)
    except ValueError:
        return True
    files = ((blobs.get(f"{prefix}/{listing.name}/{name}"), expected) for name, expected in listing.digests.items())
    differs = any(found is None or digest(found) != expected for found, expected in files)
    # It may have been dropped while it was being read.
    return differs and blobs.get(f"{prefix}/{LISTING}") == data


def _content(stored: bytes) -> bytes | None:
    heading, _, data = stored.partition(b"\n")
    return data if heading == HEADING + digest(data).encode() else None


def _digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
