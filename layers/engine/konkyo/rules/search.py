"""Finding rules by their words, by what those mean, and by their fields."""

import re
from collections.abc import Iterator
from datetime import date

from konkyo.base.text import fold
from konkyo.contract.policy import Glossary
from konkyo.contract.rule_definition import Rule
from konkyo.contract.rules import ListedRule, RuleQuery
from konkyo.contract.timeline import Days
from konkyo.language.concepts import WEAK, concepts_of
from konkyo.language.terms import terms
from konkyo.language.vocabulary import spelling
from konkyo.rules.ledger import Ledger, Revision, foremost, open_draft

UNSEARCHED = {"kind", "modality", "severity", "valid_from", "valid_until", "reversible", "audience", "examples"}
ENDED = ("superseded", "retired", "expired", "rejected", "replaced")

Hit = tuple[Revision, Revision | None]
"""The revision to show, and the rule's open draft."""


class Wanted:
    """The words of a search. A rule has them if it has each as written, or else something that means each."""

    def __init__(self, words: str, ledger: Ledger, today: date, glossary: Glossary, vocabulary: str) -> None:
        self._words = _plain(words).split()
        in_force = (each.rule for revisions in ledger.rules.values() for each in revisions if each.in_force(today))
        values = (rule.declares.values for rule in in_force if rule.declares) if words else ()
        aliases = tuple((value, *others) for each in values for value, others in each.items() if others)
        concepts = concepts_of(words, (*glossary, *aliases), vocabulary) if words else ()
        self._meanings = [
            [spelling(word) for word in (each.word, *each.also, *each.related)]
            for each in concepts
            if each.weight > WEAK
        ]

    def are_in(self, rule: Rule) -> bool:
        if not self._words:
            return True
        text = _plain("\n".join(_written(rule.model_dump(mode="json", exclude=UNSEARCHED))))
        if all(word in text for word in self._words):
            return True
        stems = f" {' '.join(terms(text))} " if self._meanings else ""
        return bool(stems) and all(
            any(f" {word} " in stems if word.isascii() else word in text for word in words) for words in self._meanings
        )


def search(ledger: Ledger, query: RuleQuery, wanted: Wanted, today: date, *, drafts: bool) -> Iterator[Hit]:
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
        if seen:
            shown, draft = foremost(tuple(seen), today), open_draft(revisions) if drafts else None
            searched = [shown, draft] if draft and draft in seen and draft is not shown else [shown]
            if any(_fits(each.rule, query) and wanted.are_in(each.rule) for each in searched):
                yield shown, draft


def listed(revision: Revision, today: date, draft: Revision | None = None) -> ListedRule:
    wanted = ListedRule.model_fields
    fields = {name: value for name, value in revision if name in wanted}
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


def _fits(rule: Rule, query: RuleQuery) -> bool:
    if any(getattr(query, field) not in (None, getattr(rule, field)) for field in ("kind", "modality", "severity")):
        return False
    if query.tag and fold(query.tag) not in map(fold, rule.tags):
        return False
    if query.scope:
        key, value = scope_pair(fold(query.scope))
        if not any(fold(name) == key and value in map(fold, values) for name, values in rule.scope.items()):
            return False
    return True


def _plain(text: str) -> str:
    """12,000 is 12000."""
    return re.sub(r"(?<=\d),(?=\d{3})", "", fold(text))


def _written(value: object, field: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        yield from value if field in ("let", "totals", "values") else ()
        for name, each in value.items():
            yield from _written(each, name)
    elif isinstance(value, list):
        for each in value:
            yield from _written(each)
    elif value is not None and not isinstance(value, bool):
        yield str(value)
