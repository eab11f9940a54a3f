"""The restrictions that a publication adds, and putting them on older documents after a restore."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from konkyo.base.canonical import digest
from konkyo.base.errors import Gone
from konkyo.contract.audiences import Audience
from konkyo.contract.holds import Restriction
from konkyo.knowledge.histories import Histories, History, unpack
from konkyo.knowledge.restrictions import shut_to
from konkyo.knowledge.versions import Access, Held, KnowledgeVersions, Terms


def new_restrictions(knowledge: KnowledgeVersions, before: Access, after: Access) -> Iterator[Restriction]:
    for path, given in after.folders.items():
        if (audience := given.get("audience")) and audience != before.folders.get(path, {}).get("audience"):
            yield Restriction(kind="folder", name=path, audience=audience)
    for name, terms in after.files.items():
        earlier = before.files.get(name, Terms()).applied.get("audience")
        if (audience := terms.applied.get("audience")) and audience != earlier:
            yield Restriction(kind="given", name=name, audience=audience)
    for name, held in after.latest.items():
        if held != before.latest.get(name):
            yield from _within(name, _audiences(knowledge, before.latest.get(name)), _audiences(knowledge, held))


def _within(name: str, was: dict[str, Audience], now: dict[str, Audience]) -> Iterator[Restriction]:
    if len(audiences := set(now.values())) > 1:
        rows = ((entry_id, audience) for entry_id, audience in now.items() if audience not in ((), was.get(entry_id)))
        yield from (Restriction(kind="row", name=digest(row.encode()), audience=audience) for row, audience in rows)
    elif any(audiences) and audiences != set(was.values()):
        yield Restriction(kind="file", name=name, audience=audiences.pop())


def _audiences(knowledge: KnowledgeVersions, held: Held | None) -> dict[str, Audience]:
    with suppress(Gone):
        histories = unpack(knowledge.document(held) if held else None)
        return {id: entry.audience for id, history in histories.items() if (entry := history[-1].entry)}
    return {}


class Later:
    """Restrictions that were made after a backup, oldest first. They only narrow: its text may be unredacted."""

    def __init__(self, restrictions: Sequence[Restriction]) -> None:
        self._by_name: dict[tuple[str, str], list[tuple[int, Audience]]] = {}
        for turn, each in enumerate(restrictions):
            self._by_name.setdefault((each.kind, each.name), []).append((turn, each.audience))

    def last(self, kind: str) -> dict[str, Audience]:
        return {name: turns[-1][1] for (found, name), turns in self._by_name.items() if found == kind}

    def put_on(self, name: str, histories: Histories) -> Histories:
        def put(id: str, history: History) -> History:
            turns = self._by_name.get(("file", name), []) + self._by_name.get(("row", digest(id.encode())), [])
            return shut_to(history, max(turns)[1]) if turns else history

        return {id: put(id, history) for id, history in histories.items()}
