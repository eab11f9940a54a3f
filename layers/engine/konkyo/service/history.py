"""Looking at knowledge: a load before it is made, past versions, their differences, and a passage in its source."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal

from konkyo.audit.checks import open_parts
from konkyo.audit.register import Edition
from konkyo.base.errors import Forbidden, NotFound
from konkyo.contract.entries import owner_of
from konkyo.contract.history import (
    DIFF_KNOWLEDGE,
    KNOWLEDGE_HISTORY,
    PREVIEW_KNOWLEDGE,
    SHOW_SOURCE,
    ChangedFile,
    Diff,
    DiffQuery,
    FilePreview,
    History,
    HistoryQuery,
    Preview,
    Release,
    Source,
    SourceQuery,
)
from konkyo.contract.knowledge import Change, Upload
from konkyo.ingest.report import Report
from konkyo.knowledge.versions import Document, Held
from konkyo.pipeline.engine import Engine
from konkyo.service.core import Call, handles
from konkyo.service.knowledge import PAGE_CHARS, page, resolve


@handles(PREVIEW_KNOWLEDGE)
def preview(call: Call, upload: Upload) -> Preview:
    from konkyo.ingest.passages import split
    from konkyo.knowledge.differences import differences

    edition = call.engine.register("knowledge").current()
    draft = call.library.draft(edition, upload, call.progress)
    files, room = [], PAGE_CHARS
    for done, (name, document) in enumerate(draft.unsaved.items()):
        call.progress("Cutting passages", done, len(draft.unsaved))
        found = differences(_document(call, draft.before.get(name)), document)
        shown, more = page(found, room // (len(draft.unsaved) - done))
        room -= sum(len(each.model_dump_json()) for each in shown)
        count = sum(len(split(entry)) for entry in document.entries)
        findings, _ = page(draft.reports.get(name, Report()).findings, PAGE_CHARS // (10 * len(draft.unsaved)) + 1)
        files.append(
            FilePreview(
                name=name,
                entries=len(document.entries),
                passages=count,
                differences=shown,
                more=more,
                findings=findings,
            )
        )
    change = draft.change().model_copy(update={"problems": draft.reasons})
    return Preview(**dict(change), based_on=edition.version if edition else "", files=files)


@handles(KNOWLEDGE_HISTORY)
def history(call: Call, query: HistoryQuery) -> History:
    releases = filter(None, (_release(call, edition) for edition in _editions(call.engine, query.before)))
    shown, _ = page(islice(releases, query.limit))
    return History(versions=shown, next=shown[-1].number if shown and shown[-1].number > 1 else None)


@handles(DIFF_KNOWLEDGE)
def diff(call: Call, query: DiffQuery) -> Diff:
    from konkyo.knowledge.differences import differences

    engine = call.engine
    new = resolve(engine, query.new)
    old = resolve(engine, query.old or _number_before(engine, query.new))
    before, after = (call.shelf.manifest(version).documents for version in (old, new))
    files = [
        ChangedFile(name=name, status=_status(before.get(name), after.get(name)))
        for name in sorted(before.keys() | after.keys())
        if before.get(name) != after.get(name) and query.file in (None, name)
    ]
    if query.file is None:
        return Diff(old=old, new=new, files=files, differences=[], next=None)
    if query.file not in before and query.file not in after:
        raise NotFound(f"Neither version holds a file named {query.file}.")
    found = differences(_document(call, before.get(query.file)), _document(call, after.get(query.file)))
    shown, more = page(islice(found, query.start, None))
    return Diff(old=old, new=new, files=files, differences=shown, next=query.start + len(shown) if more else None)


@handles(SHOW_SOURCE)
def source(call: Call, query: SourceQuery) -> Source:
    from konkyo.ingest.passages import split

    if query.version and len(query.version) < 64 and not (call.caller.may("edit") or call.caller.may("audit")):
        raise Forbidden("Going through earlier versions needs the role edit or audit. Give the one that a reply pins.")
    version = resolve(call.engine, query.version)
    documents = call.shelf.manifest(version).documents
    wanted = (query.id, owner_of(query.id))
    candidates = (name for name, held in documents.items() if name in wanted or not held.whole)
    for name in sorted(candidates, key=lambda name: not query.id.startswith(name)):
        entries = call.shelf.document(documents[name]).entries
        for index in (index for index, entry in enumerate(entries) if entry.id in wanted):
            passages = split(entries[index])
            ids = [passage.id for passage in passages]
            if query.id not in ids and query.id != entries[index].id:
                continue
            at = ids.index(query.id) if query.id in ids else 0
            above, below = passages[:at], passages[at:]
            if entries[index].place:
                # A row's surroundings are the rows beside it.
                above = [*(p for entry in entries[max(0, index - query.around) : index] for p in split(entry)), *above]
                below += (p for entry in entries[index + 1 : index + 1 + query.around] for p in split(entry))
            above = above[max(0, len(above) - query.around) :]
            return Source(version=version, file=name, passages=above + below[: query.around + 1], at=len(above))
    raise NotFound(f"This version of the knowledge has no passage {query.id}.")


def _document(call: Call, held: Held | None) -> Document | None:
    return call.shelf.document(held) if held else None


def _status(before: Held | None, after: Held | None) -> Literal["added", "replaced", "retired"]:
    return "added" if not before else "replaced" if after else "retired"


def _editions(engine: Engine, before: int | None = None) -> Iterator[Edition]:
    register = engine.register("knowledge")
    latest = current.number if (current := register.current()) else 0
    return filter(None, map(register.edition, range(min(latest, before - 1) if before else latest, 0, -1)))


def _number_before(engine: Engine, wanted: str | None) -> str:
    if wanted and len(wanted) < 64:
        return str(max(0, int(wanted) - 1))
    return str(next((edition.number - 1 for edition in _editions(engine) if wanted in (None, edition.version)), 0))


def _release(call: Call, edition: Edition) -> Release | None:
    """None if it changed nothing that the caller may read."""
    stored = call.engine.store.log.find(edition.record_id)
    if not stored or not stored.payload:
        raise NotFound(f"The record of version {edition.number} is missing. Run `konkyo audit verify`.")
    change = Change.model_validate_json(open_parts(stored)["change"])
    earlier = call.engine.register("knowledge").edition(edition.number - 1)
    before, after = (call.shelf.manifest(each.version if each else "").documents for each in (earlier, edition))
    names = {
        status: [name for name in getattr(change, status) if before.get(name) != after.get(name)]
        for status in ("added", "replaced", "retired")
    }
    if (change.added or change.replaced or change.retired) and not any(names.values()):
        return None
    return Release(
        number=edition.number,
        version=edition.version,
        time=edition.time,
        author=stored.payload.caller,
        entries=sum(held.entries for held in after.values()),
        **names,
    )
