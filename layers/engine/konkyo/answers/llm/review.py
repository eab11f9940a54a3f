"""How far an LLM's reading changes an answer. It moves the odds by a bounded amount; code still decides."""

import math
from functools import cached_property
from typing import NamedTuple

from konkyo.answers.gather import Gathered, passages_of
from konkyo.answers.intent import Intent
from konkyo.answers.judge import Finalist, Hearing, Judged, best_of
from konkyo.answers.llm import wording
from konkyo.answers.llm.outcome import Destination, Outcome, Review
from konkyo.answers.llm.reading import Finding, Reading
from konkyo.answers.llm.widening import is_suggested
from konkyo.answers.merge import Merged
from konkyo.answers.mismatch import Mismatch, mismatches
from konkyo.answers.plan import Plan
from konkyo.answers.quotation import Range, sentences_of
from konkyo.answers.sources import Sources
from konkyo.contract.entries import Passage
from konkyo.knowledge.search import in_full_context
from konkyo.policy.confidence import Policy, Signals

SHOWN = 8
MOST_SHIFT = 4.0
"""In log-odds. However sure the model says it is, the local signals must give a passage some chance of their own."""
_OF_ANOTHER_THING: frozenset[Mismatch] = frozenset({"label", "year", "period", "figure", "facet"})


class Reviewed(NamedTuple):
    review: Review
    judged: Judged


class Reviewer:
    def __init__(
        self, intent: Intent, plan: Plan, gathered: Gathered, judged: Judged, policy: Policy, sources: Sources
    ) -> None:
        self._intent, self._judged = intent, judged
        self._hearing = Hearing(intent, plan, gathered, sources)
        surveyed = self._hearing.survey()
        suggested = (each.id for each in gathered.candidates if is_suggested(each))
        likely = best_of(surveyed, policy.profiles[judged.profile].sift, SHOWN)
        ids = list(dict.fromkeys((*(each.id for each in judged.finalists), *suggested, *likely)))[:SHOWN]
        self._surveyed = {id: surveyed[id] for id in ids}
        passages = passages_of(gathered, sources)
        self.shown = tuple(passages[id] for id in ids)

    @cached_property
    def _screened(self) -> dict[str, Signals]:
        return self._hearing.rerank(self._surveyed)

    def weigh(self, tier: Destination, reading: Reading, local: Merged, entails: wording.Entails) -> Reviewed:
        def unchanged(outcome: Outcome, *reasons: str, shift: float = 0.0) -> Reviewed:
            return Reviewed(Review(tier=tier, outcome=outcome, reasons=reasons, shift=shift), self._judged)

        if (finding := reading.finding) is None:
            return unchanged("failed", *((reading.fault.kind, reading.fault.detail) if reading.fault else ()))
        if not all(control.passed for control in reading.controls):
            return unchanged("unreliable", "it got a control case wrong")
        odds = finding.probabilities
        disputed = bool(finding.rival) and finding.rival != finding.passage
        if (belief := odds.answers + odds.contradicted * disputed) <= 0.5:
            return unchanged("doubted", shift=_shift(belief))
        if (answer := self._answer(finding)) is None:
            return unchanged("unsupported", "quotation")
        passage = self.shown[finding.passage - 1]
        best = self._finalist(passage, answer)
        if found := self._mismatches(best, passage):
            return unchanged("mismatched", *found)
        if any(each.rival for each in local.ranked) and passage.id in _in_dispute(local):
            return unchanged("mismatched", "conflict")
        flaws = self._flaws(finding, passage, best.quoted, answer, entails) if finding.sentences else set()
        if flaws & wording.INVENTIONS:
            return unchanged("unsupported", *sorted(flaws))
        rival = self.shown[finding.rival - 1].id if disputed else None
        review = Review(
            tier=tier,
            outcome="disputed" if disputed else "confirmed",
            reasons=tuple(sorted(flaws)),
            shift=_shift(belief),
            passage=passage.id,
            rival=rival,
            wording=None if flaws or disputed else wording.joined(finding.sentences) or None,
            quotation=passage.content[slice(*best.quoted)].strip(),
        )
        return Reviewed(review, self._led_by(best))

    def _answer(self, finding: Finding) -> Range | None:
        quote = finding.quote.strip()
        start = self.shown[finding.passage - 1].content.find(quote) if finding.passage and quote else -1
        return None if start < 0 else (start, start + len(quote))

    def _finalist(self, passage: Passage, answer: Range) -> Finalist:
        """Examined as closely as the local best was, and quoted at enough length to hold the model's answer."""
        examined = (each for each in self._judged.finalists if each.id == passage.id and each.assessed)
        best = next(examined, None) or self._hearing.examine({passage.id: self._screened[passage.id]}, closely=True)[0]
        touched = [at for at in sentences_of(passage.content) if at[0] < answer[1] and answer[0] < at[1]]
        changes: dict[str, object] = {"sentence": (touched[0][0], touched[-1][1])}
        if not best.quoted[0] <= answer[0] < answer[1] <= best.quoted[1]:
            found = mismatches(self._intent, in_full_context(passage, passage.content))
            changes |= {"quoted": (0, len(passage.content)), "mismatches": tuple(found)}
        return best.model_copy(update=changes)

    def _mismatches(self, best: Finalist, passage: Passage) -> list[Mismatch]:
        """Another word for the same thing is what an LLM is there to see. Any other mismatch stands."""
        in_sentence = mismatches(self._intent, in_full_context(passage, passage.content[slice(*best.sentence)]))
        return sorted((set(best.mismatches) - {"word"}) | (set(in_sentence) & _OF_ANOTHER_THING))

    def _flaws(
        self, finding: Finding, passage: Passage, quoted: Range, answer: Range, entails: wording.Entails
    ) -> set[wording.Flaw]:
        # The reply shows one passage, so the wording may rest on no other.
        if any(sentence.passage != finding.passage for sentence in finding.sentences):
            return {"meaning"}
        return wording.flaws_in(finding.sentences, passage, quoted, answer, entails)

    def _led_by(self, best: Finalist) -> Judged:
        """Every passage that the model saw stays in, so that a conflict with any of them is found."""
        rest = [each.model_copy(update={"assessed": False}) for each in self._judged.finalists if each.id != best.id]
        examined = {best.id, *(each.id for each in rest)}
        unread = {each.id: self._screened[each.id] for each in self.shown if each.id not in examined}
        finalists = (best, *rest, *self._hearing.examine(unread, closely=False))
        return self._judged.model_copy(update={"finalists": finalists})


def _in_dispute(merged: Merged) -> set[str]:
    return {merged.ranked[0].id, *(each.id for each in merged.ranked if each.rival)}


def _shift(belief: float) -> float:
    bounded = min(max(belief, 1e-6), 1 - 1e-6)
    return round(min(max(math.log(bounded / (1 - bounded)), -MOST_SHIFT), MOST_SHIFT), 4)
