"""S8: does each passage answer this question? All are scored cheaply, and the best few are read closely."""

from collections.abc import Callable
from itertools import islice

from konkyo.answers import ordering, signals
from konkyo.answers.coverage import Coverage, in_words_of
from konkyo.answers.gather import Gathered, passages_of
from konkyo.answers.intent import Intent
from konkyo.answers.mismatch import Mismatch, mismatches
from konkyo.answers.plan import Plan
from konkyo.answers.quotation import Range, is_quoted_whole, quotation, relevance, sentences_of
from konkyo.answers.sources import Sources
from konkyo.base.model import Model
from konkyo.base.text import Language
from konkyo.contract.entries import Passage
from konkyo.knowledge.search import in_context, in_full_context, language_of_passage
from konkyo.models.pairs import Pairs, Scores
from konkyo.policy.confidence import Linear, Policy, Profile, Signals

_MOST_SENTENCES = 8
# How far behind the best, in logits, a passage may be and still go on to the next model.
_WORTH_RERANKING = 4.5
_WORTH_ASSESSING = 2.5


class Finalist(Model):
    id: str
    assessed: bool
    sentence: Range
    """Where in the passage's content the answer most likely is."""
    quoted: Range
    mismatches: tuple[Mismatch, ...]
    signals: Signals


class Judged(Model):
    profile: Profile
    finalists: tuple[Finalist, ...]


class Hearing:
    """One question before its candidates."""

    def __init__(self, intent: Intent, plan: Plan, gathered: Gathered, sources: Sources) -> None:
        self._intent, self._plan, self._gathered, self._sources = intent, plan, gathered, sources
        self._passages = passages_of(gathered, sources)
        self._coverage = Coverage(intent, gathered)
        # The English models read only English; the Japanese ones are multilingual.
        english = intent.language == "en" and any(language_of_passage(p) == "en" for p in self._passages.values())
        self._language: Language = "en" if english else "ja"
        keywords: Profile = "en-keywords" if intent.language == "en" else "ja-keywords"
        self.profile: Profile = self._language if plan.models else keywords

    def survey(self) -> dict[str, Signals]:
        return signals.of_candidates(self._intent, self._coverage, self._gathered, self._passages)

    def rerank(self, surveyed: dict[str, Signals]) -> dict[str, Signals]:
        logits = self._scores(self._sources.rerank, [in_context(self._passages[id]) for id in surveyed])
        scored = {id: {"rerank": x, "rerank_gap": x - max(logits)} for id, x in zip(surveyed, logits, strict=False)}
        return {id: known | scored.get(id, {}) for id, known in surveyed.items()}

    def examine(self, screened: dict[str, Signals], *, closely: bool) -> list[Finalist]:
        """Close examination also has the models score each sentence, and assess the quotation."""
        passages = [self._passages[id] for id in screened]
        parts = {passage.id: _sentences_in_context(passage) if closely else [] for passage in passages}
        scored = iter(self._scores(self._sources.rerank, [text for texts in parts.values() for text in texts]))
        finalists = [
            self._finalist(passage, screened[passage.id], list(islice(scored, len(parts[passage.id]))), closely)
            for passage in passages
        ]
        pairs = zip(passages, finalists, strict=True)
        quoted = [in_context(passage, passage.content[slice(*each.quoted)]) for passage, each in pairs if closely]
        question = in_words_of(quoted[0], self._intent) if quoted else ""
        for index, logit in enumerate(self._scores(self._sources.assess, quoted, question)):
            assessed = finalists[index].signals | _rounded(signals.of_assessment(self._intent, logit))
            finalists[index] = finalists[index].model_copy(update={"signals": assessed})
        return finalists

    def _finalist(self, passage: Passage, screened: Signals, logits: list[float], assessed: bool) -> Finalist:
        scores = relevance(self._intent, self._coverage, passage.content, logits)
        sentence = max(scores, key=scores.__getitem__)
        quoted = quotation(passage.content, scores)
        found = mismatches(self._intent, in_full_context(passage, passage.content[slice(*quoted)]))
        every = {
            **signals.of_question(self._intent, self._coverage, self._gathered),
            **screened,
            **signals.of_finalist(self._intent, self._coverage, passage, sentence, quoted),
            **{f"other_{name}": 1.0 for name in found},
            "across_languages": self._intent.language != language_of_passage(passage),
            "sentence_rerank": max(logits, default=screened.get("rerank", 0.0)),
        }
        return Finalist(
            id=passage.id,
            assessed=assessed,
            sentence=sentence,
            quoted=quoted,
            mismatches=tuple(found),
            signals=_rounded(every),
        )

    def _scores(self, model: Callable[[Pairs], Scores], texts: list[str], question: str = "") -> tuple[float, ...]:
        if not (self._plan.models and texts):
            return ()
        return model(
            Pairs(language=self._language, question=question or self._intent.question, texts=tuple(texts))
        ).logits


def _rounded(every: Signals) -> Signals:
    """A signal that is left out is zero."""
    return {name: round(float(value), 4) for name, value in every.items() if value}


def _sentences_in_context(passage: Passage) -> list[str]:
    """None if the passage will be quoted whole."""
    sentences = sentences_of(passage.content)
    if is_quoted_whole(passage.content) or not 1 < len(sentences) <= _MOST_SENTENCES:
        return []
    return [in_context(passage, passage.content[slice(*at)].strip()) for at in sentences]


def judge(intent: Intent, plan: Plan, gathered: Gathered, policy: Policy, sources: Sources) -> Judged:
    hearing = Hearing(intent, plan, gathered, sources)
    coefficients = policy.profiles[hearing.profile]
    reranked = hearing.rerank(sifted(hearing.survey(), coefficients.sift, plan))
    close, rest = shortlisted(reranked, coefficients.shortlist, plan)
    finalists = *hearing.examine(close, closely=True), *hearing.examine(rest, closely=False)
    return Judged(profile=hearing.profile, finalists=finalists)


def best_of(candidates: dict[str, Signals], scorer: Linear, count: int) -> dict[str, Signals]:
    ids = ordering.best_first({id: scorer.logit(each) for id, each in candidates.items()})
    return {id: candidates[id] for id in ids[:count]}


def sifted(surveyed: dict[str, Signals], sift: Linear, plan: Plan) -> dict[str, Signals]:
    """The candidates to rerank. Where the cheap signals leave no doubt, there are just enough for the finalists."""
    best = best_of(surveyed, sift, plan.reranked)
    return dict(islice(best.items(), max(_contenders(best, sift, _WORTH_RERANKING), plan.finalists)))


def shortlisted(
    reranked: dict[str, Signals], shortlist: Linear, plan: Plan
) -> tuple[dict[str, Signals], dict[str, Signals]]:
    """The finalists to assess, and the rest. The assessor is slow, so it reads only those that could still win."""
    finalists = best_of(reranked, shortlist, plan.finalists)
    count = min(_contenders(finalists, shortlist, _WORTH_ASSESSING), plan.assessed)
    return dict(islice(finalists.items(), count)), dict(islice(finalists.items(), count, None))


def _contenders(best_first: dict[str, Signals], scorer: Linear, gap: float) -> int:
    logits = [scorer.logit(each) for each in best_first.values()]
    return sum(logits[0] - logit < gap for logit in logits)
