"""Whether a text mentions a concept, in its own word or another."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from konkyo.language.concepts import Concept
from konkyo.language.terms import HIRAGANA, KANJI, KATAKANA, is_lone_kanji, kept_terms, keys
from konkyo.language.wants import IMPLIED, implied_words

COVERED = 0.7
"""From this presence up, a concept counts as mentioned."""
_SYNONYM = 0.95
_RELATED = 0.7
_LONE_KANJI = 0.35
_INFLECTED = re.compile(f"[{KANJI}][{HIRAGANA}]+$")
BOUND = "^"
_BOUND_KANJI = 0.5
COMPOUND = re.compile(f"[{KANJI}]{{2,}}")
_LOANWORD = re.compile(f"[{KATAKANA}]{{6,}}")
_IMPLIED_TERMS = frozenset(term for word in IMPLIED for term in keys(word))


@lru_cache(maxsize=2048)
def bag(text: str) -> frozenset[str]:
    """The text's terms, and a mark for each kanji that it has only within compounds: 車 is not 自転車."""
    bound = set("".join(COMPOUND.findall(text)))
    marks = (BOUND + kanji for kanji in bound.difference(COMPOUND.sub("", text) if bound else ()))
    return frozenset((*kept_terms(text), *(term for word in implied_words(text) for term in keys(word)), *marks))


def reader_for(concepts: Sequence[Concept], their_terms: Iterable[str]) -> Callable[[str], Iterable[str]]:
    """What of a text's bag bears on these concepts. Reading its figures is most of the work, and seldom does."""
    plain = _IMPLIED_TERMS.isdisjoint(their_terms) and not any(is_lone_kanji(each.word) for each in concepts)
    return kept_terms if plain else bag


def presence(concept: Concept, held: frozenset[str]) -> float:
    """1 if the concept's own word is there, less for another wording or a part of it."""
    own = _share(concept.word, held)
    for words, worth in ((concept.also, _SYNONYM), (concept.related, _RELATED)):
        if words and own < worth and any(map(held.issuperset, filter(None, map(keys, words)))):
            return worth
    return own


def is_only_partly_in(concept: Concept, held: frozenset[str]) -> bool:
    """Enough of a compound to count as mentioned, but not all of it."""
    return COVERED <= (own := _share(concept.word, held)) < 1 and own == presence(concept, held)


def _share(word: str, held: frozenset[str]) -> float:
    if BOUND + word in held:
        return _BOUND_KANJI
    own = keys(word)
    if not (count := len(held.intersection(own))):
        return 0.0
    if count == len(own):
        return 1.0
    if COMPOUND.fullmatch(word):
        paired = [word[at : at + 2] in held for at in range(len(word) - 1)]
        each = (
            1.0 if any(paired[max(at - 1, 0) : at + 1]) else _LONE_KANJI * (word[at] in held) for at in range(len(word))
        )
        return sum(each) / len(word)
    share = count / len(own)
    if " " in word:
        return share * share
    return share if _LOANWORD.fullmatch(word) and share >= 0.3 else 0.0


def in_words_of(text: str, question: str, concepts: Iterable[Concept]) -> str:
    """The question with the text's own word for each thing, since no model knows a glossary."""
    for concept in concepts:
        if _share(concept.word, bag(text)) < COVERED and not _INFLECTED.search(concept.word):
            theirs = (word for word in concept.also if not _INFLECTED.search(word) and _share(word, bag(text)) == 1)
            question = question.replace(concept.word, next(theirs, concept.word), 1)
    return question
