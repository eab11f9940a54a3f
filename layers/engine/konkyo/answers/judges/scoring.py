"""Does each passage answer this question? All are scored cheaply, and the best few are read closely."""

from collections.abc import Callable
from functools import cached_property
from itertools import islice

from konkyo.answers.judges import signals
from konkyo.answers.judges.checks import Mismatch, mismatches
from konkyo.answers.judges.coverage import Coverage, coverages, smallness
from konkyo.answers.judges.lookup import Lookup, Picked, Row
from konkyo.answers.judges.quotation import Range, is_quoted_whole, quotation, relevance, sentences_of, text_at
from konkyo.base.model import Model
from konkyo.base.text import Language
from konkyo.contract.entries import Passage
from konkyo.knowledge.search import in_context, in_full_context, language_of_passage
from konkyo.language.presence import in_words_of
from konkyo.language.question import Asked
from konkyo.models.pairs import Pairs, Scorers, Scores
from konkyo.policy.confidence import Coefficients, Linear, Profile, Signals
from konkyo.policy.shipped import Effort
from konkyo.sources import ordering
from konkyo.sources.candidate import Pool

_MOST_SENTENCES = 8
# How far behind the best, in logits, a passage may be and still go on to the next model.
_WORTH_RERANKING = 4.5
_WORTH_ASSESSING = 2.5


class Finalist(Model):
    id: str
    assessed: bool
    sentence: Range
    """Where in the passage's content the answer most likely is."""
    quoted: tuple[Range, ...]
    cells: Row = ()
    """Of the row that was looked up."""
    mismatches: tuple[Mismatch, ...]
    signals: Signals


class Scorer:
    """One question before its candidates; with `across`, before those in the other language."""

    def __init__(self, asked: Asked, pool: Pool, effort: Effort, models: Scorers, *, across: bool = False) -> None:
        self.asked, self.pool, self._models = asked, pool, models
        self.effort = effort.model_copy(update={"reranked": effort.across}) if across else effort
        self._candidates = pool.across if across else pool.candidates
        self.passages = ordering.by_id(each.passage for each in self._candidates)
        # The English models read only English; the Japanese ones are multilingual.
        english = asked.language == "en" and any(language_of_passage(each) == "en" for each in self.passages.values())
        self.language: Language = "en" if english else "ja"
        keywords: Profile = "en-keywords" if asked.language == "en" else "ja-keywords"
        self.profile: Profile = keywords if not effort.models else "across" if across else self.language

    @cached_property
    def _picked(self) -> dict[str, Picked]:
        lookup = Lookup(self.asked)
        return {id: lookup.pick(each) for id, each in self.passages.items()}

    @cached_property
    def _coverages(self) -> tuple[Coverage, Coverage]:
        """Of the question's own words, and of what came before it."""
        return coverages(self.asked, self.pool)

    def finalists(self, coefficients: Coefficients) -> tuple[Finalist, ...]:
        if not self.passages:
            return ()
        reranked = self.rerank(sifted(self.survey(), coefficients.sift, self.effort))
        close, rest = shortlisted(reranked, coefficients.shortlist, self.effort)
        return *self.examine(close, closely=True), *self.examine(rest, closely=False)

    def survey(self) -> dict[str, Signals]:
        found = signals.of_candidates(self.asked, *self._coverages, self._candidates)
        return {id: known | signals.of_lookup(self._picked[id]) for id, known in found.items()}

    def rerank(self, surveyed: dict[str, Signals]) -> dict[str, Signals]:
        """If the question could stand alone, what came before it may still pick the case."""
        texts = [in_context(self.passages[id]) for id in surveyed]
        found = {id: dict(known) for id, known in surveyed.items()}
        alone, heard = self.asked.standing_alone, self.asked.in_context
        for name, question in {"rerank": alone, "rerank_in_context": heard * (heard != alone)}.items():
            logits = self._scores(self._models.rerank, texts, question) if question else ()
            for id, logit in zip(surveyed, logits, strict=False):
                found[id] |= {name: logit, f"{name}_gap": logit - max(logits)}
        return found

    def examine(self, screened: dict[str, Signals], *, closely: bool) -> list[Finalist]:
        """Close examination also has the models score each sentence, and assess the quotation."""
        passages, question = [self.passages[id] for id in screened], self.asked.standing_alone
        modelled = closely and self.effort.models
        parts = {passage.id: _sentences_in_context(passage) if modelled else [] for passage in passages}
        scored = iter(self._scores(self._models.rerank, [text for texts in parts.values() for text in texts], question))
        finalists = [
            self._finalist(passage, screened[passage.id], list(islice(scored, len(parts[passage.id]))), closely)
            for passage in passages
        ]
        pairs = zip(passages, finalists, strict=True)
        quoted = [in_context(passage, text_at(passage.content, each.quoted)) for passage, each in pairs if modelled]
        readings = [
            self._scores(self._models.assess, quoted, in_words_of(quoted[0], each, self.asked.concepts))
            for each in dict.fromkeys((question, self.asked.in_context) if quoted else ())
        ]
        for index, logits in enumerate(zip(*readings, strict=True)):
            assessed = finalists[index].signals | _rounded(
                signals.of_assessment(logits, finalists[index].signals.get("rerank", 0.0))
            )
            finalists[index] = finalists[index].model_copy(update={"signals": assessed})
        return finalists

    def _finalist(self, passage: Passage, screened: Signals, logits: list[float], assessed: bool) -> Finalist:
        coverage, _ = self._coverages
        scores = relevance(self.asked, coverage, passage.content, logits)
        picked = self._picked[passage.id]
        quoted = picked.ranges or (quotation(passage.content, scores),)
        sentence = max(
            (at for at in scores if any(start < at[1] - 1 and at[0] < end for start, end in quoted)),
            key=scores.__getitem__,
            default=quoted[0],
        )
        key, text = passage.content[slice(*sentence)], text_at(passage.content, quoted)
        found = mismatches(self.asked, in_full_context(passage, text), across=self.profile == "across")
        found = [each for each in found if not (picked.in_range and each in ("figure", "number"))]
        every = {
            **signals.of_question(self.asked, coverage, self.pool),
            **screened,
            **signals.of_finalist(self.asked, coverage, passage, key, text, smallness(self.pool)),
            **{f"other_{name}": 1.0 for name in found},
            "across_languages": self.asked.language != language_of_passage(passage),
            "sentence_rerank": max(logits, default=screened.get("rerank", 0.0)),
        }
        return Finalist(
            id=passage.id,
            assessed=assessed,
            sentence=sentence,
            quoted=quoted,
            cells=picked.rows[0] if len(picked.rows) == 1 else (),
            mismatches=tuple(found),
            signals=_rounded(every),
        )

    def _scores(self, model: Callable[[Pairs], Scores], texts: list[str], question: str) -> tuple[float, ...]:
        if not (self.effort.models and texts):
            return ()
        return model(Pairs(language=self.language, question=question, texts=tuple(texts))).logits


