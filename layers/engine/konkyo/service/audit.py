"""Sealing and checking the audit log, and proving what is in it."""

from konkyo.audit import sealing, watch
from konkyo.audit.checkpoints import PublicKey
from konkyo.audit.export import Exporter
from konkyo.audit.proving import Prover
from konkyo.audit.sweep import sweep
from konkyo.audit.verify import UNVERIFIED, verify
from konkyo.contract.audit import SEAL, STATUS, SWEEP, VERIFY, Cursor, Part, Sealing, Verification, Watch
from konkyo.contract.operation import Nothing
from konkyo.contract.proofs import (
    CHECKPOINT,
    EXPORT,
    PUBLIC_KEY,
    RECEIPT,
    Growth,
    LogPage,
    LogQuery,
    Receipt,
    Since,
    VerifierKey,
)
from konkyo.contract.traces import TraceId
from konkyo.pipeline.recording import Recording
from konkyo.service.core import Call, handles
from konkyo.storage.protocols import Stored

VERIFY_SECONDS = 20
SWEEP_SECONDS = 5


@handles(VERIFY)
def verify_log(call: Call, _: Nothing) -> Verification:
    result = verify(call.engine.store, VERIFY_SECONDS)
    watch.note(call.engine.store, [each for each in result.problems if each != UNVERIFIED], complete=result.complete)
    return result


@handles(SWEEP)
def sweep_on(call: Call, cursor: Cursor) -> Part:
    part = sweep(call.engine.store, cursor, SWEEP_SECONDS)
    watch.note(call.engine.store, part.problems, complete=cursor == Cursor() and part.next is None)
    return part


@handles(STATUS)
def status(call: Call, _: Nothing) -> Watch:
    return watch.status(call.engine.store)


@handles(SEAL)
def seal(call: Call, _: Nothing) -> Sealing:
    return sealing.seal(call.engine.store)


@handles(PUBLIC_KEY)
def public_key(call: Call, _: Nothing) -> VerifierKey:
    return VerifierKey(public_key=str(PublicKey(call.engine.store.signer.public_key())))


@handles(CHECKPOINT)
def checkpoint(call: Call, since: Since) -> Growth:
    return Prover(call.engine.store).growth(since.size)


@handles(RECEIPT)
def receipt(call: Call, wanted: TraceId) -> Receipt:
    store = call.engine.store
    record = Recording.find(store.log, wanted.trace_id, call.sees_only).record
    return Prover(store).receipt(store.log.find(record.id) or Stored(record, None))


@handles(EXPORT)
def export(call: Call, query: LogQuery) -> LogPage:
    return Exporter(call.engine.store, query).page()
