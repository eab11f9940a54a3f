"""Fit one profile's coefficients. Each fit learns from what the one before it lets through."""

from collections.abc import Sequence

from fitting.trials import KeptScorer
from konkyo.answers.judges import signals
from konkyo.answers.judges.passages import judgement_of
from konkyo.answers.judges.scoring import shortlisted, sifted
from konkyo.models.regression import fit_choice, fit_probability
from konkyo.policy.confidence import Coefficients, Linear, Policy, Signals

RANKING_PENALTY = 6.0
CONFIDENCE_PENALTY = 12.0
ACROSS_PENALTY = 3.0
SMALL_BASE_PENALTY = 1.0


def fit(scorers: Sequence[KeptScorer]) -> Coefficients:
    ranking = fit_ranking(scorers)
    if scorers[0].profile != "across":
        confidence = fit_confidence([row for scorer in scorers if (row := best_row(scorer, ranking))])
        return ranking.model_copy(update={"confidence": confidence})
    # In a base of both languages, the other one is mostly tried for questions that it does not answer.
    scorers = [*scorers, *(each.without_its_answer for each in scorers if any(each.holds.values()))]
    rows = [row for scorer in scorers if (row := best_row(scorer, ranking))]
    bias, weights = fit_probability(rows, signals.ACROSS_CONFIDENCE, ACROSS_PENALTY)
    return ranking.model_copy(update={"confidence": Linear(bias=bias, weights=weights)})


def fit_ranking(scorers: Sequence[KeptScorer]) -> Coefficients:
    scorers = [each for each in scorers if any(each.holds.values())]
    across = scorers[0].profile == "across"
    sift = _ranker(scorers, [each.survey() for each in scorers], signals.ACROSS_SIFT if across else signals.SIFT)
    reranked = [each.rerank(sifted(each.survey(), sift, each.effort)) for each in scorers]
    shortlist = _ranker(scorers, reranked, signals.ACROSS_SHORTLIST if across else signals.SHORTLIST)
    assessed = [
        {each.id: each.signals for each in scorer.examine(shortlisted(rows, shortlist, scorer.effort)[0], closely=True)}
        for scorer, rows in zip(scorers, reranked, strict=True)
    ]
    rank = _ranker(scorers, assessed, signals.ACROSS_RANK if across else signals.RANK)
    return Coefficients(sift=sift, shortlist=shortlist, rank=rank, confidence=Linear(weights={}))


def best_row(scorer: KeptScorer, ranking: Coefficients) -> tuple[Signals, bool] | None:
    """The best passage's signals, and whether its quotation answers. None if a check has ruled it out."""
    found = judgement_of(scorer, Policy(profiles={scorer.profile: ranking}))
    if not found.spans or found.limit == "defer":
        return None
    passages = scorer.pool.passages
    quoted = "\n".join(span.text_in(passages[span.id]) for span in found.spans)
    best = passages[found.leads[0].id]
    whole = scorer.label.kind == "whole"
    return found.signals, scorer.label.is_answered_by(best.entry_id, quoted) if whole else scorer.label.is_in(
        best, quoted
    )


def fit_confidence(rows: list[tuple[Signals, bool]]) -> Linear:
    """Small bases give few rows, which the penalty would drown, so their own signals are fitted afterwards."""
    bias, weights = fit_probability(rows, signals.CONFIDENCE, CONFIDENCE_PENALTY)
    general = Linear(bias=bias, weights=weights)
    if small := [(row, right) for row, right in rows if row.get("small_base", 0) > 0.5]:
        offsets = [general.logit(row) for row, _ in small]
        shift, own = fit_probability(small, signals.IN_SMALL_BASES, SMALL_BASE_PENALTY, offsets)
        weights = weights | own | {"small_base": shift}
    return Linear(bias=bias, weights=weights)


def _ranker(scorers: Sequence[KeptScorer], candidates: list[dict[str, Signals]], signs: dict[str, int]) -> Linear:
    choices = [
        [(row, scorer.holds[id]) for id, row in rows.items()] for scorer, rows in zip(scorers, candidates, strict=True)
    ]
    return Linear(weights=fit_choice(choices, signs, RANKING_PENALTY))
