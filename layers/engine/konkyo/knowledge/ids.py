"""An id must name one thing, as answers cite it: one entry, or one passage of an entry."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from konkyo.contract.entries import Entry, owner_of
from konkyo.ingest.passages import split
from konkyo.knowledge.versions import Held

Read = Callable[[str], list[Entry]]
"""Gives a file's entries."""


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
