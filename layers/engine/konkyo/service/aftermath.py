"""What must go with an erased trace: its translations, and the copies that jobs and waiting changes hold."""

from collections.abc import Iterable
from contextlib import suppress

from pydantic_core import from_json

from konkyo.audit import sealing
from konkyo.audit.checks import open_parts
from konkyo.audit.erasure import forget_callers
from konkyo.base.errors import KonkyoError
from konkyo.contract.approvals import APPROVE_CHANGE
from konkyo.contract.audit import RESTORED
from konkyo.contract.calibration import CALIBRATE
from konkyo.contract.erasure import (
    ERASE,
    PURGE,
)
from konkyo.contract.holds import RELEASE_HOLD
from konkyo.contract.intents import TRANSLATION
from konkyo.contract.knowledge import ADD_KNOWLEDGE, RETIRE_KNOWLEDGE, ROLL_BACK_KNOWLEDGE
from konkyo.contract.review import CLOSE_REVIEW, CONFIRM_ANSWERS, REOPEN_REVIEW
from konkyo.contract.rules import LOAD_RULES
from konkyo.pipeline.engine import Engine
from konkyo.service import jobs
from konkyo.service.pending import drop_erased
from konkyo.storage.protocols import Store, Stored

TEXT_FREE = {
    operation.name
    for operation in (ADD_KNOWLEDGE, RETIRE_KNOWLEDGE, LOAD_RULES, CALIBRATE, CLOSE_REVIEW, ERASE, PURGE, RESTORED)
} | {ROLL_BACK_KNOWLEDGE.name, CONFIRM_ANSWERS.name, RELEASE_HOLD.name, APPROVE_CHANGE.name, REOPEN_REVIEW.name}
"""Their results quote nothing, and whoever made the change must still hear that it was made."""


def conclude(engine: Engine) -> None:
    """Sealing puts the erasure where a restore cannot undo it."""
    store = engine.store
    drop_erased(engine)
    jobs.drop_text(store, TEXT_FREE)
    sealing.seal(store)
    forget_callers(store)


def with_translations(store: Store, traces: Iterable[Stored]) -> list[str]:
    """Their ids, after those of the translations that gave their callers the envelopes which they ran."""
    ids: list[str] = []
    asked: dict[str, set[str]] = {}
    for stored in traces:
        ids.append(stored.record.id)
        with suppress(KonkyoError, LookupError, TypeError):
            parts = open_parts(stored)
            asked.setdefault(from_json(parts["caller"]), set()).add(from_json(parts["exchange"])["input"]["text"])
    found: list[str] = []
    for stored in store.log.recent([TRANSLATION]) if asked else ():
        with suppress(KonkyoError):
            parts = open_parts(stored)
            envelope = from_json(parts[TRANSLATION])["envelope"]
            if any(envelope["goal"] in text for text in asked.get(from_json(parts["caller"]), ())):
                found += (envelope["record_id"], stored.record.id)
    return list(dict.fromkeys(found + ids))
