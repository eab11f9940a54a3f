"""How much of what a question mentions is in a text."""

import math
from collections.abc import Sequence
from operator import mul

from konkyo.knowledge.search import terms_of
from konkyo.language.concepts import Concept
from konkyo.language.presence import BOUND, COMPOUND, presence, reader_for
from konkyo.language.question import Asked
from konkyo.language.terms import keys
from konkyo.sources.candidate import Pool
from konkyo.sources.searching import searched_for

_HALF_SMALL = 24
"""A base of this many passages counts as half small."""

# In a small base every word is rare or absent by chance, so rarity is measured as if the base were larger.
_PRIOR_PASSAGES = 20


class Coverage:
    def __init__(self, concepts: Sequence[Concept], counts: dict[str, int], size: int) -> None:
        self.concepts = concepts
        self.weights = [concept.weight * _length(concept) * _rarity(concept, counts, size) for concept in concepts]
        self._total = sum(self.weights) or 1
        known = frozenset(counts)
        self.in_base = [presence(concept, known) for concept in concepts]
        self._terms = frozenset(terms_of(concepts))
        self._read = reader_for(concepts, self._terms)
        self._terms |= {BOUND + term for term in self._terms}
        self._found: dict[frozenset[str], tuple[list[float], float]] = {}

    def each(self, text: str) -> list[float]:
        return self._in(text)[0]

    def mean(self, values: Sequence[float]) -> float:
        return sum(map(mul, self.weights, values)) / self._total

    def of(self, text: str) -> float:
        return self._in(text)[1] if self.concepts else 0.0

    def _in(self, text: str) -> tuple[list[float], float]:
        # Many texts hold the same few of the question's terms.
        held = self._terms.intersection(self._read(text))
        if held not in self._found:
            each = [presence(concept, held) for concept in self.concepts]
            self._found[held] = each, self.mean(each)
        return self._found[held]


def coverages(asked: Asked, pool: Pool) -> tuple[Coverage, Coverage]:
    """Of what an answer must be about, and of what only came before the question."""
    concepts = list(map(Concept.respelt, searched_for(asked), pool.slips))
    counts = {term: count for term, count in zip(terms_of(concepts), pool.frequencies, strict=True) if count}
    own = len(asked.concepts)
    return Coverage(concepts if asked.leans and not asked.fragment else concepts[:own], counts, pool.size), Coverage(
        concepts[own:], counts, pool.size
    )


def smallness(pool: Pool) -> float:
    """From 1 to 0. A small base cannot show which words are rare, so more hangs on finding every one."""
    return 1 / (1 + (pool.size / _HALF_SMALL) ** 4)


def _length(concept: Concept) -> float:
    """A long compound is several words."""
    return math.sqrt(min(len(concept.word), 8) / 2) if COMPOUND.fullmatch(concept.word) else 1.0


def _rarity(concept: Concept, counts: dict[str, int], passages: int) -> float:
    words = (concept.word, *concept.also)
    count = max(min((counts.get(key, 0) for key in keys(word)), default=0) for word in words)
    size = passages + _PRIOR_PASSAGES
    return math.log(1 + size / (count + 1)) / math.log(1 + size)
