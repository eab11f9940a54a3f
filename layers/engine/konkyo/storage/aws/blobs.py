"""Blobs in a versioned S3 bucket.

A folder's files go under a random name. Its listing is written last, and only if there is none, so the folder
appears whole or not at all.
"""

import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from itertools import count
from pathlib import Path
from typing import Any

from boto3.s3.transfer import TransferConfig
from botocore.exceptions import ClientError

from konkyo.base.errors import Altered, Unavailable
from konkyo.storage.aws.clients import Clients, code_of, in_parallel, translated
from konkyo.storage.aws.copies import Copies
from konkyo.storage.derived import LISTING, Listing
from konkyo.storage.protocols import Rejected

CREATE_ATTEMPTS = 5
TRANSFER = TransferConfig(preferred_transfer_client="classic")
"""The other client would go round the retries and time limits of ours."""


class Bucket:
    def __init__(self, clients: Clients, name: str) -> None:
        self._clients = clients
        self._bucket = name

    @property
    def _s3(self) -> Any:
        return self._clients("s3")

    def put(self, key: str, data: bytes) -> None:
        with translated():
            self._s3.put_object(Bucket=self._bucket, Key=key, Body=data)

    def create(self, key: str, data: bytes) -> None:
        """Rejected if the key is taken, even if by this very call, sent again after its reply was lost."""
        for attempt in count(1):
            with translated():
                try:
                    self._s3.put_object(Bucket=self._bucket, Key=key, Body=data, IfNoneMatch="*")
                    return
                except ClientError as error:
                    # Another write is in flight, and may yet fail.
                    if code_of(error) != "ConditionalRequestConflict" or attempt == CREATE_ATTEMPTS:
                        raise
            time.sleep(0.05 * attempt)

    def get(self, key: str) -> bytes | None:
        with translated():
            try:
                return bytes(self._s3.get_object(Bucket=self._bucket, Key=key)["Body"].read())
            except ClientError as error:
                if code_of(error) != "NoSuchKey":
                    raise
        return None

    def delete(self, prefix: str) -> None:
        for page in self._pages("list_object_versions", Prefix=prefix):
            found = (*page.get("Versions", ()), *page.get("DeleteMarkers", ()))
            doomed = [
                {"Key": version["Key"], "VersionId": version["VersionId"]}
                for version in found
                if f"{version['Key']}/".startswith(f"{prefix}/")
            ]
            if doomed:
                with translated():
                    response = self._s3.delete_objects(Bucket=self._bucket, Delete={"Objects": doomed, "Quiet": True})
                if errors := response.get("Errors"):
                    raise Unavailable(f"AWS refused DeleteObjects: {errors[0]['Code']}.")

    def names(self, prefix: str) -> list[str]:
        keys: set[str] = set()
        under = prefix and f"{prefix}/"
        for page in self._pages("list_objects_v2", Prefix=under, Delimiter="/"):
            keys.update(blob["Key"] for blob in page.get("Contents", ()))
            keys.update(folder["Prefix"].removesuffix("/") for folder in page.get("CommonPrefixes", ()))
        return sorted(key.removeprefix(under) for key in keys)

    def first(self, prefix: str) -> str | None:
        with translated():
            found = self._s3.list_objects_v2(Bucket=self._bucket, Prefix=f"{prefix}/", MaxKeys=1).get("Contents")
        return found[0]["Key"].removeprefix(f"{prefix}/") if found else None

    def _pages(self, method: str, **arguments: str) -> Iterator[Any]:
        with translated():
            yield from self._s3.get_paginator(method).paginate(Bucket=self._bucket, **arguments)


class S3Blobs(Bucket):
    def __init__(self, clients: Clients, name: str, copies: Copies) -> None:
        super().__init__(clients, name)
        self._copies = copies
        self._copied: dict[str, str] = {}

    def put_folder(self, prefix: str, folder: Path) -> None:
        if self._listing(prefix):
            return
        listing = Listing.of(folder)

        def upload(name: str) -> None:
            with translated(), (folder / name).open("rb") as file:
                self._s3.upload_fileobj(file, self._bucket, f"{prefix}/{listing.name}/{name}", Config=TRANSFER)

        in_parallel(upload, listing.sizes)
        try:
            self.create(f"{prefix}/{LISTING}", listing.model_dump_json().encode())
        except Rejected:
            if self._listing(prefix) != listing:
                self.delete(f"{prefix}/{listing.name}")

    def folder(self, prefix: str) -> Path | None:
        if (listing := self._listing(prefix)) is None:
            if name := self._copied.pop(prefix, None):
                self._copies.drop(name)
            return None
        self._copied[prefix] = listing.name

        def download(target: Path) -> None:
            def one(name: str) -> None:
                if not (path := (target / name).resolve()).is_relative_to(target.resolve()):
                    raise Unavailable(f"The listing of {prefix} names a file outside it.")
                path.parent.mkdir(parents=True, exist_ok=True)
                with translated(), path.open("wb") as file:
                    self._s3.download_fileobj(self._bucket, f"{prefix}/{listing.name}/{name}", file, Config=TRANSFER)

            in_parallel(one, listing.sizes)
            if not listing.describes(target):
                raise Altered(f"{prefix} was altered. Delete it from the bucket, and run `konkyo deploy --finish`.")

        return self._copies.ensure(listing.name, sum(listing.sizes.values()), download)

    def scratch(self) -> AbstractContextManager[str]:
        return tempfile.TemporaryDirectory()

    def _listing(self, prefix: str) -> Listing | None:
        data = self.get(f"{prefix}/{LISTING}")
        return Listing.model_validate_json(data) if data else None
