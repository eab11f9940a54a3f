"""A cited passage among those around it."""

from datetime import date

from konkyo.base.errors import Forbidden, NotFound
from konkyo.contract.entries import owner_of
from konkyo.contract.history import (
    SHOW_SOURCE,
    Source,
    SourceQuery,
)
from konkyo.service.core import Call, handles
from konkyo.service.knowledge import resolve


@handles(SHOW_SOURCE)
def source(call: Call, query: SourceQuery) -> Source:
    from konkyo.ingest.passages import split

    if query.version and len(query.version) < 64 and not (call.caller.may("edit") or call.caller.may("audit")):
        raise Forbidden("Going through earlier versions needs the role edit or audit. Give the one that a reply pins.")
    version = resolve(call.engine, query.version)
    documents = call.knowledge.manifest(version).documents
    wanted = (query.id, owner_of(query.id))
    candidates = (name for name, held in documents.items() if name in wanted or not held.whole)
    for name in sorted(candidates, key=lambda name: not query.id.startswith(name)):
        entries = call.knowledge.document(documents[name]).entries
        for index in (index for index, entry in enumerate(entries) if entry.id in wanted):
            passages = split(entries[index])
            ids = [passage.id for passage in passages]
            if query.id not in ids and query.id != entries[index].id:
                continue
            at = ids.index(query.id) if query.id in ids else 0
            above, below = passages[:at], passages[at:]
            if entries[index].place:
                # A row's surroundings are the rows beside it, as they stood on its days.
                row, day = (
                    entries[index],
                    entries[index].valid_until or max(call.engine.today(), entries[index].valid_from or date.min),
                )
                entries = [entry for entry in entries if entry.in_force(day)]
                index = entries.index(row)
                above = [*(p for entry in entries[max(0, index - query.around) : index] for p in split(entry)), *above]
                below += (p for entry in entries[index + 1 : index + 1 + query.around] for p in split(entry))
            above = above[max(0, len(above) - query.around) :]
            return Source(version=version, file=name, passages=above + below[: query.around + 1], at=len(above))
    raise NotFound(f"This version of the knowledge has no passage {query.id}.")
