"""Which tool a question is for. Code settles the plain cases; a typed decision is asked about the rest."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from konkyo.base.model import Model
from konkyo.base.text import language_of
from konkyo.contract.policy import Glossary
from konkyo.contract.typed_questions import Decide
from konkyo.language.aspects import (
    Words,
    asks_safety,
    can_answer,
    held_by,
    holds,
    other_times,
    plain,
    proper_names,
    spaced,
)
from konkyo.language.concepts import Concept
from konkyo.language.labels import labels_in
from konkyo.language.question import Asked
from konkyo.models.typed import picking
from konkyo.models.typed.picking import Pick
from konkyo.sources.tools.calls import Allowed, Described, Parameter

MOST_CANDIDATES = 12
"""So that a pick is one call."""
_MOST_UNKNOWN = 3
_IN_NAME, _IN_VALUES, _ASPECT = 1.1, 0.5, 0.2
_LISTS = re.compile(r"\blist\b|一覧", re.IGNORECASE)
_WHICH = "Which tool gives the information that this question asks for?"


class Picker(NamedTuple):
    decide: Decide
    question: str
    trusted: bool
    """False for the local model. It matches questions to descriptions too poorly to do more than break a tie."""

    def among(self, instructions: str, candidates: Mapping[str, str]) -> Pick:
        return picking.pick(self.decide, self.question, instructions, candidates)


class Tool(Model):
    server: str
    spec: Described
    use: Allowed
    listers: dict[str, str]
    """For an argument, the tool that lists its values."""

    @property
    def id(self) -> str:
        return f"{self.server}/{self.spec.name}"

    @property
    def title(self) -> frozenset[str]:
        """The words for what it is about, as against what it may report."""
        return held_by(self.server, self.spec.name, *(each.name for each in self.spec.parameters))

    @property
    def told(self) -> frozenset[str]:
        spec = self.spec
        texts = (spec.description, *spec.fields, *(each.description for each in spec.parameters))
        return self.title | held_by(*texts, *self.use.words)

    @property
    def values(self) -> frozenset[str]:
        return held_by(*(name for each in self.spec.parameters for option in each.options for name in option.names))

    @property
    def takes_names(self) -> bool:
        return bool(self.listers) or any(each.required for each in self.spec.parameters)


def tools_of(server: str, allowed: Mapping[str, Allowed], specs: Sequence[Described]) -> list[Tool]:
    return [
        Tool(
            server=server,
            spec=spec,
            use=allowed[spec.name],
            listers={
                each.name: lister
                for each in spec.parameters
                if (lister := allowed[spec.name].ids.get(each.name) or _lister(spec, each, specs))
                and any(other.name == lister for other in specs)
            },
        )
        for spec in specs
    ]


def _lister(tool: Described, parameter: Parameter, specs: Sequence[Described]) -> str | None:
    """`rooms.list` for `room_id`, or for the `id` of `rooms.get`, if no other tool could be meant."""
    noun = held_by(parameter.name) - held_by("id name code key number") or held_by(tool.name)
    listers = [
        each.name
        for each in specs
        if _LISTS.search(spaced(each.name))
        and noun & held_by(each.name)
        and not any(other.required for other in each.parameters)
    ]
    return listers[0] if len(listers) == 1 and parameter.required and not parameter.options else None


class _Fit(NamedTuple):
    tool: Tool
    score: float
    unknown: int
    """How many of the question's subjects it knows nothing of, a label apart."""
    sure: bool
    likely: bool


def choose(asked: Asked, tools: Sequence[Tool], glossary: Glossary, pick: Picker | None) -> Tool | None:
    question = plain(asked.standing_alone)
    fits = [_fit(tool, asked, question, glossary) for tool in tools]
    labelled = bool(labels_in(question))
    # Of two that fit equally, the one that takes a name is for a question that has one.
    fits.sort(
        key=lambda fit: (not fit.likely, -fit.score, fit.tool.takes_names != (labelled or fit.unknown > 0), fit.tool.id)
    )
    fits = [fit for fit in fits if fit.tool.use.verbatim or can_answer(asked.wants, fit.tool.told)]
    if not fits:
        return None
    best = fits[0]
    tied = any(
        (fit.likely, fit.score) == (best.likely, best.score) and fit.tool.takes_names == best.tool.takes_names
        for fit in fits[1:]
    )
    if best.sure and not tied:
        return best.tool
    guess = best.tool if best.likely and not tied else None
    if pick and pick.trusted:
        open_to = [
            fit.tool
            for fit in fits
            if fit.unknown <= _MOST_UNKNOWN
            and (fit.score >= _IN_VALUES or labelled or language_of(fit.tool.spec.description) != asked.language)
        ]
    else:
        open_to = [fit.tool for fit in fits if tied and fit.likely and fit.score == best.score]
    if not (pick and open_to):
        return guess
    offered = {tool.id: tool.spec.description or spaced(tool.spec.name) for tool in open_to[:MOST_CANDIDATES]}
    picked = pick.among(_WHICH, offered)
    return guess if picked.fault else next((tool for tool in open_to if tool.id == picked.id), None)


def _fit(tool: Tool, asked: Asked, question: str, glossary: Glossary) -> _Fit:
    words, vocabulary = Words(question, glossary), tool.told | tool.values
    labels = labels_in(question) if tool.takes_names else []
    names = [*labels, *(proper_names(question) if tool.listers else ())]
    worths = ((held_by(tool.spec.name), _IN_NAME), (tool.told, 1.0), (tool.values, _IN_VALUES))
    score = sum(next((worth for held, worth in worths if holds(held, each)), 0) for each in words.subjects)
    aspects = sum(holds(tool.told, each) for each in words.aspects.values())
    about_a_thing = bool(labels and tool.listers and (words.aspects or asks_safety(asked.standing_alone)))
    a_procedure = bool(score) and tool.use.verbatim and asked.wants == "method"
    enough = score >= 1 or about_a_thing or a_procedure or bool(aspects and (score or (names and tool.listers)))
    for name in names:
        question = question.replace(name, "、")
    rest = Words(question, glossary)
    unknown = rest.outside(vocabulary)
    a_name = len(tool.listers) > len(set(labels) or names) and _may_be_a_name(unknown, rest)
    elsewhen = not labels and any(not held_by(time) <= vocabulary for time in other_times(question))
    spare = 2 if labels else int(score >= _IN_NAME or bool(names and score))
    likely = enough and not elsewhen and (a_name or len(unknown) <= spare)
    return _Fit(tool, round(score + _ASPECT * aspects, 2), len(unknown), likely and not unknown, likely)


def _may_be_a_name(unknown: list[Concept], words: Words) -> bool:
    """A few words that stand together. Only a listing can tell."""
    places = [words.subjects.index(each) for each in unknown]
    together = bool(places) and places[-1] - places[0] < min(len(places), _MOST_UNKNOWN)
    return together and not any(each.word[0].isdigit() for each in unknown)
