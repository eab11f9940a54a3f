"""The files of the audit commands: keys, checkpoints, receipts and exports."""

import json
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from konkyo.audit import disclosure, in_force, offline
from konkyo.audit.checkpoints import NOTE, PublicKey
from konkyo.audit.checks import Unproven
from konkyo.audit.sheet import Sheet
from konkyo.base.errors import BadInput
from konkyo.base.model import Model
from konkyo.base.spreadsheets import ENCODING
from konkyo.base.text import counted
from konkyo.cli.output import inert_json
from konkyo.cli.paging import pages
from konkyo.contract.audit import SWEEP, Cursor, Part, Problem
from konkyo.contract.disclosure import EXPORT_PERSON, PersonQuery
from konkyo.contract.in_force import COPY_IN_FORCE, CopyQuery
from konkyo.contract.operation import Backend, Nothing
from konkyo.contract.proofs import CHECKPOINT, EXPORT, PUBLIC_KEY, LogQuery, Since

MAX_RECEIPT_BYTES = 32 * 2**20


def read_text(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(MAX_RECEIPT_BYTES)


def key_of(konkyo: Backend) -> PublicKey:
    return PublicKey.parse(konkyo.call(PUBLIC_KEY, Nothing()).public_key)


def parts(konkyo: Backend) -> Iterator[Part]:
    cursor: Cursor | None = Cursor()
    while cursor:
        yield (part := konkyo.call(SWEEP, cursor))
        cursor = part.next


def kept_checkpoint(path: Path) -> str:
    """From a file that holds a checkpoint, or a receipt."""
    text = read_text(path)
    with suppress(ValueError, LookupError, TypeError):
        text = str(json.loads(text)["checkpoint"])
    if not NOTE.fullmatch(note := f"{text.strip()}\n"):
        raise BadInput(f"{path} is neither a checkpoint, as `konkyo audit seal` prints it, nor a receipt.")
    return note


def growth_problems(konkyo: Backend, kept: str) -> list[Problem]:
    """The store's key will do here: the kept checkpoint bears the digest of the key that signed it."""
    try:
        key = key_of(konkyo)
        growth = konkyo.call(CHECKPOINT, Since(size=key.open(kept).size))
        reasons = list(map(str, offline.check_growth(kept, growth, key)))
    except Unproven as error:
        reasons = [error.reason]
    return [Problem(problem=f"the log has not only grown since that checkpoint: {reason}") for reason in reasons]


def export_lines(konkyo: Backend, query: LogQuery) -> Iterator[bytes]:
    return (_line(line) for page in pages(konkyo, EXPORT, query, "leaf") for line in page.lines)


def person_lines(konkyo: Backend, query: PersonQuery) -> Iterator[bytes]:
    return map(_line, pages(konkyo, EXPORT_PERSON, query, "before"))


def copy_lines(konkyo: Backend, query: CopyQuery) -> Iterator[bytes]:
    return map(_line, pages(konkyo, COPY_IN_FORCE, query, "place"))


def _line(line: Model) -> bytes:
    return f"{inert_json(line.model_dump_json())}\n".encode()


def export_check(path: Path) -> Callable[[Iterable[bytes], PublicKey, Path | None], str] | None:
    """The one for its kind, if the file is an export."""
    with path.open("rb") as file, suppress(ValueError, LookupError, TypeError, RecursionError):
        return {"export": check_export, "person": check_person, "in_force": check_copy}[
            json.loads(file.readline(MAX_RECEIPT_BYTES))["kind"]
        ]
    return None


def check_copy(lines: Iterable[bytes], key: PublicKey, csv: Path | None) -> str:
    if csv:
        raise BadInput("--csv needs an export of traces.")
    last, count = in_force.check(lines, key)
    items = counted(count, "rule or entry", "rules and entries")
    return f"OK: all that was in force on {last.day}, as the store held it at {last.attestation.record.time}: {items}."


def check_person(lines: Iterable[bytes], key: PublicKey, csv: Path | None) -> str:
    with _sheet(csv) as add:
        person, count = disclosure.check(lines, key, add)
    whose = f"{person.on_behalf_of} through {person.caller}" if person.on_behalf_of else person.caller
    return f"OK: {counted(count, 'record')} of {whose}, as the log listed them."


def check_export(lines: Iterable[bytes], key: PublicKey, csv: Path | None) -> str:
    with _sheet(csv) as add:
        start, end, shown, erased, corrections = offline.check_export(lines, key, add)
    first, last = (moment.astimezone().isoformat(" ", "seconds") for moment in (start, max(start, end)))
    also = "Its format leaves overrides out" if corrections is None else counted(corrections, "correction")
    return f"OK: every trace from {first} to {last} is there. {shown:,} shown, {erased:,} erased. {also}."


@contextmanager
def _sheet(path: Path | None) -> Iterator[Callable[[offline.Exported], None]]:
    """The file appears only if the export proves true."""
    if path is None:
        yield lambda _: None
        return
    with tempfile.TemporaryDirectory(dir=path.parent) as folder, tempfile.TemporaryFile("w+", dir=folder) as aside:
        yield (sheet := Sheet(aside)).add
        with Path(folder, path.name).open("w", encoding=ENCODING, newline="") as file:
            sheet.write(file)
        Path(folder, path.name).replace(path)
