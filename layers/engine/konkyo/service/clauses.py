"""Rules and the clauses that they carry out, as far as the caller may read both."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import TYPE_CHECKING

from konkyo.base.errors import NotFound
from konkyo.contract.rule_definition import Rule, Source
from konkyo.contract.rules import CONFIRM_RULES, RULE_CLAUSE, Confirmation, Finding, RuleClause, RuleName, RulesChanged
from konkyo.knowledge.versions import Held, changed_files
from konkyo.rules.ledger import Ledger, Revision, foremost
from konkyo.service.core import Call, handles

if TYPE_CHECKING:
    from konkyo.knowledge.clauses import Clause
    from konkyo.knowledge.draft import Draft
    from konkyo.rules.anchors import Anchors

SHOWN = 50


@handles(CONFIRM_RULES)
def confirm(call: Call, wanted: Confirmation) -> RulesChanged:
    return call.rulebook.confirm(wanted.rule_ids, call.caller.name)


@handles(RULE_CLAUSE)
def show(call: Call, wanted: RuleName) -> RuleClause:
    ledger, today, anchors = call.ledger(), call.engine.today(), _anchors(call)
    approved = {id: kept for id, each in ledger.rules.items() if (kept := tuple(r for r in each if r.approved))}
    if wanted.rule_id not in approved:
        raise NotFound(f"There is no approved rule {wanted.rule_id}.")
    revision, since = ledger.unconfirmed(today).get(wanted.rule_id) or (foremost(approved[wanted.rule_id], today), None)
    day, source = max(today, since or revision.first_day or today), revision.rule.source
    file, earlier, clause = _clauses(anchors, revision, day)
    # The first text is read from the store itself, and not as the caller may see it.
    is_open = file and call.knowledge.is_whole(call.engine.register("knowledge").version(), file)
    if earlier and not (is_open and call.reader.may_read_all(each.audience for each in earlier.passages)):
        earlier = None
    others = (foremost(each, today) for id, each in approved.items() if id != wanted.rule_id)
    in_force = call.rule_index().select(None, today).rules
    facts = next((each.facts for each in in_force if each.rule.id == wanted.rule_id), {})
    readers = {
        fact: [each.rule.id for each in in_force if fact in each.facts and each.rule.id != wanted.rule_id]
        for fact in facts
    }
    return RuleClause(
        file=file,
        nearly=anchors.texts.nearly_named(source) if source and not file else None,
        passages=clause.passages[:SHOWN] if clause else [],
        earlier=earlier.passages[:SHOWN] if earlier and since else [],
        unconfirmed_from=since,
        same_clause=[
            each.rule.id
            for each in others
            if clause and each.anchor and each.is_live(today) and _clauses(anchors, each, day)[2] == clause
        ][:SHOWN],
        same_facts={fact: ids[:SHOWN] for fact, ids in readers.items() if ids},
    )


def findings(call: Call, rules: Iterable[tuple[Rule, Revision | None]]) -> Iterator[Finding]:
    """A source that resembles no loaded document, such as a statute, passes."""
    cited = [(rule, source, revision) for rule, revision in rules if (source := rule.source)]
    if cited:
        anchors, today = _anchors(call), call.engine.today()
        for rule, source, revision in cited:
            if problem := _problem(anchors, source, revision, today):
                yield Finding(rule_id=rule.id, check="source", message=f"{source} {problem}")


def touched_by(call: Call, draft: "Draft") -> list[str]:
    """The rules that would be unconfirmed because of a draft."""
    ledger = call.ledger()
    if not any(each.anchor for revisions in ledger.rules.values() for each in revisions):
        return []
    from konkyo.rules.anchors import Anchors
    from konkyo.rules.citations import Texts

    texts, changed = Texts(draft.after, draft.document), changed_files(draft.before, draft.after)
    anchors = Anchors(call.engine.knowledge, call.engine.register("knowledge"), texts)
    followed = anchors.followed(ledger, changed, _anchors(call).texts, draft.reread)
    return anchored_to(followed, changed, draft.after, draft.today)


def anchored_to(ledger: Ledger, names: set[str], files: Mapping[str, Held], today: date) -> list[str]:
    """The unconfirmed rules that were tied to one of these files, under any of its names."""
    names = names.union(*(files[name].formerly for name in names & files.keys()))
    return [id for id, (each, _) in ledger.unconfirmed(today).items() if each.anchor and each.anchor.file in names]


def _anchors(call: Call) -> "Anchors":
    from konkyo.rules.anchors import Anchors, texts_of

    register = call.engine.register("knowledge")
    return Anchors(call.engine.knowledge, register, texts_of(call.knowledge, register.version()))


def _clauses(anchors: "Anchors", revision: Revision, day: date) -> "tuple[str | None, Clause | None, Clause | None]":
    """The file, the clause that the revision was tied to, and that clause on a day."""
    source, anchor = revision.rule.source, revision.anchor
    if not (source and anchor):
        return anchors.texts.named(source) if source else None, None, None
    if not (file := anchors.texts.now_called(anchor.file)):
        return None, None, None
    return file, *anchors.clauses(source, anchor, day)


def _problem(anchors: "Anchors", source: Source, revision: Revision | None, today: date) -> str | None:
    from konkyo.rules.citations import holds

    if revision and revision.anchor:
        since = revision.unconfirmed_from(today)
        clause = anchors.clauses(source, revision.anchor, max(today, since or revision.first_day or today))[1]
        if since:
            return "has changed since the rule was approved" if clause else "is not in the knowledge now"
    elif file := anchors.texts.named(source):
        days = (first for first, last in anchors.texts.periods(file) if last >= today)
        if not (clause := next(filter(None, (anchors.texts.cited(source, file, day) for day in days)), None)):
            return "is not in the knowledge now"
    else:
        near = anchors.texts.nearly_named(source)
        return near and f"names no loaded document, though {near} comes close"
    return "does not hold the quoted words" if clause and source.quote and not holds(clause, source.quote) else None
