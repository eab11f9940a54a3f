"""From a question to the candidates of anything that can be searched."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Protocol

from konkyo.base.model import Model
from konkyo.contract.asking import Origin
from konkyo.knowledge.search import Fetched, Found, Hit, Query, Wanted
from konkyo.language.concepts import Concept
from konkyo.language.question import Asked
from konkyo.policy.shipped import Effort
from konkyo.sources import neighbours, ordering
from konkyo.sources.candidate import Candidate, Pool

# Reciprocal rank fusion. A small constant lets the best hit of either search through.
_FUSION = 8


class Searchable(Protocol):
    def search(self, query: Query, /) -> Found: ...

    def passages(self, wanted: Wanted, /) -> Fetched: ...


CALLS: dict[str, type[Model]] = {"search": Found, "passages": Fetched}


def searched_for(asked: Asked) -> tuple[Concept, ...]:
    """What came before counts for less than the question's own words, unless it is all that names the subject."""
    worth = 0.8 if asked.leans else 0.4
    return *asked.concepts, *(each.model_copy(update={"weight": worth * each.weight}) for each in asked.context)


def gather(origin: Origin, number: int, asked: Asked, base: Searchable, day: date, effort: Effort) -> Pool:
    found = base.search(
        Query(
            text=asked.in_context if asked.situation else asked.standing_alone,
            language=asked.language,
            concepts=searched_for(asked),
            as_of=day,
            depth=effort.depth,
            vectors=effort.models,
        )
    )
    own, other = _fused(found.keyword, found.vector)[: effort.candidates], _fused(found.across)[: effort.across]
    passages = ordering.by_id(base.passages(Wanted(ids=tuple(sorted({*own, *other})))).passages)
    keyword = {hit.id: hit.score for hit in found.keyword}

    def candidates(ids: list[str], nearest: Iterable[Hit]) -> tuple[Candidate, ...]:
        vector = {hit.id: hit.score for hit in nearest}
        return tuple(
            Candidate(id=id, origin=origin, passage=passages[id], keyword=keyword.get(id, 0.0), vector=vector.get(id))
            for id in ids
        )

    pool = Pool(
        origin=origin,
        question=number,
        candidates=candidates(own, found.vector),
        across=candidates(other, found.across),
        size=found.size,
        frequencies=found.frequencies,
        slips=found.slips,
    )
    if origin != "knowledge" or not (wanted := neighbours.needed(asked, pool)).ids:
        return pool
    beside = ordering.by_id(base.passages(wanted).passages)
    passages |= beside
    return pool.model_copy(update={"neighbours": candidates(list(beside), ())})


def _fused(*rankings: Iterable[Hit]) -> list[str]:
    fused: defaultdict[str, float] = defaultdict(float)
    for hits in rankings:
        for rank, hit in enumerate(ordering.order_hits(hits)):
            fused[hit.id] += 1 / (_FUSION + rank)
    return ordering.best_first(fused)
