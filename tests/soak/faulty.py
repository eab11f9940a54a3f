"""`konkyo serve` over storage that misbehaves to order. Orders come on stdin, and each fault is named on stdout."""

import gc
import os
import random
import resource
import signal
import sys
import threading
from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from konkyo.base.errors import Unavailable
from konkyo.cli import main
from konkyo.service import jobs, upkeep
from konkyo.storage.local.blobs import FolderBlobs
from konkyo.storage.local.catalog import SqliteCatalog
from konkyo.storage.local.log import SqliteLog
from konkyo.storage.local.seals import FolderSeals

WRITES = {
    SqliteLog: ("write", "scrub"),
    SqliteCatalog: ("put",),
    FolderBlobs: ("put", "put_folder", "delete"),
    FolderSeals: ("put",),
}
READS = {
    SqliteLog: ("head", "read", "links", "find", "marked", "recent"),
    SqliteCatalog: ("get", "scan"),
    FolderBlobs: ("get", "names", "folder"),
    FolderSeals: ("get", "last"),
}
READS_PER_WRITE = 10
"""Reads fail this much less often, or few requests would get as far as a write."""


class Faults:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.rate = 0.0
        self.fatal = None
        self.flowing = threading.Event()
        self.flowing.set()

    def obey(self):
        for line in sys.stdin:
            match line.split():
                case ["fail", rate]:
                    self.rate = float(rate)
                case ["die", moment]:
                    self.fatal = moment
                case ["files", state]:
                    most = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
                    resource.setrlimit(resource.RLIMIT_FSIZE, (0 if state == "frozen" else most, most))
                case ["stall"]:
                    self.flowing.clear()
                case ["flow"]:
                    self.flowing.set()
                case ["collect"]:
                    gc.collect()
            tell(f"obeyed {sys.getallocatedblocks()}")
        # The harness has gone, and nobody else would stop this server.
        os.kill(os.getpid(), signal.SIGKILL)

    def write(self, real):
        def call(*arguments, **options):
            self.flowing.wait()
            self._at_write("before", real)
            real(*arguments, **options)
            self._at_write("after", real)

        return call

    def read(self, real):
        def call(*arguments, **options):
            self._fail("read failed", self.rate / READS_PER_WRITE)
            found = real(*arguments, **options)
            return self._paged(found) if isinstance(found, Iterator) else found

        return call

    def _paged(self, rows):
        for number, row in enumerate(rows):
            if number == 1:
                self._fail("read failed midway", self.rate / READS_PER_WRITE)
            yield row

    def _at_write(self, moment, real):
        if self.fatal == moment and real.__qualname__ == "SqliteLog.write":
            os.kill(os.getpid(), signal.SIGKILL)
        self._fail(f"write failed {moment} taking effect", self.rate)

    def _fail(self, fault, rate):
        if self.chance.random() < rate:
            tell(fault)
            raise Unavailable("The store cannot be used: an injected fault.")


def tell(line):
    os.write(1, f"{line}\n".encode())


if __name__ == "__main__":
    faults = Faults(sys.argv.pop(1))
    for methods, wrap in ((WRITES, faults.write), (READS, faults.read)):
        for adapter, names in methods.items():
            for name in names:
                setattr(adapter, name, wrap(getattr(adapter, name)))
    # Time is compressed, so that upkeep meets every fault and a short run sees a lost job reported.
    upkeep.running = partial(upkeep.running, interval=2)
    jobs.ABANDONED, jobs.BEAT_SECONDS = timedelta(seconds=3), 0.25
    threading.Thread(target=faults.obey, daemon=True).start()
    main()
