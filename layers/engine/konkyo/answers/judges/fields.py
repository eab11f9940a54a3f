"""Does a tool's result answer this question? It is asserted only if every word of the question is accounted for."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from pydantic import JsonValue

from konkyo.answers.judgement import Strength
from konkyo.contract.policy import Glossary
from konkyo.language import aspects as words
from konkyo.language.aspects import Words, can_answer, held_by, holds, needs_kind
from konkyo.language.concepts import Concept
from konkyo.language.labels import labels_in
from konkyo.language.negation import is_negated
from konkyo.language.question import Asked
from konkyo.language.wants import holds_kind
from konkyo.sources.tools.calls import Option
from konkyo.sources.tools.choosing import MOST_CANDIDATES, Picker, Tool
from konkyo.sources.tools.consulting import Read
from konkyo.sources.tools.facts import Fact, Reader, bound_in, is_due, whole
from konkyo.sources.tools.results import facts_in
from konkyo.sources.tools.targets import named

MOST_LINES = 30
_SEVERAL = re.compile(r"\b(?:and|or)\b|\w[とや,]\s?\w")
_OPPOSITES = {"next": "last", "last": "next"}
_FIGURES = ("time", "duration", "number", "share")
_WHICH = "Which field gives the information that this question asks for?"

_Selection = tuple[Strength, list[Fact]]


class Report(NamedTuple):
    strength: Strength
    lines: list[int]
    """Which of the result's facts to show."""
    left_out: int = 0


