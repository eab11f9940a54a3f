"""Documents that are given whole or not at all, since a part of a checklist reads like all of it."""

import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from itertools import chain, count

from konkyo.base.errors import Gone
from konkyo.base.model import Model
from konkyo.base.text import fold
from konkyo.contract.entries import Caveat, Passage
from konkyo.ingest.passages.front_matter import without_front_matter
from konkyo.ingest.passages.unseen import live_text
from konkyo.knowledge.search import Wanted
from konkyo.knowledge.versions import KnowledgeVersions
from konkyo.sources.candidate import Candidate, Pool
from konkyo.sources.searching import Searchable
from konkyo.sources.tools.calls import MAX_RESULT_BYTES

_AT_ONCE = 100
_REVISION = re.compile(r"@\d{4}-\d\d-\d\d$")


class EntryName(Model):
    id: str
    source_uri: str


class Caveats(Model):
    caveats: tuple[Caveat, ...]


class Whole(Model):
    content: str | None
    """None if it is too long."""


def is_verbatim(passage: Passage, patterns: Sequence[str]) -> bool:
    """A pattern matches an id or a source, or the end of either from any folder on."""
    names = [f"/{fold(name)}" for name in (_REVISION.sub("", passage.entry_id), passage.source_uri)]
    return any(fnmatchcase(name, f"*/{fold(pattern)}") for name in names for pattern in patterns)


def caveats_of(name: EntryName, base: Searchable) -> Caveats:
    """Those of every passage that the entry was split into."""
    found: set[Caveat] = set()
    for first in count(1, _AT_ONCE):
        ids = tuple(f"{name.id}#{number}" for number in range(first, first + _AT_ONCE))
        if not (passages := base.passages(Wanted(ids=ids)).passages):
            break
        found.update(caveat for passage in passages for caveat in passage.caveats)
    return Caveats(caveats=tuple(sorted(found)))


def with_all_caveats(pool: Pool, patterns: Sequence[str], read: Callable[[EntryName], Caveats]) -> Pool:
    """A document that goes out whole is in doubt if any part of it is."""

    def doubted(candidate: Candidate) -> Candidate:
        if not is_verbatim(passage := candidate.passage, patterns):
            return candidate
        others = read(EntryName(id=passage.entry_id, source_uri=passage.source_uri)).caveats
        passage = passage.model_copy(update={"caveats": tuple(dict.fromkeys((*passage.caveats, *others)))})
        return candidate.model_copy(update={"passage": passage})

    parts = ("candidates", "across", "neighbours")
    return pool.model_copy(update={name: tuple(map(doubted, getattr(pool, name))) for name in parts})


def read_whole(knowledge: KnowledgeVersions, version: str, name: EntryName) -> Whole:
    documents = knowledge.manifest(version).documents
    likely = (documents[file] for file in (_REVISION.sub("", name.id), name.source_uri) if file in documents)
    for held in chain(likely, documents.values()):
        for entry in knowledge.document(held).entries:
            if entry.id == name.id:
                text = entry.content.strip()
                if entry.format == "markdown":
                    text = live_text(without_front_matter(entry.content), gap="")[0].strip()
                return Whole(content=text if len(text.encode()) <= MAX_RESULT_BYTES else None)
    raise Gone("The document that the answer rests on is no longer stored.")
