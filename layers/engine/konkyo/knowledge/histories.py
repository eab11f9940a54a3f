"""Each entry's revisions in the order of loading, and how they are laid out as a document's entries."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import date
from typing import NamedTuple

from konkyo.base import timeline
from konkyo.base.timeline import Claim, Span, day_after
from konkyo.contract.entries import Entry
from konkyo.contract.timeline import Period
from konkyo.knowledge.versions import Document, Held, Kept


class Revision(NamedTuple):
    entry: Entry | None
    """None for an ending: a retirement, or a row that left its sheet."""
    claim: Claim
    given: bool = False
    """Its dates came with the load, and are not in the file."""
    settled: bool = False
    """Its owner named its first day, so a start date in its text casts no doubt."""


History = list[Revision]
Histories = dict[str, History]


def claims(history: History) -> list[Claim]:
    return [revision.claim for revision in history]


def text_on(history: History, day: date) -> Entry | None:
    at = timeline.counting(claims(history), day)
    return None if at is None else history[at].entry


def last_text(history: History) -> Entry | None:
    return next((revision.entry for revision in reversed(history) if revision.entry), None)


def texts(history: History) -> list[tuple[Span, Entry]]:
    return [(span, entry) for span in timeline.spans(claims(history)) if (entry := history[span.at].entry)]


def dated(entry: Entry, first: date, last: date, id: str) -> Entry:
    days = {"valid_from": None if first == date.min else first, "valid_until": None if last == date.max else last}
    return entry.model_copy(update={"id": id, **days})


def unpack(document: Document | None, without: Collection[str] = ()) -> Histories:
    """The text of the entries in `without` is taken out, and nothing counts on their days."""
    if document is None:
        return {}
    entries = {entry.id: entry for entry in document.entries if entry.id not in without}
    owners = {id: owner for owner, kept in document.revisions.items() for each in kept for id in each.ids}
    histories: Histories = defaultdict(list)
    for entry in document.entries:
        if entry.id in owners:
            histories.setdefault(owners[entry.id], [])
        else:
            was = document.superseded.get(entry.id) or entry
            histories[was.id].append(Revision(entries.get(entry.id), _plain_claim(entry.valid_from, was.valid_until)))
    for owner, kept in document.revisions.items():
        histories[owner] = [
            Revision(entries.get(each.ids[0]) if each.ids else each.entry, each.claim, each.given, each.settled)
            for each in kept
        ]
    return dict(histories)


def pack(name: str, histories: Histories) -> Document:
    entries: list[Entry] = []
    revisions, lapsed = {}, []
    for owner, history in histories.items():
        (entry, claim, *flags), *later = history
        if entry and not (later or any(flags)) and claim == _plain_claim(entry.valid_from, entry.valid_until):
            entries.append(entry if entry.id == owner else entry.model_copy(update={"id": owner}))
            continue
        ids = defaultdict(list)
        for at, entry, has_lapsed in _laid_out(name, owner, history):
            entries.append(entry)
            ids[at].append(entry.id)
            lapsed += [entry.id] * has_lapsed
        if ids:
            revisions[owner] = [_kept(each, ids.get(at, [])) for at, each in enumerate(history)]
    return Document(entries=entries, revisions=revisions, lapsed=tuple(lapsed))


def periods(document: Document, held: Held) -> list[Period]:
    """The file's timeline."""
    days = [(entry.valid_from or date.min, entry.valid_until or date.max) for entry in document.entries]
    changes: defaultdict[date, int] = defaultdict(int)
    for first, last in days:
        changes[first] += 1
        changes[day_after(last)] -= 1
    assumed = held.since if any(first == date.min for first, _ in days) else None
    cuts = [(day, date.max) for day in (assumed, held.touch and held.touch.first) if day]
    found, count = [], 0
    for first, last in timeline.periods(days + cuts):
        if count := count + changes[first]:
            doubts = {
                "assumed": bool(assumed and first < assumed),
                "unconfirmed": bool(held.touch and held.touch.first <= first),
            }
            found.append(Period.of(first, last, entries=count, **doubts))
    return found


def _plain_claim(first: date | None, last: date | None) -> Claim:
    return Claim(first=first or date.min, last=last or date.max, stated=first is not None)


def _kept(revision: Revision, ids: list[str]) -> Kept:
    spare = None if ids else revision.entry
    return Kept(claim=revision.claim, ids=tuple(ids), entry=spare, given=revision.given, settled=revision.settled)


def _laid_out(name: str, owner: str, history: History) -> Iterator[tuple[int, Entry, bool]]:
    """Each span as an entry, and whether it has lapsed. All but the one that runs to the end are named by a day."""
    every, found, newest = claims(history), texts(history), history[-1]
    retired_before = newest.claim.first if not (newest.entry or newest.claim.stated) else date.min
    # Another file may now use the ids of a retired one.
    stem = owner if retired_before == date.min or owner.startswith(name) else f"{name}:{owner}"
    for span, entry in found:
        successor = timeline.holder(every, day_after(span.last))
        cut_short = span.last < every[span.at].last
        lapsed = span.last < retired_before or (cut_short and successor is not None and not every[successor].stated)
        is_latest = span is found[-1][0] and not (cut_short or lapsed)
        yield span.at, dated(entry, span.first, span.last, owner if is_latest else f"{stem}@{span.last}"), lapsed
