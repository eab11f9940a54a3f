"""A revision that takes effect on a later day ends the one before it, which still answers for its own days."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date, timedelta
from itertools import pairwise

from konkyo.contract.entries import Entry
from konkyo.ingest.passages.front_matter import without_front_matter
from konkyo.knowledge.versions import Document, Superseded


def revised(old: Document | None, entries: Iterable[Entry]) -> Document:
    histories = _histories(old) if old else {}
    return _document([*_kept(histories.get(entry.id, []), entry), entry] for entry in entries)


def without(document: Document, ids: Collection[str]) -> Document:
    """An entry takes its earlier revisions with it."""
    return _document(history for entry_id, history in _histories(document, ids).items() if entry_id not in ids)


def _kept(history: list[Entry], new: Entry) -> list[Entry]:
    if not new.valid_from:
        return []
    kept = [entry for entry in history if (entry.valid_from or date.min) < new.valid_from]
    if kept and len(kept) == len(history):
        last = kept[-1]
        # The same words with another first day correct the date. After the last day, they are a renewal.
        if _words(last) == _words(new) and (last.valid_until or date.max) >= new.valid_from:
            kept.pop()
    return kept


def _words(entry: Entry) -> str:
    return (without_front_matter(entry.content) if entry.format == "markdown" else entry.content).strip()


def _histories(document: Document, dropped: Collection[str] = ()) -> dict[str, list[Entry]]:
    """Each entry's revisions as they were loaded, oldest first."""
    histories = defaultdict(list)
    for entry in document.entries:
        if entry.id not in dropped:
            was = document.superseded.get(entry.id)
            loaded = entry.model_copy(update=dict(was)) if was else entry
            histories[loaded.id].append(loaded)
    return histories


def _document(histories: Iterable[list[Entry]]) -> Document:
    entries, superseded = [], {}
    for history in histories:
        for entry, successor in pairwise(history):
            assert successor.valid_from
            last_day = min(entry.valid_until or date.max, successor.valid_from - timedelta(days=1))
            entries.append(entry.model_copy(update={"id": f"{entry.id}@{last_day}", "valid_until": last_day}))
            superseded[entries[-1].id] = Superseded(id=entry.id, valid_until=entry.valid_until)
        entries.append(history[-1])
    return Document(entries=entries, superseded=superseded)
