"""The server under test: its process, its disk and its memory."""

import errno
import re
import signal
import subprocess
import sys
import threading
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple

from tests.support import ROOT, environment

KEY = "the-owner-of-the-soak"
PATIENCE = 120
"""Seconds without an answer that count as a hang."""


class Usage(NamedTuple):
    mebibytes: float
    objects: int
    threads: int
    files: int


class Server:
    def __init__(self, folder, seed, models):
        self.folder, self.data = folder, folder / "data"
        self.faults = Counter()
        self.said = []
        self.port = self.life = 0
        self.up = threading.Event()
        self._seed, self._models = seed, models
        self._process, self._readers, self.closed = None, [], False

    def start(self):
        self.life += 1
        command = [sys.executable, "-m", "tests.soak.faulty", f"{self._seed}/{self.life}", "serve", "--port", "0"]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        settings = environment(KONKYO_API_KEY=KEY, KONKYO_DATA=str(self.data), TMPDIR=str(self.folder))
        settings["KONKYO_MODELS"] = self._models
        self._process = subprocess.Popen(command, cwd=ROOT, env=settings, text=True, bufsize=1, **pipes)
        for line in self._process.stderr:
            if ready := re.search(r"ready at \S+:(\d+)", line):
                break
            self.said.append(line)
        else:
            raise AssertionError(f"The server did not start:\n{''.join(self.said[-20:])}")
        self._obeyed = SimpleQueue()
        self._readers = [threading.Thread(target=self._count), threading.Thread(target=self._listen)]
        for reader in self._readers:
            reader.start()
        self.port = int(ready[1])
        self.up.set()

    def order(self, line):
        """Gives how many blocks Python's allocator then has in use."""
        print(line, file=self._process.stdin)
        return self._obeyed.get(timeout=PATIENCE)

    def kill(self, moment):
        """`before` or `after` the next write to the log, or `now`."""
        if moment == "now":
            self._process.kill()
        else:
            print("die", moment, file=self._process.stdin)
        assert self._end() == -signal.SIGKILL

    def stop(self):
        self._process.terminate()
        self._end()

    def close(self):
        self.closed = True
        if self._process and self._process.returncode is None:
            self._process.kill()
            self._end()

    @contextmanager
    def unwritable(self):
        """The kernel refuses the process every write to a file (EFBIG). That takes no privilege and no space."""
        self.order("files frozen")
        yield
        if self.up.is_set():
            self.order("files free")

    @contextmanager
    def filled(self):
        """No space is left (ENOSPC). Only for a folder on a small file system of its own."""
        ballast = self.folder / "ballast"
        try:
            with ballast.open("wb", buffering=0) as file:
                try:
                    while True:
                        file.write(bytes(2**20))
                except OSError as error:
                    if error.errno != errno.ENOSPC:
                        raise
            yield
        finally:
            ballast.unlink()

    def usage(self):
        process = Path(f"/proc/{self._process.pid}")
        status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
        resident, files = int(status["VmRSS"].split()[0]) / 1024, len(list(process.glob("fd/*")))
        return Usage(resident, self.order("collect"), int(status["Threads"]), files)

    def _end(self):
        code = self._process.wait(PATIENCE)
        self.up.clear()
        for reader in self._readers:
            reader.join()
        self._process.communicate()
        return code

    def _count(self):
        for line in map(str.strip, self._process.stdout):
            if line.startswith("obeyed"):
                self._obeyed.put(int(line.split()[1]))
            else:
                self.faults[line] += 1

    def _listen(self):
        for line in self._process.stderr:
            self.said.append(line)
