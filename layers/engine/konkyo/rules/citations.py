"""Finding the file and the clause that a rule's `source` names."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import date
from difflib import get_close_matches
from functools import cache
from pathlib import PurePosixPath

from konkyo.base import timeline
from konkyo.base.errors import Gone
from konkyo.base.text import fold
from konkyo.contract.entries import Entry
from konkyo.contract.rule_definition import Source
from konkyo.ingest.passages import split
from konkyo.ingest.passages.front_matter import without_front_matter
from konkyo.knowledge.clauses import Clause, clauses_of
from konkyo.knowledge.histories import Histories, claims, dated, text_on, unpack
from konkyo.knowledge.starts import with_later_starts
from konkyo.knowledge.versions import Document, Held, is_answer
from konkyo.rules.packs.legal import plain_reference

_CLAUSE = re.compile(r"第?(?<!\d)\d{1,4}条|#|§|\b(?:section|article|clause) ")
_NUMBER = re.compile(r"(?:§|section|article|clause)? ?(\d+(?:\.\d+)*)(?![\d条])")
_ARTICLE = re.compile(r"(附則)?第?(\d{1,9}条(?:の\d{1,9})*)")
NEARLY = 0.7


def tight(text: str) -> str:
    return "".join(plain_reference(fold(text)).split())


def parts(source: Source) -> tuple[str, str]:
    """The document and the clause, which plain text gives as one."""
    document, clause = plain_reference(fold(source.document)), plain_reference(fold(source.clause))
    if not clause and (found := _CLAUSE.search(document, 1)):
        document, clause = document[: found.start()].rstrip(" ,、"), document[found.start() :].removeprefix("#")
    return tight(document), clause.strip()


class Texts:
    """The files of one version or draft. Each is read, and cut into clauses, only once and only if it is needed."""

    def __init__(self, files: Mapping[str, Held], read: Callable[[str], Document]) -> None:
        self.files = {name: held for name, held in files.items() if not is_answer(name)}

        @cache
        def histories(name: str) -> Histories:
            with suppress(Gone):
                return unpack(read(name))
            return {}

        self._histories = histories
        self._clauses: dict[tuple[str, date], list[Clause]] = {}
        self._titles: dict[str, set[str]] = {}

    def now_called(self, name: str) -> str | None:
        renamed = (each for each, held in self.files.items() if name in held.formerly)
        return name if name in self.files else next(renamed, None)

    def named(self, source: Source, among: Iterable[str] | None = None) -> str | None:
        """By its file's name if that will do, as titles have to be read. Retired files come last."""
        wanted = parts(source)[0]
        files = sorted(self.files if among is None else among, key=lambda name: not self.files[name].entries)
        by_name = (name for name in files if wanted in _names(name, *self.files[name].formerly))
        return next(by_name, None) or next((name for name in files if wanted in self._titles_in(name)), None)

    def nearly_named(self, source: Source) -> str | None:
        wanted = parts(source)[0]
        names = {
            each: name
            for name, held in self.files.items()
            for each in (_names(name) | (self._titles_in(name) if held.entries == 1 else set()))
            if held.entries
        }
        within = (
            each for each in sorted(names) if min(len(each), len(wanted)) >= 4 and (each in wanted or wanted in each)
        )
        return names.get(next(iter(get_close_matches(wanted, names, 1, NEARLY)), None) or next(within, ""))

    def periods(self, name: str | None) -> list[tuple[date, date]]:
        """All days, cut wherever the file's text changes."""
        every = (claim for history in (self._histories(name) if name else {}).values() for claim in claims(history))
        return timeline.periods([(date.min, date.max), *((claim.first, claim.last) for claim in every)])

    def clauses(self, name: str | None, day: date) -> list[Clause]:
        if name and (name, day) not in self._clauses:
            found = ((id, text_on(history, day)) for id, history in self._histories(name).items())
            self._clauses[name, day] = clauses_of(
                [dated(entry, date.min, date.max, id) for id, entry in found if entry]
            )
        return self._clauses[name, day] if name else []

    def later_starts(self, name: str, day: date) -> dict[str, date]:
        """By passage id, each start after this day that its text states and no owner has settled."""
        histories = self._histories(name).items()
        held = ((id, each[at]) for id, each in histories if (at := timeline.counting(claims(each), day)) is not None)
        entries = (dated(each.entry, date.min, date.max, id) for id, each in held if each.entry and not each.settled)
        return {
            passage.id: timeline.day_after(doubt.last)
            for entry in entries
            for passage in with_later_starts(split(entry))
            for doubt in passage.doubts
            if doubt.last >= day
        }

    def cited(self, source: Source, name: str, day: date) -> Clause | None:
        document, clause = parts(source)
        every = self.clauses(name, day)
        if clause:
            return _labelled(clause, every)
        rows = [each for each in every if each.kind == "entry" and document in _names_of_row(each)]
        quoting = (each for each in reversed(every) if source.quote and holds(each, source.quote))
        return next(quoting, None) or (rows[0] if len(rows) == 1 and rows[0].label != name else next(iter(every), None))

    def _titles_in(self, name: str) -> set[str]:
        if name not in self._titles:
            found = ((id, each.entry) for id, history in self._histories(name).items() for each in history)
            self._titles[name] = {title for id, entry in found if entry for title in _titles(id, entry)}
        return self._titles[name]


def holds(clause: Clause, quote: str) -> bool:
    return tight(quote) in tight("".join(passage.content for passage in clause.passages))


def _labelled(cited: str, clauses: list[Clause]) -> Clause | None:
    """A 項 is read with its whole 条, since a proviso beside it can change its meaning."""
    sections = [each for each in clauses if each.kind == "section"]
    if article := _ARTICLE.match(tight(cited)):
        wanted = re.compile(rf"{article[1] or ''}第?{article[2]}(?!の?\d)")
        inside = (each for each in sections if wanted.match(tight(each.passages[0].position)))
        return next((each for each in inside if _ARTICLE.search(tight(each.label))), None)
    if number := _NUMBER.match(cited):
        wanted = re.compile(rf"\W*(?:section|article|clause)? ?{re.escape(number[1])}(?!\.?\d)")
        numbered = (each for each in clauses if each.kind != "file" and wanted.match(fold(each.label)))
        return next((each for each in numbered if each.kind != "entry" or each.label == cited), None)
    caption = tight(re.sub(r"^(?:§|section|article|clause) ?", "", cited)).replace("-", "")
    labels = [(tight(each.label).replace("-", ""), each) for each in clauses if each.kind in ("section", "entry")]
    exact = (each for label, each in labels if label == caption)
    return next(exact, None) or next(
        (each for label, each in labels if caption in label and each.kind == "section"), None
    )


def _names(*files: str) -> set[str]:
    paths = map(PurePosixPath, files)
    return {
        tight(name) for path in paths for name in (str(path), path.name, path.stem, path.stem.lstrip("0123456789_- "))
    }


def _titles(id: str, entry: Entry) -> set[str]:
    heading = without_front_matter(entry.content).lstrip("# \n").partition("\n")[0][:200] if not entry.place else ""
    return set(map(tight, filter(None, (id, entry.source_uri, entry.title, heading))))


def _names_of_row(clause: Clause) -> set[str]:
    return {tight(name) for each in clause.passages[:1] for name in (clause.label, each.source_uri, *each.headings[:1])}
