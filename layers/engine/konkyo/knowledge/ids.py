"""An id must name one thing, as answers cite it: one entry, or one passage of an entry."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from konkyo.contract.entries import Entry, owner_of
from konkyo.ingest.passages import split
from konkyo.ingest.tables.reading import WORKBOOKS
from konkyo.knowledge.likeness import alike, names_an_edition
from konkyo.knowledge.versions import Held

Read = Callable[[str], list[Entry]]
"""Gives a file's entries."""


def apart(name: str, entries: list[Entry], former: str, loaded: Iterable[str], read: Read) -> list[Entry]:
    """A workbook's entries, with its name before their ids if it counts them again as another workbook does.

    `former` is the name that it was loaded under. Another edition of the other is left to clash.
    """
    given = {entry.id for entry in entries if not entry.id.startswith(f"{name}:")}
    if not given or not name.lower().endswith(WORKBOOKS):
        return entries
    prefixed = {f"{former}:{each}" for each in given}
    for other in (each for each in loaded if each.lower().endswith(WORKBOOKS)):
        theirs = read(other)
        if (prefixed if other == former else given).isdisjoint(entry.id for entry in theirs):
            continue
        if other == former or not (names_an_edition(other, name) and alike(theirs, entries)):
            return [
                each.model_copy(update={"id": f"{name}:{each.id}"}) if each.id in given else each for each in entries
            ]
    return entries


def clashes(documents: Mapping[str, Held], read: Read) -> list[str]:
    uses: defaultdict[str, list[tuple[str, Entry | None]]] = defaultdict(list)
    for name, held in documents.items():
        for entry in (None,) if held.whole else read(name):
            uses[entry.id if entry else name].append((name, entry))

    def places(entry_id: str) -> str:
        return ", ".join(f"{name} {entry.place if entry else ''}".strip() for name, entry in uses[entry_id])

    problems = []
    passages: dict[str, set[str]] = {}
    for entry_id, found in uses.items():
        if len(found) > 1:
            problems.append(
                f"The id {entry_id} is used more than once: {places(entry_id)}. Change it, or retire the older file."
            )
        elif "#" in entry_id and (owner := owner_of(entry_id)) and owner in uses:
            if owner not in passages:
                name, entry = uses[owner][0]
                passages[owner] = {passage.id for passage in split(entry or read(name)[0])}
            if entry_id in passages[owner]:
                problems.append(
                    f"The id {entry_id} ({places(entry_id)}) is also that of a passage of {owner} ({places(owner)}). "
                    "Change one of the two."
                )
    return problems
