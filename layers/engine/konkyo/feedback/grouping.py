"""Which questions ask the same thing, by the things that they mention. No model is needed."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from konkyo.base.text import fold
from konkyo.contract.policy import Glossary
from konkyo.language.concepts import WEAK, Concept, concepts_of
from konkyo.language.terms import keys

_ALIKE = 0.6
"""The share of two questions' terms that they must have in common."""


def plain(question: str) -> str:
    """Without the differences that nobody means: width, case, spacing and the closing mark."""
    return " ".join(fold(question).split()).rstrip("?!.。 ")


class _Terms(NamedTuple):
    every: frozenset[str]
    names: frozenset[str]
    """Those of nouns and figures. Another verb may mean the same, but another noun is another subject or case."""

    def differs_from(self, other: "_Terms") -> bool:
        """Each names something that the other does not, as with two cities."""
        return bool(self.names - other.every and other.names - self.every)


def grouped(questions: Iterable[str], glossary: Glossary = ()) -> list[list[str]]:
    """Each question joins the group whose first is most like it, so a chain of near misses does not become one."""
    groups: list[list[str]] = []
    members: list[set[_Terms]] = []
    sizes: list[int] = []
    holding: dict[str, list[int]] = defaultdict(list)
    for question in questions:
        terms = _terms(question, glossary)
        shared = Counter(number for term in terms.every for number in holding[term])
        likeness = {number: count / (len(terms.every) + sizes[number] - count) for number, count in shared.items()}
        alike = (number for number in sorted(likeness) if likeness[number] >= _ALIKE)
        fitting = (number for number in alike if not any(map(terms.differs_from, members[number])))
        if (best := max(fitting, key=likeness.__getitem__, default=None)) is not None:
            groups[best].append(question)
            members[best].add(terms)
            continue
        for term in terms.every:
            holding[term].append(len(groups))
        groups.append([question])
        members.append({terms})
        sizes.append(len(terms.every))
    return groups


def _terms(question: str, glossary: Glossary) -> _Terms:
    named = [concept for concept in concepts_of(question, glossary) if concept.weight > WEAK]
    names = (concept for concept in named if concept.weight == 1 or concept.word[0].isdigit())
    return _Terms(_keys(named) or frozenset({plain(question)}), _keys(names))


def _keys(concepts: Iterable[Concept]) -> frozenset[str]:
    """Synonyms are spelt one way, so that they meet."""
    return frozenset(key for concept in concepts for key in min(map(keys, (concept.word, *concept.also))))
