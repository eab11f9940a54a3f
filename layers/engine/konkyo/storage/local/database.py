"""Connections to the SQLite file, shared between threads and safe beside other processes."""

import shutil
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from konkyo.base.errors import NewerFormat, Unavailable
from konkyo.storage.protocols import Rejected

FORMAT = 2
BUSY_SECONDS = 10
"""For another's lock. A request may wait this long several times over, as its write is tried again."""
JOURNAL_SECONDS = 30
CACHE_KIB = 256
FULL_BYTES = 64 * 1024
LONG_READ = "A long read, such as a backup, keeps the erased text in the write-ahead log. Erase again when it ends."


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._idle: list[sqlite3.Connection] = []
        # SQLite gives its side files this file's mode, so questions stay private in a shared folder too.
        if not path.exists():
            path.touch(mode=0o600)
        [(found,)] = self.rows("PRAGMA user_version")
        if found > FORMAT:
            raise NewerFormat(str(path), found)
        if found == 0:
            schema = files(__package__).joinpath("schema.sql").read_text(encoding="utf-8")
            with self._connection() as connection:
                connection.execute("PRAGMA journal_mode = WAL")
                connection.executescript(f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {FORMAT}; COMMIT;")
        elif found == 1:
            self._upgrade()

    def rows(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        with self._connection() as connection:
            return connection.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._connection() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def empty_journal(self) -> None:
        """The write-ahead log keeps earlier images of pages until it is cut to nothing."""
        give_up = time.monotonic() + JOURNAL_SECONDS
        with self._connection() as connection:
            # It keeps writers out while it waits for a reader, such as a backup, so it waits in short turns.
            connection.execute("PRAGMA busy_timeout = 100")
            try:
                while connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]:
                    if time.monotonic() > give_up:
                        raise Unavailable(LONG_READ)
                    time.sleep(0.15)
            finally:
                connection.execute(f"PRAGMA busy_timeout = {1000 * BUSY_SECONDS}")

    def copy_to(self, path: Path) -> None:
        """As it is at one moment, and without its free pages. Writers do not wait for it."""
        path.touch(mode=0o600)
        self.rows("VACUUM INTO ?", (str(path),))
        with closing(Database(path)) as copy:
            copy.rows("PRAGMA journal_mode = WAL")

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _upgrade(self) -> None:
        with self.transaction() as connection:
            # Another process may have been first.
            if connection.execute("PRAGMA user_version").fetchall() == [(1,)]:
                connection.execute("ALTER TABLE items ADD COLUMN record TEXT NOT NULL DEFAULT ''")
                connection.execute(f"PRAGMA user_version = {FORMAT}")

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            try:
                yield connection
            finally:
                self._idle.append(connection)
        except sqlite3.IntegrityError as error:
            raise Rejected from error
        except sqlite3.DatabaseError as error:
            raise Unavailable(f"The store cannot be used: {self._cause(error)}.") from error

    def _cause(self, error: sqlite3.DatabaseError) -> str:
        """With no room for its side files, SQLite says only "disk I/O error" or that it cannot open the database."""
        with suppress(OSError):
            if isinstance(error, sqlite3.OperationalError) and shutil.disk_usage(self._path).free < FULL_BYTES:
                return f"its disk is full ({error}). Make room, and try again"
        return str(error)

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        # A byte altered in the file must reach the verifier as a wrong value, not stop it as bad UTF-8.
        connection.text_factory = lambda data: data.decode(errors="replace")
        connection.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;")
        # Each thread at work has a connection, and any other's write empties its cache, so a large one is only a cost.
        connection.execute(f"PRAGMA cache_size = -{CACHE_KIB}")
        return connection
