"""What changed between two revisions of a file, passage by passage."""

from collections.abc import Iterator
from datetime import date
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from konkyo.base import timeline
from konkyo.contract.entries import Entry, Passage
from konkyo.contract.history import Difference
from konkyo.ingest.passages import split
from konkyo.knowledge.histories import History, claims, dated, last_text, texts, unpack
from konkyo.knowledge.pairing import paired, words
from konkyo.knowledge.versions import Document


class Changed(NamedTuple):
    """An entry before and after, on days from `first` to `last`."""

    first: date
    last: date
    before: Entry | None
    after: Entry | None

    def differences(self) -> Iterator[Difference]:
        return _within(split(self.before) if self.before else [], split(self.after) if self.after else [])


def differences(old: Document | None, new: Document | None) -> Iterator[Difference]:
    """Those of each entry's latest change. A passage that only moved is none. Entries are split as they are read."""
    for id, before, after in _histories(old, new):
        if found := list(_changes(id, before, after)):
            # With the same words on both sides, it is the days that have changed.
            reworded = {words(entry) for _, entry in texts(before)} != {words(entry) for _, entry in texts(after)}
            ends = (_latest(id, before), _latest(id, after))
            is_redated = not reworded and after[-1].entry and not (found[-1].before and found[-1].after)
            yield from (Changed(date.min, date.max, *ends) if is_redated else found[-1]).differences()


def changes(old: Document | None, new: Document | None) -> Iterator[Changed]:
    """Each span of days on which an entry reads differently."""
    return (changed for each in _histories(old, new) for changed in _changes(*each))


def _histories(old: Document | None, new: Document | None) -> Iterator[tuple[str, History, History]]:
    before, after = unpack(old), unpack(new)
    gone, fresh = (
        {id: entry for id, history in ours.items() if id not in theirs and (entry := last_text(history))}
        for ours, theirs in ((before, after), (after, before))
    )
    pairs = paired(gone, fresh)
    for id, history in after.items():
        if (was := before.pop(pairs.get(id, id), [])) != history:
            yield id, was, history
    yield from ((id, history, []) for id, history in before.items())


def _changes(id: str, before: History, after: History) -> Iterator[Changed]:
    sides = [_entries(id, history) for history in (before, after)]
    for first, last in timeline.periods((claim.first, claim.last) for claim in claims(before + after)):
        was, now = (next((entry for entry in side if entry.in_force(first)), None) for side in sides)
        if (was and words(was)) != (now and words(now)):
            yield Changed(first, last, was, now)


def _entries(id: str, history: History) -> list[Entry]:
    return [dated(entry, span.first, span.last, id) for span, entry in texts(history)]


def _latest(id: str, history: History) -> Entry | None:
    return next(reversed(_entries(id, history)), None)


def _within(old: list[Passage], new: list[Passage]) -> Iterator[Difference]:
    # The dates and the source are the entry's, so one pair of passages is enough to show that they changed.
    unshown = len({(passage.valid_from, passage.valid_until, passage.source_uri) for passage in old[:1] + new[:1]}) > 1
    matcher = SequenceMatcher(None, _words(old), _words(new))
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            for before, after in zip_longest(old[old_start:old_end], new[new_start:new_end]):
                unshown = False
                yield Difference(before=before, after=after)
    if unshown:
        yield Difference(before=old[0], after=new[0])


def _words(passages: list[Passage]) -> list[tuple[str, tuple[str, ...]]]:
    return [(passage.content, passage.headings) for passage in passages]
