"""Which row of a sheet without ids is the revision of which, by what they say and never by where they stand."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TypeVar

from konkyo.contract.entries import Entry
from konkyo.ingest.passages.front_matter import without_front_matter
from konkyo.language.terms import terms

Key = TypeVar("Key", bound=Hashable)
Rows = dict[str, Entry]


def words(entry: Entry) -> tuple[str, str, tuple[str, ...]]:
    """What must differ for an entry to be a new text, and not the same one in another place or for other readers."""
    text = without_front_matter(entry.content) if entry.format == "markdown" else entry.content
    return entry.title, text.strip(), entry.applies_to


def paired(gone: Mapping[str, Entry], new: Mapping[str, Entry]) -> dict[str, str]:
    """For each new entry that revises one that has gone, the id of that one."""
    earlier, later, pairs = dict(gone), dict(new), dict[str, str]()
    for match in (_by(words), _by(_without_figures), _by(_opening), _by_rare_terms, _whole_documents):
        for id, was in match(earlier, later) if earlier and later else ():
            if was in earlier:
                pairs[id] = was
                del earlier[was], later[id]
    return pairs


def _without_figures(entry: Entry) -> str:
    return re.sub(r"[\d,.]+", "", f"{entry.title}\n{entry.content}")


def _opening(entry: Entry) -> tuple[str, str]:
    """A row's first cell usually says what it is about."""
    return entry.title, entry.content.partition("\n")[0]


def _subject(entry: Entry) -> set[str]:
    """The terms of its opening, without figures or the column's header, which other rows have too."""
    title, line = _opening(entry)
    header = entry.cells[0][0] if entry.cells else ""
    return {term for term in terms(f"{title} {line.removeprefix(header)}") if not term[0].isdecimal()}


def _by(key: Callable[[Entry], Hashable]) -> Callable[[Rows, Rows], list[tuple[str, str]]]:
    def match(earlier: Rows, later: Rows) -> list[tuple[str, str]]:
        was, now = (_unique((key(entry), id) for id, entry in rows.items()) for rows in (earlier, later))
        return [(id, was[each]) for each, id in now.items() if each in was]

    return match


def _by_rare_terms(earlier: Rows, later: Rows) -> list[tuple[str, str]]:
    """Rows whose openings share most of their terms, one of which is in no other changed row."""
    was, now = ({id: _subject(row) for id, row in rows.items()} for rows in (earlier, later))
    owners = _unique((term, id) for id, held in was.items() for term in held)
    rare = _unique((term, id) for id, held in now.items() for term in held).keys() & owners.keys()
    found = []
    for id, held in now.items():
        for other, _ in Counter(owners[term] for term in sorted(held & rare)).most_common(1):
            if 2 * len(held & was[other]) > max(len(held), len(was[other])):
                found.append((id, other))
    return found


def _whole_documents(earlier: Rows, later: Rows) -> list[tuple[str, str]]:
    was, now = ([id for id, entry in rows.items() if not entry.place] for rows in (earlier, later))
    return [(now[0], was[0])] if len(was) == len(now) == 1 else []


def _unique(pairs: Iterable[tuple[Key, str]]) -> dict[Key, str]:
    ids = defaultdict(list)
    for key, id in pairs:
        ids[key].append(id)
    return {key: found[0] for key, found in ids.items() if len(found) == 1}
