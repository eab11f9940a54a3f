"""The judge of passages: the local models, or keywords alone."""

from collections.abc import Collection

from konkyo.answers.judgement import Judgement, Lead, Note, Strength
from konkyo.answers.judges.checks import limit_of
from konkyo.answers.judges.groups import by_whom_it_is_for, for_its_groups
from konkyo.answers.judges.lookup import asks_of_an_unticked_box
from konkyo.answers.judges.ranking import ranked
from konkyo.answers.judges.scoring import Scorer
from konkyo.answers.judges.spans import quoted_spans, spans_of
from konkyo.answers.judges.vagueness import subjects_meant
from konkyo.knowledge.search import in_context
from konkyo.language.question import Asked
from konkyo.models.pairs import Pairs, Scorers
from konkyo.policy.confidence import Policy
from konkyo.policy.shipped import Effort
from konkyo.sources.candidate import Pool

_MOST_LEADS = 3
_RULED_OUT = 0.1


def judge_documents(
    asked: Asked, pool: Pool, groups: Collection[str], policy: Policy, effort: Effort, models: Scorers
) -> Judgement:
    tried = []
    for part in by_whom_it_is_for(asked, pool, groups):
        found = in_either_language(
            Scorer(asked, part, effort, models), Scorer(asked, part, effort, models, across=True), policy
        )
        if found.settles(policy):
            return for_its_groups(found, asked, pool, groups)
        tried.append(found)
    return max(tried, key=_likelihood)


def judge_unindexed(asked: Asked, pool: Pool, policy: Policy, effort: Effort, models: Scorers) -> Judgement:
    """A confidence fitted with models needs vectors, which these lack. So words judge, and a model may veto."""
    scorer = Scorer(asked, pool, effort.without_models(), models)
    found = judgement_of(scorer, policy)
    if effort.models and found.strength(policy) != "defer":
        text = in_context(pool.passages[found.leads[0].id])
        pairs = Pairs(language=scorer.language, question=asked.standing_alone, texts=(text,))
        if models.assess(pairs).logits[0] <= 0:
            found = found.limited("defer")
    if not found.settles(policy) or found.missing is not None:
        found = found.model_copy(update={"missing": None, "notes": (), "limit": "defer"})
    if pool.origin == "rule":
        return found if found.settles(policy) else Judgement(judge=found.judge)
    # Nobody in the organisation vouches for a web page, and its site is named in place of its title.
    bare = {
        name: tuple(span.model_copy(update={"heading": ""}) for span in getattr(found, name))
        for name in ("spans", "conflicts")
    }
    found = found.model_copy(update=bare)
    silence = Note(name="web failed", parts={"error": pool.error}) if pool.error else Note(name="web silent")
    return found.limited("hedge") if found.settles(policy) else found.limited("defer", silence)


def in_either_language(own: Scorer, across: Scorer, policy: Policy) -> Judgement:
    """The asker's own language comes first."""
    found = judgement_of(own, policy)
    asked = own.asked
    # Whether a question is vague shows in the documents' words, so one that may be is not taken to the other language.
    plain = asked.context or (
        asked.subjects and (asked.wants != "other" or len(asked.subjects) > 1 or not own.passages)
    )
    if not (across.passages and plain) or found.strength(policy) == "assert" or found.missing is not None:
        return found
    return max(found, judgement_of(across, policy), key=lambda each: (each.settles(policy), _likelihood(each)))


def judgement_of(scorer: Scorer, policy: Policy) -> Judgement:
    asked, pool, passages = scorer.asked, scorer.pool, scorer.pool.passages
    ranking = ranked(scorer, policy.profiles[scorer.profile])
    found = Judgement(judge=ranking.profile)
    if ranking.ranked:
        best, *others = ranking.ranked
        rivals = [each for each in others if each.rival]
        spans, complete = spans_of(asked, passages, ranking.ranked)
        limit: Strength = limit_of(ranking.mismatches, assessed=ranking.assessed)
        found = Judgement(
            judge=ranking.profile,
            spans=spans,
            probability=best.score,
            limit=limit,
            conflicts=()
            if ranking.choice
            else tuple(span for each in rivals for span in quoted_spans(asked, passages[each.id], each)),
            leads=tuple(Lead(id=each.id, score=each.score) for each in (best, *(rivals or others))[:_MOST_LEADS]),
            signals=ranking.signals,
        )
        found = found if complete else found.limited("hedge", Note(name="in part"))
        if asks_of_an_unticked_box(asked, passages[best.id].content):
            found = found.limited("hedge", Note(name="unticked"))
    if (subjects := subjects_meant(asked, pool, answered=found.strength(policy) != "defer")) is not None:
        notes = (which(asked, "", subjects),) if subjects else ()
        changes = {"missing": " / ".join(subjects), "notes": notes, "spans": (), "conflicts": (), "limit": "defer"}
        return found.model_copy(update={**changes, "choices": subjects})
    if (choice := ranking.choice) and found.strength(policy) != "defer":
        missing = choice.fact or " / ".join(choice.values)
        notes = (which(asked, choice.fact, choice.values),)
        return found.model_copy(update={"missing": missing, "choices": choice.values, "notes": notes})
    return found


def which(asked: Asked, fact: str, values: tuple[str, ...]) -> Note:
    listed = (" or " if asked.language == "en" else "、").join(values)
    return Note(name="depends" if fact else "which", parts={"fact": fact, "values": listed})


def _likelihood(judgement: Judgement) -> float:
    return judgement.probability * (_RULED_OUT if judgement.limit == "defer" else 1) if judgement.leads else -1.0
