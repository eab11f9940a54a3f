"""Parsing in a process of its own, with limited memory and time.

A small packed file can ask a native parser for any amount of memory, and the parser then aborts its whole process.
PDFium also cannot be used from two threads.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, cast

from konkyo.base.errors import BadInput, KonkyoError, NoText
from konkyo.ingest.tables.limits import MAX_PARSER_BYTES, MAX_PARSER_SECONDS, check_size, over

T = TypeVar("T")


def confined(parse: Callable[[str, bytes], T], name: str, data: bytes) -> T:
    """`parse(name, data)`, which must be a module's own function."""
    check_size(name, len(data))
    if not data:
        raise NoText(f"{name}: the file is empty.")
    child = subprocess.run(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        input=pickle.dumps((parse, name, data)),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        check=False,
    )
    if child.returncode < 0 or b"MemoryError" in child.stderr:
        raise over(name, f"reading it takes more than {MAX_PARSER_BYTES >> 20:,} MiB or {MAX_PARSER_SECONDS} seconds")
    if child.returncode:
        cause = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise KonkyoError(f"The reader for {name} could not be run: {cause}")
    if isinstance(outcome := pickle.loads(child.stdout), BadInput):
        raise outcome
    return cast(T, outcome)


def serve() -> None:
    import resource

    for kind, limit in (
        (resource.RLIMIT_AS, MAX_PARSER_BYTES),
        (resource.RLIMIT_CPU, MAX_PARSER_SECONDS),
        (resource.RLIMIT_CORE, 0),
    ):
        # A lower limit is already set, or the system has no such limit.
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (limit, limit))
    parse, name, data = pickle.load(sys.stdin.buffer)
    try:
        outcome = parse(name, data)
    except BadInput as error:
        outcome = error
    except (MemoryError, ImportError):
        raise
    except BaseException:  # A panic in Rust is no Exception.
        outcome = BadInput(f"{name}: the file is damaged, or is not what its suffix says. Open it and save it again.")
    pickle.dump(outcome, sys.stdout.buffer)
