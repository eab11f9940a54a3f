"""How much of what a question mentions is in a text."""

import math
import re
from collections.abc import Container, Sequence
from functools import lru_cache
from operator import mul

from konkyo.answers.gather import Gathered
from konkyo.answers.intent import Intent
from konkyo.answers.quantities import implied_words
from konkyo.knowledge.search import Concept, terms_of
from konkyo.language.terms import HIRAGANA, KANJI, KATAKANA, keys, terms

COVERED = 0.7
"""From this presence up, a concept counts as mentioned."""
SMALL_BASE = 24
"""Up to this many passages, a base cannot show which words are rare, so every word of a question must be found."""

_SYNONYM = 0.95
_RELATED = 0.7
_LONE_KANJI = 0.35
_INFLECTED = re.compile(f"[{KANJI}][{HIRAGANA}]+$")
_BOUND = "^"
_BOUND_KANJI = 0.5
_COMPOUND = re.compile(f"[{KANJI}]{{2,}}")
_LOANWORD = re.compile(f"[{KATAKANA}]{{6,}}")
# In a small base every word is rare or absent by chance, so rarity is measured as if the base were larger.
_PRIOR_PASSAGES = 20


@lru_cache(maxsize=2048)
def bag(text: str) -> frozenset[str]:
    """The text's terms, and a mark for each kanji that it has only within compounds: 車 is not 自転車."""
    bound = set("".join(_COMPOUND.findall(text))) - set(_COMPOUND.sub("", text))
    return frozenset((*terms(f"{text} {implied_words(text)}"), *(_BOUND + kanji for kanji in bound)))


class Coverage:
    def __init__(self, intent: Intent, gathered: Gathered) -> None:
        self.concepts = list(map(Concept.respelt, intent.concepts, gathered.slips))
        counts = {term: n for term, n in zip(terms_of(self.concepts), gathered.frequencies, strict=True) if n}
        self.weights = [
            concept.weight * _length(concept) * _rarity(concept, counts, gathered.size) for concept in self.concepts
        ]
        self.small_base = gathered.size <= SMALL_BASE
        self.in_base = [presence(concept, counts) for concept in self.concepts]
        self._terms = frozenset(terms_of(self.concepts))
        self._terms |= {_BOUND + term for term in self._terms}
        self._found: dict[frozenset[str], list[float]] = {}

    def each(self, text: str) -> list[float]:
        # Many texts hold the same few of the question's terms.
        held = self._terms & bag(text)
        if held not in self._found:
            self._found[held] = [presence(concept, held) for concept in self.concepts]
        return self._found[held]

    def mean(self, values: Sequence[float]) -> float:
        return sum(map(mul, self.weights, values)) / (sum(self.weights) or 1)

    def of(self, text: str) -> float:
        return self.mean(self.each(text))


def presence(concept: Concept, held: Container[str]) -> float:
    """1 if the concept's own word is there, less for another wording or a part of it."""
    own = _share(concept.word, held)
    for words, worth in ((concept.also, _SYNONYM), (concept.related, _RELATED)):
        if own < worth and any(keys(word) and all(key in held for key in keys(word)) for word in words):
            return worth
    return own


def is_only_partly_in(concept: Concept, held: Container[str]) -> bool:
    """Enough of a compound to count as mentioned, but not all of it."""
    return COVERED <= presence(concept, held) == _share(concept.word, held) < 1


def _share(word: str, held: Container[str]) -> float:
    if _BOUND + word in held:
        return _BOUND_KANJI
    if _COMPOUND.fullmatch(word):
        paired = [word[at : at + 2] in held for at in range(len(word) - 1)]
        each = (
            1.0 if any(paired[max(at - 1, 0) : at + 1]) else _LONE_KANJI * (word[at] in held) for at in range(len(word))
        )
        return sum(each) / len(word)
    share = sum(key in held for key in keys(word)) / len(keys(word))
    if share == 1 or " " in word:
        return share * share
    return share if _LOANWORD.fullmatch(word) and share >= 0.3 else 0.0


def _length(concept: Concept) -> float:
    """A long compound is several words."""
    return math.sqrt(min(len(concept.word), 8) / 2) if _COMPOUND.fullmatch(concept.word) else 1.0


def _rarity(concept: Concept, counts: dict[str, int], passages: int) -> float:
    words = (concept.word, *concept.also)
    count = max(min((counts.get(key, 0) for key in keys(word)), default=0) for word in words)
    size = passages + _PRIOR_PASSAGES
    return math.log(1 + size / (count + 1)) / math.log(1 + size)


def in_words_of(text: str, intent: Intent) -> str:
    """The question with the text's own word for each thing, since no model knows a glossary."""
    question = intent.question
    for concept in intent.concepts:
        if _share(concept.word, bag(text)) < COVERED and not _INFLECTED.search(concept.word):
            theirs = (word for word in concept.also if not _INFLECTED.search(word) and _share(word, bag(text)) == 1)
            question = question.replace(concept.word, next(theirs, concept.word), 1)
    return question
