"""Recording a direct call to a model. Nothing is given out, not even a failure, before its record is durable."""

from typing import TYPE_CHECKING

from pydantic_core import to_json

from konkyo.audit.chain import Event
from konkyo.base import clock
from konkyo.base.errors import BadInput, Conflict, KonkyoError, TooLarge, Unavailable
from konkyo.base.model import Model
from konkyo.contract import models as contract
from konkyo.contract.model_calls import Called, Fault, FaultKind
from konkyo.service.core import Call

if TYPE_CHECKING:
    from konkyo.models.llm.client import Llm

_ERRORS: dict[FaultKind, type[KonkyoError]] = {"too_large": TooLarge, "unsuitable": BadInput, "unconfigured": Conflict}
"""With any other fault, trying again may help."""


def llm_for(call: Call, kind: contract.CallType, request: Model) -> "Llm":
    from konkyo.models.reasoner import NO_LLM

    if llm := call.engine.reasoner.llm("large" if kind == "drafting" else "small"):
        return llm
    message = "No LLM is configured. Name one under `llm` in the config file."
    raise Conflict(message, trace_id=record_call(call, kind, request, Called(model="", fault=NO_LLM)))


def record_call(call: Call, kind: contract.CallType, request: Model, outcome: Model, record_id: str = "") -> str:
    made = contract.ModelCall(request=request.model_dump(mode="json"), outcome=outcome.model_dump(mode="json"))
    event = Event(kind, call.caller.name, {contract.CALL_PART: to_json(made)}, id=record_id or clock.new_id())
    call.engine.chain.append(event)
    return event.id


def error_of(model: str, fault: Fault, record_id: str) -> KonkyoError:
    return _ERRORS.get(fault.kind, Unavailable)(f"{model} gave no usable reply: {fault.detail}.", trace_id=record_id)
