"""Owners' answers among the documents: which passages bear on one, and which changes touch it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from datetime import date

from konkyo.base.errors import Gone
from konkyo.base.text import language_of
from konkyo.contract.audiences import within
from konkyo.contract.entries import Entry, Passage
from konkyo.knowledge.differences import changes
from konkyo.knowledge.draft import Draft
from konkyo.knowledge.search import in_full_context, terms_of
from konkyo.knowledge.versions import WORDINGS, Document, KnowledgeVersions, Manifest, Touch, changed_files, is_answer
from konkyo.language.concepts import Concept, concepts_of
from konkyo.language.numbers import Quantity, quantities_in
from konkyo.language.presence import bag, presence

ABOUT = 0.5
"""The share of what a question, or an answer, mentions that a passage on the same subject mentions too."""
Earlier = Callable[[str], Document | None]


class Subject:
    """What an owner's answer is about."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.figures = _figures(entry.content)
        self._sides = [concepts_of(text) for text in (*entry.title.split(WORDINGS), entry.content)]
        self.concepts = tuple({concept.word: concept for side in self._sides for concept in side}.values())

    def is_that_of(self, passage: Passage) -> bool:
        held = bag(in_full_context(passage, passage.content))
        return any(_share(side, held) >= ABOUT for side in self._sides)

    def is_touched_by(self, before: Passage | None, after: Passage | None) -> bool:
        """A figure that it gives and a passage no longer does is a sign too, and the only one across languages."""
        if any(self.is_that_of(each) for each in (before, after) if each):
            return True
        if not before or not self.figures & _figures(before.content) - _figures(after.content if after else ""):
            return False
        held = bag(in_full_context(before, before.content))
        words = (each for side in self._sides[:-1] for each in side)
        return language_of(before.content) != language_of(self.entry.title) or any(
            presence(each, held) for each in words
        )

    def is_contradicted_by(self, passage: Passage) -> bool:
        """It is on the same subject, and has only other figures in one of the answer's units."""
        theirs = _figures(passage.content)
        units = {each.unit for each in theirs} - {each.unit for each in theirs & self.figures}
        return any(each.unit in units for each in self.figures) and self.is_that_of(passage)


def mark_touched(draft: Draft, *, only_for_others: bool = False) -> None:
    """Hold back each answer that the draft's changes may have outdated, from the day that they take effect."""
    files = sorted(name for name in changed_files(draft.before, draft.after) - draft.reread if not is_answer(name))
    answers = (name for name in draft.manifest().current() if is_answer(name) and name not in draft.unsaved)
    _mark(draft, [name for name in answers if not (only_for_others and name in draft.after)], files, draft.earlier)


def mark_brought_back(draft: Draft, knowledge: KnowledgeVersions, then: Manifest, names: Collection[str]) -> None:
    """Hold back those of these files that are answers, if the documents have outdated them since that version."""

    def earlier(file: str) -> Document | None:
        with suppress(Gone):
            return knowledge.document(then.documents[file]) if file in then.documents else None
        return None

    now = draft.manifest()
    files = sorted(name for name in changed_files(then.documents, now.documents) if not is_answer(name))
    _mark(draft, list(filter(is_answer, now.current().keys() & names)), files, earlier)


def _mark(draft: Draft, answers: list[str], files: list[str], earlier_of: Earlier) -> None:
    every = draft.manifest().documents.copy()
    subjects = {name: Subject(draft.document(name).current()[-1]) for name in answers if files}
    for name, day, file in _touches(draft, files, earlier_of, subjects) if subjects else ():
        was = every[name].touch or Touch(first=day, files=())
        touch = Touch(first=min(was.first, day), files=tuple(sorted({*was.files, file})))
        every[name] = draft.amend(name, touch=touch)
        if name in draft.after:
            draft.touched.add(name)


def _touches(
    draft: Draft, files: list[str], earlier_of: Earlier, subjects: Mapping[str, Subject]
) -> Iterator[tuple[str, date, str]]:
    by_term = defaultdict(set)
    for name, subject in subjects.items():
        for term in terms_of(subject.concepts):
            by_term[term].add(name)
    held = draft.manifest().documents
    for file in (each for each in files if each not in draft.renamed.values()):
        earlier, found = earlier_of(file), set[str]()
        for changed in changes(earlier, draft.document(file) if file in held else None):
            for each in changed.differences() if changed.last >= draft.today else ():
                passages = [passage for passage in (each.before, each.after) if passage]
                if len({(passage.content, passage.headings) for passage in passages}) < len(passages):
                    continue
                terms = (term for passage in passages for term in bag(in_full_context(passage, passage.content)))
                for name in {name for term in terms for name in by_term.get(term, ())} - found:
                    # What some of its readers may not read must not change what they are told.
                    is_theirs = all(within(subjects[name].entry.audience, passage.audience) for passage in passages)
                    if is_theirs and subjects[name].is_touched_by(each.before, each.after):
                        found.add(name)
                        yield name, changed.first if earlier else max(changed.first, draft.today), file


def _figures(text: str) -> set[Quantity]:
    return {each.comparable() for each in quantities_in(text) if each.unit}


def _share(concepts: tuple[Concept, ...], held: frozenset[str]) -> float:
    return sum(each.weight * presence(each, held) for each in concepts) / (sum(each.weight for each in concepts) or 1)
