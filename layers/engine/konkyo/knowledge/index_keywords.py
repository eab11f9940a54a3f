"""The keyword half of an index: BM25 over mapped postings.

A search library keeps one set of word statistics for a whole index. Here they are counted over the rows that the
asker may read, so that no other row can move a score.
"""

import hashlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from konkyo.contract.entries import Passage
from konkyo.knowledge.index_layout import Layout
from konkyo.knowledge.search import terms_of
from konkyo.language.concepts import Concept
from konkyo.language.terms import is_lone_kanji, keys, may_be_mistyped, slips, stems, terms

Rows = NDArray[np.bool_]
"""For each row of an index, whether it is meant."""
Scores = NDArray[np.float32]

_SYNONYM_BOOST = 0.85
_RELATED_BOOST = 0.55
_LONE_KANJI_BOOST = 0.35
_K1, _B = np.float32(1.2), np.float32(0.75)


def analysed(passage: Passage) -> str:
    # The nearest heading says most about a passage, so it counts twice.
    return " ".join(terms("\n".join((*passage.headings, *passage.headings[-1:], passage.content))))


def mapped(path: Path) -> NDArray[Any]:
    """As a plain array, since slicing numpy's own class for mapped files is ten times slower."""
    return np.asarray(np.load(path, mmap_mode="r"))


def digests(texts: Iterable[str]) -> NDArray[np.uint64]:
    return np.frombuffer(b"".join(hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts), "<u8")


def write_keywords(layout: Layout, texts: Iterable[str], previous: "Postings | None", folder: Path) -> None:
    """Each text is the analysed terms of an added row."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    words, ends = array("i"), [0]
    for text in texts:
        words.extend(map(numbers.__getitem__, text.split()))
        ends.append(len(words))
    own, sizes = digests(numbers), np.diff(ends).astype(np.int32)
    vocabulary = np.unique(np.concatenate([own, previous._terms]) if previous else own)
    pairs = _shifted(vocabulary, own)[np.frombuffer(words, np.int32)]
    pairs |= np.repeat(layout.added.astype(np.int32), sizes)
    pairs, counts = np.unique(pairs, return_counts=True)
    counts = counts.clip(max=2**16 - 1).astype(np.uint16)
    if previous:
        carried, carried_counts = _carried(layout, previous, vocabulary)
        places = carried.searchsorted(pairs)
        pairs, counts = np.insert(carried, places, pairs), np.insert(carried_counts, places, counts)
    starts = np.searchsorted(pairs, np.arange(len(vocabulary) + 1) << 32)
    # A term that no row holds any more may be a word of a purged document.
    is_held = np.diff(starts) > 0
    np.save(folder / "terms.npy", vocabulary[is_held])
    np.save(folder / "terms.starts.npy", starts[np.append(is_held, True)])
    np.save(folder / "terms.rows.npy", pairs.astype(np.int32))
    np.save(folder / "terms.counts.npy", counts)
    lengths = layout.column(previous.lengths if previous else None, sizes)
    np.save(folder / "lengths.npy", np.stack([lengths, _coarse(lengths)]))


def _shifted(vocabulary: NDArray[np.uint64], terms: NDArray[np.uint64]) -> NDArray[np.int64]:
    """Each term's place, with room for a row in the same number, so that one sort both groups and counts pairs."""
    return vocabulary.searchsorted(terms).astype(np.int64) << 32


def _carried(
    layout: Layout, previous: "Postings", vocabulary: NDArray[np.uint64]
) -> tuple[NDArray[np.int64], NDArray[np.uint16]]:
    """The pairs of the rows that stay, which are still in order, and their counts."""
    moved = np.full(len(previous.lengths), -1, np.int32)
    moved[layout.sources[layout.carried]] = layout.carried
    rows = moved[previous._rows]
    pairs = np.repeat(_shifted(vocabulary, previous._terms), np.diff(previous._starts))
    pairs |= rows
    return pairs[rows >= 0], previous._counts[rows >= 0]


def _coarse(lengths: NDArray[np.int32]) -> NDArray[np.int32]:
    """Lengths as Lucene rounds them, which is what the confidence was fitted to: four binary digits beyond 24."""
    beyond = (lengths - 24).clip(min=0)
    dropped = (np.frexp(beyond)[1] - 4).clip(min=0)
    coarse: NDArray[np.int32] = lengths - beyond + (beyond >> dropped << dropped)
    return coarse


