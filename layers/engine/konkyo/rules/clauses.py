"""Whether the clause that a rule carries out still reads as it did when the rule was approved."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from konkyo.audit.register import Register
from konkyo.base.errors import Gone
from konkyo.base.text import fold
from konkyo.contract.entries import Entry, Passage
from konkyo.contract.rule_definition import Rule, Source
from konkyo.contract.rules import Finding
from konkyo.ingest.passages import split
from konkyo.knowledge.versions import Shelf
from konkyo.rules.packs.legal import plain_reference

_CITED = re.compile(r"(.*?)[\s,、]*(第?\d+条.*|#.+|(?:§|\bsection |\barticle ).+)")


def _tight(text: str) -> str:
    return "".join(fold(text).split())


class Clauses:
    def __init__(self, shelf: Shelf, register: Register) -> None:
        self._shelf = shelf
        self._versions = [edition.version for edition in register.history()]
        self._entries: dict[tuple[str, str], list[Entry]] = {}
        self._passages: dict[Entry, list[Passage]] = {}

    def check(self, rule: Rule, since: int | None) -> Iterator[Finding]:
        """`since` is the knowledge edition at approval. A source that was never loaded, such as a statute, passes."""
        if rule.source is None or not self._versions:
            return
        source, now = rule.source, self._text(self._versions[-1], rule.source)
        # Rules are often loaded before their documents: then the first edition that has the clause counts.
        earlier = (
            (self._text(version, source) for version in self._versions[max(0, since - 1) : -1])
            if since is not None
            else ()
        )
        then = next(filter(None, earlier), None)
        if not now and (then or now is not None):
            yield Finding(rule_id=rule.id, check="source", message=f"{source} is not in the knowledge now")
        elif now and source.quote and _tight(source.quote) not in now:
            yield Finding(rule_id=rule.id, check="source", message=f"{source} does not hold the quoted words")
        elif then and then != now:
            yield Finding(rule_id=rule.id, check="source", message=f"{source} has changed since the rule was approved")

    def _text(self, version: str, source: Source) -> str | None:
        """None if the document is not there, and empty if the clause is not."""
        document, clause = fold(source.document), plain_reference(source.clause)
        if not clause and (cited := _CITED.fullmatch(plain_reference(document))):
            document, clause = cited[1], cited[2].removeprefix("#")
        if not (entries := self._named(version, _tight(document))):
            return None
        if not clause:
            return _tight("".join(entry.content for entry in entries))
        for entry in entries:
            if entry not in self._passages:
                self._passages[entry] = split(entry)
        passages = [passage for entry in entries for passage in self._passages[entry]]
        # A 項 is read with its whole 条, since a proviso beside it can change its meaning.
        article = re.match(r"第?(\d+条(?:の\d+)*)", clause)
        wanted = re.compile(rf"(?<!\d){re.escape(_tight(article[1] if article else clause))}(?!の?\d)")

        def within(passage: Passage) -> bool:
            places = (passage.position.partition(",")[0], *passage.headings)
            return any(wanted.search(_tight(plain_reference(place))) for place in places)

        return _tight("".join(passage.content for passage in passages if within(passage)))

    def _named(self, version: str, name: str) -> list[Entry]:
        if (version, name) not in self._entries:
            found: list[Entry] = []
            with suppress(Gone):
                found = [entry for entry in self._shelf.entries(version) if name in _names(entry)]
            self._entries[version, name] = found
        return self._entries[version, name]


def _names(entry: Entry) -> set[str]:
    path = PurePosixPath(entry.source_uri)
    heading = entry.content.lstrip("# \n").partition("\n")[0] if entry.format == "markdown" else ""
    names = (entry.id, entry.source_uri, entry.title, heading, path.name, path.stem, path.stem.lstrip("0123456789_- "))
    return set(map(_tight, filter(None, names)))
