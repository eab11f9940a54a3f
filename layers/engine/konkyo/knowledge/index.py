"""A search index: an immutable folder of flat files, derived from passages and opened by mapping."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from konkyo.base.errors import Unavailable
from konkyo.base.model import Model
from konkyo.base.text import LANGUAGES, Language
from konkyo.contract.entries import Passage
from konkyo.knowledge.index_keywords import Keywords, analysed, validity, write_keywords
from konkyo.knowledge.index_vectors import Vectors, write_vectors
from konkyo.knowledge.search import Concept, Found, Hit, Query, in_context, language_of_passage, terms_of
from konkyo.models.folder import appearing

if TYPE_CHECKING:
    from konkyo.models.local import Embedder

RECIPE = "2"
"""Changes whenever the layout, the analyser or the way entries are split does."""


class _Manifest(Model):
    recipe: str
    embedding: str | None
    rows: dict[Language, tuple[int, int]]
    """The first row of each language, and the row after its last."""
    dated: bool


def build_index(
    passages: Iterable[Passage],
    folder: Path,
    embedder: "Embedder | None",
    previous: "Index | None" = None,
    progress: Callable[[int, int], None] | None = None,
    analyse: Callable[[Passage], str] = analysed,
) -> int:
    """Returns how many passages were embedded. Text that `previous` holds is not embedded again."""
    groups: dict[Language, list[Passage]] = {language: [] for language in LANGUAGES}
    for passage in sorted(passages, key=lambda passage: passage.id):
        groups[language_of_passage(passage)].append(passage)
    ordered = [passage for group in groups.values() for passage in group]
    done = embedded = first = 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        if progress:
            progress(done, len(ordered))

    with appearing(folder) as scratch:
        write_keywords(ordered, scratch, analyse)
        np.save(scratch / "validity.npy", np.array([validity(passage) for passage in ordered], np.int32))
        rows = {}
        for language, group in groups.items():
            if not group:
                continue
            rows[language] = (first, first := first + len(group))
            if embedder:
                known = previous.vectors(language, embedder.id) if previous else None
                embedded += write_vectors(list(map(in_context, group)), language, scratch, embedder, known, advance)
            else:
                advance(len(group))
        dated = any(passage.valid_from or passage.valid_until for passage in ordered)
        manifest = _Manifest(recipe=RECIPE, embedding=embedder.id if embedder else None, rows=rows, dated=dated)
        (scratch / "manifest.json").write_text(manifest.model_dump_json(), encoding="utf-8")
    return embedded


class Index:
    def __init__(self, folder: Path) -> None:
        self._manifest = _Manifest.model_validate_json((folder / "manifest.json").read_bytes())
        if self._manifest.recipe != RECIPE:
            raise Unavailable(f"The index in {folder} was built by another version of Konkyo and must be rebuilt.")
        self.languages = tuple(self._manifest.rows)
        self._keywords = Keywords(folder)
        self._validity = np.load(folder / "validity.npy", mmap_mode="r")
        self._vectors = {language: Vectors(folder, language) for language in self.languages if self._manifest.embedding}

    def __len__(self) -> int:
        return len(self._validity)

    def __bool__(self) -> bool:
        return True

    def vectors(self, language: Language, embedding: str) -> Vectors | None:
        return self._vectors.get(language) if embedding == self._manifest.embedding else None

    def passages(self, ids: Sequence[str]) -> list[Passage]:
        return self._keywords.passages(ids)

    def search(self, query: Query, embedder: "Embedder | None") -> Found:
        slips = tuple(map(self._keywords.respell, query.concepts))
        concepts = list(map(Concept.respelt, query.concepts, slips))
        keyword = self._keywords.search(concepts, query.as_of if self._manifest.dated else None, query.depth)
        vector = self._nearest(query, embedder, keyword) if embedder and query.vectors else {}
        ids = self._keywords.ids({*keyword, *vector})
        return Found(
            keyword=_hits(keyword, ids),
            vector=_hits(vector, ids),
            size=len(self),
            frequencies=tuple(map(self._keywords.frequency, terms_of(concepts))),
            slips=slips,
        )

    def _nearest(self, query: Query, embedder: "Embedder", also: Iterable[int]) -> dict[int, float]:
        # The Japanese embedder is multilingual, so it can take an English question to a Japanese base.
        language = query.language if query.language in self.languages else "ja"
        if language not in self.languages:
            return {}
        vectors = self.vectors(language, embedder.id)
        if vectors is None:
            raise Unavailable("The index was built with other models and must be rebuilt.")
        first, end = self._manifest.rows[language]
        scores = vectors.similarities(embedder.queries(language, [query.text])[0])
        if self._manifest.dated:
            day, days = query.as_of.toordinal(), self._validity[first:end]
            scores[(days[:, 0] > day) | (days[:, 1] < day)] = -np.inf
        rows = [*_best(scores, query.depth), *(row - first for row in also if first <= row < end)]
        return {row + first: float(scores[row]) for row in rows if scores[row] > -np.inf}


def _best(scores: NDArray[np.float32], count: int) -> list[int]:
    """The rows of the highest scores. Of equal scores, the earliest rows are kept."""
    cut = max(len(scores) - count, 0)
    rows = np.flatnonzero(scores >= np.partition(scores, cut)[cut])
    return [int(row) for row in rows[np.argsort(-scores[rows], kind="stable")[:count]]]


def _hits(scores: dict[int, float], ids: dict[int, str]) -> tuple[Hit, ...]:
    hits = (Hit(id=ids[row], score=round(score, 4)) for row, score in scores.items())
    return tuple(sorted(hits, key=lambda hit: (-hit.score, hit.id)))
