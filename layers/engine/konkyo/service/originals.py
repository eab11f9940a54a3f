"""Opening the file behind a citation, and confirming the pages of a scan."""

import re
from collections.abc import Collection

from konkyo.base.errors import BadInput, Forbidden, NotFound
from konkyo.contract.entries import Entry
from konkyo.contract.history import SourceQuery
from konkyo.contract.knowledge import Change
from konkyo.contract.originals import CONFIRM_PAGES, OPEN_ORIGINAL, Confirmation, OriginalPart, OriginalQuery
from konkyo.knowledge.originals import Original, mark_of
from konkyo.knowledge.versions import Held
from konkyo.service.core import Call, handles
from konkyo.service.reviewers import owns_file
from konkyo.service.surroundings import source

_PAGE = re.compile(r"\b(?:page|slide)s? (\d+)(?:-\d+)?(?: \(OCR\))?$")


@handles(OPEN_ORIGINAL)
def open_original(call: Call, query: OriginalQuery) -> OriginalPart:
    documents = call.knowledge.manifest(call.engine.register("knowledge").version()).documents
    cited_in, entry, position = _cited(call, query, documents)
    # Who may read the file today decides, whichever version was cited.
    name = next((name for name, held in documents.items() if cited_in in (name, *held.formerly)), None)
    if name is None or not (original := _holding(call, entry, {name, *documents[name].formerly})):
        raise NotFound(f"The original of {cited_in} is not kept. Load the file again to have it kept.")
    shown = set(map(mark_of, call.knowledge.document(documents[name]).entries))
    is_plain = not original.conceals and len(original.audiences) == 1 and shown.issuperset(original.texts)
    if not call.reader.may_read_all(original.audiences) or not (is_plain or _is_owner(call, name)):
        raise Forbidden(f"{name} has parts that are hidden, restricted or withdrawn, so only its owners may open it.")
    if query.part >= len(original.parts):
        raise BadInput(f"part: the parts of this file are numbered 0 to {len(original.parts) - 1}.")
    return OriginalPart(
        name=original.name,
        digest=original.digest,
        page=int(found[1]) if entry.pages and (found := _PAGE.search(position)) else None,
        parts=len(original.parts),
        data=call.engine.knowledge.originals.part(original, query.part),
    )


@handles(CONFIRM_PAGES)
def confirm_pages(call: Call, order: Confirmation) -> Change:
    if order.name not in call.knowledge.manifest(call.engine.register("knowledge").version()).current():
        raise NotFound(f"No file is loaded as {order.name}.")
    if not _is_owner(call, order.name):
        raise Forbidden(f"Only the owners of {order.name} can confirm its pages.")
    return call.library.confirm_pages(order, call.caller.name, call.progress)


def _cited(call: Call, query: OriginalQuery, documents: dict[str, Held]) -> tuple[str, Entry, str]:
    """The file, the entry and the position that the query names."""
    if (
        not query.version
        and query.id in documents
        and (entries := call.knowledge.document(documents[query.id]).current())
    ):
        return query.id, entries[-1], ""
    found = source(call, SourceQuery(id=query.id, version=query.version, around=0))
    passage = found.passages[found.at]
    entries = call.knowledge.document(call.knowledge.manifest(found.version).documents[found.file]).entries
    return found.file, next(entry for entry in entries if entry.id == passage.entry_id), passage.position


def _holding(call: Call, entry: Entry, names: Collection[str]) -> Original | None:
    """The latest file under one of these names that has the entry's words."""
    knowledge, mark, tried = call.engine.knowledge, mark_of(entry), {""}
    for edition in reversed(list(call.engine.register("knowledge").history())):
        files = knowledge.origins(edition).files
        for address in sorted({files[name].original for name in names if name in files} - tried):
            tried.add(address)
            if (original := knowledge.originals.find(address)) and mark in original.texts:
                return original
    return None


def _is_owner(call: Call, name: str) -> bool:
    version = call.engine.register("knowledge").version()
    if not call.caller.may("edit") or not call.knowledge.is_whole(version, name):
        return False
    audiences = call.knowledge.manifest(version).documents[name].audiences
    return call.caller.may("admin") or owns_file(call, name, is_restricted=bool(audiences))
