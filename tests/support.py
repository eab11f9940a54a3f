"""What several suites share: the public test data, and the product run as its users run it."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from konkyo.contract.knowledge import ADD_KNOWLEDGE, File, Upload
from konkyo.pipeline.recording import Recording

ROOT = Path(__file__).parent.parent
KONKYO = Path(sys.executable).with_name("konkyo")


def shared(name):
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"needs the public test data in {path}")
    return path


def add(service, files, **options):
    """Load {name: text}."""
    upload = Upload(files=[File(name=name, data=text.encode()) for name, text in files.items()], **options)
    return service.call(ADD_KNOWLEDGE, upload)


def observed(service, reply, source):
    """What a trace recorded from one source."""
    recorded = Recording.find(service.engine.store.log, reply.trace_id).observations()
    return [value for key, value in recorded.items() if key.partition(":")[0] == source]


def call(service, operation, **fields):
    return service.call(operation, operation.parse(fields))


def environment(**extra):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("KONKYO_") or k == "KONKYO_CACHE"}
    return inherited | {"KONKYO_MODELS": "none"} | extra


def konkyo(*arguments, **env):
    command = [KONKYO, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=environment(**env), timeout=600, check=False)


@contextmanager
def server(data, *arguments, **env):
    """`konkyo serve` on a free port. Gives the process and an HTTP client."""
    command = [KONKYO, "serve", "--data", data, "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment(**env)) as process:
        try:
            said = ""
            while not (ready := re.search(r"ready at (\S+)\n", said)):
                line = process.stderr.readline()
                assert line, f"the server stopped:\n{said}"
                said += line
            with httpx.Client(base_url=ready[1], timeout=60) as http:
                yield process, http
        finally:
            process.terminate()
