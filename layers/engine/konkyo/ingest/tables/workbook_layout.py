"""What calamine does not tell of a sheet: formats, what is hidden or struck out, and formulas with no result."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, iterparse

from konkyo.base.errors import TooLarge
from konkyo.contract.findings import FindingKind
from konkyo.ingest.tables.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, over
from konkyo.ingest.tables.number_formats import shows_nothing
from konkyo.ingest.tables.office import ON, WHITE, Package, name_of
from konkyo.ingest.tables.workbook_styles import PLAIN, Runs, Style, Styles, runs_of

Place = tuple[int, int]
"""Row and column, from 0."""


class Range(NamedTuple):
    rows: range
    columns: range

    def holds(self, place: Place) -> bool:
        return place[0] in self.rows and place[1] in self.columns

    def meets(self, start: Place, end: Place) -> bool:
        return all(first < span.stop and span.start <= last for span, first, last in zip(self, start, end, strict=True))


@dataclass
class Layout:
    styles: dict[Place, Style] = field(default_factory=dict)
    """Of the cells that hold something, and are not plain."""
    runs: dict[Place, Runs] = field(default_factory=dict)
    heights: dict[int, float] = field(default_factory=dict)
    """In points, where they are set. That of a hidden row is 0."""
    widths: dict[int, float] = field(default_factory=dict)
    """In characters, likewise."""
    formulas: list[Place] = field(default_factory=list)
    """Those whose result cannot be empty, unless it was never worked out."""
    filters: list[Element] = field(default_factory=list)
    tables: list[Range] = field(default_factory=list)
    """Those that the sheet declares. Their first row is a header, and their colours come from elsewhere."""
    conditions: list[Element] = field(default_factory=list)
    """Conditional formats."""

    def live(self, place: Place, text: str) -> tuple[str, list[tuple[FindingKind, str]]]:
        """What a cell shows as live, and the rest of its text with the reason."""
        code, font, fill, _ = self.styles.get(place, PLAIN)
        if shows_nothing(code):
            return "", [("hidden", text)]
        ground = "" if self.conditions or any(table.holds(place) for table in self.tables) else WHITE
        runs = [((own or font).unseen(fill, ground), words) for words, own in self.runs.get(place) or [(text, None)]]
        if not (rest := [(kind, words) for kind, words in runs if kind]):
            return text, []
        return "".join(words for kind, words in runs if not kind).replace("_x000D_", "").strip(), rest


def layout_of(package: Package, part: str, styles: Styles, name: str) -> Layout:
    """Also checks the sheet's extent, as calamine gives room to every cell within it. `name` is for messages."""
    layout = Layout()
    row, height, width = -1, 0, 0
    with package.archive.open(part) as xml:
        for _, element in iterparse(xml):
            if element.tag.endswith("}row"):
                row = int(element.get("r", row + 2)) - 1
                if filled := _read_row(element, row, styles, layout):
                    height, width = max(height, row + 1), max(width, filled)
                    _check_extent(name, height, width)
                element.clear()
            elif element.tag.endswith("}worksheet"):
                _read_settings(element, layout)
    for table in package.related(part, "table"):
        layout.filters += table.iterfind("{*}autoFilter")
        layout.tables += [range_of(table.attrib["ref"])] * (table.get("headerRowCount") != "0")
    return layout


def range_of(reference: str) -> Range:
    corners = [(int(row) - 1, _column(letters)) for letters, row in re.findall(r"([A-Z]{1,3})\$?(\d+)", reference)]
    (top, left), (bottom, right) = (corners[0], corners[-1]) if corners else ((0, 0), (-1, -1))
    return Range(range(top, bottom + 1), range(left, right + 1))


def _read_row(element: Element, row: int, styles: Styles, layout: Layout) -> int:
    """Gives how far it is filled."""
    if "ht" in element.attrib or element.get("hidden") in ON:
        layout.heights[row] = 0 if element.get("hidden") in ON else float(element.attrib["ht"])
    column, filled = -1, 0
    for cell in element:
        column = _column(name.rstrip("0123456789")) if (name := cell.get("r")) else column + 1
        kind = cell.get("t", "n")
        for inner in cell:
            if inner.tag.endswith("}f"):
                layout.formulas += [(row, column)] * (kind == "n")
                continue
            filled = max(filled, column + 1)
            if (style := styles.cells.get(cell.get("s", "0"), PLAIN)) != PLAIN:
                layout.styles[row, column] = style
            if runs := styles.shared.get(inner.text or "") if kind == "s" else len(inner) and runs_of(inner):
                layout.runs[row, column] = runs
    return filled


def _read_settings(sheet: Element, layout: Layout) -> None:
    for columns in sheet.iterfind("{*}cols/{*}col"):
        if "width" in columns.attrib or columns.get("hidden") in ON:
            span = range(int(columns.attrib["min"]) - 1, min(int(columns.attrib["max"]), MAX_COLUMNS))
            layout.widths |= dict.fromkeys(span, 0 if columns.get("hidden") in ON else float(columns.attrib["width"]))
    layout.filters += (each for each in sheet if name_of(each) == "autoFilter")
    layout.conditions += sheet.iterfind("{*}conditionalFormatting/{*}cfRule")


def _check_extent(name: str, height: int, width: int) -> None:
    if width > MAX_COLUMNS:
        raise TooLarge(f"{name}, row {height}: more than {MAX_COLUMNS} columns.")
    if height > MAX_ROWS + 1:
        raise over(name, f"more than {MAX_ROWS:,} rows")
    if height * width > MAX_CELLS:
        raise over(name, f"more than {MAX_CELLS:,} cells")


@cache
def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters.upper()))) - 1
