"""Which candidates a reply cites, and as what."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from konkyo.answers.decide import kind_of
from konkyo.answers.judgement import Judgement, Span
from konkyo.policy.confidence import Policy
from konkyo.sources import ordering


class Citation(NamedTuple):
    id: str
    score: float
    relation: Literal["supports", "contradicts", "lead"]
    span: Span | None = None


def citations(judgements: Sequence[Judgement], policy: Policy) -> list[Citation]:
    """The first is the one that the response rests on. Leads are given only when nothing is answered."""
    answers = [each for each in judgements if kind_of(each, policy) in ("assert", "hedge")]
    found = [cited for each in answers for cited in _grounds(each)] or [
        cited for each in judgements for cited in _leads(each, policy)
    ]
    return list({cited.id: cited for cited in reversed(found)}.values())[::-1] if len(judgements) > 1 else found


def _grounds(judgement: Judgement) -> list[Citation]:
    scores = {lead.id: lead.score for lead in judgement.leads}
    spans = {span.id: span for span in reversed(judgement.spans)}
    ids = sorted(dict.fromkeys(span.id for span in judgement.spans), key=lambda id: id != judgement.leads[0].id)
    rivals = {span.id: span for span in judgement.conflicts}
    against = ordering.best_first({id: scores.get(id, judgement.probability) for id in rivals})
    return [Citation(id, judgement.probability, "supports", spans[id]) for id in ids] + [
        Citation(id, scores.get(id, judgement.probability), "contradicts", rivals[id]) for id in against
    ]


def _leads(judgement: Judgement, policy: Policy) -> list[Citation]:
    most = min(judgement.probability, policy.hedge_at) if judgement.probability else policy.hedge_at
    return [Citation(lead.id, min(lead.score, most), "lead") for lead in judgement.leads]
