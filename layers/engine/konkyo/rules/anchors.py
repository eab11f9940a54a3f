"""Tying a rule to the clause that it carries out, and following that clause as its document changes."""

from collections.abc import Callable, Collection, Iterator
from datetime import date
from functools import cache

from konkyo.audit.register import Edition, Register
from konkyo.contract.rule_definition import Source
from konkyo.knowledge.clauses import Clause, successor
from konkyo.knowledge.versions import Held, KnowledgeVersions
from konkyo.rules.citations import Texts
from konkyo.rules.ledger import Anchor, Ledger, Revision

Worded = tuple[date, date, str]
"""Days, and the digest of a clause's wording on them. It is empty while there is no such clause."""


def texts_of(knowledge: KnowledgeVersions, version: str) -> Texts:
    files = knowledge.manifest(version).documents
    return Texts(files, lambda name: knowledge.document(files[name]))


class Anchors:
    def __init__(self, knowledge: KnowledgeVersions, register: Register, texts: Texts) -> None:
        """`texts` are the documents to follow the clauses into: the current ones, or a draft's."""
        self._knowledge = knowledge
        self._register = register
        self._zone = register.time_zone()
        self.texts = texts
        self._then: Callable[[str, str], Texts] = cache(self._only)

    def cast(self, revision: Revision, earlier: tuple[Revision, ...]) -> Revision:
        """On approval, which accepts the clause as it reads on the revision's first day."""
        source, day = revision.rule.source, self._first_day(revision)
        # Its number may have changed since the source was written, so the last revision's clause is followed.
        kept = next((each.anchor for each in reversed(earlier) if each.anchor and each.rule.source == source), None)
        if source and kept:
            anchor = kept.model_copy(update={"since": date.min})
            since, _, wording = next(each for each in self._worded(source, anchor, self.texts) if day <= each[1])
            if wording:
                return self._with(revision, anchor.model_copy(update={"since": since, "accepted": (wording,)}))
        name = self.texts.named(source) if source else None
        return (
            self._with(revision, self._new(source, name, self.texts.files[name], day)) if source and name else revision
        )

    def followed(self, ledger: Ledger, changed: Collection[str], before: Texts, reread: Collection[str] = ()) -> Ledger:
        """After the files in `changed` have changed. Those in `reread` have the same bytes, and so no new wording."""

        def follow(revision: Revision) -> Revision:
            source, anchor = revision.rule.source, revision.anchor
            if not (source and revision.days()):
                return revision
            if anchor is None:
                name = self.texts.named(source, self.texts.files.keys() & changed)
                return self._with(revision, self._first(revision, source, name)) if name else revision
            if (name := self.texts.now_called(anchor.file) or anchor.file) not in changed:
                return revision
            if name in reread:
                was = self._worded(source, anchor, before)
                sound = [(first, last) for first, last, wording in was if wording in anchor.accepted]
                now = self._worded(source, anchor, self.texts)
                anchor = anchor.accepting(each for day, _, each in now if any(a <= day <= b for a, b in sound))
            return self._with(revision, anchor)

        return ledger.model_copy(update={"rules": {id: tuple(map(follow, each)) for id, each in ledger.rules.items()}})

    def confirmed(self, revision: Revision) -> Revision:
        if not (revision.anchor and (source := revision.rule.source)):
            return revision
        if not self._origin(source, revision.anchor):
            # Its document was purged, so the source is read afresh.
            return self.cast(revision.model_copy(update={"anchor": None}), ())
        found = self._worded(source, revision.anchor, self.texts)
        return self._with(revision, revision.anchor.accepting(wording for _, _, wording in found))

    def clauses(self, source: Source, anchor: Anchor, day: date) -> tuple[Clause | None, Clause | None]:
        """As it read when the rule was first tied to it, and as it reads on this day."""
        old = self._origin(source, anchor)
        return old, old and successor(old, self.texts.clauses(self.texts.now_called(anchor.file), day))

    def _with(self, revision: Revision, anchor: Anchor | None) -> Revision:
        if anchor and (source := revision.rule.source):
            found = self._worded(source, anchor, self.texts)
            doubted = tuple((first, last) for first, last, wording in found if wording not in anchor.accepted)
            anchor = anchor.model_copy(update={"doubted": doubted})
        return revision if anchor == revision.anchor else revision.model_copy(update={"anchor": anchor})

    def _worded(self, source: Source, anchor: Anchor, texts: Texts) -> Iterator[Worded]:
        old, name = self._origin(source, anchor), texts.now_called(anchor.file)
        for first, last in texts.periods(name):
            if last >= anchor.since:
                clause = old and successor(old, texts.clauses(name, first))
                yield max(first, anchor.since), last, clause.wording if clause else ""

    def _origin(self, source: Source, anchor: Anchor) -> Clause | None:
        return self._then(anchor.file, anchor.address).cited(source, anchor.file, anchor.day)

    def _first(self, revision: Revision, source: Source, name: str) -> Anchor | None:
        """Rules are often loaded before their documents: then the first edition that has the clause counts."""
        day, seen = self._first_day(revision), set()
        editions = (each for each in self._register.history() if each.number >= revision.knowledge_edition)
        for held in (*(self._held(each, name) for each in editions), self.texts.files[name]):
            if held and held.address not in seen:
                seen.add(held.address)
                if anchor := self._new(source, name, held, day):
                    return anchor
        return None

    def _new(self, source: Source, name: str, held: Held, day: date) -> Anchor | None:
        texts = self._then(name, held.address)
        for first, last in texts.periods(name):
            if last >= day and (clause := texts.cited(source, name, first)):
                return Anchor(file=name, address=held.address, day=first, since=first, accepted=(clause.wording,))
        return None

    def _held(self, edition: Edition, name: str) -> Held | None:
        return self._knowledge.manifest(edition.version).documents.get(name)

    def _only(self, name: str, address: str) -> Texts:
        if name in self.texts.files and self.texts.files[name].address == address:
            return self.texts
        held = Held(address=address, entries=1)
        return Texts({name: held}, lambda _: self._knowledge.document(held))

    def _first_day(self, revision: Revision) -> date:
        approved = (revision.approved or revision.written).time.astimezone(self._zone).date()
        return min(max(approved, revision.first_day or date.min), revision.last_day or date.max)
