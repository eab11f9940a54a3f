"""What a page is read into."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from konkyo.ingest.readers.markup import SECTION_NUMBER, Cell
from konkyo.ingest.readers.pdf.geometry import Box, Finder
from konkyo.language.sentences import ends_sentence

Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)

LARGE = 1.08
"""Type is large if it is this many times the size of the text."""
RAISED = re.compile("\x02([^\x02\x03]*)\x03")
"""Raised figures and signs keep these marks round them until it is known whether they refer to a footnote."""


class Style(NamedTuple):
    size: float
    bold: bool = False
    turns: int = 0
    """Its baseline runs this many quarter turns clockwise from level."""
    depth: int = 0
    """How many of the page's objects were painted before it."""
    colour: Colour | None = None
    """None if it is only outlined, or was not painted as text."""
    painted: bool = True
    symbol: bool = False
    """Its font holds signs, not letters."""


@dataclass(slots=True, eq=False)
class Letter:
    """One character, or several that nothing may part, such as the value of a form's field."""

    text: str
    box: Box
    style: Style
    order: int = -1
    """Its place in the order of drawing."""
    spaced: bool = False
    """The file has a space before it."""


class Shape(NamedTuple):
    kind: Literal["fill", "outline", "picture"]
    box: Box
    depth: int
    colour: Colour | None = None
    curved: bool = False


class Stroke(NamedTuple):
    """A level or upright line, or a dot of one."""

    box: Box
    depth: int


class Piece(NamedTuple):
    text: str
    box: Box
    letters: tuple[Letter, ...] = ()


@dataclass(eq=False)
class Line:
    pieces: list[Piece]
    """Wide gaps part them."""
    box: Box
    size: float
    bold: bool
    edge: float | None = None
    """Where its column ends, if the page has several."""
    frame: Box | None = None
    ruled: bool = False
    """A rule is drawn just above it."""

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)


@dataclass(eq=False)
class Table:
    rows: list[list[Cell]]
    box: Box
    columns: int


@dataclass
class Page:
    number: int
    box: Box
    flow: list[Line | Table] = field(default_factory=list)
    """In reading order."""
    plain: list[Piece] = field(default_factory=list)
    """Its text before any layout was made out, to check the result against."""

    @property
    def place(self) -> str:
        return f"page {self.number}"

    @property
    def lines(self) -> list[Line]:
        return [part for part in self.flow if isinstance(part, Line)]

    def texts(self) -> Iterator[str]:
        for part in self.flow:
            yield from [part.text] if isinstance(part, Line) else (cell.text for row in part.rows for cell in row)

    def rewrite(self, change: Callable[[str], str]) -> None:
        for part in self.flow:
            if isinstance(part, Line):
                part.pieces = [piece._replace(text=change(piece.text)) for piece in part.pieces]
            else:
                part.rows = [[cell._replace(text=change(cell.text)) for cell in row] for row in part.rows]

    def drop(self, lines: Sequence[Line], *, is_read: bool = False) -> None:
        """`is_read` if their text goes elsewhere, and so must still reach a passage."""
        dropped = set(lines)
        self.flow = [part for part in self.flow if part not in dropped]
        if not is_read:
            finder = Finder(self.plain)
            gone = {run for line in lines for run in finder.within(line.box)}
            self.plain = [run for run in self.plain if run not in gone]


def raised(label: str) -> str:
    return f"\x02{label}\x03"


def closes(text: str) -> bool:
    return ends_sentence(RAISED.sub("", text))


def is_garbled(text: str) -> bool:
    """Whether much of it is in fonts that do not say which characters they draw."""
    return 10 * len(re.findall("[\ue000-\uf8ff\ufffd]", text)) > len(text)


def is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def joined(texts: Sequence[str]) -> str:
    """Lines that were wrapped, as one."""
    texts = list(filter(None, texts))
    return "".join(texts[:1]) + "".join(_joint(above, below) + below for above, below in pairwise(texts))


def _joint(above: str, below: str) -> str:
    if SECTION_NUMBER.fullmatch(above) and "." in above:
        return " "
    return "" if is_wide(above[-1]) or is_wide(below[0]) or re.search(r"\w[-/]$", above[-2:]) else " "
