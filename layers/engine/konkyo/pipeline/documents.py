"""What the documents alone come to. S8 and S10 need to know it early, to see whether to look further."""

from konkyo.answers.decide import decide
from konkyo.answers.merge import Merged, merge
from konkyo.answers.respond import respond
from konkyo.contract.asking import Decision
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State, need
from konkyo.sources.tools.offers import Offer, evidence_of


def merged(state: State, context: Context) -> Merged:
    found = merge(need(state.intent), need(state.gathered), need(state.judged), context.confidence, context.sources)
    return state.review.marked(found) if state.review else found


def foreseen(state: State, context: Context) -> tuple[Merged, Decision]:
    """What S9 and S10 would make of the candidates as they are judged now."""
    found = merged(state, context)
    return found, decide(found, context.confidence)


def quoted(state: State, context: Context) -> Offer:
    decision = need(state.decision)
    response = respond(need(state.intent), need(state.gathered), need(state.merged), decision, context.sources)
    evidence = tuple(evidence_of(response))
    return Offer(kind=decision.decision_type, text=response.text, evidence=evidence, confidence=decision.confidence)
