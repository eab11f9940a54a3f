"""Loading, listing, retiring and exporting knowledge."""

from itertools import islice

from konkyo.audit.register import zone_name
from konkyo.base.errors import Forbidden, NotFound
from konkyo.contract.knowledge import (
    ADD_KNOWLEDGE,
    EXPORT_KNOWLEDGE,
    LIST_KNOWLEDGE,
    RETIRE_KNOWLEDGE,
    ROLL_BACK_KNOWLEDGE,
    Change,
    ExportPage,
    ExportQuery,
    Holdings,
    LoadedFile,
    Retirement,
    Rollback,
    Upload,
)
from konkyo.contract.operation import Nothing
from konkyo.ingest.readers import reader_edition
from konkyo.knowledge.versions import Terms
from konkyo.pipeline.engine import Engine
from konkyo.service.clauses import anchored_to
from konkyo.service.core import Call, handles
from konkyo.service.paging import page


@handles(ADD_KNOWLEDGE)
def add(call: Call, upload: Upload) -> Change:
    return _with_rules(call, call.library.add(upload, call.caller.name, call.progress))


@handles(RETIRE_KNOWLEDGE)
def retire(call: Call, retirement: Retirement) -> Change:
    version = call.engine.register("knowledge").version()
    seen = call.knowledge.manifest(version).documents
    if shared := [name for name in retirement.names if name in seen and not call.knowledge.is_whole(version, name)]:
        raise Forbidden(f"Part of {', '.join(shared)} is for others. Only someone who reads all of it can change it.")
    return _with_rules(call, call.library.retire(retirement, call.caller.name, call.progress))


@handles(ROLL_BACK_KNOWLEDGE)
def roll_back(call: Call, order: Rollback) -> Change:
    version = None if order.version is None else resolve(call.engine, order.version)
    return _with_rules(call, call.library.roll_back(order, version, call.withdrawn, call.caller.name, call.progress))


def _with_rules(call: Call, change: Change) -> Change:
    names = {*change.added, *change.replaced, *change.retired, *change.renamed.values()}
    files = call.engine.knowledge.manifest(change.version).documents if names else {}
    return change.model_copy(
        update={"unconfirmed_rules": anchored_to(call.ledger(), names, files, call.engine.today())}
    )


@handles(LIST_KNOWLEDGE)
def holdings(call: Call, _: Nothing) -> Holdings:
    edition = call.engine.register("knowledge").current()
    version = edition.version if edition else ""
    manifest = call.knowledge.manifest(version)
    origins = call.engine.knowledge.origins(edition)
    older = {name for name, origin in origins.files.items() if origin.reader < reader_edition(name)}
    files = [
        LoadedFile(
            name=name,
            entries=held.entries,
            older_reader=name in older,
            audiences=held.audiences,
            unconfirmed_pages=held.unconfirmed_pages,
            owners=origins.access.files.get(name, Terms()).applied.get("owners", ()),
        )
        for name, held in manifest.current().items()
    ]
    return Holdings(
        version=version,
        demo=origins.demo,
        files=files,
        retired=[name for name, held in manifest.documents.items() if not held.entries],
        today=call.engine.today(),
        time_zone=zone_name(call.engine.store.catalog),
    )


@handles(EXPORT_KNOWLEDGE)
def export(call: Call, query: ExportQuery) -> ExportPage:
    version = resolve(call.engine, query.version)
    if query.as_of:
        entries, more = page(islice(call.knowledge.in_force(version, query.as_of), query.start, None))
    else:
        entries, more = page(call.knowledge.entries(version, query.start))
    return ExportPage(version=version, entries=entries, next=query.start + len(entries) if more else None)


def resolve(engine: Engine, wanted: str | None) -> str:
    """The version that a request names, by its id or its number, or else the current one."""
    register = engine.register("knowledge")
    if wanted is None:
        return register.version()
    if len(wanted) == 64:
        engine.knowledge.named(wanted)
        return wanted
    if not int(wanted):
        return ""
    if edition := register.edition(int(wanted)):
        return edition.version
    raise NotFound(f"The knowledge has no version {wanted}.")