class Postings:
    def __init__(self, folder: Path) -> None:
        self._terms, self._starts, self._rows, self._counts = (
            mapped(folder / f"terms{part}.npy") for part in ("", ".starts", ".rows", ".counts")
        )
        self.lengths, self.coarse_lengths = mapped(folder / "lengths.npy")

    def of(self, wanted: Sequence[str]) -> dict[str, tuple[NDArray[np.int32], NDArray[np.uint16]]]:
        """For each term that is there, the rows that hold it, in order, and how often each does."""
        found = digests(wanted)
        first, end = (self._starts[self._terms.searchsorted(found, side)].tolist() for side in ("left", "right"))
        spans = zip(wanted, first, end, strict=True)
        return {term: (self._rows[start:stop], self._counts[start:stop]) for term, start, stop in spans if start < stop}


class _Match(NamedTuple):
    """Of one term."""

    rows: NDArray[np.intp]
    strength: Scores
    """In each of those rows, by how often it is there and how long the row is."""
    rarity: np.float32
    """The most that it can score."""


class Keywords:
    """The postings of some rows, as if there were no others."""

    def __init__(self, postings: Postings, readable: Rows) -> None:
        self._postings = postings
        self._readable = readable
        self.size = int(np.count_nonzero(readable))
        self._mean_length = np.float32(postings.lengths[readable].sum()) / np.float32(self.size or 1)

    def scores(self, concepts: Sequence[Concept]) -> Scores:
        """BM25 by row, and 0 for no match. A concept scores once, by the best of its wordings."""
        matches = self._matches(terms_of(concepts))
        total = np.zeros(len(self._readable), np.float32)
        for concept in concepts:
            best, own = np.zeros(len(total), np.float32), keys(concept.word)
            for term in filter(matches.__contains__, own):
                rows, strength, rarity = matches[term]
                best[rows] += rarity * _boost(term, own, concept.weight) * strength
            for words, boost in ((concept.also, _SYNONYM_BOOST), (concept.related, _RELATED_BOOST)):
                for parts in map(keys, words):
                    if parts and all(map(matches.__contains__, parts)):
                        # A longer wording has more terms, and must not score higher for that.
                        share = min(1.0, (len(own) / len(parts)) ** 0.7)
                        rows, scores = _of_whole_word(parts, matches, concept.weight * boost * share)
                        best[rows] = np.maximum(best[rows], scores)
            total += best
        return total

    def frequencies(self, wanted: Sequence[str]) -> list[int]:
        found = {term: np.count_nonzero(self._readable[rows]) for term, (rows, _) in self._postings.of(wanted).items()}
        return [int(found.get(term, 0)) for term in wanted]

    def respell(self, concept: Concept) -> int | None:
        """Which of an unknown word's slips is commonest in the index, if any is there."""
        if concept.also or concept.related or not may_be_mistyped(concept.word):
            return None
        if all(self.frequencies(keys(concept.word))):
            return None
        counts = self.frequencies(stems(slips(concept.word)))
        return counts.index(max(counts)) if any(counts) else None

    def _matches(self, wanted: Sequence[str]) -> dict[str, _Match]:
        found = {}
        for term, (holding, often) in self._postings.of(wanted).items():
            # As numpy's own type of index, which it would otherwise convert to at each use.
            rows = holding.astype(np.intp)
            kept = self._readable[rows]
            rows, counts = rows[kept], often[kept].astype(np.float32)
            if len(rows):
                lengths = self._postings.coarse_lengths[rows].astype(np.float32)
                strength = counts / (counts + _K1 * (1 - _B + _B * lengths / self._mean_length))
                rarity = np.log(np.float32(1 + (self.size - len(rows) + 0.5) / (len(rows) + 0.5)))
                found[term] = _Match(rows, strength, rarity * (1 + _K1))
        return found


def _boost(term: str, parts: Sequence[str], of_word: float) -> float:
    return of_word * (_LONE_KANJI_BOOST if len(parts) > 1 and is_lone_kanji(term) else 1)


def _of_whole_word(parts: Sequence[str], matches: dict[str, _Match], boost: float) -> tuple[NDArray[np.intp], Scores]:
    """The rows that hold all of a word's terms, and their scores."""
    rows, *others = sorted((matches[term].rows for term in parts), key=len)
    for other in others:
        rows = rows[other.take(other.searchsorted(rows), mode="clip") == rows]
    scores = np.zeros(len(rows), np.float32)
    for term in parts:
        holding, strength, rarity = matches[term]
        scores += rarity * _boost(term, parts, boost) * (strength[holding.searchsorted(rows)] if others else strength)
    return rows, scores
