"""What an LLM reads, and how far it is believed: wholly if it has qualified, and otherwise never up to an Assert."""

from collections.abc import Callable, Collection, Mapping

from konkyo.answers.judgement import Judgement, Lead, Note, Review
from konkyo.answers.judges.checks import limit_of, mismatches
from konkyo.answers.judges.groups import for_its_groups, own_groups
from konkyo.answers.judges.llm.reading import Brief, CheckedReply, Reading
from konkyo.answers.judges.passages import which
from konkyo.base.text import fold
from konkyo.contract.entries import Passage
from konkyo.knowledge.search import in_full_context, language_of_passage
from konkyo.language.question import Asked
from konkyo.models.llm.settings import LlmSettings, Tier
from konkyo.policy.confidence import Policy
from konkyo.sources.candidate import Pool

JUDGE = "llm"
_OWN_LANGUAGE, _OTHER_LANGUAGE = 10, 5
"""How many of the search's best passages are shown, besides the local judge's leads."""
_MOST_CHARS = 12_000
_FILLED_TO = 3000
"""Where passages are short, more are shown, up to this many characters."""
_PLAIN_FROM = 0.5
_RULED_OUT = 0.1


class LlmJudge:
    """One question, after the local judge has heard it."""

    def __init__(self, asked: Asked, pool: Pool, groups: Collection[str], local: Judgement, policy: Policy) -> None:
        self._asked, self._pool, self._groups, self._local, self._policy = asked, pool, groups, local, policy
        self._passages = pool.passages

    def judgement(
        self, settings: LlmSettings, trust: Mapping[Tier, float], read: Callable[[Tier, Brief], Reading]
    ) -> Judgement:
        """`trust` has, for each tier that has qualified, the most confidence that its exam supports."""
        local, own = self._local, own_groups(self._asked, self._pool, self._groups)
        if self._is_plain(settings.local_from) or not (shown := self._shown(own)):
            return local
        wanted: tuple[Tier, Tier] = ("small", "large") if local.probability >= _PLAIN_FROM else ("large", "small")
        tier = next((each for each in wanted if each in trust), wanted[0])
        reading = read(tier, Brief(self._asked, shown, own))
        if (finding := reading.finding) is None:
            found = local
        elif tier in trust:
            found = self._believed(finding, trust[tier])
        else:
            found = self._heeded(finding)
        lowered = tier not in trust and local.strength(self._policy) == "assert" != found.strength(self._policy)
        review = Review(model=reading.model, qualified=tier in trust, fault=reading.fault, lowered=lowered)
        return found.model_copy(update={"review": review})

    def _is_plain(self, local_from: float) -> bool:
        """The local judge is sure, and its quotation needs neither a yes or no nor a translation."""
        local, asked = self._local, self._asked
        return (
            local.strength(self._policy) == "assert"
            and local.probability >= local_from
            and asked.wants != "yes_no"
            and language_of_passage(self._passages[local.leads[0].id]) == asked.language
        )

    def _shown(self, own: set[str]) -> list[Passage]:
        pool, local = self._pool, self._local
        found = (each.id for each in (*pool.candidates[:_OWN_LANGUAGE], *pool.across[:_OTHER_LANGUAGE]))
        best = (*(lead.id for lead in local.leads), *(span.id for span in local.spans), *found)
        passages = {id: self._passages[id] for id in best}
        # The rest of a list, or the paragraph that one cites.
        sections = {(each.entry_id, each.headings) for each in passages.values()}
        near = (each.passage for each in pool.every if each in pool.neighbours or len(each.passage.headings) > 1)
        passages |= {each.id: each for each in near if (each.entry_id, each.headings) in sections}
        further = {id: each for id, each in self._passages.items() if id not in passages}
        has_own = any(own.intersection(map(fold, each.applies_to)) for each in self._passages.values())
        shown, chars = [], 0
        for id, each in (passages | further).items():
            for_others = each.applies_to and own.isdisjoint(map(fold, each.applies_to))
            if not (has_own and for_others) and chars + len(each.content) <= (
                _FILLED_TO if id in further else _MOST_CHARS
            ):
                shown.append(each)
                chars += len(each.content)
        return shown

    def _believed(self, finding: CheckedReply, most: float) -> Judgement:
        unanswered = Judgement(
            judge=JUDGE, probability=min(1 - finding.probability, _RULED_OUT), leads=self._local.leads
        )
        if finding.kind == "not_stated":
            return unanswered.limited("defer")
        if not finding.spans:
            notes = (which(self._asked, "", finding.options),) if finding.options else ()
            asking = {"missing": " / ".join(finding.options), "choices": tuple(finding.options)}
            return unanswered.model_copy(update=asking).limited("defer", *notes)
        return self._answer(finding, min(finding.probability, most))

    def _heeded(self, finding: CheckedReply) -> Judgement:
        """Its doubt makes an Assert a Hedge, and its support makes a Defer one. Its own words are never shown."""
        local, strength = self._local, self._local.strength(self._policy)
        agrees = finding.kind == "answered" and {each.id for each in finding.spans} & {each.id for each in local.spans}
        if strength == "assert" and not agrees:
            return local.limited("hedge")
        # A poor model finds an answer to anything, so it may only second a passage that the local judge nearly took.
        nearly = local.limit != "defer" and local.probability >= self._policy.hedge_at / 2
        if local.settles(self._policy) or not (agrees and nearly):
            return local
        offered = self._answer(finding, min(finding.probability, self._policy.hedge_at)).limited("hedge")
        return offered.model_copy(update={"sentences": ()}) if offered.settles(self._policy) else local

    def _answer(self, finding: CheckedReply, probability: float) -> Judgement:
        ids = dict.fromkeys(
            (*(id for each in finding.sentences for id in each.cites), *(each.id for each in finding.rivals))
        )
        found = Judgement(
            judge=JUDGE,
            spans=finding.spans,
            probability=probability,
            conflicts=finding.rivals,
            leads=tuple(Lead(id=id, score=probability) for id in ids),
            sentences=finding.sentences,
        )
        cited = [(self._passages[each.id], each) for each in finding.spans]
        text = "\n".join(in_full_context(passage, span.text_in(passage)) for passage, span in cited)
        # Which product or year is meant is a fact, not a matter of meaning.
        facts = [each for each in mismatches(self._asked, text, across=True) if each in ("label", "year")]
        found = found.limited(limit_of(facts, assessed=True))
        if finding.kind == "partly":
            found = found.limited("hedge", Note(name="partly"))
        return for_its_groups(found, self._asked, self._pool, self._groups)
