"""S7: find the passages worth judging."""

from collections import defaultdict

from konkyo.answers import ordering
from konkyo.answers.intent import Intent
from konkyo.answers.plan import Plan
from konkyo.answers.sources import Sources
from konkyo.base.model import Model
from konkyo.contract.entries import Passage
from konkyo.knowledge.search import Query, Wanted

# Reciprocal rank fusion. A small constant lets the best hit of either search through.
_FUSION = 8


class Candidate(Model):
    id: str
    keyword: float
    vector: float | None


class Gathered(Model):
    candidates: tuple[Candidate, ...]
    size: int
    frequencies: tuple[int, ...]
    slips: tuple[int | None, ...]


def gather(intent: Intent, plan: Plan, sources: Sources) -> Gathered:
    found = sources.search(
        Query(
            text=intent.question,
            language=intent.language,
            concepts=intent.concepts,
            as_of=plan.as_of,
            depth=plan.depth,
            vectors=plan.models,
        )
    )
    fused: defaultdict[str, float] = defaultdict(float)
    for hits in (found.keyword, found.vector):
        for rank, hit in enumerate(ordering.order_hits(hits)):
            fused[hit.id] += 1 / (_FUSION + rank)
    keyword, vector = ({hit.id: hit.score for hit in hits} for hits in (found.keyword, found.vector))
    chosen = ordering.best_first(fused)[: plan.candidates]
    gathered = Gathered(
        candidates=tuple(Candidate(id=id, keyword=keyword.get(id, 0.0), vector=vector.get(id)) for id in chosen),
        size=found.size,
        frequencies=found.frequencies,
        slips=found.slips,
    )
    # Fetched here so that it is on record, and no later stage needs the index.
    passages_of(gathered, sources)
    return gathered


def passages_of(gathered: Gathered, sources: Sources) -> dict[str, Passage]:
    fetched = sources.passages(Wanted(ids=tuple(sorted(candidate.id for candidate in gathered.candidates))))
    return ordering.by_id(fetched.passages)
