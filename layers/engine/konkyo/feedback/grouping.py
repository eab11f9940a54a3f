"""Which questions ask the same thing, by the things that they mention. No model is needed."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from konkyo.base.text import fold
from konkyo.contract.policy import Glossary
from konkyo.language.concepts import WEAK, concepts_of
from konkyo.language.terms import keys

_ALIKE = 0.6
"""The share of two questions' terms that they must have in common."""


def plain(question: str) -> str:
    """Without the differences that nobody means: width, case, spacing and the closing mark."""
    return " ".join(fold(question).split()).rstrip("?!.。 ")


def grouped(questions: Iterable[str], glossary: Glossary = ()) -> list[list[str]]:
    """Each question joins the group whose first is most like it, so a chain of near misses does not become one."""
    groups: list[list[str]] = []
    sizes: list[int] = []
    holding: dict[str, list[int]] = defaultdict(list)
    for question in questions:
        terms = _terms(question, glossary)
        shared = Counter(number for term in terms for number in holding[term])
        likeness = {number: count / (len(terms) + sizes[number] - count) for number, count in shared.items()}
        best = max(sorted(likeness), key=likeness.__getitem__, default=None)
        if best is not None and likeness[best] >= _ALIKE:
            groups[best].append(question)
            continue
        for term in terms:
            holding[term].append(len(groups))
        groups.append([question])
        sizes.append(len(terms))
    return groups


def _terms(question: str, glossary: Glossary) -> set[str]:
    """Synonyms are spelt one way, so that they meet."""
    named = (concept for concept in concepts_of(question, glossary) if concept.weight > WEAK)
    return {key for concept in named for key in min(map(keys, (concept.word, *concept.also)))} or {plain(question)}
