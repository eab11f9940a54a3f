"""A version's documents, cut into the passages of its index. One that the previous index holds is never read."""

import json
from collections.abc import Container, Iterator

from konkyo.base.version import __version__
from konkyo.contract.entries import Entry, Passage
from konkyo.contract.operation import Progress
from konkyo.ingest.passages import split
from konkyo.knowledge.namesakes import telling_folders, titled
from konkyo.knowledge.starts import with_later_starts
from konkyo.knowledge.versions import Held, KnowledgeVersions, Manifest


def passages_of(entry: Entry, held: Held, settled: Container[str]) -> list[Passage]:
    """With the doubts that its words and its file raise. `settled` are the entries whose first day an owner named."""
    passages = split(entry) if entry.id in settled else with_later_starts(split(entry))
    return [passage.doubted(*held.doubts(passage.valid_from)) for passage in passages]


def parts_of(knowledge: KnowledgeVersions, manifest: Manifest, progress: Progress) -> dict[str, Iterator[Passage]]:
    """Each file's passages, under a key that holds everything that they are made from."""
    telling = telling_folders(manifest.documents)

    def cut(done: int, name: str, held: Held) -> Iterator[Passage]:
        progress("Cutting passages", done, len(manifest.documents))
        document = knowledge.document(held)
        settled = document.settled()
        for entry in document.entries:
            for passage in passages_of(entry, held, settled):
                yield titled(passage, telling[name]) if name in telling and passage.source_uri == name else passage

    return {
        json.dumps([__version__, name, telling.get(name), held.model_dump_json()]): cut(done, name, held)
        for done, (name, held) in enumerate(manifest.documents.items())
    }
