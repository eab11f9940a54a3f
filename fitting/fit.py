"""Fit one profile's coefficients, by putting labelled questions through the engine's own stages."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from konkyo.answers.gather import gather
from konkyo.answers.intent import translate
from konkyo.answers.judge import Finalist, Hearing, Judged, shortlisted, sifted
from konkyo.answers.respond import respond
from konkyo.answers.vague import ask_back

from fitting.labelled import Base
from konkyo.answers import signals
from konkyo.answers.calibration import quotes_rightly
from konkyo.answers.decide import decide, limit_of
from konkyo.answers.merge import Merged, merge
from konkyo.answers.plan import plan
from konkyo.contract.labels import Label
from konkyo.ingest.passages import MAX_CHARS
from konkyo.knowledge.search import Fetched, Wanted
from konkyo.models.regression import fit_choice, fit_probability
from konkyo.policy.confidence import Coefficients, Linear, Policy, Signals

RANKING_PENALTY = 6.0
CONFIDENCE_PENALTY = 10.0
SMALL_BASE_PENALTY = 1.0


class Outcome(NamedTuple):
    answerable: bool
    decision: str
    found: bool
    right: bool


class Case:
    """A question taken as far as it goes without coefficients. It is its own Sources, and keeps what it works out."""

    def __init__(self, base: Base, label: Label) -> None:
        self.base, self.label = base, label
        self.search, self.rerank, self.assess = base.sources.search, base.sources.rerank, base.sources.assess
        self.intent = translate(label.text)
        self.plan = plan(self.intent, date(2027, 1, 1), base.models.settings.enabled)
        self.gathered = gather(self.intent, self.plan, self)
        self.hearing = Hearing(self.intent, self.plan, self.gathered, self)
        self.surveyed = self.hearing.survey()
        self.holds = {id: label.accepts(base.passages[id].entry_id, base.passages[id].content) for id in self.surveyed}
        self._reranked: dict[frozenset[str], dict[str, Signals]] = {}
        self._examined: dict[tuple[str, str, float], Finalist] = {}

    def passages(self, wanted: Wanted) -> Fetched:
        return Fetched(passages=tuple(self.base.passages[id] for id in wanted.ids))

    def reranked(self, sift: Linear) -> dict[str, Signals]:
        chosen = sifted(self.surveyed, sift, self.plan)
        if (key := frozenset(chosen)) not in self._reranked:
            self._reranked[key] = self.hearing.rerank(chosen)
        return self._reranked[key]

    def finalists(self, sift: Linear, shortlist: Linear) -> tuple[Finalist, ...]:
        finalists = []
        for closely, part in zip((True, False), shortlisted(self.reranked(sift), shortlist, self.plan), strict=True):
            # The assessor reads the question in the words of the first passage.
            keys = {id: (id, next(iter(part)) * closely, known.get("rerank_gap", 0.0)) for id, known in part.items()}
            new = (
                []
                if all(key in self._examined for key in keys.values())
                else self.hearing.examine(part, closely=closely)
            )
            self._examined |= {keys[finalist.id]: finalist for finalist in new}
            finalists += [self._examined[key] for key in keys.values()]
        return tuple(finalists)

    def merged(self, coefficients: Coefficients) -> Merged:
        finalists = self.finalists(coefficients.sift, coefficients.shortlist)
        judged = Judged(profile=self.hearing.profile, finalists=finalists)
        return merge(self.intent, self.gathered, judged, self._policy(coefficients), self)

    def outcome(self, merged: Merged, coefficients: Coefficients) -> Outcome:
        if ask_back(self.intent) or not merged.ranked:
            return Outcome(self.label.answerable, "ask" if merged.ranked else "defer", False, False)
        decision = decide(merged, self._policy(coefficients))
        response = respond(self.intent, self.gathered, merged, decision, self)
        first = response.evidence[0].passage
        right = len(response.text) <= MAX_CHARS and self.label.accepts(first.entry_id, response.text)
        return Outcome(self.label.answerable, decision.decision_type, self.holds[first.id], right)

    def _policy(self, coefficients: Coefficients) -> Policy:
        return Policy(profiles={self.hearing.profile: coefficients})


def fit(cases: Sequence[Case]) -> Coefficients:
    """Each fit learns from what the one before it lets through."""
    sift = _ranker(cases, [case.surveyed for case in cases], signals.SIFT)
    shortlist = _ranker(cases, [case.reranked(sift) for case in cases], signals.SHORTLIST)
    assessed = [{each.id: each.signals for each in case.finalists(sift, shortlist) if each.assessed} for case in cases]
    rank = _ranker(cases, assessed, signals.RANK)
    ranking = Coefficients(sift=sift, shortlist=shortlist, rank=rank, confidence=Linear(weights={}))
    rows = [
        (merged.signals, quotes_rightly(case.label, merged, case.base.passages))
        for case in cases
        if limit_of(merged := case.merged(ranking)) != "defer"
    ]
    return ranking.model_copy(update={"confidence": _confidence(rows)})


def _ranker(cases: Sequence[Case], candidates: list[dict[str, Signals]], signs: dict[str, int]) -> Linear:
    choices = [
        [(row, case.holds[id]) for id, row in rows.items()] for case, rows in zip(cases, candidates, strict=True)
    ]
    return Linear(weights=fit_choice(choices, signs, RANKING_PENALTY))


def _confidence(rows: list[tuple[Signals, bool]]) -> Linear:
    """Small bases give few rows, which the penalty would drown, so their own signals are fitted afterwards."""
    bias, weights = fit_probability(rows, signals.CONFIDENCE, CONFIDENCE_PENALTY)
    general = Linear(bias=bias, weights=weights)
    if small := [(row, right) for row, right in rows if row.get("small_base")]:
        offsets = [general.logit(row) for row, _ in small]
        shift, own = fit_probability(small, signals.IN_SMALL_BASES, SMALL_BASE_PENALTY, offsets)
        weights = weights | own | {"small_base": shift}
    return Linear(bias=bias, weights=weights)
