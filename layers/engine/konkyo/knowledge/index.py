"""A search index: an immutable folder of flat files, derived from passages and opened by mapping."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from konkyo.base.errors import Unavailable
from konkyo.base.model import Model
from konkyo.base.text import LANGUAGES, Language
from konkyo.contract.audiences import ANYONE, Audience, Reader
from konkyo.contract.entries import Passage
from konkyo.knowledge.index_keywords import Keywords, Postings, Rows, Scores, analysed, mapped, write_keywords
from konkyo.knowledge.index_passages import Passages, write_passages
from konkyo.knowledge.index_vectors import Vectors, write_vectors
from konkyo.knowledge.search import Found, Hit, Query, in_context, language_of_passage, terms_of
from konkyo.language.concepts import Concept
from konkyo.models.folder import appearing

if TYPE_CHECKING:
    from konkyo.models.local import Embedder

RECIPE = "5"
"""Changes whenever the layout, the analyser or the way entries are split does."""

MULTILINGUAL: Language = "ja"
"""The language whose embedder reads both. It embeds every row, and the other only the English ones, which are first."""


class _Manifest(Model):
    recipe: str
    embedding: str | None
    rows: dict[Language, tuple[int, int]]
    """The first row of each language, and the row after its last."""
    dated: bool
    audiences: list[Audience]
    """Each row holds its place in this list."""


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
    audiences = {audience: place for place, audience in enumerate(sorted({each.audience for each in ordered}))}
    first = 0
    manifest = _Manifest(
        recipe=RECIPE,
        embedding=embedder.id if embedder else None,
        rows={language: (first, first := first + len(group)) for language, group in groups.items() if group},
        dated=any(passage.valid_from or passage.valid_until for passage in ordered),
        audiences=list(audiences),
    )
    tell = progress or (lambda done, total: None)
    with appearing(folder) as scratch:
        write_passages(ordered, scratch)
        write_keywords(map(analyse, ordered), scratch)
        np.save(scratch / "validity.npy", np.array(list(map(_validity, ordered)), np.int32))
        np.save(scratch / "audiences.npy", np.array([audiences[each.audience] for each in ordered], np.int32))
        embedded = _embed(ordered, len(groups["en"]), scratch, embedder, previous, tell) if embedder else 0
        tell(len(ordered), len(ordered))
        (scratch / "manifest.json").write_text(manifest.model_dump_json(), encoding="utf-8")
    return embedded


def _embed(
    passages: Sequence[Passage],
    english: int,
    folder: Path,
    embedder: "Embedder",
    previous: "Index | None",
    progress: Callable[[int, int], None],
) -> int:
    texts = list(map(in_context, passages))
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        progress(done * len(texts) // (len(texts) + english), len(texts))

    def write(language: Language, part: Sequence[str]) -> int:
        known = previous.vectors(language, embedder.id) if previous else None
        return write_vectors(part, language, folder, embedder, known, advance)

    return max(write("en", texts[:english]), write(MULTILINGUAL, texts))


def _validity(passage: Passage) -> tuple[int, int]:
    return (passage.valid_from or date.min).toordinal(), (passage.valid_until or date.max).toordinal()


class Index:
    """What it gives a reader is what an index of only the passages that they may read would give."""

    def __init__(self, folder: Path) -> None:
        self._manifest = _Manifest.model_validate_json((folder / "manifest.json").read_bytes())
        if self._manifest.recipe != RECIPE:
            raise Unavailable(f"The index in {folder} was built by another version of Konkyo and must be rebuilt.")
        self.languages = tuple(self._manifest.rows)
        self._passages = Passages(folder)
        self._postings = Postings(folder)
        self._validity = mapped(folder / "validity.npy")
        self._audiences = mapped(folder / "audiences.npy")
        embedded = {*self.languages, MULTILINGUAL} if self._manifest.embedding and self.languages else set()
        self._vectors = {language: Vectors(folder, language) for language in embedded}

    def __len__(self) -> int:
        return len(self._validity)

    def __bool__(self) -> bool:
        return True

    def vectors(self, language: Language, embedding: str) -> Vectors | None:
        return self._vectors.get(language) if embedding == self._manifest.embedding else None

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
            if (vectors := self.vectors(by, embedder.id)) is None:
                raise Unavailable("The index was built with other models and must be rebuilt.")
            if by not in asked:
                asked[by] = embedder.queries(by, [query.text])[0]
            scores = vectors.similarities(asked[by], first, end)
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
