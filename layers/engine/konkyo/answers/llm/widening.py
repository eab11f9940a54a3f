"""Adding the passages that an LLM's keywords find. They are judged by the question, like any other."""

from konkyo.answers import ordering
from konkyo.answers.concepts import concepts_of
from konkyo.answers.gather import Candidate, Gathered, passages_of
from konkyo.answers.intent import Intent
from konkyo.answers.plan import Plan
from konkyo.answers.sources import Sources
from konkyo.knowledge.search import Query

ADDED = 3


def widened(gathered: Gathered, keywords: tuple[str, ...], intent: Intent, plan: Plan, sources: Sources) -> Gathered:
    concepts = tuple(dict.fromkeys(concept for word in keywords for concept in concepts_of(word)))
    if not concepts:
        return gathered
    query = Query(
        text=" ".join(keywords),
        language=intent.language,
        concepts=concepts,
        as_of=plan.as_of,
        depth=ADDED,
        vectors=False,
    )
    hits = [hit.id for hit in ordering.order_hits(sources.search(query).keyword)][:ADDED]
    held = {candidate.id for candidate in gathered.candidates}
    added = [Candidate(id=id, keyword=0, vector=None) for id in hits if id not in held]
    wider = gathered.model_copy(update={"candidates": (*gathered.candidates, *added)})
    passages_of(wider, sources)
    return wider


def is_suggested(candidate: Candidate) -> bool:
    """Neither search for the question itself found it."""
    return not candidate.keyword and candidate.vector is None


def unwidened(gathered: Gathered) -> Gathered:
    """For the local judgement, which an LLM that turns out to be unreliable must leave exactly as it was."""
    own = tuple(candidate for candidate in gathered.candidates if not is_suggested(candidate))
    return gathered.model_copy(update={"candidates": own})
