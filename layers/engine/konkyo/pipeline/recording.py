"""A run as an audit event, and back."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, Literal

from pydantic import ConfigDict, JsonValue
from pydantic_core import from_json, to_json

from konkyo.audit.chain import Event
from konkyo.audit.checks import open_parts
from konkyo.base.errors import KonkyoError, NotFound
from konkyo.base.model import Model, added
from konkyo.contract.asking import Decision, DecisionType, Question
from konkyo.contract.audiences import ANYONE, Reader
from konkyo.contract.delegates import OnBehalfOf
from konkyo.contract.model_calls import Called, outside_calls
from konkyo.contract.rule_definition import VerdictName
from konkyo.contract.traces import ON_BEHALF_OF, TRACE_TYPES, Exchange, Input, Step
from konkyo.pipeline.state import State, input_hash
from konkyo.pipeline.table import STAGES
from konkyo.storage.protocols import AuditLog, Stored

MAX_TURNS = 5
"""How far back a follow-up is read."""
WORKING_FIELDS = {field for stage in STAGES for field in stage.writes} - {"genealogy", "reply", "released"}
_WITHOUT_PASSAGES = {"__all__": {"passage"}}
_NOT_KEPT: dict[str, Any] = {
    "questions": {"__all__": {"before"}},
    "pools": {"__all__": dict.fromkeys(("candidates", "across", "neighbours"), _WITHOUT_PASSAGES)},
    "merged": {"__all__": {"signals"}},
    "whole": _WITHOUT_PASSAGES,
}
"""An earlier question's words must go when it is erased. The rest is among the observations."""


class Working(Model):
    """How the outcome was reached. Outputs stay plain JSON, so that any later engine can read and compare them."""

    format: Literal[1] = 1
    input_hash: str
    steps: list[Step]
    outputs: dict[str, JsonValue]
    reader: Reader = added(ANYONE)
    """What the asker could read at the time."""


class _Part(Model):
    """Lists and charts read thousands of traces, and most of each is evidence and reasons that they do not show."""

    model_config = ConfigDict(extra="ignore")


class Ending(_Part):
    decision: Decision | None = None
    generated_response: str = ""
    understood: tuple[str, ...] = ()
    follows: str | None = None
    verdict: VerdictName | None = None
    advisory: bool = False
    reason: str = ""
    missing: tuple[str, ...] = ()
    unnamed: dict[str, str] = {}


class Gist(_Part):
    input: Input
    reply: Ending | None = None

    @property
    def outcome(self) -> str:
        ending = self.reply or Ending()
        return ending.decision.decision_type if ending.decision else ending.verdict or "failure"

    @property
    def follows(self) -> str | None:
        """The trace that it leans on. A reply from before `understood` does not say, and is taken to."""
        if self.reply and self.reply.understood:
            return self.reply.follows
        return self.input.previous_trace_id if isinstance(self.input, Question) else None


class _Decided(_Part):
    decision_type: DecisionType


class _Answered(_Part):
    decision: _Decided


class _Replied(_Part):
    reply: _Answered


def outputs_of(state: State, fields: Iterable[str] = WORKING_FIELDS) -> dict[str, JsonValue]:
    dumped = state.model_dump(mode="json", include=WORKING_FIELDS.intersection(fields), exclude=_NOT_KEPT)
    return {field: value for field, value in dumped.items() if value is not None}


def event_of(state: State) -> Event:
    request = state.request
    exchange = Exchange(input=request.input, reply=state.reply, failure=state.failure)
    # Its outputs have just been dumped as JSON, so there is nothing to validate.
    working = Working.model_construct(
        input_hash=state.frozen.input_hash if state.frozen else input_hash(request.input),
        steps=state.steps,
        outputs=outputs_of(state),
        reader=request.reader,
    )
    parts = {"exchange": to_json(exchange), "working": to_json(working), "observations": to_json(state.observations)}
    if request.on_behalf_of:
        parts[ON_BEHALF_OF] = to_json(request.on_behalf_of)
    kind = "failure" if state.failure else "answer" if isinstance(request.input, Question) else "verdict"
    return Event(kind, request.caller, parts, id=request.trace_id, marker=request.marker)


class Recording:
    """A recorded run whose payload has been checked against its record."""

    def __init__(self, stored: Stored) -> None:
        self.record = stored.record
        self._parts = open_parts(stored)
        self.caller: str = from_json(self._parts["caller"])

    @classmethod
    def find(cls, log: AuditLog, trace_id: str, caller: str | None = None) -> "Recording":
        """With `caller`, another's trace is as good as absent."""
        stored = log.find(trace_id)
        if stored and stored.record.type in TRACE_TYPES:
            recording = cls(stored)
            if caller in (None, recording.caller):
                return recording
        raise NotFound(f"There is no trace {trace_id}.")

    @property
    def on_behalf_of(self) -> OnBehalfOf | None:
        return OnBehalfOf.model_validate_json(part) if (part := self._parts.get(ON_BEHALF_OF)) else None

    def exchange(self) -> Exchange:
        return Exchange.model_validate_json(self._parts["exchange"])

    def gist(self) -> Gist:
        return Gist.model_validate_json(self._parts["exchange"])

    def earlier(self, log: AuditLog) -> Iterator["Recording"]:
        """The questions that this one leans on, the latest first, as far as one that is erased."""
        turn = self
        with suppress(KonkyoError):
            for _ in range(MAX_TURNS):
                if not (trace_id := turn.gist().follows):
                    return
                yield (turn := Recording.find(log, trace_id, self.caller))

    def question_outcome(self) -> str | None:
        """How it ended, or None for a rule check. A day's tally reads this of every trace, so it parses little."""
        if self.record.type == "answer":
            return _Replied.model_validate_json(self._parts["exchange"]).reply.decision.decision_type
        return "failure" if self.record.type == "failure" and isinstance(self.gist().input, Question) else None

    def milliseconds(self) -> float:
        # The outputs come after the steps, and are most of the part.
        before_outputs, _, _ = self._parts["working"].partition(b',"outputs":')
        return sum(float(step["ms"]) for step in from_json(before_outputs, allow_partial=True)["steps"])

    def outside_calls(self) -> Iterator[Called]:
        """Most traces have none, and their observations are not parsed."""
        return outside_calls(self.observations().values() if b'"usage"' in self._parts["observations"] else ())

    def working(self) -> Working:
        return Working.model_validate_json(self._parts["working"])

    def observations(self) -> dict[str, JsonValue]:
        return dict(from_json(self._parts["observations"]))
