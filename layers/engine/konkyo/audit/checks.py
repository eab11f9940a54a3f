"""What must hold for one stored record. Each check gives the problem in words, or None."""

from pydantic_core import to_json

from konkyo.audit import records
from konkyo.base.errors import Altered, Gone, KonkyoError, NewerFormat
from konkyo.base.record import Record
from konkyo.contract.erasure import ERASURE, Erasure
from konkyo.storage.protocols import Payload, Stored

GROUNDS = {
    "request": " on request",
    "retention": " at the end of the retention period",
    "purge": " because it held passages of a document that was purged",
}


class Unproven(KonkyoError):
    """A proof does not hold."""

    def __init__(self, reason: str, *, trace_id: str | None = None) -> None:
        super().__init__(f"The proof fails: {reason}.", trace_id=trace_id)
        self.reason = reason


def link_problem(record: Record, seq: int, prev: str | None) -> str | None:
    """`seq` and `prev` are of the record that should come before. `prev` is None if that one is known to be missing."""
    try:
        records.refuse_newer(record)
    except NewerFormat as error:
        return f"the record was altered, or {error.reason}"
    if records.record_hash(record) != record.hash:
        return "the record was altered: it does not match its hash"
    if record.seq <= seq:
        return "the record is out of place"
    if record.seq > seq + 1:
        return missing(seq + 1, record.seq - 1)
    if prev is not None and record.prev != prev:
        return "the record does not link to the one before it"
    return None


def missing(first: int, last: int) -> str:
    return f"record {first} is missing" if first == last else f"records {first} to {last} are missing"


def payload_problem(record: Record, payload: Payload | None) -> str | None:
    if payload is None:
        return "the payload is missing, and no erasure is recorded"
    if payload.erased_by or records.commit(records.part_digests(payload.body)) != record.commitment:
        return "the payload was altered: it does not match the record's commitment"
    if not payload.body[: payload.body.find(b"\n")].endswith(b" " + to_json(payload.caller)):
        return "the payload was altered: it is filed under another caller"
    return None


def erasure_in(stored: Stored | None) -> Erasure | None:
    """What an intact erasure record orders."""
    if stored is None or stored.record.type != ERASURE or stored.payload is None:
        return None
    if records.record_hash(stored.record) != stored.record.hash or payload_problem(*stored):
        return None
    try:
        return Erasure.model_validate_json(records.unpack(stored.payload.body)[ERASURE])
    except (KeyError, ValueError):
        return None


def erased_problem(record: Record, payload: Payload, erasure: Erasure | None) -> str | None:
    if erasure is None or record.id not in erasure.ids:
        return "the payload is marked as erased, but no erasure record names it"
    if payload.body or payload.caller:
        return "the payload is marked as erased, but holds text"
    return None


def open_parts(stored: Stored) -> dict[str, bytes]:
    """A payload's parts, only if they are the ones that the record commits to."""
    record, payload = stored
    records.refuse_newer(record)
    if payload and payload.erased_by:
        why = GROUNDS.get(payload.erased_by.rpartition("-")[2], "")
        raise Gone(f"The text of {record.id} was erased{why}. See record {payload.erased_by}.", trace_id=record.id)
    if (problem := payload_problem(record, payload)) or payload is None:
        raise Altered(f"Record {record.id} cannot be trusted: {problem}.", trace_id=record.id)
    return records.unpack(payload.body)
