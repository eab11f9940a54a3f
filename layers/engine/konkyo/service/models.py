"""Models called directly. Nothing is given out, not even a failure, before its record is durable."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING

from pydantic_core import from_json, to_json

from konkyo.audit.chain import Event
from konkyo.audit.checks import open_parts
from konkyo.base import clock
from konkyo.base.errors import BadInput, Conflict, KonkyoError, NotFound, TooLarge, Unavailable
from konkyo.base.model import Model
from konkyo.contract import models as contract
from konkyo.contract.model_calls import Called, Fault, FaultKind
from konkyo.contract.operation import Nothing
from konkyo.contract.rule_definition import Rule
from konkyo.contract.rules import NewDraft
from konkyo.contract.typed_questions import Inquiry
from konkyo.pipeline.runner import InProcessRunner
from konkyo.service.core import Call, handles
from konkyo.service.waiting import as_job

if TYPE_CHECKING:
    from konkyo.models.llm.client import Llm
    from konkyo.models.reasoner import BackEnd

SECONDS = 20
"""A gateway waits 29."""
AT_ONCE = 4
UNDATED = "1970-01-01"
"""TypeSafe's format requires a release date, and the config gives none."""
_ERRORS: dict[FaultKind, type[KonkyoError]] = {"too_large": TooLarge, "unsuitable": BadInput, "unconfigured": Conflict}
"""With any other fault, trying again may help."""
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
    record_id = _record(call, "decision", asked, found)
    if found.fault:
        raise _error(found.model, found.fault, record_id)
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
        content, called = chatting.chat(_llm(call, "chat", given), prompt, time.time() + SECONDS)
        reply = contract.ChatReply(content=content, call=called, record_id=clock.new_id())
    _record(call, "chat", given, reply, reply.record_id)
    if reply.call and reply.call.fault:
        raise _error(reply.call.model, reply.call.fault, reply.record_id)
    return reply


@handles(contract.COMPOSE_RULE)
def compose_rule(call: Call, given: contract.PlainRule) -> contract.ComposedRule:
    from konkyo.rules import drafting

    drafting.check_plain(given.rule)
    drafted = drafting.draft(_llm(call, "drafting", given), given.rule, _facts(call), call.engine.today())
    record_id, last = _record(call, "drafting", given, drafted), drafted.attempts[-1]
    if last.fault:
        raise _error(last.model, last.fault, record_id)
    if drafted.rule is None:
        raise BadInput("\n".join((f"No draft of {given.rule.id} was saved.", *last.problems)), trace_id=record_id)
    return contract.ComposedRule(
        rule=drafted.rule,
        revision=_save(call, drafted.rule, last.model),
        calls=[each.called for each in drafted.attempts],
        record_id=record_id,
    )


@handles(contract.COMPOSE_RULES)
def compose_rules(call: Call, given: contract.Regulation) -> contract.ComposedRules:
    """A few sections at a time, so that later ones name facts as earlier ones did, and a failure loses no draft."""
    from konkyo.rules.anchors import texts_of
    from konkyo.rules.compiled import Compiled
    from konkyo.rules.regulations import Regulation

    texts = texts_of(call.knowledge, call.engine.register("knowledge").version())
    regulation = Regulation(texts, given.document, call.engine.today())
    llm, facts, sections = _llm(call, "drafting", given).for_drafting(), _facts(call), regulation.sections
    # A purge finds these records by the file's own name.
    given = given.model_copy(update={"document": regulation.file})
    done = contract.ComposedRules(document=regulation.file, drafts=[], without_obligation=[], unread=[], calls=[])
    for start in range(0, len(sections), AT_ONCE):
        call.progress("Drafting", start, len(sections))
        batch = sections[start : start + AT_ONCE]
        with ThreadPoolExecutor(AT_ONCE) as pool:
            results = list(pool.map(partial(regulation.draft, llm, known_facts=facts), batch))
        for section, result in zip(batch, results, strict=True):
            record_id = _record(call, "drafting", given, result)
            done.calls.extend(result.attempts)
            if result.problem:
                done.unread.append(f"{section.label}: {result.problem}")
            elif not result.found:
                done.without_obligation.append(section.label)
            for each in result.found:
                done.drafts.append(contract.DraftedRule(**dict(each), revision=_save(call, each.rule, llm.endpoint.id)))
                facts.update(Compiled(each.rule).facts)
        if (fault := done.calls[0].fault) and all(each.fault for each in done.calls):
            raise _error(llm.endpoint.id, fault, record_id)
    return done


@handles(contract.GET_CALL)
def get_call(call: Call, wanted: contract.CallId) -> contract.RecordedCall:
    stored = call.engine.store.log.find(wanted.record_id)
    if stored and (record := stored.record).type in contract.CALL_TYPES:
        parts = open_parts(stored)
        if call.sees_only in (None, caller := from_json(parts["caller"])):
            told = {"record_id": record.id, "type": record.type, "time": record.time, "caller": caller}
            return contract.RecordedCall.model_validate(from_json(parts[contract.CALL_PART]) | told)
    raise NotFound(f"There is no model call {wanted.record_id}.")


def _facts(call: Call) -> set[str]:
    return {name for rule in call.rule_index().select(None, call.engine.today()).rules for name in rule.facts}


def _save(call: Call, rule: Rule, model: str) -> int:
    """Gives the draft's revision."""
    call.rulebook.draft(NewDraft(rule=rule, comment=f"Drafted by {model}."), call.caller.name)
    return max(each.number for each in call.ledger().rules[rule.id] if each.rule == rule)


def _offered(call: Call) -> "dict[str, BackEnd]":
    providers = call.engine.providers
    remote = providers.endpoints().get("decisions")
    return {**({remote.id: providers.decisions.backend} if remote else {}), "local": "local"}


def _models_are_here(call: Call) -> bool:
    return isinstance(call.service.runner, InProcessRunner)


def _llm(call: Call, kind: contract.CallType, request: Model) -> "Llm":
    from konkyo.models.reasoner import NO_LLM

    if llm := call.engine.reasoner.llm("large" if kind == "drafting" else "small"):
        return llm
    message = "No LLM is configured. Name one under `llm` in the config file."
    raise Conflict(message, trace_id=_record(call, kind, request, Called(model="", fault=NO_LLM)))


def _record(call: Call, kind: contract.CallType, request: Model, outcome: Model, record_id: str = "") -> str:
    made = contract.ModelCall(request=request.model_dump(mode="json"), outcome=outcome.model_dump(mode="json"))
    event = Event(kind, call.caller.name, {contract.CALL_PART: to_json(made)}, id=record_id or clock.new_id())
    call.engine.chain.append(event)
    return event.id


def _error(model: str, fault: Fault, record_id: str) -> KonkyoError:
    return _ERRORS.get(fault.kind, Unavailable)(f"{model} gave no usable reply: {fault.detail}.", trace_id=record_id)
