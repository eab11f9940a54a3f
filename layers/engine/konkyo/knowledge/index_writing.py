"""Writing an index. Rows that the previous index holds are copied, and the files are those of a fresh one."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from konkyo.base.text import LANGUAGES, Language
from konkyo.contract.audiences import Audience
from konkyo.contract.entries import Passage
from konkyo.knowledge.index_files import MULTILINGUAL, RECIPE, IndexFiles, IndexManifest
from konkyo.knowledge.index_keywords import analysed, write_keywords
from konkyo.knowledge.index_layout import ADDED, Layout
from konkyo.knowledge.index_passages import Passages, write_passages
from konkyo.knowledge.index_vectors import write_vectors
from konkyo.knowledge.search import in_context, language_of_passage
from konkyo.models.folder import appearing

if TYPE_CHECKING:
    from konkyo.models.local import Embedder

Parts = Mapping[str, Iterable[Passage]]
"""Passages, under a key that changes whenever they would. They are not read if the previous index has that key."""

_ALWAYS = date.min.toordinal(), date.max.toordinal()


class _Row(NamedTuple):
    """An added passage. As an object, it would take several times the memory."""

    language: Language
    id: bytes
    stored: bytes
    validity: tuple[int, int]
    audience: Audience
    part: bytes

    @classmethod
    def of(cls, passage: Passage, part: bytes) -> "_Row":
        first, last = passage.valid_from, passage.valid_until
        validity = ((first or date.min).toordinal(), (last or date.max).toordinal()) if first or last else _ALWAYS
        stored = passage.model_dump_json(exclude_defaults=True).encode()
        return cls(language_of_passage(passage), passage.id.encode(), stored, validity, passage.audience, part)


def write_index(
    parts: Parts,
    folder: Path,
    embedder: "Embedder | None",
    previous: IndexFiles | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> int:
    """Returns how many passages were embedded. Text that `previous` holds is not embedded again, in whichever part."""
    embedding = embedder.id if embedder else None
    if previous and previous.manifest.embedding != embedding:
        previous = None
    with appearing(folder) as scratch:
        layout, manifest = _write_rows(parts, scratch, embedding, previous)
        passage = Passages(scratch).passage
        terms = (analysed(passage(row)) for row in layout.added.tolist())
        write_keywords(layout, terms, previous.postings if previous else None, scratch)
        embedded = _embed(layout, manifest, passage, scratch, embedder, previous, progress) if embedder else 0
        progress(len(layout), len(layout))
        (scratch / "manifest.json").write_text(manifest.model_dump_json(), encoding="utf-8")
    return embedded


def _write_rows(
    parts: Parts, folder: Path, embedding: str | None, previous: IndexFiles | None
) -> tuple[Layout, IndexManifest]:
    kept, added = _kept_and_added(parts, previous)
    layout, spans = _arrange(kept, added, previous)
    texts = ([row.id for row in added], [row.stored for row in added])
    write_passages(layout, *texts, previous.passages if previous else None, folder)
    days = np.array([row.validity for row in added], np.int32).reshape(-1, 2)
    validity = layout.column(previous.validity if previous else None, days)
    np.save(folder / "validity.npy", validity)
    own_parts = np.array([row.part for row in added], "S32")
    np.save(folder / "parts.npy", layout.column(previous.parts if previous else None, own_parts))
    audiences = _write_audiences(layout, kept, added, previous, folder)
    dated = bool((validity != _ALWAYS).any())
    return layout, IndexManifest(recipe=RECIPE, embedding=embedding, rows=spans, dated=dated, audiences=audiences)


def _kept_and_added(parts: Parts, previous: IndexFiles | None) -> tuple[NDArray[np.intp], list[_Row]]:
    """The previous rows that stay, and the rows of the other parts, each in the order of an index."""
    wanted = {hashlib.blake2b(key.encode(), digest_size=16).hexdigest().encode(): each for key, each in parts.items()}
    held: list[bytes] = previous.parts.tolist() if previous and previous.parts is not None else []
    known = set(held)
    added = [_Row.of(passage, part) for part, passages in wanted.items() if part not in known for passage in passages]
    added.sort(key=lambda row: (LANGUAGES.index(row.language), row.id))
    return np.flatnonzero([part in wanted for part in held]), added


def _arrange(
    kept: NDArray[np.intp], added: list[_Row], previous: IndexFiles | None
) -> tuple[Layout, dict[Language, tuple[int, int]]]:
    """Merge the two. Also gives the span of each language's rows."""
    previous_ids, previous_spans = (previous.passages.ids(), previous.manifest.rows) if previous else ([], {})
    sources: list[int] = []
    spans = {}
    for language in LANGUAGES:
        first, end = previous_spans.get(language, (0, 0))
        rows: list[int] = kept[(first <= kept) & (kept < end)].tolist()
        ids = [previous_ids[row] for row in rows] + [row.id for row in added if row.language == language]
        if ids:
            spans[language] = len(sources), len(sources) + len(ids)
            rows += [ADDED] * (len(ids) - len(rows))
            sources += [rows[at] for at in sorted(range(len(ids)), key=ids.__getitem__)]
    return Layout(np.array(sources, np.intp)), spans


def _write_audiences(
    layout: Layout, kept: NDArray[np.intp], added: list[_Row], previous: IndexFiles | None, folder: Path
) -> list[Audience]:
    audiences, renumbered = {row.audience for row in added}, None
    if previous:
        audiences.update(previous.manifest.audiences[place] for place in set(previous.audiences[kept].tolist()))
    places = {audience: place for place, audience in enumerate(sorted(audiences))}
    if previous:
        renumbered = np.array([places.get(each, -1) for each in previous.manifest.audiences])[previous.audiences]
    own = np.array([places[row.audience] for row in added], np.int32)
    np.save(folder / "audiences.npy", layout.column(renumbered, own))
    return list(places)


def _embed(
    layout: Layout,
    manifest: IndexManifest,
    passage: Callable[[int], Passage],
    folder: Path,
    embedder: "Embedder",
    previous: IndexFiles | None,
    progress: Callable[[int, int], None],
) -> int:
    _, english = manifest.rows.get("en", (0, 0))
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        progress(done * len(layout) // (len(layout) + english), len(layout))

    def write(language: Language, rows: Layout) -> int:
        known = previous.vectors.get(language) if previous else None
        return write_vectors(rows, lambda row: in_context(passage(row)), language, folder, embedder, known, advance)

    return max(write("en", Layout(layout.sources[:english])), write(MULTILINGUAL, layout))
