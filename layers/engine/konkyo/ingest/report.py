"""What a reader of a file sees as live text is knowledge. Whatever else the file holds is named in its report."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from konkyo.contract.entries import Entry
from konkyo.contract.findings import Finding, FindingKind

NOTES: dict[FindingKind, str] = {
    "struck": "struck-out text was left out",
    "hidden": "hidden text was left out",
    "covered": "text that is covered by a box was left out",
    "aside": "comments, tracked deletions or speaker's notes were left out",
    "running": "running headers, footers, watermarks, navigation or tables of contents were left out",
    "picture": "pictures were not read",
    "recognised": "text was recognised in pictures, and may be wrong",
    "doubtful": "the layout is unclear, so compare the passages with the file",
    "missing": "some text reached no passage, so compare the passages with the file",
}
_CONCEALING: frozenset[FindingKind] = frozenset({"hidden", "covered", "aside"})
_MOST_OF_A_KIND = 200
_PLACES_IN_A_NOTE = 10
_EXCERPT_CHARS = 80


@dataclass
class Report:
    _found: dict[FindingKind, dict[tuple[str, str], None]] = field(default_factory=dict)

    def add(self, kind: FindingKind, place: str = "", text: str = "") -> None:
        """`place` goes into the audit log, so it names a page, sheet, row or article and quotes no sentence."""
        if len(found := self._found.setdefault(kind, {})) < _MOST_OF_A_KIND:
            excerpt = "" if kind in _CONCEALING else " ".join(text[: 10 * _EXCERPT_CHARS].split())[:_EXCERPT_CHARS]
            found[place, excerpt] = None

    def extend(self, other: "Report") -> None:
        for finding in other.findings:
            self.add(finding.kind, finding.place, finding.text)

    @property
    def findings(self) -> list[Finding]:
        return [Finding(kind=kind, place=at, text=text) for kind, found in self._found.items() for at, text in found]

    @property
    def conceals(self) -> bool:
        """Whether the file holds text that someone who looks at its pages does not see."""
        return not _CONCEALING.isdisjoint(self._found)

    def notes(self) -> Iterator[str]:
        """A line for each kind. They quote nothing."""
        for kind, found in self._found.items():
            places = list(dict.fromkeys(place for place, _ in found if place))
            more = ["and more"] * (len(places) > _PLACES_IN_A_NOTE or len(found) == _MOST_OF_A_KIND)
            yield NOTES[kind] + (f" ({'; '.join(places[:_PLACES_IN_A_NOTE] + more)})." if places else ".")


class Reading(NamedTuple):
    entries: list[Entry]
    report: Report
