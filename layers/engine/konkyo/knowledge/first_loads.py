"""Release 0.1.0 kept no publication days in a version, so they are taken from its log."""

from datetime import date

from konkyo.audit.register import Register
from konkyo.knowledge.versions import KnowledgeVersions, Manifest


def with_first_loads(knowledge: KnowledgeVersions, register: Register, version: str) -> Manifest:
    """A file counts from the start of its unbroken stay: an undated replacement was then a correction."""
    manifest = knowledge.manifest(version)
    if all(held.since for held in manifest.documents.values()):
        return manifest
    zone = register.time_zone()
    since: dict[str, date] = {}
    for edition in register.history():
        day = edition.time.astimezone(zone).date()
        since = {name: since.get(name) or day for name in knowledge.manifest(edition.version).documents}
        if edition.version == version:
            break
    dated = {
        name: held.model_copy(update={"since": held.since or since.get(name)})
        for name, held in manifest.documents.items()
    }
    return Manifest(documents=dated)