def _rounded(every: Signals) -> Signals:
    """A signal that is left out is zero."""
    return {name: round(float(value), 4) for name, value in every.items() if value}


def _sentences_in_context(passage: Passage) -> list[str]:
    """None if the passage will be quoted whole."""
    sentences = sentences_of(passage.content)
    if is_quoted_whole(passage.content) or not 1 < len(sentences) <= _MOST_SENTENCES:
        return []
    return [in_context(passage, passage.content[slice(*at)].strip()) for at in sentences]


def best_of(candidates: dict[str, Signals], scorer: Linear, count: int) -> dict[str, Signals]:
    ids = ordering.best_first({id: scorer.logit(each) for id, each in candidates.items()})
    return {id: candidates[id] for id in ids[:count]}


def sifted(surveyed: dict[str, Signals], sift: Linear, effort: Effort) -> dict[str, Signals]:
    """The candidates to rerank. Where the cheap signals leave no doubt, there are just enough for the finalists."""
    best = best_of(surveyed, sift, effort.reranked)
    return dict(islice(best.items(), max(_contenders(best, sift, _WORTH_RERANKING), effort.finalists)))


def shortlisted(
    reranked: dict[str, Signals], shortlist: Linear, effort: Effort
) -> tuple[dict[str, Signals], dict[str, Signals]]:
    """The finalists to assess, and the rest. The assessor is slow, so it reads only those that could still win."""
    finalists = best_of(reranked, shortlist, effort.finalists)
    count = min(_contenders(finalists, shortlist, _WORTH_ASSESSING), effort.assessed)
    return dict(islice(finalists.items(), count)), dict(islice(finalists.items(), count, None))


def _contenders(best_first: dict[str, Signals], scorer: Linear, gap: float) -> int:
    logits = [scorer.logit(each) for each in best_first.values()]
    return sum(logits[0] - logit < gap for logit in logits)
