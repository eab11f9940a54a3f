"""The embedded back end: a SQLite file, a folder of blobs, a folder of seals and a key."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from konkyo.base.errors import BadInput
from konkyo.storage.local.blobs import FolderBlobs
from konkyo.storage.local.catalog import SqliteCatalog
from konkyo.storage.local.database import Database
from konkyo.storage.local.log import SqliteLog
from konkyo.storage.local.seals import FileSigner, FolderSeals
from konkyo.storage.protocols import Store

DATABASE, BLOBS, SEALS, SIGNING_KEY = "konkyo.db", "blobs", "seals", "signing.key"


def is_store(folder: Path) -> bool:
    return (folder / DATABASE).is_file()


@contextmanager
def open_store(folder: Path, *, create: bool = True) -> Iterator[Store]:
    if not create and not is_store(folder):
        raise BadInput(f"There is no store in {folder}. Name one with --data, or start one with `konkyo serve`.")
    if folder.is_file():
        raise BadInput(f"{folder} is a file. A store is a folder: name one with --data.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with closing(Database(folder / DATABASE)) as database:
        seals = FolderSeals(folder / SEALS)
        signer = FileSigner(folder / SIGNING_KEY, seals)
        yield Store(SqliteLog(database), SqliteCatalog(database), FolderBlobs(folder / BLOBS), seals, signer)
