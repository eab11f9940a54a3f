"""A large, valid log, made quickly by copying a few real traces."""

import random
from itertools import islice

from pydantic_core import from_json, to_json

from konkyo.audit import records
from konkyo.base import clock
from konkyo.base.clock import first_id
from konkyo.contract.asking import ASK
from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.marks import MARK_ANSWER
from konkyo.storage.protocols import Append, Payload

BATCH = 5000
WHOLE = 10_000
"""A million whole traces would fill 12 GB, so only this many of the latest keep outputs and observations."""


def shift(length):
    return {"kind": "event", "data": {"event_type": "shift", "length": length}, "scope": {"domain": "shifts"}}


def answered(backend, questions):
    """The trace of the next question that gets a quotation."""
    answers = (backend.call(ASK, ASK.parse({"text": text})) for text in islice(questions, 100))
    return next(each.trace_id for each in answers if each.decision.decision_type in ("assert", "hedge"))


def samples(service, questions):
    """The types and parts of 60 answers, 40 verdicts of which ten need confirmation, and last a mark on the first."""

    def call(operation, **fields):
        return service.call(operation, operation.parse(fields))

    ids = [answered(service, questions), *(call(ASK, text=text).trace_id for text in islice(questions, 59))]
    ids += [call(EVALUATE, **shift(length)).trace_id for length in (7, 8, 9, 12) * 10]
    ids[1:] = random.Random(1).sample(ids[1:], len(ids) - 1)
    ids.append(call(MARK_ANSWER, trace_id=ids[0], right=False).mark_id)
    return [(each.record.type, records.unpack(each.payload.body)) for each in map(service.engine.store.log.find, ids)]


def fill(service, kinds, count, period):
    """Spread over the period that ends now. One record in a hundred is a mark on the one before it."""
    *traces, (_, mark) = kinds
    whole = [_packed(kind, parts) for kind, parts in traces]
    slim = [_packed(kind, _slim(parts)) for kind, parts in traces]
    log = service.engine.store.log
    head, now, record_id = log.head(0), clock.now(), ""
    for start in range(0, count, BATCH):
        batch = []
        for number in range(start, min(start + BATCH, count)):
            moment = now - period * (1 - number / count)
            kind, body, commitment = (whole if count - number <= WHOLE else slim)[number % len(traces)]
            if number % len(traces) == 1:
                written = to_json(from_json(mark["mark"]) | {"trace_id": record_id})
                kind, body, commitment = _packed("mark", mark | {"mark": written})
            record_id = f"{first_id(moment)}-7000-8000-{(head.seq + 1):012x}"
            head = records.link(head, 0, clock.stamp(moment), kind, record_id, commitment)
            batch.append(Append(head, Payload("local", body)))
        log.write(batch)


def _packed(kind, parts):
    body = records.pack(parts)
    return kind, body, records.commit(records.part_digests(body))


def _slim(parts):
    return parts | {"working": to_json(from_json(parts["working"]) | {"outputs": {}}), "observations": b"{}"}
