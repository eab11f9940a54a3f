"""What changed between two revisions of a file, passage by passage."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest

from konkyo.contract.entries import Entry, Passage
from konkyo.contract.history import Difference
from konkyo.ingest.passages import split
from konkyo.knowledge.versions import Document


def differences(old: Document | None, new: Document | None) -> Iterator[Difference]:
    """A passage that only moved is no difference. Entries are split only as far as the caller reads."""
    for before, after in _pairs(old or Document(entries=[]), new or Document(entries=[])):
        if before != after:
            yield from _within(split(before) if before else [], split(after) if after else [])


def _pairs(old: Document, new: Document) -> Iterator[tuple[Entry | None, Entry | None]]:
    # An earlier revision that is only being kept is no news.
    before = {
        entry.id: entry for entry in old.entries if not (entry.id in old.superseded and entry.id in new.superseded)
    }
    after = {entry.id: entry for entry in new.entries if entry.id not in new.superseded}
    gone = {entry.id: entry for entry in before.values() if entry.id not in after}
    # A row with no id of its own gets another when its text changes.
    by_place = {entry.place: entry.id for entry in gone.values() if entry.place}
    for entry in after.values():
        yield before.get(entry.id) or gone.pop(by_place.get(entry.place, ""), None), entry
    yield from ((entry, None) for entry in gone.values())


def _within(old: list[Passage], new: list[Passage]) -> Iterator[Difference]:
    # The dates and the source are the entry's, so one pair of passages is enough to show that they changed.
    unshown = len({(passage.valid_from, passage.valid_until, passage.source_uri) for passage in old[:1] + new[:1]}) > 1
    matcher = SequenceMatcher(None, _words(old), _words(new))
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            for before, after in zip_longest(old[old_start:old_end], new[new_start:new_end]):
                unshown = unshown and not (before and after)
                yield Difference(before=before, after=after)
    if unshown:
        yield Difference(before=old[0], after=new[0])


def _words(passages: list[Passage]) -> list[tuple[str, tuple[str, ...]]]:
    return [(passage.content, passage.headings) for passage in passages]
