"""A document's clauses, told apart by their wording and captions, so that one is found again after renumbering."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from konkyo.base.canonical import digest
from konkyo.base.text import tidy
from konkyo.contract.entries import Entry, Passage
from konkyo.ingest.passages import split
from konkyo.language.terms import terms

_FIGURE = "[\\d〇一二三四五六七八九十百千]{1,6}"
_REFERENCE = re.compile(
    rf"第{_FIGURE}[編章節款条項号](?:の{_FIGURE})?"
    r"|(?:§|\b(?:section|article|clause|chapter|paragraph|part))s? ?\d+(?:\.\d+)*\.?",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    r"^[ \t>#*-]{0,12}(?:\(\d\d?\)|\d\d?(?:\.\d\d?){0,4}(?:[.)](?!\d)|(?= +(?:[A-Z]|[^\x00-\x7f]{6}))))", re.MULTILINE
)
_CIRCLED = re.compile("[①-⑳]")
_MARKUP = re.compile(r"[\s*_`#|]+|-{3,}")

Kind = Literal["file", "entry", "section", "passage"]


class Clause(NamedTuple):
    kind: Kind
    path: tuple[str, ...]
    """An entry's id, or the captions from the outermost in, without their numbers."""
    label: str
    """Its heading, or the start of its text, as a citation would name it."""
    passages: list[Passage]
    wording: str
    """The digest of its words. Numbering, layout and markup are no part of it."""


def unnumbered(text: str) -> str:
    return _MARKUP.sub("", _REFERENCE.sub("", _NUMBER.sub("", tidy(_CIRCLED.sub("", text))))).casefold()


def clauses_of(entries: Sequence[Entry]) -> list[Clause]:
    """The file, each entry, each heading with all that is under it, and each passage, in that order."""
    cut = [split(entry) for entry in entries]
    every = [passage for passages in cut for passage in passages]
    titled = int(len({passage.headings[:1] for passage in every}) == 1)
    sections = defaultdict(list)
    for passage in every:
        for depth in range(titled + 1, len(passage.headings) + 1):
            sections[passage.headings[titled:depth]].append(passage)

    def clause(kind: Kind, path: Iterable[str], label: str, passages: list[Passage], above: int) -> Clause:
        words = (unnumbered(text) for each in passages for text in (*each.headings[above:], each.content))
        return Clause(kind, tuple(path), label, passages, digest("\n".join(words).encode()))

    return [
        *([clause("file", (), "", every, titled)] if every else []),
        *(clause("entry", [entry.id], entry.id, each, titled) for entry, each in zip(entries, cut, strict=True)),
        *(
            clause("section", map(unnumbered, path), path[-1], each, titled + len(path) - 1)
            for path, each in sections.items()
        ),
        *(
            clause("passage", map(unnumbered, each.headings[titled:]), each.content[:20], [each], len(each.headings))
            for each in every
        ),
    ]


def successor(old: Clause, clauses: Iterable[Clause]) -> Clause | None:
    """The one under the same captions; or else one with the same words; or else the one that shares most of them."""
    kin = [each for each in clauses if each.kind == old.kind]
    in_place = [each for each in kin if each.path == old.path]
    if len(in_place) == 1 and all(old.path[-1:]) and old.kind != "passage":
        return in_place[0]
    if same := [each for each in (*in_place, *kin) if each.wording == old.wording]:
        return same[0]
    ours = _terms(old)
    shares = ((len(ours & (theirs := _terms(each))) / max(len(ours), len(theirs), 1), each) for each in kin)
    share, best = max(shares, key=lambda pair: pair[0], default=(0, None))
    return best if share >= 0.5 else None


def _terms(clause: Clause) -> set[str]:
    return {term for passage in clause.passages for term in terms(passage.content)}
