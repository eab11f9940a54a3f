"""What an owner does to the files that a draft holds: retiring, rolling back, confirming and restricting."""

from collections.abc import Collection
from contextlib import suppress
from datetime import date

from konkyo.base.errors import Gone, NotFound
from konkyo.contract.knowledge import Retirement
from konkyo.contract.originals import Confirmation
from konkyo.ingest.tables import refuse_all
from konkyo.knowledge import revisions
from konkyo.knowledge.confirming import confirmed
from konkyo.knowledge.draft import MAX_PROBLEMS, Draft
from konkyo.knowledge.histories import Histories, last_text, text_on, unpack
from konkyo.knowledge.restrictions import with_audiences_of
from konkyo.knowledge.safeguarding import Later
from konkyo.knowledge.versions import Held, Manifest, Origins


def retire(draft: Draft, order: Retirement) -> None:
    wanted = set(order.names)
    files = {name for name in wanted & draft.documents.keys() if order.correction or draft.is_current(name)}
    if order.starting:
        return _call_off(draft, wanted, order.starting)
    unknown = wanted - files
    for name, held in list(draft.documents.items()):
        if name in files and order.correction:
            draft.set_histories(name, {})
        elif name in files or (unknown and held.entries and not held.whole):
            document = draft.document(name)
            histories, named = unpack(document), wanted & {entry.id for entry in document.current()}
            if ids := histories.keys() if name in files else wanted & histories.keys():
                kept = {id: each for id, each in histories.items() if not (order.correction and id in ids)}
                draft.set_histories(name, revisions.retired(kept, ids, draft.today, held.since or draft.today))
            elif named:
                draft.set_histories(name, unpack(document, without=named))
            unknown -= named | set(ids)
    if unknown:
        raise NotFound(f"No file or entry is loaded as {', '.join(sorted(unknown))}.")
    return None


def roll_back(
    draft: Draft,
    then: Manifest,
    origins: Origins,
    names: Collection[str],
    withdrawn: Collection[str],
    *,
    correction: bool,
) -> None:
    """With no names, every file. The origins stay as they are, so that a restart or a sync does not undo it."""
    renamed = {former: name for name, held in draft.documents.items() for former in held.formerly}
    wanted = set(names) or (draft.documents.keys() | then.documents.keys()) - draft.restrictions.shut
    if unknown := wanted - (draft.documents.keys() | then.documents.keys() - draft.restrictions.shut):
        raise NotFound(f"No version holds a file named {', '.join(sorted(unknown))}.")
    # Former names come first, so that a file which was renamed since takes its history back with it.
    for name in sorted(wanted, key=lambda name: (name in draft.documents, name)):
        held = then.documents.get(name)
        if held == draft.documents.get(name) or (held and not draft.reader.may_read_all(held.audiences)):
            continue
        histories = None
        if not (held and held.address in withdrawn):
            with suppress(Gone):
                histories = unpack(draft.knowledge.document(held) if held else None)
        if histories is None:
            draft.remarks.append(f"{name}: it was purged, so it does not come back.")
            continue
        if name not in draft.documents and renamed.get(name) in draft.documents.keys() - then.documents.keys():
            draft.restrictions.rename(renamed[name], name)
            draft.rename(renamed[name], name)
        _bring_back(draft, name, held, histories, correction=correction)
        if name in draft.documents and name not in draft.origin_of and name in origins.files:
            draft.origin_of[name] = origins.files[name].model_copy(update={"path": ""})
    if problems := draft.clashes():
        raise refuse_all(problems, MAX_PROBLEMS)


def confirm(draft: Draft, names: Collection[str]) -> None:
    for name in names:
        if not (draft.is_current(name) and draft.documents[name].touch):
            raise NotFound(f"{name} is not an answer that waits to be confirmed.")
        draft.amend(name, touch=None)


def confirm_pages(draft: Draft, order: Confirmation) -> None:
    name, known = order.name, draft.origin_of.get(order.name)
    is_as_read = known is not None and draft.is_as_read(name, known)
    draft.set_histories(name, confirmed(name, draft.histories(name), draft.document(name).current()[-1], order.pages))
    if known and is_as_read:
        draft.origin_of[name] = known.model_copy(update={"reading": draft.reading(name)})
    draft.remarks.append(f"{name}: the recognised text was confirmed (page {', '.join(map(str, order.pages))}).")
    if order.based_on:
        draft.check_unchanged_since(order.based_on)


def restrict(draft: Draft, later: Later) -> None:
    draft.restrictions.give_again(later.last("folder"), later.last("given"))
    for name in draft.after:
        if (shut := later.put_on(name, histories := draft.histories(name))) != histories:
            draft.set_histories(name, shut)


def _call_off(draft: Draft, names: Collection[str], first: date) -> None:
    for name in names:
        histories = draft.histories(name)
        if (kept := revisions.called_off(histories, first)) == histories:
            raise NotFound(f"{name} has no revision that was given the first day {first}.")
        draft.set_histories(name, kept)


def _bring_back(draft: Draft, name: str, held: Held | None, then: Histories, *, correction: bool) -> None:
    now, since = draft.histories(name), draft.documents.get(name, held)
    # A file that has gone altogether may have been restricted first.
    shut = draft.latest.get(name) if not now else None
    latest = revisions.under_ids_of(name, unpack(draft.knowledge.document(shut)) if shut else now, then, draft.today)
    if not (correction or held or not since):
        then = revisions.retired(now, now.keys(), draft.today, since.since or draft.today)
    elif now and not correction:
        then = revisions.rolled_back(name, now, then, draft.today)
    entries = {id: entry for id, each in latest.items() if (entry := text_on(each, draft.today) or last_text(each))}
    if held:
        draft.documents[name] = draft.documents.get(name, held).model_copy(update={"touch": held.touch})
    draft.set_histories(name, with_audiences_of(then, entries))
