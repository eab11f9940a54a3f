"""The passages beside a candidate that an answer from it may need."""

from konkyo.knowledge.search import Wanted
from konkyo.language.question import Asked
from konkyo.language.sentences import cites_earlier
from konkyo.sources.candidate import Pool

_LIKELY = 6
"""How many of the best candidates have theirs fetched."""
_REACH = 4


def beside(id: str, steps: int) -> str | None:
    """The id of a later or an earlier passage of the same entry."""
    entry, _, number = id.rpartition("#")
    return f"{entry}#{int(number) + steps}" if entry and number.isdecimal() and int(number) + steps > 0 else None


def needed(asked: Asked, pool: Pool) -> Wanted:
    ids = set()
    for each in (*pool.candidates[:_LIKELY], *pool.across[:_LIKELY]):
        steps = range(-_REACH, _REACH + 1) if asked.whole else [-1] * cites_earlier(each.passage.content)
        ids |= {id for step in steps if (id := beside(each.id, step))}
    return Wanted(ids=tuple(sorted(ids - pool.passages.keys())))
