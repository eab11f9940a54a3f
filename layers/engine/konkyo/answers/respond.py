"""S12: word the response, and check it against the evidence."""

from typing import Literal

from konkyo.answers import ordering
from konkyo.answers.gather import Gathered, passages_of
from konkyo.answers.intent import Intent
from konkyo.answers.merge import Merged, Ranked
from konkyo.answers.sources import Sources
from konkyo.base.errors import KonkyoError
from konkyo.base.model import Model
from konkyo.contract.asking import Decision
from konkyo.contract.entries import Passage
from konkyo.language.sentences import MAX_CHARS

Relation = Literal["supports", "contradicts", "lead"]

_MOST_LEADS = 3
_DEFER = {
    "en": "The documents do not give enough evidence to answer this.",
    "ja": "登録された文書には、この質問に答えられるだけの根拠が見つかりませんでした。",
}
_DISAGREE = {"en": "The sources disagree.", "ja": "根拠の記載が食い違っています。"}
_DEPENDS = {"en": "The answer depends on the {fact}. ", "ja": "回答は{fact}によって異なります。"}
_WHICH = {"en": "Which do you mean: {values}?", "ja": "{values}のどれについてのご質問ですか？"}


class Citation(Model):
    id: str
    score: float
    relation: Relation


class Cited(Model):
    passage: Passage
    score: float
    relation: Relation


class Response(Model):
    text: str
    evidence: tuple[Cited, ...]


def citations(merged: Merged, decision: Decision) -> tuple[Citation, ...]:
    if decision.decision_type not in ("assert", "hedge"):
        leads = _with_rivals(merged) if decision.decision_type == "ask" else _in_order(merged)[:_MOST_LEADS]
        return tuple(
            Citation(id=each.id, score=min(each.score, decision.confidence), relation="lead") for each in leads
        )
    return tuple(
        Citation(id=each.id, score=each.score, relation="contradicts" if each.rival else "supports")
        for each in _with_rivals(merged)
    )


def respond(intent: Intent, gathered: Gathered, merged: Merged, decision: Decision, sources: Sources) -> Response:
    passages = passages_of(gathered, sources)
    cited = citations(merged, decision)
    evidence = tuple(Cited(passage=passages[each.id], score=each.score, relation=each.relation) for each in cited)
    language = intent.language
    if decision.decision_type == "ask" and (choice := merged.choice):
        values = (" or " if language == "en" else "、").join(choice.values)
        depends = _DEPENDS[language].format(fact=choice.fact) if choice.fact else ""
        return Response(text=depends + _WHICH[language].format(values=values), evidence=evidence)
    if decision.decision_type not in ("assert", "hedge"):
        return Response(text=_DEFER[language], evidence=evidence)
    sides = _with_rivals(merged)[:2]
    quotations = [_verified(passages[each.id], each.quoted) for each in sides]
    if len(sides) == 1:
        return Response(text=quotations[0], evidence=evidence)
    text = _both_sides(_DISAGREE[language], quotations)
    if len(text) > MAX_CHARS:
        text = _both_sides(_DISAGREE[language], [_verified(passages[each.id], each.sentence) for each in sides])
    return Response(text=text, evidence=evidence)


def _with_rivals(merged: Merged) -> list[Ranked]:
    best, *rest = _in_order(merged)
    return [best, *(each for each in rest if each.rival)]


def _in_order(merged: Merged) -> list[Ranked]:
    rest = {each.id: each for each in merged.ranked[1:]}
    return [*merged.ranked[:1], *(rest[id] for id in ordering.best_first({id: rest[id].score for id in rest}))]


def _both_sides(opening: str, quotations: list[str]) -> str:
    """Numbered as the evidence is."""
    return "\n".join((opening, *(f"[{number}] {text}" for number, text in enumerate(quotations, 1))))


def _verified(passage: Passage, quoted: tuple[int, int]) -> str:
    start, end = quoted
    if not (0 <= start < end <= len(passage.content)) or not passage.content[start:end].strip():
        raise KonkyoError("The response could not be verified against its evidence.")
    return passage.content[start:end].strip()
