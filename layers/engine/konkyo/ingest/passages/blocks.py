"""The parts of a document, whatever its format."""

from dataclasses import dataclass, field
from typing import NamedTuple

from konkyo.contract.entries import Cells

TICKED, UNTICKED = "☒", "☐"


class Line(NamedTuple):
    text: str
    number: int
    bold: bool = False
    """The whole line is bold."""
    broken: bool = False
    """The author asked for a line break after it."""


class Marker(NamedTuple):
    """What opens a list item."""

    style: str
    """Equal for the items of one list."""
    number: int = 0
    """0 for a bullet."""
    prefix: str = ""
    """Shown before the item where the marker was markup. One that the author typed is part of the text."""


@dataclass(slots=True)
class Block:
    """A heading, paragraph, list item or table."""

    text: str
    first: int
    last: int
    depth: int = 0
    """How many list items of the markup enclose it."""
    level: int = 0
    """Of a heading, from 1; otherwise 0."""
    marker: Marker | None = None
    table: bool = False
    """Its children are rows."""
    cells: Cells = ()
    """Of a row."""
    children: list["Block"] = field(default_factory=list)
    provisos: list["Block"] = field(default_factory=list)
    """Later blocks that limit this one."""
