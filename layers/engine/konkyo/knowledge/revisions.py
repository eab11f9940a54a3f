"""What a load, a retirement or a rollback does to the histories of a file's entries."""

from collections.abc import Callable, Collection
from datetime import date
from typing import NamedTuple

from konkyo.base import timeline
from konkyo.base.timeline import Claim, amends, published_claim, stated_claim
from konkyo.contract.entries import Entry
from konkyo.ingest.validity import with_dates
from konkyo.knowledge.histories import Histories, History, Revision, claims, last_text, texts
from konkyo.knowledge.pairing import paired, words


class Load(NamedTuple):
    today: date
    first: date | None = None
    last: date | None = None
    """The days that came with the load."""
    corrects: date | None = None
    """Undated entries replace the text of this day, on all its days."""
    redates: bool = False
    """A first day in the file takes the place of the one that was there."""
    settles: bool = False


def revised(name: str, old: Histories, entries: list[Entry], load: Load) -> Histories:
    dated = with_dates(name, entries, load.first, load.last)
    earlier = under_new_ids(name, old, dated, load.today)
    begun = (claim.first for history in old.values() for claim in claims(history)) if load.corrects else ()
    # A row that a correction adds belongs to the revision being corrected, and a first load reaches back.
    start = max((day for day in begun if day <= (load.corrects or day)), default=load.today if old else date.min)
    new = {
        entry.id: _loaded(earlier.pop(entry.id, []), entry, load, start, given=not own.valid_from)
        for entry, own in zip(dated, entries, strict=True)
    }
    stated = {entry.valid_from for entry in entries}
    is_new = not any(claim.first in stated for history in old.values() for claim in claims(history))
    first = load.first or (stated.pop() if len(stated) == 1 and is_new else None)
    return new | {id: kept for id, history in earlier.items() if (kept := _left(history, load._replace(first=first)))}


def under_new_ids(name: str, old: Histories, entries: list[Entry], today: date) -> Histories:
    """An id that was made from a row's text, or from the file's name, changes with it. Its history follows."""
    ids = {entry.id for entry in entries}
    fresh = {entry.id: entry for entry in entries if entry.id not in old and entry.id.startswith(name)}
    left = {id: found[-1] for id, history in old.items() if fresh and id not in ids and (found := texts(history))}
    pairs = paired({id: entry for id, (span, entry) in left.items() if span.last >= today}, fresh)
    # A row that has ended may come back, and its days must not then be counted twice.
    ended = {id: entry for id, (span, entry) in left.items() if span.last < today}
    pairs |= paired(ended, {id: entry for id, entry in fresh.items() if id not in pairs})
    renamed = {was: id for id, was in pairs.items()}
    return {renamed.get(id, id): history for id, history in old.items()}


def has_same_words(histories: Histories, entries: list[Entry]) -> bool:
    return {words(entry) for history in histories.values() if (entry := history[-1].entry)} == set(map(words, entries))


def without_last_load(histories: Histories, first: date | None) -> Histories:
    """So that it can be loaded again with other days. `first` is the day that came with it, if one did."""
    undated = (history[-1].claim.first for history in histories.values() if not history[-1].claim.stated)
    day = first or max(undated, default=None)
    return _each(histories, lambda history: history[:-1] if history[-1].claim.first == day else history)


def called_off(histories: Histories, first: date) -> Histories:
    """Without the revisions that were given this first day."""
    return _each(histories, lambda history: [each for each in history if not _begins(each, first)])


def retired(histories: Histories, ids: Collection[str], today: date, since: date) -> Histories:
    """An undated entry that is retired on the day of its first load leaves nothing behind."""

    def ended(history: History) -> History:
        begun = (each for each in history if each.claim.first <= today)
        cut = [each._replace(claim=each.claim.ended_before(today)) if each.claim.temporary else each for each in begun]
        kept = _with(cut, Revision(None, published_claim(today)))
        return kept if any(span.first > date.min or since < today for span, _ in texts(kept)) else []

    return {id: kept for id, history in histories.items() if (kept := ended(history) if id in ids else history)}


def under_ids_of(name: str, now: Histories, then: Histories, today: date) -> Histories:
    """Today's histories, each under the id that its entry had in an earlier version."""
    return under_new_ids(name, now, list(filter(None, (_named(id, each) for id, each in then.items()))), today)


