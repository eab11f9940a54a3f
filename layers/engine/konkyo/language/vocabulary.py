"""Other words for what a question mentions: the shipped general vocabulary, and the user's own glossary."""

from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from konkyo.base.text import LANGUAGES, fold, language_of
from konkyo.contract.policy import Glossary
from konkyo.language.terms import terms


class Wordings(NamedTuple):
    also: list[str]
    related: list[str]


@lru_cache(maxsize=8192)
def spelling(word: str) -> str:
    """The form under which a word is looked up."""
    return fold(word).strip() if language_of(word) == "ja" else " ".join(terms(word))


@lru_cache(maxsize=8)
def thesaurus(glossary: Glossary, words: str | None = None) -> dict[str, Wordings]:
    """`words` is a store's copy of `shipped_words()`."""
    entries: defaultdict[str, Wordings] = defaultdict(lambda: Wordings([], []))
    for asked, related in [
        *((group, None) for group in glossary),
        *_groups(shipped_words() if words is None else words),
    ]:
        for word in asked:
            own = spelling(word)
            wordings = entries[own].related if related else entries[own].also
            wordings += [other for other in related or asked if other != word and other not in wordings]
    return dict(entries)


@cache
def shipped_words() -> str:
    """A group of synonyms a line. Words after > are only related to those before it."""
    texts = ((files(__package__) / f"words_{language}.txt").read_text("utf-8") for language in LANGUAGES)
    return "\n".join(line for text in texts for line in text.splitlines() if not line.startswith("#"))


def _groups(words: str) -> list[tuple[tuple[str, ...], tuple[str, ...] | None]]:
    lines = (line.partition(" > ") for line in words.splitlines())
    return [(tuple(asked.split(", ")), tuple(related.split(", ")) if related else None) for asked, _, related in lines]
