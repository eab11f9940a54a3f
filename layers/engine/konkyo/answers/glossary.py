"""Other words for what a question mentions: the shipped general vocabulary, and the user's own glossary."""

from collections import defaultdict
from functools import lru_cache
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
def thesaurus(glossary: Glossary) -> dict[str, Wordings]:
    entries: defaultdict[str, Wordings] = defaultdict(lambda: Wordings([], []))
    for asked, related in [*((group, None) for group in glossary), *_shipped()]:
        for word in asked:
            own = spelling(word)
            wordings = entries[own].related if related else entries[own].also
            wordings += [other for other in related or asked if other != word and other not in wordings]
    return dict(entries)


def _shipped() -> list[tuple[tuple[str, ...], tuple[str, ...] | None]]:
    groups = []
    for language in LANGUAGES:
        for line in (files(__package__) / "data" / f"words_{language}.txt").read_text("utf-8").splitlines():
            if not line.startswith("#"):
                asked, _, related = line.partition(" > ")
                groups.append((tuple(asked.split(", ")), tuple(related.split(", ")) if related else None))
    return groups