def rolled_back(name: str, now: Histories, then: Histories, today: date) -> Histories:
    """From today on, what counted then counts again. Past days keep the text that they had."""
    earlier = under_ids_of(name, now, then, today)
    merged = {}
    for id in (*then, *earlier):
        was, wanted = earlier.get(id, []), then.get(id, [])
        if _shown(was, last=timeline.day_before(today)) == _shown(wanted, last=timeline.day_before(today)):
            merged[id] = wanted
        elif _shown(was, first=today) == _shown(wanted, first=today):
            merged[id] = was
        else:
            merged[id] = [each for each in was if each.claim.first <= today] + _from_today(wanted, today)
    return {id: history for id, history in merged.items() if history}


def _from_today(history: History, today: date) -> History:
    standing = [each for each in history if not each.claim.temporary]
    at = timeline.holder(claims(standing), today)
    begun = Revision(None, Claim()) if at is None else standing[at]
    with_days = {span.at for span in timeline.spans(claims(history)) if span.last >= today}
    rest = (
        each
        for at, each in enumerate(history)
        if each.claim.first > today or (each.claim.temporary and at in with_days)
    )
    return [
        each._replace(claim=each.claim.model_copy(update={"first": today, "stated": False}))
        if each.claim.first <= today
        else each
        for each in (begun, *rest)
    ]


def _loaded(history: History, entry: Entry, load: Load, start: date, *, given: bool) -> History:
    first, last = entry.valid_from, entry.valid_until
    if len(history) == 1 and history[0].entry == entry and not load.settles:
        return history
    if first and history and load.redates and not given:
        is_renewal = history[-1].claim.last < first and not load.corrects
        if not (is_renewal or any(_begins(each, first) for each in history)):
            history = history[:-1]
    if first:
        claim = stated_claim(claims(history), first, last)
    elif load.corrects and history:
        return _corrected(history, entry, load.corrects)
    elif last and last < load.today and history and history[-1].claim.last == last:
        # Text that has ended has no days left to be revised on.
        return _corrected(history, entry, last)
    elif start == date.min and not history:
        claim = Claim(last=last or date.max)
    else:
        claim = published_claim(load.today if history else start, last)
    revision = Revision(entry, claim, given=given and bool(first or load.last), settled=load.settles)
    changed = _with(history, revision)
    at = timeline.counting(claims(history), claim.first)
    if at is None or not (held := history[at]).entry or words(held.entry) != words(entry):
        return changed
    # A date that was given to a whole document is kept even if it changes no day's words.
    if (first and not entry.place and held.claim != claim) or _shown(changed) != _shown(history):
        return changed
    return [*history[:at], held._replace(entry=entry, settled=held.settled or load.settles), *history[at + 1 :]]


def _corrected(history: History, entry: Entry | None, day: date) -> History:
    at = timeline.holder(claims(history), day)
    if at is None and entry is None:
        return history
    at = len(history) - 1 if at is None else at
    was = history[at]
    kept_end = was.claim.last if was.given or was.claim.temporary else date.max
    claim = was.claim.model_copy(update={"last": (entry and entry.valid_until) or kept_end})
    return [*history[:at], was._replace(entry=entry, claim=claim), *history[at + 1 :]]


def _left(history: History, load: Load) -> History:
    """That of a row which is no longer in its sheet. If its own date had yet to come, it never does."""
    if not load.first:
        history = [each for each in history if each.given or not each.entry or each.claim.first <= load.today]
        if load.corrects:
            return _corrected(history, None, load.corrects)
    claim = stated_claim(claims(history), load.first, load.last) if load.first else published_claim(load.today)
    if not history or not (history[-1].entry or _shown(history, first=claim.first)):
        return history
    return _with(history, Revision(None, claim if claim.temporary else claim.model_copy(update={"last": date.max})))


def _with(history: History, revision: Revision) -> History:
    return [*(each for each in history if not amends(revision.claim, each.claim)), revision]


def _shown(history: History, first: date = date.min, last: date = date.max) -> list[tuple[object, date, date]]:
    """The words of each day between these two, however they are divided among revisions."""
    found: list[tuple[object, date, date]] = []
    for span, entry in texts(history):
        begins, ends = max(span.first, first), min(span.last, last)
        if found and found[-1][0] == words(entry) and timeline.day_after(found[-1][2]) == begins:
            begins = found.pop()[1] if begins <= ends else begins
        if begins <= ends:
            found.append((words(entry), begins, ends))
    return found


def _begins(revision: Revision, first: date) -> bool:
    return revision.claim.stated and revision.claim.first == first


def _named(id: str, history: History) -> Entry | None:
    return (entry := last_text(history)) and entry.model_copy(update={"id": id})


def _each(histories: Histories, change: Callable[[History], History]) -> Histories:
    return {id: kept for id, history in histories.items() if (kept := change(history))}
