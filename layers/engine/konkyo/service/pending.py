"""The changes that wait for a second approver, from when they are stored until they are settled or lapse."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Any, Literal

from pydantic_core import to_json

from konkyo.audit.chain import Event, Stale
from konkyo.audit.erasure import holds_text
from konkyo.base import clock
from konkyo.base.errors import Gone
from konkyo.base.exact import parse_json
from konkyo.base.model import Model
from konkyo.contract.approvals import Approval
from konkyo.contract.knowledge import ADD_KNOWLEDGE, Upload
from konkyo.contract.operation import LOCAL, Caller, Operation, Q
from konkyo.contract.review import ANSWER_QUESTION
from konkyo.pipeline.engine import Engine
from konkyo.storage.contents import Contents, address
from konkyo.storage.protocols import Item

SPACE = FOLDER = "approvals"
KEPT = timedelta(days=7)


class _Row(Model):
    format: Literal[1] = 1
    approval: Approval


class _Request(Model):
    """Kept only while it waits. The salt keeps its address, which stays, from giving away whose erasure it was."""

    format: Literal[1] = 1
    salt: str
    body: str


def keep_waiting(engine: Engine, author: Caller, operation: Operation[Q, Any], request: Q) -> Approval:
    held = _Request(salt=secrets.token_hex(16), body=request.model_dump_json())
    approval = Approval(
        approval_id=address(held),
        operation=operation.name,
        summary=operation.summary,
        author=author.model_copy(update={"display_name": ""}),
        created=clock.now(),
    )
    _record(engine, author.name, approval, revision=1)
    _requests(engine).put(held)
    return approval


def body_of(engine: Engine, approval: Approval) -> str:
    return _requests(engine).get(approval.approval_id, _Request).body


def drop_lapsed(engine: Engine) -> None:
    for approval in every_approval(engine):
        if approval.state != "waiting":
            _requests(engine).delete(approval.approval_id)
        elif not is_waiting(approval):
            settle(engine, LOCAL.name, approval, "lapsed")
    drop_erased(engine)


def drop_erased(engine: Engine) -> None:
    """An owner's answer repeats the question of the traces that it settles."""
    log = engine.store.log
    for approval, answer in _held(engine, ANSWER_QUESTION):
        if any(stored and not holds_text(stored) for stored in map(log.find, answer.trace_ids)):
            _lapse(engine, approval)


def drop_purged(engine: Engine, names: set[str]) -> None:
    for approval, upload in _held(engine, ADD_KNOWLEDGE):
        if any(file.name in names or file.replaces in names for file in upload.files):
            _lapse(engine, approval)


def drop_overtaken(engine: Engine, approved: Approval, loaded: Upload) -> None:
    """An earlier load of the same folder or file would bring its older text back."""
    folders, files = set(loaded.folders), {(file.name, file.path) for file in loaded.files}
    for approval, upload in _held(engine, ADD_KNOWLEDGE):
        overlaps = folders.intersection(upload.folders) or any((f.name, f.path) in files for f in upload.files)
        if overlaps and approval.created < approved.created:
            _lapse(engine, approval)


def _held(engine: Engine, operation: Operation[Q, Any]) -> Iterator[tuple[Approval, Q]]:
    for approval in every_approval(engine):
        if approval.state == "waiting" and approval.operation == operation.name:
            with suppress(Gone):
                yield approval, request_of(engine, approval, operation)


def request_of(engine: Engine, approval: Approval, operation: Operation[Q, Any]) -> Q:
    return operation.parse(parse_json(body_of(engine, approval), "The body"))


def _lapse(engine: Engine, approval: Approval) -> None:
    """Unless someone has settled it just now."""
    with suppress(Stale):
        settle(engine, LOCAL.name, approval, "lapsed")


def is_waiting(approval: Approval) -> bool:
    return approval.state == "waiting" and clock.now() < approval.created + KEPT


def find_approval(engine: Engine, approval_id: str) -> Approval | None:
    item = engine.store.catalog.get(SPACE, approval_id)
    return _Row.model_validate_json(item.value).approval if item else None


def every_approval(engine: Engine) -> Iterator[Approval]:
    return filter(None, (find_approval(engine, name) for name in engine.store.blobs.names(FOLDER)))


def settle(engine: Engine, by: str, approval: Approval, state: str) -> Approval:
    """Of two at once, one is told that the other came first."""
    settled = approval.model_copy(update={"state": state})
    _record(engine, by, settled, revision=2)
    _requests(engine).delete(approval.approval_id)
    return settled


def _record(engine: Engine, by: str, approval: Approval, revision: int) -> None:
    row = Item(SPACE, approval.approval_id, _Row(approval=approval).model_dump_json(), revision)
    engine.chain.append(Event("approval", by, {"approval": to_json(approval)}, items=[row]))


def _requests(engine: Engine) -> Contents:
    return Contents(engine.store.blobs, FOLDER)
