"""Typed decisions and chat, and reading the record of a call."""

import time
from typing import TYPE_CHECKING

from pydantic_core import from_json

from konkyo.audit.checks import open_parts
from konkyo.base import clock
from konkyo.base.errors import NotFound
from konkyo.contract import models as contract
from konkyo.contract.operation import Nothing
from konkyo.contract.typed_questions import Inquiry
from konkyo.pipeline.runner import InProcessRunner
from konkyo.service.core import Call, handles
from konkyo.service.model_calls import error_of, llm_for, record_call
from konkyo.service.waiting import as_job

if TYPE_CHECKING:
    from konkyo.models.reasoner import BackEnd

SECONDS = 20
"""A gateway waits 29."""
UNDATED = "1970-01-01"
"""TypeSafe's format requires a release date, and the config gives none."""
_DESCRIPTIONS = {
    "local": "The local entailment model. Nothing leaves this deployment.",
    "llm": "The configured LLM.",
    "typesafe": "The configured TypeSafe-compatible endpoint.",
}


@handles(contract.LIST_MODELS)
def list_models(call: Call, _: Nothing) -> contract.ModelList:
    listed = (
        contract.ListedModel(name=name, description=_DESCRIPTIONS[back_end], release_date=UNDATED)
        for name, back_end in _offered(call).items()
        if back_end != "local" or call.engine.model_settings.enabled
    )
    return contract.ModelList(models=list(listed))


@handles(contract.SYSTEM_ONE)
def system_one(call: Call, asked: contract.SystemOne) -> contract.SystemOneReply:
    if not _models_are_here(call):
        return as_job(call, contract.SYSTEM_ONE, asked)
    # A remote is reached only by its full name, which is not passed on. So one that is this server cannot loop.
    default: BackEnd = "llm" if call.engine.providers.decisions.backend == "llm" else "local"
    inquiry = Inquiry(state=asked.state, questions=asked.questions)
    found = call.engine.reasoner.decide(inquiry, time.time() + SECONDS, _offered(call).get(asked.model, default))
    record_id = record_call(call, "decision", asked, found)
    if found.fault:
        raise error_of(found.model, found.fault, record_id)
    return contract.SystemOneReply(model=found.model, answers=found.answers, usage=found.usage, record_id=record_id)


@handles(contract.CHAT)
def chat(call: Call, given: contract.Chat) -> contract.ChatReply:
    from konkyo.models.llm import chatting

    prompt = chatting.prompt_of(given.messages)
    if rule := call.engine.policies.current().forbidding("\n".join(message.content for message in given.messages)):
        refusal = f"This cannot be discussed here. It falls under the rule {rule.id}."
        reply = contract.ChatReply(content=refusal, refused_by=rule.id, record_id=clock.new_id())
    elif not _models_are_here(call) and call.engine.providers.llm:
        return as_job(call, contract.CHAT, given)
    else:
        content, called = chatting.chat(llm_for(call, "chat", given), prompt, time.time() + SECONDS)
        reply = contract.ChatReply(content=content, call=called, record_id=clock.new_id())
    record_call(call, "chat", given, reply, reply.record_id)
    if reply.call and reply.call.fault:
        raise error_of(reply.call.model, reply.call.fault, reply.record_id)
    return reply


@handles(contract.GET_CALL)
def get_call(call: Call, wanted: contract.CallId) -> contract.RecordedCall:
    stored = call.engine.store.log.find(wanted.record_id)
    if stored and (record := stored.record).type in contract.CALL_TYPES:
        parts = open_parts(stored)
        if call.sees_only in (None, caller := from_json(parts["caller"])):
            told = {"record_id": record.id, "type": record.type, "time": record.time, "caller": caller}
            return contract.RecordedCall.model_validate(from_json(parts[contract.CALL_PART]) | told)
    raise NotFound(f"There is no model call {wanted.record_id}.")


def _offered(call: Call) -> "dict[str, BackEnd]":
    providers = call.engine.providers
    remote = providers.endpoints().get("decisions")
    return {**({remote.id: providers.decisions.backend} if remote else {}), "local": "local"}


def _models_are_here(call: Call) -> bool:
    return isinstance(call.service.runner, InProcessRunner)
