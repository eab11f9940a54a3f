"""The passages beside a candidate that an answer from it may need."""

from konkyo.contract.entries import Passage
from konkyo.knowledge.search import Wanted
from konkyo.language.question import Asked
from konkyo.language.sentences import cites_earlier
from konkyo.sources.candidate import Pool

_LIKELY = 6
"""How many of the best candidates have theirs fetched."""
_REACH = 4


def number_of(id: str) -> int:
    """A passage's place in its entry. Zero if the entry was not split."""
    entry, _, number = id.rpartition("#")
    return int(number) if entry and number.isdecimal() else 0


def beside(id: str, steps: int) -> str | None:
    """The id of a later or an earlier passage of the same entry."""
    number = number_of(id)
    return f"{id.rpartition('#')[0]}#{number + steps}" if number and number + steps > 0 else None


def in_one_section(one: Passage, other: Passage) -> bool:
    """Under a heading of their own, and not only under the document's title."""
    return (one.entry_id, one.headings) == (other.entry_id, other.headings) and len(one.headings) > 1


def needed(asked: Asked, pool: Pool) -> Wanted:
    ids = set()
    for each in (*pool.candidates[:_LIKELY], *pool.across[:_LIKELY]):
        steps = range(-_REACH, _REACH + 1) if asked.whole else range(-_REACH * cites_earlier(each.passage.content), 0)
        ids |= {id for step in steps if (id := beside(each.id, step))}
    return Wanted(ids=tuple(sorted(ids - pool.passages.keys())))
