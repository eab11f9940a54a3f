"""A version's documents, cut and analysed. They are kept, so that the next version prepares only what has changed."""

from collections.abc import Container
from typing import NamedTuple

from konkyo.base.model import Model
from konkyo.base.version import __version__
from konkyo.contract.entries import Entry, Passage
from konkyo.contract.operation import Progress
from konkyo.ingest.passages import split
from konkyo.knowledge.index_keywords import analysed
from konkyo.knowledge.starts import with_later_starts
from konkyo.knowledge.versions import KnowledgeVersions, Manifest

_HEADER = f"prepared 4, by {__version__}".encode()


class _Part(Model):
    passages: list[Passage]
    terms: list[str]


class Prepared(NamedTuple):
    passages: list[Passage]
    terms: dict[str, str]
    """By passage id."""
    stored: bytes
    """A header, then a line for each document: its address, a space and its part."""


def passages_of(entry: Entry, settled: Container[str]) -> list[Passage]:
    """With the doubts that its own words raise. `settled` are the entries whose first day an owner has named."""
    return split(entry) if entry.id in settled else with_later_starts(split(entry))


def prepare(knowledge: KnowledgeVersions, manifest: Manifest, earlier: bytes | None, progress: Progress) -> Prepared:
    header, *lines = (earlier or b"").split(b"\n")
    known = {line[: line.index(b" ")]: line for line in lines} if header == _HEADER else {}
    documents = manifest.documents.values()
    passages: list[Passage] = []
    lines = [_HEADER]
    terms: dict[str, str] = {}
    for done, held in enumerate(documents):
        progress("Cutting passages", done, len(documents))
        address = held.address.encode()
        if line := known.get(address):
            part = _Part.model_validate_json(line[len(address) + 1 :])
        else:
            document = knowledge.document(held)
            settled = document.settled()
            cut = [passage for entry in document.entries for passage in passages_of(entry, settled)]
            part = _Part(passages=cut, terms=list(map(analysed, cut)))
            line = address + b" " + part.model_dump_json(exclude_defaults=True).encode()
        passages += (passage.doubted(*held.doubts(passage.valid_from)) for passage in part.passages)
        terms.update(zip((passage.id for passage in part.passages), part.terms, strict=True))
        lines.append(line)
    return Prepared(passages, terms, b"\n".join(lines))
