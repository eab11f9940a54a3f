"""Finding rules by their words and their fields."""

from collections.abc import Iterator
from datetime import date

from konkyo.base.text import fold
from konkyo.contract.rule_definition import Rule
from konkyo.contract.rules import ListedRule, RuleQuery
from konkyo.contract.timeline import Days
from konkyo.rules.ledger import Ledger, Revision, foremost, open_draft
from konkyo.rules.values import texts_in

SEARCHED = {"id", "statement", "source", "applies_when", "expression", "exception", "scope", "tags", "notes"}
ENDED = ("superseded", "retired", "expired", "rejected", "replaced")


def search(ledger: Ledger, query: RuleQuery, today: date, *, drafts: bool) -> Iterator[ListedRule]:
    """One revision a rule, by id. Without `drafts`, what nobody approved is not seen."""
    day = query.as_of or today
    for _, revisions in sorted(ledger.rules.items()):
        seen = [each for each in revisions if drafts or each.approved]
        if query.as_of:
            seen = [each for each in seen if each.in_force(day)]
        if query.status not in (None, "any"):
            seen = [each for each in seen if each.standing(today) == query.status]
        elif query.status is None and not query.as_of:
            seen = [each for each in seen if each.standing(today) not in ENDED]
        if seen and _matches((shown := foremost(tuple(seen), today)).rule, query):
            yield listed(shown, today, open_draft(revisions) if drafts else None)


def listed(revision: Revision, today: date, draft: Revision | None = None) -> ListedRule:
    fields = {name: value for name, value in revision if name in ListedRule.model_fields}
    days = [Days.of(*each) for each in revision.days()]
    if not days:
        fields |= {"first_day": None, "last_day": None}
    return ListedRule(
        **fields,
        days=days,
        revision=revision.number,
        status=revision.standing(today),
        open_draft=draft.number if draft else None,
    )


def scope_pair(text: str) -> tuple[str, str]:
    """From key=value, or a bare domain."""
    key, _, value = text.rpartition("=")
    return key.strip() or "domain", value.strip()


def _matches(rule: Rule, query: RuleQuery) -> bool:
    if any(getattr(query, field) not in (None, getattr(rule, field)) for field in ("kind", "modality", "severity")):
        return False
    if query.tag and fold(query.tag) not in map(fold, rule.tags):
        return False
    if query.scope:
        key, value = scope_pair(fold(query.scope))
        if not any(fold(name) == key and value in map(fold, values) for name, values in rule.scope.items()):
            return False
    if not query.q:
        return True
    text = fold("\n".join(texts_in(rule.model_dump(mode="json", include=SEARCHED))))
    return all(word in text for word in fold(query.q).split())
