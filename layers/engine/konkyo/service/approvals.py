"""The second approver. Every operation passes `checked`, and an editor's change waits unless it is exempt."""

from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any, Literal, cast

from pydantic import JsonValue
from pydantic_core import from_json

from konkyo.audit.chain import Event
from konkyo.base.errors import AwaitingApproval, Conflict, NotFound
from konkyo.contract import approvals as contract
from konkyo.contract.approvals import Approval, ApprovalId, ApprovalPolicy
from konkyo.contract.knowledge import Upload
from konkyo.contract.operation import LOCAL, Nothing, Operation, Q
from konkyo.contract.rules import APPROVE_RULE, DraftId
from konkyo.identity.keys import all_keys, people_behind
from konkyo.pipeline.engine import Engine
from konkyo.rules.ledger import open_draft
from konkyo.service.aftermath import TEXT_FREE
from konkyo.service.core import Call, handles
from konkyo.service.pending import (
    body_of,
    drop_overtaken,
    every_approval,
    find_approval,
    is_waiting,
    keep_waiting,
    request_of,
    settle,
)
from konkyo.service.people import directory
from konkyo.service.refusals import refusal
from konkyo.storage.protocols import Item, revision_after

POLICY = ("approval-policy", "required")
WHOLE_CHARS, CUT_CHARS = 1_500_000, 200
OWN = "A second person must approve this. You wrote it, or your key counts as someone who did."

EXEMPT = {
    *("create_key", "change_key", "rotate_key", "revoke_key", "change_person", "approve_change", "reject_change"),
    *("compose_rule", "draft_rule", "lint_rules", "propose_rules", "read_case", "reject_rule", "test_rules"),
    *("add_hold", "calibrate", "close_review", "preview_knowledge", "restored", "try_rule"),
    *("check_llm", "compose_rules", "recheck_review", "reopen_review"),
}
"""They publish and erase nothing. Any other operation waits, so a new one cannot be a way round."""
HARMLESS_WITH = ("draft", "dry_run", "validate_only")

_approved = ContextVar("approved", default=False)


class _Policy(ApprovalPolicy):
    format: Literal[1] = 1


def may_wait(operation: Operation[Any, Any]) -> bool:
    return operation.method == "POST" and set(operation.roles) <= {"edit", "admin"} and operation.name not in EXEMPT


def checked(call: Call, operation: Operation[Q, Any], request: Q) -> Q:
    """The request to go ahead with. Raises AwaitingApproval once it has stored one that must wait."""
    if not may_wait(operation) or call.caller.name == LOCAL.name or _approved.get() or not _required(call.engine):
        return request
    if isinstance(request, DraftId) and operation.name == APPROVE_RULE.name:
        return cast(Q, _anothers_draft(call, request))
    if any(getattr(request, field, None) is True for field in HARMLESS_WITH):
        return request
    if request == ApprovalPolicy(required=True):
        return request
    approval = keep_waiting(call.engine, call.caller, operation, request)
    raise AwaitingApproval(
        "Nothing has changed yet. A second person can approve this within 7 days, under Approvals in the console "
        f"or with `konkyo approvals approve {approval.approval_id}`."
    )


@handles(contract.REQUIRE_APPROVAL)
def require(call: Call, policy: ApprovalPolicy) -> ApprovalPolicy:
    engine = call.engine
    if policy.required != _required(engine):
        if policy.required and all(_same_person(call, name) for name in _administrators(call)):
            raise Conflict(
                "Nobody could approve your changes, or switch this off again. There must first be another "
                "administrator: a person who has signed in, or a key that you did not create."
            )
        item, value = engine.store.catalog.get(*POLICY), _Policy(required=policy.required).model_dump_json()
        row = Item(*POLICY, value, revision_after(item))
        engine.chain.append(Event("approval", call.caller.name, {"policy": value.encode()}, items=[row]))
    return policy


