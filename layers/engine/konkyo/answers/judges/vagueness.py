"""Whether a question could be about several things. That depends on the documents as much as on its words."""

from konkyo.contract.entries import Passage
from konkyo.knowledge.search import in_full_context
from konkyo.language.concepts import WEAK
from konkyo.language.presence import COVERED, bag, presence
from konkyo.language.question import Asked
from konkyo.language.sentences import without_number
from konkyo.language.terms import keys
from konkyo.sources.candidate import Pool

_MOST_OFFERED = 5
_MANY = 3


def subjects_meant(asked: Asked, pool: Pool, *, answered: bool) -> tuple[str, ...] | None:
    """None if the question is plain. Empty if it names no subject, and the documents suggest none."""
    bare = len(asked.concepts) == len(asked.subjects) == 1 and asked.wants == "other"
    if any(each.weight == 1 for each in asked.context) or (asked.subjects and not bare):
        return None
    needed = [each for each in asked.concepts if each.weight > WEAK] or asked.concepts
    passages = [each.passage for each in pool.candidates]
    fitting = [p for p in passages if all(presence(c, bag(in_full_context(p, p.content))) >= COVERED for c in needed)]
    if bare:
        # A word that is part of several headings names a family of subjects, unless one heading is that very word.
        [concept] = asked.concepts
        titles = list(dict.fromkeys(title for p in fitting if presence(concept, bag(title := _title(p))) >= COVERED))
        named = any(keys(title) == keys(word) for title in titles for word in (concept.word, *concept.also))
        return tuple(titles[:_MOST_OFFERED]) if len(titles) >= _MANY and not named else None
    titles = list(dict.fromkeys(map(_title, fitting)))
    if len(titles) > 1:
        return tuple(titles[:_MOST_OFFERED])
    return None if answered or sum(each.weight for each in asked.concepts) > WEAK else ()


def _title(passage: Passage) -> str:
    return without_number(passage.headings[-1]) if passage.headings else passage.source_uri
