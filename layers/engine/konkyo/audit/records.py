"""The bytes of a record and of its payload. docs/audit.md specifies them for outside verifiers."""

import secrets
from collections.abc import Iterable, Mapping
from hashlib import sha256

from konkyo.base.errors import NewerFormat
from konkyo.base.record import Record

FORMAT = 1
GENESIS = "0" * 64


def refuse_newer(record: Record) -> None:
    """Its format is also that of its payload's parts, where they name none of their own."""
    if isinstance(record.format, int) and record.format > FORMAT:
        raise NewerFormat(f"Record {record.id}", record.format)


def record_text(record: Record) -> bytes:
    """Every field but the hash, a line each."""
    return (
        f"konkyo.record.v{record.format}\n{record.shard}\n{record.seq}\n{record.prev}\n"
        f"{record.time}\n{record.type}\n{record.id}\n{record.commitment}\n"
    ).encode()


def record_hash(record: Record) -> str:
    return sha256(record_text(record)).hexdigest()


def link(head: Record | None, shard: int, time: str, kind: str, record_id: str, commitment: str) -> Record:
    """The record that follows `head`."""
    seq, prev = (head.seq + 1, head.hash) if head else (1, GENESIS)
    record = Record(FORMAT, shard, seq, prev, time, kind, record_id, commitment, "")
    return record._replace(hash=record_hash(record))


def pack(parts: Mapping[str, bytes]) -> bytes:
    """A line a part: name, salt, one-line JSON. Each has its own salt, so one can be shown and the rest not guessed."""
    return b"\n".join(b" ".join((name.encode(), secrets.token_hex(16).encode(), data)) for name, data in parts.items())


def unpack(body: bytes) -> dict[str, bytes]:
    return {name.decode(): data for name, _, data in (line.split(b" ", 2) for line in body.split(b"\n"))}


def part_digests(body: bytes) -> list[bytes]:
    return [sha256(line).digest() for line in body.split(b"\n")]


def commit(digests: Iterable[bytes]) -> str:
    return sha256(b"".join(digests)).hexdigest()
