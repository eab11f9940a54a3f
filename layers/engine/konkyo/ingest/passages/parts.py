"""What the walkers of HTML, Word and PowerPoint make of a document: paragraphs and tables."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from konkyo.ingest.passages.blocks import Line, Marker
from konkyo.ingest.passages.grids import Cell, Grid, GridRow
from konkyo.ingest.passages.numbering import division
from konkyo.ingest.tables import shapes

_LONGEST_LONE_ROW = 200


class Paragraph(NamedTuple):
    lines: Sequence[Line]
    depth: int = 0
    """How many list items it is or lies in."""
    item: Marker | None = None
    """If it opens one."""
    level: int = 0
    """Of a heading. One with no lines ends the section above it."""

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


Part = Paragraph | Grid


def lines_of(text: str, *, bold: bool = False) -> list[Line]:
    return [Line(words, 0, bold, broken=True) for line in text.split("\n") if (words := line.strip())]


def fraction(above: str, below: str) -> str:
    """With spaces round it, or one and a half would be 11/2."""
    return f" {grouped(above)}/{grouped(below)} "


def grouped(term: str) -> str:
    """A part of an equation, as it is written within one line."""
    term = term.strip()
    return term if term.replace(".", "").replace(",", "").isalnum() else f"({term})"


class Box(NamedTuple):
    """A cell, before it is known whether its table holds data or only frames text."""

    parts: Sequence[Part]
    header: bool = False
    rows: int = 1
    columns: int = 1
    shade: str = ""

    @property
    def look(self) -> tuple[bool, str]:
        lines = [line for part in self.parts if isinstance(part, Paragraph) for line in part.lines]
        return bool(lines) and all(line.bold for line in lines), self.shade


def words(parts: Sequence[Part]) -> str:
    return " ".join(filter(None, map(_words, parts)))


def _words(part: Part) -> str:
    if isinstance(part, Paragraph):
        return (part.item.prefix if part.item else "") + part.text
    cells = (cell for row in part.rows for cell in row.cells)
    return " ".join(filter(None, (part.caption, *(f"{cell.text} {words(cell.tables)}".strip() for cell in cells))))


def tabulated(rows: Sequence[Sequence[Box]], lines: Sequence[int] = ()) -> list[Part]:
    """The table or, if it only frames or lays out text, what it holds."""
    if _is_frame(rows):
        return [part for row in rows for box in row for part in box.parts]
    looks = [{box.look for box in row if box.parts} for row in rows]
    wide = [at for at, row in enumerate(rows) if sum(bool(box.parts) for box in row) > 1]
    header = looks[wide[0]] if wide else set()
    values = Counter(box.look for at in wide[1:] or wide for box in rows[at][1:] if box.parts)
    plain = min(values, key=lambda look: (look[0], -values[look], look[1]), default=(False, ""))
    stands_out = len(header) == 1 and plain not in header and (min(header)[0] or header not in looks[wide[0] + 1 :])
    grid = []
    for at, row in enumerate(rows):
        # Further down, bold alone is emphasis.
        heads = stands_out and looks[at] == header and (at == wide[0] or at - 1 not in wide or _is_rare(at, looks))
        marks = [heads or (box.look != plain and (plain in looks[at] or at not in wide)) for box in row]
        grid.append(GridRow(lines[at] if lines else 0, list(map(_cell, row, marks))))
    return [Grid(grid)]


def _is_rare(at: int, looks: Sequence[set[tuple[bool, str]]]) -> bool:
    """Whether a row is both bold and shaded, and no stripe."""
    return all(bold and shade for bold, shade in looks[at]) and looks[at] not in looks[max(0, at - 2) : at]


def _is_frame(rows: Sequence[Sequence[Box]]) -> bool:
    boxes = [box for row in rows for box in row]
    if all(len(row) < 2 for row in rows):
        return True
    if len(rows) < 2 and sum(len(words(box.parts)) for box in boxes) > _LONGEST_LONE_ROW:
        return True
    if any(isinstance(part, Paragraph) and 0 < part.level < 4 for box in boxes for part in box.parts[:-1]):
        return True
    # Regulations are often set in two columns, with each article's number on the left.
    numbers = [text for row in rows if len(row) == 2 and (text := words(row[0].parts))]
    return all(len(row) < 3 for row in rows) and bool(numbers) and all(map(division, numbers))


def _cell(box: Box, marked: bool) -> Cell:
    text: list[Part] = []
    tables = []
    for above, part in zip([None, *box.parts], box.parts, strict=False):
        if isinstance(part, Paragraph):
            text.append(part)
        elif isinstance(above, Paragraph) and shapes.is_label(above.text):
            tables.append(part._replace(caption=words([text.pop()])))
        else:
            tables.append(part)
    return Cell(words(text), box.header or marked, box.rows, box.columns, tuple(tables))
