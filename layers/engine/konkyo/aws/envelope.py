"""What Step Functions carries. The state is one string that it never opens, so no number is written a second way."""

import json
import math
import time
from typing import Literal

from pydantic import ConfigDict

from konkyo.base.errors import Unavailable
from konkyo.base.model import Model
from konkyo.contract.traces import Reply, Step
from konkyo.pipeline.state import State
from konkyo.pipeline.table import Stage
from konkyo.storage.aws.payloads import RUNS
from konkyo.storage.protocols import Blobs

MAX_INLINE_BYTES = 180_000
"""Of Step Functions' 262,144. A caught error, with its cause, must still fit beside the state."""


class Caught(Model):
    model_config = ConfigDict(extra="ignore")

    Error: str = ""


class Envelope(Model):
    format: Literal[1] = 1
    trace_id: str
    next: str
    """The stage that is to run. If that stage crashes, this is how the last one learns which it was."""
    seconds: int
    """What is left until the deadline, as the next stage's time limit."""
    state: str | None
    """None when it is in a blob."""
    watched: bool = False
    """Whether a stream wants to hear of each stage."""
    caught: Caught | None = None


class Outcome(Model):
    steps: list[Step]
    reply: Reply | None = None


def fits(text: str) -> bool:
    """As a JSON string with every escape that a runtime may choose to write."""
    return len(text) <= MAX_INLINE_BYTES and len(json.dumps(text)) <= MAX_INLINE_BYTES


def enclose(state: State, following: Stage, blobs: Blobs, *, stored: bool = False) -> Envelope:
    """A state that was once `stored` stays so, and the last stage then knows that there are blobs to delete."""
    trace_id, text = state.request.trace_id, state.model_dump_json()
    if stored := stored or not fits(text):
        blobs.put(f"{RUNS}/{trace_id}/{following.id}", text.encode())
    seconds = max(1, math.ceil(state.request.deadline - time.time()))
    return Envelope(trace_id=trace_id, next=following.id, seconds=seconds, state=None if stored else text)


def state_in(envelope: Envelope, blobs: Blobs) -> State:
    if text := envelope.state or blobs.get(f"{RUNS}/{envelope.trace_id}/{envelope.next}"):
        return State.model_validate_json(text)
    raise Unavailable("The run has already ended.")


def discard(trace_id: str, blobs: Blobs) -> None:
    blobs.delete(f"{RUNS}/{trace_id}")