@handles(contract.LIST_APPROVALS)
def list_waiting(call: Call, _: Nothing) -> contract.Approvals:
    waiting = (each for each in every_approval(call.engine) if is_waiting(each) and _may_see(call, each))
    return contract.Approvals(required=_required(call.engine), waiting=sorted(waiting, key=lambda each: each.created))


@handles(contract.GET_APPROVAL)
def show(call: Call, wanted: ApprovalId) -> contract.ApprovalDetail:
    approval = _waiting(call, wanted)
    body = body_of(call.engine, approval)
    request, whole = from_json(body), len(body) <= WHOLE_CHARS
    return contract.ApprovalDetail(**dict(approval), request=request if whole else _cut(request), whole=whole)


@handles(contract.APPROVE_CHANGE)
def approve(call: Call, wanted: ApprovalId) -> contract.Approved:
    """The change is made as its author, so it reaches no further than they could."""
    approval = _waiting(call, wanted)
    if call.caller.name != LOCAL.name and _same_person(call, approval.author.name):
        raise refusal(call, OWN)
    operation = call.service.operations[approval.operation]
    request = request_of(call.engine, approval, operation)
    approval = settle(call.engine, call.caller.name, approval, "approved")
    token = _approved.set(True)
    try:
        result = call.service.call(operation, request, caller=approval.author, progress=call.progress)
    finally:
        _approved.reset(token)
    if isinstance(request, Upload):
        drop_overtaken(call.engine, approval, request)
    shown = result.model_dump(mode="json") if operation.name in TEXT_FREE else None
    return contract.Approved(**dict(approval), result=shown)


@handles(contract.REJECT_CHANGE)
def reject(call: Call, wanted: ApprovalId) -> Approval:
    return settle(call.engine, call.caller.name, _waiting(call, wanted), "rejected")


def _required(engine: Engine) -> bool:
    item = engine.store.catalog.get(*POLICY)
    return item is not None and _Policy.model_validate_json(item.value).required


def _anothers_draft(call: Call, wanted: DraftId) -> DraftId:
    """With its revision named, so that the draft which was checked is the one that is approved."""
    if not (draft := open_draft(call.ledger().rules.get(wanted.rule_id, ()))):
        raise NotFound(f"There is no open draft of a rule {wanted.rule_id}.")
    if wanted.revision not in (None, draft.number):
        raise Conflict(f"The open draft of {wanted.rule_id} is now revision {draft.number}. Read it first.")
    if _same_person(call, draft.written.by):
        raise refusal(call, OWN)
    return wanted.model_copy(update={"revision": draft.number})


def _same_person(call: Call, name: str) -> bool:
    return not people_behind(call.engine.store, call.caller.name).isdisjoint(people_behind(call.engine.store, name))


def _administrators(call: Call) -> Iterator[str]:
    for key in all_keys(call.engine.store.catalog):
        if "admin" in key.roles and not key.revoked and not key.has_expired(call.engine.today()):
            yield key.name
    for person in directory(call).everyone():
        if person.roles and "admin" in (*person.roles, *person.added_roles) and not person.blocked:
            yield person.name


def _may_see(call: Call, approval: Approval) -> bool:
    """A request may hold whatever its author can read, so an approver must be able to read all of that."""
    caller, author = call.caller, approval.author
    reads_as_much = caller.may("audit") or (not author.may("audit") and set(author.groups) <= set(caller.groups))
    return call.service.operations[approval.operation].admits(caller) and reads_as_much


def _waiting(call: Call, wanted: ApprovalId) -> Approval:
    approval = find_approval(call.engine, wanted.approval_id)
    if not approval or not _may_see(call, approval):
        raise NotFound(f"There is no change {wanted.approval_id} that you could approve.")
    if not is_waiting(approval):
        raise Conflict(f"This change no longer waits: it is {approval.state.replace('waiting', 'lapsed')}.")
    return approval


def _cut(value: JsonValue) -> JsonValue:
    if isinstance(value, dict):
        return {name: _cut(each) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(_cut, value))
    return f"{value[:CUT_CHARS]}…" if isinstance(value, str) and len(value) > CUT_CHARS else value
