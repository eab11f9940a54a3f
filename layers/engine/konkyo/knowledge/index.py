"""Searching an index, as one reader."""

from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from konkyo.base.errors import Unavailable
from konkyo.contract.audiences import ANYONE, Reader
from konkyo.contract.entries import Passage
from konkyo.knowledge.index_files import MULTILINGUAL, RECIPE, IndexFiles
from konkyo.knowledge.index_keywords import Keywords, Rows, Scores
from konkyo.knowledge.index_writing import write_index
from konkyo.knowledge.search import Found, Hit, Query, terms_of
from konkyo.language.concepts import Concept

if TYPE_CHECKING:
    from konkyo.models.local import Embedder

__all__ = ["RECIPE", "Index", "build_index"]


def build_index(passages: Iterable[Passage], folder: Path, embedder: "Embedder | None") -> None:
    """Of passages that belong to no version."""
    write_index({"": passages}, folder, embedder)


class Index:
    """What it gives a reader is what an index of only the passages that they may read would give."""

    def __init__(self, folder: Path) -> None:
        files = IndexFiles(folder)
        self._manifest, self._validity, self._audiences = files.manifest, files.validity, files.audiences
        self._passages, self._postings, self._vectors = files.passages, files.postings, files.vectors
        self.languages = tuple(self._manifest.rows)

    def __len__(self) -> int:
        return len(self._validity)

    def __bool__(self) -> bool:
        return True

    def passages(self, ids: Sequence[str], reader: Reader = ANYONE) -> list[Passage]:
        found = map(self._passages.passage, self._passages.rows(ids))
        return [passage for passage in found if reader.may_read(passage.audience)]

    def search(self, query: Query, embedder: "Embedder | None", reader: Reader = ANYONE) -> Found:
        readable = np.array(reader.may_read_each(self._manifest.audiences), np.bool_)[self._audiences]
        eligible = readable & self._in_force(query.as_of) if self._manifest.dated else readable
        keywords = Keywords(self._postings, eligible)
        slips = tuple(map(keywords.respell, query.concepts))
        concepts = list(map(Concept.respelt, query.concepts, slips))
        scores = keywords.scores(concepts)
        keyword = _best(scores, eligible & (scores > 0), query.depth)
        own, across = self._nearest(query, embedder, eligible, keyword) if embedder and query.vectors else ({}, {})
        return Found(
            keyword=self._hits(keyword),
            vector=self._hits(own),
            across=self._hits(across),
            size=keywords.size,
            frequencies=tuple(keywords.frequencies(terms_of(concepts))),
            slips=slips,
        )

    def _in_force(self, day: date) -> Rows:
        return (self._validity[:, 0] <= day.toordinal()) & (day.toordinal() <= self._validity[:, 1])

    def _nearest(
        self, query: Query, embedder: "Embedder", eligible: Rows, also: Iterable[int]
    ) -> tuple[dict[int, float], dict[int, float]]:
        """In the question's language, and in the other."""
        own: dict[int, float] = {}
        across: dict[int, float] = {}
        asked = {}
        for language, (first, end) in self._manifest.rows.items():
            if not eligible[first:end].any():
                continue
            by = language if language == query.language else MULTILINGUAL
            if embedder.id != self._manifest.embedding:
                raise Unavailable("The index was built with other models and must be rebuilt.")
            if by not in asked:
                asked[by] = embedder.queries(by, [query.text])[0]
            scores = self._vectors[by].similarities(asked[by], first, end)
            nearest = {first + row: score for row, score in _best(scores, eligible[first:end], query.depth).items()}
            if language == query.language:
                own = nearest | {row: float(scores[row - first]) for row in also if first <= row < end}
            else:
                across = nearest
        return own, across

    def _hits(self, scores: dict[int, float]) -> tuple[Hit, ...]:
        hits = (Hit(id=self._passages.id(row), score=round(score, 4)) for row, score in scores.items())
        return tuple(sorted(hits, key=lambda hit: (-hit.score, hit.id)))


def _best(scores: Scores, among: Rows, count: int) -> dict[int, float]:
    """The highest scores, by row. Of equal scores, the earliest rows are kept."""
    rows = np.flatnonzero(among)
    if (cut := len(rows) - count) > 0:
        rows = rows[scores[rows] >= np.partition(scores[rows], cut)[cut]]
        rows = rows[np.argsort(-scores[rows], kind="stable")[:count]]
    return dict(zip(rows.tolist(), scores[rows].tolist(), strict=True))
