"""Looking at knowledge: a load before it is made, past versions and their differences."""

from collections.abc import Iterator
from datetime import date
from itertools import islice
from typing import Literal

from konkyo.audit.checks import open_parts
from konkyo.audit.register import Edition
from konkyo.base.errors import NotFound
from konkyo.contract.history import (
    DIFF_KNOWLEDGE,
    KNOWLEDGE_HISTORY,
    KNOWLEDGE_TIMELINE,
    PREVIEW_KNOWLEDGE,
    ChangedFile,
    Diff,
    DiffQuery,
    FilePreview,
    History,
    HistoryQuery,
    Preview,
    Release,
    Timeline,
    TimelineQuery,
)
from konkyo.contract.knowledge import Change, Upload
from konkyo.ingest.report import Report
from konkyo.knowledge.versions import Document, Held
from konkyo.pipeline.engine import Engine
from konkyo.service.clauses import touched_by
from konkyo.service.core import Call, handles
from konkyo.service.knowledge import resolve
from konkyo.service.paging import PAGE_CHARS, page

PERIODS_SHOWN = 200


@handles(PREVIEW_KNOWLEDGE)
def preview(call: Call, upload: Upload) -> Preview:
    from konkyo.ingest.passages import split
    from konkyo.knowledge.differences import changes, differences
    from konkyo.knowledge.histories import periods
    from konkyo.knowledge.starts import stated_start

    edition = call.engine.register("knowledge").current()
    draft = call.library.draft(edition, upload, call.progress)
    files, room = [], PAGE_CHARS
    change, after = (
        draft.change().model_copy(update={"problems": draft.reasons, "unconfirmed_rules": touched_by(call, draft)}),
        draft.after,
    )
    for done, (name, document) in enumerate(draft.unsaved.items()):
        if not after[name].entries:
            continue
        call.progress("Cutting passages", done, len(draft.unsaved))
        found = differences(earlier := draft.earlier(name), document)
        shown, more = page(found, room // (len(draft.unsaved) - done))
        room -= sum(len(each.model_dump_json()) for each in shown)
        loaded = draft.loaded[name]
        passages = [split(entry) for entry in loaded]
        starts = (
            stated_start(passages[0]) if len(loaded) == 1 and not (loaded[0].valid_from or upload.valid_from) else None
        )
        report = draft.reports.get(name, Report())
        findings, _ = page(report.findings, PAGE_CHARS // (10 * len(draft.unsaved)) + 1)
        files.append(
            FilePreview(
                name=name,
                entries=len(loaded),
                passages=sum(map(len, passages)),
                differences=shown,
                more=more,
                findings=findings,
                notes=[f"{name}: {note}" for note in report.notes()],
                timeline=periods(document, after[name])[-PERIODS_SHOWN:],
                changes_today=any(each.first <= draft.today <= each.last for each in changes(earlier, document)),
                starts=starts,
            )
        )
    return Preview(**dict(change), based_on=edition.version if edition else "", today=draft.today, files=files)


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
    before, after = (call.knowledge.manifest(version).documents for version in (old, new))
    files = [
        ChangedFile(name=name, status=_status(before.get(name), after.get(name)))
        for name in sorted(before.keys() | after.keys())
        if _address(before.get(name)) != _address(after.get(name)) and query.file in (None, name)
    ]
    if query.file is None:
        return Diff(old=old, new=new, files=files, differences=[], next=None)
    if query.file not in before and query.file not in after:
        raise NotFound(f"Neither version holds a file named {query.file}.")
    held = after.get(query.file)
    earlier = next((before[name] for name in (query.file, *(held.formerly if held else ())) if name in before), None)
    found = differences(_document(call, earlier, query.as_of), _document(call, held, query.as_of))
    shown, more = page(islice(found, query.start, None))
    return Diff(old=old, new=new, files=files, differences=shown, next=query.start + len(shown) if more else None)


@handles(KNOWLEDGE_TIMELINE)
def timeline(call: Call, query: TimelineQuery) -> Timeline:
    from konkyo.knowledge.first_loads import with_first_loads
    from konkyo.knowledge.histories import claims, periods, unpack

    version = resolve(call.engine, query.version)
    held = with_first_loads(call.knowledge, call.engine.register("knowledge"), version).documents.get(query.file)
    if held is None:
        raise NotFound(f"This version holds no file named {query.file}.")
    document = call.knowledge.document(held)
    stated = {claim.first for history in unpack(document).values() for claim in claims(history) if claim.stated}
    found = periods(document, held)[-PERIODS_SHOWN:]
    return Timeline(today=call.engine.today(), periods=found, stated=sorted(stated)[-PERIODS_SHOWN:])


def _document(call: Call, held: Held | None, day: date | None) -> Document | None:
    document = call.knowledge.document(held) if held else None
    return (
        document.with_only([each for each in document.entries if each.in_force(day)]) if document and day else document
    )


def _address(held: Held | None) -> str | None:
    return held.address if held else None


def _status(before: Held | None, after: Held | None) -> Literal["added", "replaced", "retired"]:
    return "retired" if not (after and after.entries) else "replaced" if before and before.entries else "added"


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
    before, after = (call.knowledge.manifest(each.version if each else "").documents for each in (earlier, edition))
    names = {
        status: [name for name in getattr(change, status) if before.get(name) != after.get(name)]
        for status in ("added", "replaced", "retired")
    }
    if (change.added or change.replaced or change.retired) and not any(names.values()):
        return None
    objects = {name: each for name, each in change.source.objects.items() if name in after} if change.source else {}
    return Release(
        number=edition.number,
        version=edition.version,
        time=edition.time,
        author=stored.payload.caller,
        entries=sum(held.entries for held in after.values()),
        source=change.source and change.source.model_copy(update={"objects": objects}),
        **names,
    )
