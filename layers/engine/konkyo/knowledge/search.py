"""What is asked of an index, and what it returns."""

from collections.abc import Iterable
from datetime import date

from konkyo.base.model import Model, added
from konkyo.base.text import Language, language_of
from konkyo.contract.entries import Passage
from konkyo.language.concepts import Concept
from konkyo.language.terms import keys


class Query(Model):
    text: str
    language: Language
    concepts: tuple[Concept, ...]
    as_of: date
    depth: int
    vectors: bool


class Hit(Model):
    id: str
    score: float


class Found(Model):
    """It holds no word of the question, which may be erased while this is kept."""

    keyword: tuple[Hit, ...]
    vector: tuple[Hit, ...]
    """The nearest passages of the question's language, and its keyword hits too, so that each has both scores."""
    across: tuple[Hit, ...] = added(())
    """The nearest passages of the other language, by the multilingual embedder."""
    size: int
    """How many passages the asker may read, of those in force."""
    frequencies: tuple[int, ...]
    """How many passages hold each of `terms_of` the respelt concepts."""
    slips: tuple[int | None, ...]
    """For each concept that no passage holds, which of its slips one does."""


class Wanted(Model):
    ids: tuple[str, ...]


class Fetched(Model):
    passages: tuple[Passage, ...]


def terms_of(concepts: Iterable[Concept]) -> list[str]:
    return sorted({term for each in concepts for word in (each.word, *each.also, *each.related) for term in keys(word)})


def in_context(passage: Passage, text: str | None = None) -> str:
    """A passage, or part of it, as models see it: under its nearest headings."""
    headings = " / ".join(dict.fromkeys((*passage.headings[:1], *passage.headings[-2:])))
    body = passage.content if text is None else text
    return f"{headings}: {body}" if headings else body


def language_of_passage(passage: Passage) -> Language:
    return language_of(in_context(passage))


def in_full_context(passage: Passage, text: str) -> str:
    return "\n".join((*passage.applies_to, *passage.headings, text))