class Fields:
    """`rest` is the question without the names that became arguments."""

    def __init__(
        self, question: Asked, tool: Tool, rest: str, now: datetime, glossary: Glossary, pick: Picker | None
    ) -> None:
        self._question, self._tool, self._rest, self._glossary, self._pick = question, tool, rest, glossary, pick
        self._reader = Reader(now, question.language)
        self._words = Words(rest, glossary)
        self._labels = labels_in(rest)
        self._elsewhen = bool(words.other_times(rest))

    def of(self, read: Read, result: JsonValue) -> Report:
        if self._tool.use.verbatim:
            unknown = self._words.outside(self._tool.told | held_by(read.name))
            wants = self._question.wants
            if wants in _FIGURES or not can_answer(wants, self._tool.told | held_by("how")):
                return Report("defer", [])
            return Report("hedge" if unknown or self._asks_more(read, "\n".join(whole(result))) else "assert", [])
        facts = facts_in(result, self._reader)
        meant = [fact for fact in facts if self._is_meant(fact)]
        strength, chosen = self._select(meant, read, prose=isinstance(result, str))
        # The name heads the report already.
        chosen = [fact for fact in chosen if fact.text != read.name or not read.name] or chosen
        shown = list(dict.fromkeys([*chosen, *(fact for fact in meant if fact.alarming)]))
        if left_out := max(len(shown) - MOST_LINES, 0):
            shown = sorted(shown, key=lambda fact: not fact.alarming)[:MOST_LINES]
            strength = "hedge" if strength == "assert" else strength
        return Report(strength, list(map(facts.index, shown)), left_out)

    def survey(self, aspect: str, results: Sequence[JsonValue]) -> list[Report]:
        """Of each thing, the lines that are past their date or limit. If none has any, those that show it is so."""
        facts = [facts_in(result, self._reader) for result in results]
        named = self._words.outside(self._tool.title | held_by(*self._tool.use.words))

        def lines(own: list[Fact], *, beyond: bool) -> list[int]:
            fitting = (
                (at, fact.late if aspect == "due" else fact.alarming)
                for at, fact in enumerate(own)
                if (fact.dated and is_due(fact.label) if aspect == "due" else fact.bounds)
                and all(holds(_held(fact), each) for each in named)
            )
            return [at for at, past in fitting if past or not beyond]

        chosen = [lines(own, beyond=True) for own in facts]
        chosen = chosen if any(chosen) else [lines(own, beyond=False) for own in facts]
        return [Report("assert" if any(chosen) else "defer", each) for each in chosen]

    def _is_meant(self, fact: Fact) -> bool:
        """Of a result about many things, only the lines that name the one asked about."""
        options = [Option(value=label, names=(label,)) for label in self._labels]
        return not options or bool(named(fact.label, options, self._glossary, frozenset(), kinds=False).chosen)

    def _asked(self, known: list[Fact], read: Read) -> list[Concept]:
        """The words that a field has to match."""
        tool, given = self._tool, self._words
        # With a listing, the config's words may be names, and one that is left over was not read.
        about = tool.title | held_by(read.name, *(() if tool.listers else tool.use.words))
        # With no argument, a word of the tool's name may be what tells its lines apart.
        labels = frozenset() if read.name else frozenset().union(*map(_held, known))
        asked = [each for each in given.subjects if holds(labels, each) or not holds(about, each)]
        asked += [given.aspects[name] for name in ("due", "limit") if name in given.aspects]
        # With nothing else asked, even a vague word is what the question is about.
        return asked or [each for each in given.weak if not holds(about, each) and not needs_kind(self._question.wants)]

    def _select(self, facts: list[Fact], read: Read, *, prose: bool) -> _Selection:
        wants = self._question.wants
        known = [fact for fact in facts if fact.known and (prose or can_answer(wants, _held(fact)))]
        asked = self._asked(known, read)
        fitting = _fitting(known, asked, [*self._words.weak, *self._words.aspects.values()])
        if not known or (self._elsewhen and not any(fact.dated for fact in fitting)):
            return "defer", []
        if lacking := [each for each in asked if not any(holds(_held(fact), each) for fact in known)]:
            return self._guess(facts, known, lacking, prose=prose)
        if not read.name and is_negated(self._rest):
            return "hedge", facts
        chosen = fitting or (known if needs_kind(wants) else facts)
        together = any(all(holds(_held(fact), each) for each in asked) for fact in chosen)
        several = bool(_SEVERAL.search(self._rest))
        if not (together or several or read.name) or self._is_opposite(chosen):
            return "defer", []
        text = "\n".join(fact.line for fact in chosen)
        answers = self._is_of_the_kind(chosen, asked, read, prose=prose) and not self._asks_more(read, text)
        # Whoever asks whether a thing is safe is given its readings.
        if not (answers or words.asks_safety(self._question.standing_alone)):
            return "defer", []
        asks_a_date = wants in _FIGURES and any(fact.dated for fact in chosen)
        sure = answers and (together or several) and (asks_a_date or not words.in_another_tense(self._rest))
        # A sentence may be limited by the next.
        return "assert" if sure else "hedge", facts if prose and len(facts) <= MOST_LINES else chosen

    def _asks_more(self, read: Read, text: str) -> bool:
        description = self._tool.spec.description
        # What one should do is just what a procedure says.
        procedure = self._tool.use.verbatim and self._question.wants == "method"
        return bool(
            words.is_an_order(self._question.standing_alone)
            or words.is_qualified_beyond(
                words.without_duty(self._rest) if procedure else self._rest, description, read.name, text
            )
            or self._words.unmatched(self._tool.title | held_by(description, read.name, text))
        )

    def _is_of_the_kind(self, chosen: list[Fact], asked: list[Concept], read: Read, *, prose: bool) -> bool:
        wants, text = self._question.wants, "\n".join(fact.line for fact in chosen)
        dated, aspects = [fact.dated for fact in chosen], self._words.aspects
        held, status, bound = frozenset().union(*map(_held, chosen)), aspects.get("status"), bound_in(self._rest)
        doubts = (
            self._elsewhen,
            wants == "time" and not (any(dated) or holds_kind(wants, text)),
            prose and not (can_answer(wants, held_by(text)) or holds_kind(wants, text)),
            status and not (prose or holds(held, status)),
            # Among all of a record's fields there is some date or figure, but none is known to be the one wanted.
            wants in _FIGURES and not (asked or prose),
            bool(read.name) and not (asked or prose or aspects or self._words.fillers),
            # A date tells how long ago or how late, and no other amount.
            wants in ("number", "duration")
            and all(dated)
            and not ("due" in aspects or words.asks_time_elapsed(self._rest)),
            any(name in aspects and not holds(held, aspects[name]) for name in _OPPOSITES) and "due" not in aspects,
            bound in ("upper", "lower") and not any(bound in (*fact.bounds, bound_in(fact.label)) for fact in chosen),
        )
        return not any(doubts)

    def _guess(self, facts: list[Fact], known: list[Fact], lacking: list[Concept], *, prose: bool) -> _Selection:
        """No field has the question's word."""
        told = [holds(self._tool.told, each) for each in lacking]
        labels = frozenset().union(*map(_held, facts))
        # A description that names no field describes the whole result. One that does may name a field that is absent.
        itemised = any(holds(labels, each) for each in Words(self._tool.spec.description, self._glossary).subjects)
        if all(told) and (prose or not itemised):
            return "hedge", facts
        if self._pick and not (prose or any(told) or any(holds(labels, each) for each in lacking)):
            fields = list(dict.fromkeys(fact.label for fact in known if fact.label))[:MOST_CANDIDATES]
            picked = self._pick.among(_WHICH, {label: label for label in fields})
            if chosen := [fact for fact in known if fact.label == picked.id]:
                return "hedge", chosen
        return "defer", []

    def _is_opposite(self, chosen: Sequence[Fact]) -> bool:
        """Asked for the last date, and only the next is given."""
        held, aspects = frozenset().union(*map(_held, chosen)), self._words.aspects
        return any(
            name in aspects and not holds(held, aspects[name]) and other in held for name, other in _OPPOSITES.items()
        )


def _held(fact: Fact) -> frozenset[str]:
    return held_by(fact.label, "limit" * bool(fact.bounds))


def _fitting(facts: list[Fact], asked: list[Concept], hints: list[Concept]) -> list[Fact]:
    """For each thing asked, the facts that have it and the most of the question's other words."""
    worth = [sum(holds(_held(fact), each) for each in (*asked, *asked, *hints)) for fact in facts]
    kept: set[int] = set()
    for concept in asked:
        having = [at for at, fact in enumerate(facts) if holds(_held(fact), concept)]
        most = max((worth[at] for at in having), default=0)
        kept |= {at for at in having if worth[at] == most}
    return [facts[at] for at in sorted(kept)]
