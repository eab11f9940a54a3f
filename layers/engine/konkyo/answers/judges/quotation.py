"""The shortest part of a passage that answers and stands alone."""

from collections.abc import Sequence
from itertools import accumulate

from konkyo.answers.judges.coverage import Coverage
from konkyo.base.text import language_of
from konkyo.language.question import Asked
from konkyo.language.sentences import refers_back, statements
from konkyo.language.wants import holds_kind

Range = tuple[int, int]

MOST_CHARS = 800
"""Passages join the best one only while the response stays this short."""

# Up to this many characters, cutting saves the reader nothing and risks dropping a condition.
_SHORT = {"en": 300, "ja": 150}
_NEARLY = 0.55
_LOGIT_RANGE = 6.0


def text_at(content: str, ranges: Sequence[Range]) -> str:
    return "\n".join(content[start:end] for start, end in ranges)


def sentences_of(content: str) -> list[Range]:
    ends = list(accumulate(map(len, statements(content))))
    return list(zip([0, *ends], ends, strict=False))


def relevance(asked: Asked, coverage: Coverage, content: str, logits: Sequence[float] = ()) -> dict[Range, float]:
    """Of each sentence: by its words, by whether it holds the kind of value asked for, and by the reranker."""
    scores = {}
    for index, at in enumerate(sentences_of(content)):
        text = content[slice(*at)]
        modelled = max(1 - (max(logits) - logits[index]) / _LOGIT_RANGE, 0) if logits else 0
        scores[at] = coverage.of(text) + 0.25 * bool(holds_kind(asked.wants, text)) + 0.5 * modelled
    return scores


def is_quoted_whole(content: str) -> bool:
    # Lines are a list or a table, which need their lead-in and their provisos.
    return len(content) <= _SHORT[language_of(content)] or "\n" in content


def quotation(content: str, scores: dict[Range, float]) -> Range:
    """The run of sentences that holds every sentence nearly as relevant as the best."""
    if is_quoted_whole(content):
        return 0, len(content)
    sentences, enough = list(scores), _NEARLY * max(scores.values())
    kept = [index for index, at in enumerate(sentences) if scores[at] >= enough]
    first, last = kept[0], kept[-1]
    while first and refers_back(content[sentences[first][0] :]):
        first -= 1
    while last + 1 < len(sentences) and refers_back(content[sentences[last][1] :]):
        last += 1
    return sentences[first][0], sentences[last][1]
