"""Immutable documents, stored under the digest of their bytes."""

from typing import TypeVar

from konkyo.base.canonical import digest
from konkyo.base.errors import Altered, Gone
from konkyo.base.model import Model
from konkyo.storage.protocols import Blobs

M = TypeVar("M", bound=Model)


def address(document: Model) -> str:
    return digest(document.model_dump_json().encode())


class Contents:
    def __init__(self, blobs: Blobs, folder: str) -> None:
        self._blobs = blobs
        self._folder = folder

    def put(self, document: Model) -> str:
        return self.put_bytes(document.model_dump_json().encode())

    def put_bytes(self, data: bytes) -> str:
        key = digest(data)
        self._blobs.put(f"{self._folder}/{key}", data)
        return key

    def get(self, key: str, kind: type[M]) -> M:
        return kind.model_validate_json(self.get_bytes(key))

    def get_bytes(self, key: str) -> bytes:
        data = self._blobs.get(f"{self._folder}/{key}")
        if data is None:
            raise Gone(f"{self._folder}/{key} is no longer in the store.")
        if digest(data) != key:
            raise Altered(f"{self._folder}/{key} has been altered: its bytes do not match its address.")
        return data

    def delete(self, key: str) -> None:
        self._blobs.delete(f"{self._folder}/{key}")
