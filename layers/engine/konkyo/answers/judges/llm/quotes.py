"""From the words that a model cites to the passage's own text, at enough length to stand alone."""

from collections.abc import Sequence

from konkyo.answers.judgement import Span
from konkyo.answers.judges.lookup import only_rows_at
from konkyo.answers.judges.quotation import Range, quotation, sentences_of, text_at
from konkyo.answers.judges.spans import heading_of
from konkyo.base.text import fold
from konkyo.contract.entries import Passage
from konkyo.language.question import Asked

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


def find(words: str, content: str) -> Range | None:
    """Models change spacing, width and the shape of quotation marks as they copy. No words stand for all of it."""
    if not (wanted := "".join(map(_bare, words))):
        return 0, len(content)
    places = [at for at, letter in enumerate(content) for _ in _bare(letter)]
    start = "".join(map(_bare, content)).find(wanted)
    return (places[start], places[start + len(wanted) - 1] + 1) if start >= 0 else None


def statements_at(content: str, cited: Sequence[Range]) -> list[Range]:
    """Whole, and with their provisos, so that a model cannot cite around a negation or a condition."""
    return [at for at in sentences_of(content) if any(start < at[1] and at[0] < end for start, end in cited)]


def spans_at(asked: Asked, passage: Passage, cited: Sequence[Range]) -> tuple[Span, ...]:
    content, touched = passage.content, statements_at(passage.content, cited)
    picked = only_rows_at(passage, cited)
    ranges = picked.ranges or (quotation(content, {at: float(at in touched) for at in sentences_of(content)}),)
    heading, cells = heading_of(asked, passage, text_at(content, ranges)), picked.rows
    return tuple(
        Span(
            id=passage.id,
            start=start,
            end=end,
            heading=heading,
            claim=touched[0],
            cells=cells[0] if len(cells) == 1 else (),
        )
        for start, end in ranges
        if content[start:end].strip()
    )


def _bare(letter: str) -> str:
    return "".join(fold(letter).split()).translate(_STRAIGHT)
