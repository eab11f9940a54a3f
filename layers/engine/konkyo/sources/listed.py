"""Passages that have no index, such as web pages and rules' statements, searched by their words."""

import math
from collections import defaultdict
from collections.abc import Iterable

from konkyo.contract.entries import Passage
from konkyo.knowledge.search import Fetched, Found, Hit, Query, Wanted, in_context, terms_of
from konkyo.language.terms import terms


class Listed:
    def __init__(self, passages: Iterable[Passage]) -> None:
        self._passages = {passage.id: passage for passage in passages}
        self._holding: defaultdict[str, list[str]] = defaultdict(list)
        for id, passage in self._passages.items():
            for term in set(terms(in_context(passage))):
                self._holding[term].append(id)

    def search(self, query: Query) -> Found:
        holders = [self._holding.get(term, []) for term in terms_of(query.concepts)]
        scores: defaultdict[str, float] = defaultdict(float)
        for ids in holders:
            for id in ids:
                scores[id] += math.log(1 + len(self._passages) / len(ids))
        best = sorted(scores, key=lambda id: (-scores[id], id))[: query.depth]
        return Found(
            keyword=tuple(Hit(id=id, score=round(scores[id], 4)) for id in best),
            vector=(),
            size=len(self._passages),
            frequencies=tuple(map(len, holders)),
            slips=(None,) * len(query.concepts),
        )

    def passages(self, wanted: Wanted) -> Fetched:
        return Fetched(passages=tuple(self._passages[id] for id in wanted.ids))
