"""A signed copy of what was in force on a day."""

from collections.abc import Iterator
from datetime import date
from itertools import islice

from konkyo.audit import in_force
from konkyo.audit.register import Subject
from konkyo.base.errors import NotFound
from konkyo.base.model import Model
from konkyo.contract.entries import Caveat, Entry
from konkyo.contract.in_force import COPY_IN_FORCE, CopyPage, CopyQuery, Place
from konkyo.contract.rule_definition import Rule
from konkyo.knowledge.first_loads import with_first_loads
from konkyo.pipeline.engine import Engine
from konkyo.rules.ruleset import RuleSet
from konkyo.service.core import Call, handles
from konkyo.service.paging import page


class _RuleItem(Model):
    rule: Rule
    revision: int
    caveats: list[Caveat]


class _EntryItem(Model):
    file: str
    entry: Entry
    caveats: list[Caveat]


@handles(COPY_IN_FORCE)
def copy(call: Call, query: CopyQuery) -> CopyPage:
    engine = call.engine
    knowledge, rules = engine.register("knowledge").version(), engine.register("rules").version()
    place = query.place or Place(knowledge=knowledge, rules=rules, start=0)
    if not (_was_published(engine, "knowledge", place.knowledge) and _was_published(engine, "rules", place.rules)):
        raise NotFound("place: these are not versions that were ever current.")
    found, more = page(islice(_items(engine, place, query.day), place.start, None))
    items = [each.model_dump(mode="json") for each in found]
    return in_force.signed(engine.store, engine.chain, call.caller.name, query.day, place, [*items], more=more)


def _was_published(engine: Engine, subject: Subject, version: str) -> bool:
    register = engine.register(subject)
    return version in ("", register.version()) or any(each.version == version for each in register.history())


def _items(engine: Engine, place: Place, day: date) -> Iterator[Model]:
    from konkyo.knowledge.cutting import passages_of

    for term in engine.rules.get(place.rules, RuleSet).terms if place.rules else ():
        if term.counts_on(day):
            yield _RuleItem(rule=term.rule, revision=term.revision, caveats=["unconfirmed"] if term.unconfirmed else [])
    manifest = with_first_loads(engine.knowledge, engine.register("knowledge"), place.knowledge)
    for name, held in manifest.documents.items():
        document = engine.knowledge.document(held)
        settled = document.settled()
        for entry in document.entries:
            if entry.in_force(day):
                passages = passages_of(entry, held, settled)
                caveats = sorted({caveat for each in passages for caveat in each.on(day).caveats})
                yield _EntryItem(file=name, entry=entry, caveats=caveats)
