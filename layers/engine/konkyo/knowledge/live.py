"""The real sources of an answer: an index, as one reader may see it, and the local models."""

from collections.abc import Callable
from datetime import date
from typing import TYPE_CHECKING

from konkyo.contract.audiences import ANYONE, Reader
from konkyo.knowledge.search import Fetched, Found, Query, Wanted
from konkyo.models.pairs import Pairs, Scores

if TYPE_CHECKING:
    from konkyo.knowledge.index import Index
    from konkyo.models.local import LocalModels


class LiveSources:
    def __init__(
        self, index: Callable[[], "Index"], models: "LocalModels", reader: Reader = ANYONE, day: date = date.max
    ) -> None:
        self._index = index
        self._models = models
        self._reader = reader
        self._day = day

    def search(self, query: Query) -> Found:
        return self._index().search(query, self._models.embedder, self._reader)

    def passages(self, wanted: Wanted) -> Fetched:
        found = self._index().passages(wanted.ids, self._reader)
        return Fetched(passages=tuple(passage.on(self._day) for passage in found))

    def rerank(self, pairs: Pairs) -> Scores:
        return Scores(logits=tuple(self._models.rerank(pairs.language, pairs.question, pairs.texts)))

    def assess(self, pairs: Pairs) -> Scores:
        return Scores(logits=tuple(self._models.assess(pairs.language, pairs.question, pairs.texts)))
