"""Putting a proposal where a run can pin it, without making it current."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

from konkyo.contract.audiences import Reader
from konkyo.contract.entries import Entry
from konkyo.contract.impact import Proposal
from konkyo.contract.knowledge import Upload
from konkyo.contract.operation import Caller, Progress
from konkyo.contract.rule_definition import Rule
from konkyo.contract.rules import RuleChange
from konkyo.pipeline.engine import Engine
from konkyo.rules.ruleset import RuleSet


class Staged(NamedTuple):
    current: str
    """The version that it was drafted on."""
    proposed: str
    turning_days: set[date]
    """The days on which a part of it starts or stops counting."""


def stage(scratch: Engine, proposal: Proposal, editor: Caller, progress: Progress) -> dict[str, Staged]:
    """By the name under which a run pins each version."""
    staged = {"rules": _rules(scratch, proposal.rules, editor)} if proposal.rules else {}
    if proposal.knowledge:
        staged["knowledge"] = _knowledge(scratch, proposal.knowledge, editor, progress)
    return staged


def _knowledge(scratch: Engine, upload: Upload, editor: Caller, progress: Progress) -> Staged:
    edition = scratch.register("knowledge").current()
    draft = scratch.library.of(editor).draft(edition, upload, progress)
    entries = (entry for document in draft.unsaved.values() for entry in document.current())
    return Staged(edition.version if edition else "", scratch.library.stage(draft, progress), _turning_days(entries))


def _rules(scratch: Engine, change: RuleChange, editor: Caller) -> Staged:
    current, proposed = scratch.register("rules").version(), scratch.rulebook.of(Reader.of(editor)).stage(change)
    known = {(term.rule.id, term.revision) for term in scratch.rules.get(current, RuleSet).terms} if current else set()
    terms = scratch.rules.get(proposed, RuleSet).terms
    return Staged(current, proposed, _turning_days(t.rule for t in terms if (t.rule.id, t.revision) not in known))


def _turning_days(parts: Iterable[Entry | Rule]) -> set[date]:
    days = set()
    for part in parts:
        if part.valid_from:
            days.add(part.valid_from)
        if part.valid_until and part.valid_until < date.max:
            days.add(part.valid_until + timedelta(days=1))
    return days
