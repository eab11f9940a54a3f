"""From a loaded regulation to a draft rule for each of its obligations, in the document's own words."""

import time
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from itertools import groupby
from typing import Literal, NamedTuple

from konkyo.base.canonical import digest
from konkyo.base.errors import BadInput, NotFound
from konkyo.base.model import Model
from konkyo.contract.audiences import Audience
from konkyo.contract.model_calls import Called
from konkyo.contract.rule_definition import Rule, Source
from konkyo.language.copies import find, statements_at
from konkyo.language.sentences import announces, ends_sentence
from konkyo.models.llm.client import Llm, shaped
from konkyo.models.llm.prompts import Prompt
from konkyo.rules import drafting
from konkyo.rules.citations import Texts, holds, tight

MOST_SECTIONS = 150
_SECTION_CHARS = 1500
_CONTEXT_CHARS = 8000

TASK = f"""
`clause` is one part of an organisation's regulation. List its obligations: whatever it requires, forbids, limits or
fixes the amount of, so that a claim, a payment or an action could be checked against it. A purpose, a definition or a
date of commencement is none, so the list may be empty. Use `elsewhere`, which holds other parts, only for what the
clause refers to. List nothing that stands only there. For each obligation give:
- words: the sentence or row that states it, copied exactly from the clause's text.
- modality: MUST, MUST_NOT or SHOULD.
- formula: as below. Each rule is put to every case, so its `applies_when` must say which kind of case it is for. Name
  facts in the clause's language, or as in `known_facts` where they mean the same. Invent no amount.
{drafting.FORMULA}
"""


class Obligation(Model):
    words: str
    modality: Literal["MUST", "MUST_NOT", "SHOULD"]
    formula: drafting.Proposal


class Obligations(Model):
    obligations: list[Obligation]


class Section(NamedTuple):
    headings: tuple[str, ...]
    passages: tuple[str, ...]
    audience: Audience
    start: date | None
    """The day on which the document says that it begins, if that is still to come."""

    @property
    def text(self) -> str:
        return "\n".join(self.passages)

    @property
    def label(self) -> str:
        return self.headings[-1] if len(self.headings) > 1 else self.text[:40]


class Found(Model):
    rule: Rule
    problems: tuple[str, ...] = ()
    """Why it is a plain statement, if it is."""


class SectionDrafts(Model):
    found: list[Found] = []
    attempts: list[Called]
    problem: str | None = None
    """Why some or all of the section has no rule."""


class Regulation:
    def __init__(self, documents: Texts, name: str, today: date) -> None:
        wanted = Source(document=name)
        if not ((file := documents.named(wanted)) and (clauses := documents.clauses(file, today))):
            near = documents.nearly_named(wanted)
            raise NotFound(f"No document in force is called {name}." + (f" {near} comes close." if near else ""))
        self.file, self._documents, self._today = file, documents, today
        starts = documents.later_starts(file, today)
        self.sections = [
            Section(headings, texts, audience, start)
            for (_, headings, audience, start), passages in groupby(
                clauses[0].passages, lambda each: (each.entry_id, each.headings, each.audience, starts.get(each.id))
            )
            for texts in _packed([each.content for each in passages])
        ]
        if len(self.sections) > MOST_SECTIONS:
            raise BadInput(f"{file} has {len(self.sections)} sections. Rules are drafted from at most {MOST_SECTIONS}.")

    def draft(self, llm: Llm, section: Section, known_facts: Collection[str]) -> SectionDrafts:
        context = {"elsewhere": list(map(_shown, self._elsewhere(section))), "clause": _shown(section)}
        data = context | {"known_facts": sorted(known_facts)[: drafting.MOST_FACTS]}
        prompt = Prompt.about(TASK, data, Obligations.model_json_schema())
        listed, called = llm.generate(prompt, time.time() + llm.endpoint.timeout, shaped(Obligations))
        found, calls, problem = list[Found](), [called], called.fault.detail if called.fault else None
        for each in listed.obligations if listed else ():
            if not (each.words.strip() and (at := find(each.words, section.text))):
                problem = "the model quoted words that are not in it"
                continue
            plain = self._plain(section, at, each.modality, [one.rule for one in found])
            drafted = drafting.draft(llm, plain, known_facts, self._today, each.formula, context)
            problems = next((one.problems for one in reversed(drafted.attempts) if not one.fault), ())
            found.append(Found(rule=drafted.rule or plain, problems=problems))
            calls += [one.called for one in drafted.attempts[1:]]
        return SectionDrafts(found=found, attempts=calls, problem=problem)

    def _plain(self, section: Section, at: tuple[int, int], modality: str, earlier: Sequence[Rule]) -> Rule:
        """Askers may be quoted a rule's statement, so it is whole sentences of the document's own."""
        touched = statements_at(section.text, [at])
        statement = section.text[touched[0][0] : touched[-1][1]].strip()
        if announces(statement) or not ends_sentence(statement):
            # A lead-in needs its list, and an item its lead-in.
            statement = next((each for each in section.passages if statement in each), statement)
        source = Source(
            document=self.file,
            clause="".join(section.headings[1:][-1:]),
            quote=section.text[slice(*touched[0])].strip(),
        )
        if not ((clause := self._documents.cited(source, self.file, self._today)) and holds(clause, source.quote)):
            source = source.model_copy(update={"clause": ""})
        # The same on a second run, which then revises the draft and does not add another.
        key = repr((self.file, section.headings, statement, sum(each.statement == statement for each in earlier)))
        fields = {"statement": statement, "modality": modality, "source": source, "audience": section.audience}
        return Rule.checked({"id": f"R-{digest(key.encode())[:8]}", "valid_from": section.start, **fields})

    def _elsewhere(self, section: Section) -> Iterator[Section]:
        """Those that it names come first, then the nearest. None is for a narrower audience than the rule will be."""
        here, text, room = self.sections.index(section), tight(section.text), _CONTEXT_CHARS
        others = [
            pair for pair in enumerate(self.sections) if pair[0] != here and pair[1].audience in ((), section.audience)
        ]
        for _, each in sorted(others, key=lambda pair: (tight(pair[1].label)[:3] not in text, abs(pair[0] - here))):
            if (room := room - len(each.text)) >= 0:
                yield each


def _packed(texts: list[str]) -> list[tuple[str, ...]]:
    found: list[tuple[str, ...]] = []
    for text in texts:
        fits = found and sum(map(len, (*found[-1], text))) <= _SECTION_CHARS
        found.append((*found.pop(), text) if fits else (text,))
    return found


def _shown(section: Section) -> dict[str, object]:
    return {"headings": section.headings, "text": section.text}
