"""Finding the words that a model has copied from a text."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from konkyo.base.text import fold
from konkyo.language.sentences import statements

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


def find(words: str, text: str) -> tuple[int, int] | None:
    """Models change spacing, width and the shape of quotation marks as they copy. No words stand for all of it."""
    if not (wanted := "".join(map(_bare, words))):
        return 0, len(text)
    places = [at for at, letter in enumerate(text) for _ in _bare(letter)]
    start = "".join(map(_bare, text)).find(wanted)
    return (places[start], places[start + len(wanted) - 1] + 1) if start >= 0 else None


def statements_at(text: str, cited: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Whole, and with their provisos, so that a model cannot cite around a negation or a condition."""
    every = pairwise((0, *accumulate(map(len, statements(text)))))
    return [at for at in every if any(start < at[1] and at[0] < end for start, end in cited)]


def _bare(letter: str) -> str:
    return "".join(fold(letter).split()).translate(_STRAIGHT)
