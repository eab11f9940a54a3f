"""Labelled questions, put through the engine's own judge with any coefficients."""

from datetime import date
from functools import cached_property
from typing import NamedTuple

from fitting.labelled import Base, Labelled
from konkyo.answers.citations import citations
from konkyo.answers.decide import decide
from konkyo.answers.judgement import Judgement
from konkyo.answers.judges.passages import in_either_language
from konkyo.answers.judges.scoring import Finalist, Scorer
from konkyo.answers.wording import Wording
from konkyo.language.question import Asked, understand
from konkyo.policy.confidence import Policy, Signals
from konkyo.policy.shipped import Effort
from konkyo.sources.candidate import Pool
from konkyo.sources.searching import gather

DAY = date(2027, 1, 1)


class Outcome(NamedTuple):
    label: Labelled
    decision: str
    confidence: float
    found: bool
    right: bool
    response: str


def questions_of(label: Labelled) -> tuple[Asked, ...]:
    questions: tuple[Asked, ...] = ()
    for text in (*label.after, label.text):
        questions = understand(text).following(*questions[-1:])
    return questions


class KeptScorer(Scorer):
    """It keeps what it works out, as each fit asks for much the same."""

    def __init__(self, trial: "Trial", asked: Asked, pool: Pool, effort: Effort, *, across: bool) -> None:
        super().__init__(asked, pool, effort, trial.base.sources, across=across)
        self._trial, self.label = trial, trial.label
        self.holds = {id: trial.label.is_in(passage) for id, passage in self.passages.items()}
        self._surveyed = super().survey()
        self._reranked: dict[frozenset[str], dict[str, Signals]] = {}
        self._examined: dict[tuple[object, ...], list[Finalist]] = {}

    @cached_property
    def without_its_answer(self) -> "KeptScorer":
        """The same question across languages, had the answer's section never been written."""
        sections = {each.headings for id, each in self.passages.items() if self.holds[id]}
        others = tuple(each for each in self.pool.across if each.passage.headings not in sections)
        pool = self.pool.model_copy(update={"across": others, "neighbours": ()})
        return KeptScorer(self._trial, self.asked, pool, self.effort, across=True)

    def survey(self) -> dict[str, Signals]:
        return self._surveyed

    def rerank(self, surveyed: dict[str, Signals]) -> dict[str, Signals]:
        if (key := frozenset(surveyed)) not in self._reranked:
            self._reranked[key] = super().rerank(surveyed)
        return self._reranked[key]

    def examine(self, screened: dict[str, Signals], *, closely: bool) -> list[Finalist]:
        key = (
            closely,
            *((id, each.get("rerank_gap"), each.get("rerank_in_context_gap")) for id, each in screened.items()),
        )
        if key not in self._examined:
            self._examined[key] = super().examine(screened, closely=closely)
        return self._examined[key]


class Trial:
    """One message, taken as far as it goes without coefficients."""

    def __init__(self, base: Base, label: Labelled) -> None:
        self.base, self.label = base, label
        effort = Effort() if base.models.settings.enabled else Effort().without_models()
        self.questions = questions_of(label)
        pools = [gather("knowledge", at, asked, base.sources, DAY, effort) for at, asked in enumerate(self.questions)]
        self._candidates = {each.id: each for pool in pools for each in pool.every}
        self.scorers = [
            (KeptScorer(self, asked, pool, effort, across=False), KeptScorer(self, asked, pool, effort, across=True))
            for asked, pool in zip(self.questions, pools, strict=True)
        ]

    def judgements(self, policy: Policy) -> list[Judgement]:
        return [in_either_language(own, across, policy) for own, across in self.scorers]

    def outcome(self, policy: Policy) -> Outcome:
        judgements = self.judgements(policy)
        decision, cited = decide(judgements, policy), [each.id for each in citations(judgements, policy)]
        response = Wording(self._candidates, cited, policy).response(self.questions, judgements)
        first = self._candidates[cited[0]].passage if cited else None
        found = first is not None and self.label.is_in(first)
        right = first is not None and self.label.is_answered_by(first.entry_id, response)
        return Outcome(self.label, decision.decision_type, decision.confidence, found, right, response)
