"""Which revisions of the rules a reader may see and change. Every rule binds everyone all the same."""

from collections.abc import Mapping
from datetime import date
from functools import reduce
from typing import TYPE_CHECKING

from konkyo.base.errors import Forbidden
from konkyo.contract.audiences import Audience, Reader, narrowed
from konkyo.contract.holds import Restriction
from konkyo.contract.rule_definition import Source
from konkyo.rules.ledger import Ledger, Revision, audiences_of

if TYPE_CHECKING:
    from konkyo.rules.citations import Texts


def seen_by(ledger: Ledger, reader: Reader) -> Ledger:
    """The ledger itself, if the reader may read all of it."""
    shut = _shut(ledger, reader)
    seen = {rule_id: _readable(revisions, reader) for rule_id, revisions in shut.items()}
    rules = {rule_id: revisions for rule_id, revisions in (ledger.rules | seen).items() if revisions}
    return ledger.model_copy(update={"rules": rules}) if shut else ledger


def set_aside(ledger: Ledger, reader: Reader) -> Ledger:
    """Without the rules that this editor may not change, as they may not read every revision."""
    shut = _shut(ledger, reader)
    return ledger.model_copy(update={"rules": {key: each for key, each in ledger.rules.items() if key not in shut}})


def put_back(before: Ledger, edited: Ledger, reader: Reader) -> Ledger:
    """The edited ledger, with the rules that were set aside."""
    shut = _shut(before, reader)
    if taken := sorted(shut.keys() & edited.rules.keys()):
        raise Forbidden(f"The id {', '.join(taken)} belongs to a rule that is for others.")
    if beyond := sorted(_shut(edited, reader)):
        raise Forbidden(f"{', '.join(beyond)} would have an audience that you are not in.")
    return edited.model_copy(update={"rules": shut | edited.rules})


def new_restrictions(before: Ledger, after: Ledger) -> list[Restriction]:
    changed = ((rule_id, _latest(revisions)) for rule_id, revisions in after.rules.items())
    return [
        Restriction(kind="rule", name=rule_id, audience=audience)
        for rule_id, audience in changed
        if audience and audience != _latest(before.rules.get(rule_id, ()))
    ]


def restricted(revisions: tuple[Revision, ...], audience: Audience) -> tuple[Revision, ...]:
    rules = (each.rule.model_copy(update={"audience": narrowed(each.rule.audience, audience)}) for each in revisions)
    return tuple(each.model_copy(update={"rule": rule}) for each, rule in zip(revisions, rules, strict=True))


def restricted_with_their_clauses(
    rules: Mapping[str, tuple[Revision, ...]], before: "Texts", now: "Texts", day: date
) -> dict[str, tuple[Revision, ...]]:
    """A rule quotes its source, so whoever may no longer read the clause may no longer read the rule."""
    moved = [name for name, held in now.files.items() if any(held.audiences) and held != before.files.get(name, held)]

    def audience_in(texts: "Texts", source: Source, name: str) -> Audience:
        clause = texts.cited(source, name, day) or next(iter(texts.clauses(name, day)), None)
        return reduce(narrowed, (each.audience for each in clause.passages), ()) if clause else ()

    found = {}
    for rule_id, revisions in rules.items() if moved else ():
        source = revisions[-1].rule.source
        if source and (name := now.named(source, moved)):
            audience = audience_in(now, source, name)
            if audience and audience != audience_in(before, source, name):
                found[rule_id] = restricted(revisions, audience)
    return found


def _latest(revisions: tuple[Revision, ...]) -> Audience:
    return next((each.rule.audience for each in reversed(revisions) if each.approved), ())


def _readable(revisions: tuple[Revision, ...], reader: Reader) -> tuple[Revision, ...]:
    allowed = reader.may_read_each(audiences_of(revisions))
    return tuple(each for each, may in zip(revisions, allowed, strict=True) if may)


def _shut(ledger: Ledger, reader: Reader) -> dict[str, tuple[Revision, ...]]:
    return {
        rule_id: revisions
        for rule_id, revisions in ledger.rules.items()
        if any(each.rule.audience for each in revisions) and not reader.may_read_all(audiences_of(revisions))
    }
