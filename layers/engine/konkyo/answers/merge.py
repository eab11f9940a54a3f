"""S9: of the sources' judgements on one question, the one to go by."""

from collections.abc import Mapping

from konkyo.answers.judgement import WEAKEST_FIRST, Judgement, Lead, Note
from konkyo.contract.asking import Origin
from konkyo.language.numbers import quantities_in
from konkyo.policy.confidence import Policy
from konkyo.sources import ordering
from konkyo.sources.candidate import Candidate

_CURRENT: tuple[Origin, ...] = ("tool", "web")
"""These say what holds now, and so win a tie."""


def merge(judged: Mapping[Origin, Judgement], candidates: Mapping[str, Candidate], policy: Policy) -> Judgement:
    held, *others = ordering.own_first(judged)
    merged = judged[held]
    # Where the documents have several subjects that the question could mean, a rule's statement is just one more.
    ambiguous = bool(merged.choices) and not merged.spans
    for origin in others:
        if origin == "rule" and (ambiguous or _depends_on_group(merged, judged[origin], candidates, policy)):
            continue
        merged = _joined(merged, judged[origin], origin in _CURRENT, candidates, policy)
    # Otherwise a poor model's doubt could hand an Assert to a source that the documents contradict.
    if (review := judged[held].review) and review.lowered:
        merged = merged.limited("hedge")
    cited = (candidates[span.id].passage for span in merged.spans)
    for caveat in dict.fromkeys(caveat for passage in cited for caveat in passage.caveats):
        merged = merged.limited("hedge", Note(name=caveat))
    return merged


def _depends_on_group(held: Judgement, rule: Judgement, candidates: Mapping[str, Candidate], policy: Policy) -> bool:
    """A statement does not say whom it is for. So it gives way to the group's passage that it comes from or beats."""
    for_some = {id: each.passage for id, each in candidates.items() if each.passage.applies_to}
    if held.leads and held.leads[0].id in for_some and held.settles(policy) and held.strength(policy) != "assert":
        return True
    return any(
        statement.content in passage.content or statement.source_uri.startswith(passage.source_uri)
        for statement in (candidates[span.id].passage for span in rule.spans)
        for passage in for_some.values()
    )


def _joined(
    held: Judgement, offer: Judgement, wins_ties: bool, candidates: Mapping[str, Candidate], policy: Policy
) -> Judgement:
    ours, theirs = (_rank(each, policy) for each in (held, offer))
    # A question that is too vague for the documents may be plain to a tool.
    vague = held.missing == "" and (offer.settles(policy) or offer.explains) and wins_ties
    if not (ours or theirs or vague or offer.settles(policy)):
        least = min((lead.score for lead in held.leads), default=1.0)
        leads = (Lead(id=lead.id, score=min(lead.score, least)) for lead in offer.leads)
        # A search is a call too.
        notes = (note for note in held.notes if not (note.name == "no call" and offer.explains))
        return held.model_copy(update={"leads": (*held.leads, *leads), "notes": (*notes, *offer.notes)})
    if ours and (failures := [note for note in offer.notes if note.name == "failed"]):
        return held.limited("hedge", *failures, Note(name="documents"))
    gives_way = ours <= WEAKEST_FIRST.index(offer.displaces) and (offer.settles(policy) or offer.displaces != "defer")
    taken = theirs > ours or (wins_ties and (theirs == ours or gives_way or vague))
    winner, loser = (offer, held) if taken else (held, offer)
    both_sure = ours == theirs == WEAKEST_FIRST.index("assert")
    if both_sure and not winner.verbatim and _disagree(winner, loser, candidates):
        return winner.model_copy(update={"conflicts": loser.spans})
    return winner


def _rank(judgement: Judgement, policy: Policy) -> int:
    """Asking which of several answers is meant ranks as a Hedge."""
    return WEAKEST_FIRST.index(judgement.strength(policy))


def _disagree(winner: Judgement, loser: Judgement, candidates: Mapping[str, Candidate]) -> bool:
    """The loser has another figure in a unit that both use."""
    ours, theirs = (
        {
            value.comparable()
            for span in each.spans
            for value in quantities_in(span.text_in(candidates[span.id].passage))
        }
        for each in (winner, loser)
    )
    return not {each.unit for each in theirs - ours}.isdisjoint(each.unit for each in ours)
