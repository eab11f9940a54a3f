"""Of passages that apply to some groups only, which are the asker's answer."""

from collections.abc import Callable, Collection, Iterator

from konkyo.answers.judgement import Judgement, Note
from konkyo.base.text import fold
from konkyo.language.presence import bag
from konkyo.language.question import Asked
from konkyo.language.terms import keys
from konkyo.sources.candidate import Candidate, Pool


def own_groups(asked: Asked, pool: Pool, groups: Collection[str]) -> set[str]:
    """Those that the question names, or else the asker's."""
    said = bag(asked.in_context)
    named = {group for each in pool.passages.values() for group in each.applies_to}
    return {fold(group) for group in named if keys(group) and said.issuperset(keys(group))} or set(map(fold, groups))


def by_whom_it_is_for(asked: Asked, pool: Pool, groups: Collection[str]) -> Iterator[Pool]:
    """What is for the asker's own groups comes before what is for everyone, and that before what is for others."""

    def only(keep: Callable[[Candidate], bool]) -> Pool:
        kept = {name: tuple(filter(keep, getattr(pool, name))) for name in ("candidates", "across")}
        return pool.model_copy(update=kept)

    if any(each.applies_to for each in pool.passages.values()) and (own := own_groups(asked, pool, groups)):
        theirs = only(lambda each: not own.isdisjoint(map(fold, each.passage.applies_to)))
        yield from [theirs] if theirs.candidates or theirs.across else []
        yield only(lambda each: not each.passage.applies_to)
        if theirs.candidates or theirs.across:
            return
    yield pool


def for_its_groups(found: Judgement, asked: Asked, pool: Pool, groups: Collection[str]) -> Judgement:
    whose = pool.passages[found.leads[0].id].applies_to if found.spans and found.missing is None else ()
    if whose and own_groups(asked, pool, groups).isdisjoint(map(fold, whose)):
        return found.limited("hedge", Note(name="only for", parts={"groups": ", ".join(whose)}))
    return found
