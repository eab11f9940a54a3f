"""Everything about an answer that can vary comes through here, so that it can be recorded and replayed."""

from typing import Protocol

from konkyo.base.model import Model
from konkyo.knowledge.search import Fetched, Found, Query, Wanted
from konkyo.models.pairs import Pairs, Scores


class Sources(Protocol):
    def search(self, query: Query, /) -> Found: ...

    def passages(self, wanted: Wanted, /) -> Fetched: ...

    def rerank(self, pairs: Pairs, /) -> Scores: ...

    def assess(self, pairs: Pairs, /) -> Scores: ...


CALLS: dict[str, type[Model]] = {"search": Found, "passages": Fetched, "rerank": Scores, "assess": Scores}
