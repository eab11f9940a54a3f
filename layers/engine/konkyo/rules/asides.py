"""Rows of a batch that are about the other rows: units under the header, and totals."""

import re
from collections.abc import Collection
from datetime import timedelta
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from konkyo.base.errors import BadInput
from konkyo.base.text import fold
from konkyo.ingest.tables import Row, Table
from konkyo.rules.cells import read_cell
from konkyo.rules.values import typed

CELLS_KEPT = 10_000
"""A sheet has the same dates, names and kinds over and over, and each is read once."""
PLACES = 6
"""A spreadsheet adds doubles, so its sums are off in the last digits."""
LARGEST = 10**15
"""Longer numbers are codes, and their sums would outgrow a Decimal."""

_TOTAL = re.compile(
    r"((.{1,99} )?(sub[- ]?)?totals?|sum|.{0,99}[合小総累集] ?計|(.{1,99} )?計) ?(\(.{0,99}\))? ?:?"
    r"|[【\[(<].{0,99}(計|total)[】\])>]"
)
_UNIT = re.compile(
    r"(in |単位: ?)?(h|hrs?|hours?|min|minutes?|days?|nights?|weeks?|months?|years?|km|m|kg|t|pcs|people|yen|jpy"
    r"|usd|eur|gbp|[%¥$€£\\円分日泊週月年人名件個回歳]|時間|[かヶ]月|ドル)(/\w+)?"
)
_SCALE = re.compile(r"[千万億](円|ドル)|\b(thousands?|millions?|k(yen|jpy|usd|eur))\b|['$¥€£]000s?\b|\b000s\b")
_BRACKETED = re.compile(r"[(\[【](.*)[)\]】]")
_DASHES = "-‐–—―ー"


class Aside(NamedTuple):
    """A row that is surely no subject. One that only may be none is an error, so no subject goes unchecked unseen."""

    message: str


def refuse_scaled(name: str, table: Table, numeric: Collection[int]) -> None:
    """50 under 千円 would pass a limit of 10,000."""
    first = table.rows[0]
    notes = [(row, fold(row.text)) for row in table.unit_notes()]
    notes += [(first, cell) for at in numeric if not re.search("[1-9]", cell := fold(first.cells[at]))]
    for row, text in notes:
        if found := _SCALE.search(text):
            raise BadInput(
                f'{name}, row {row.number}: the figures are in "{found[0]}", and rules read them as written. '
                "Write them in the rules' own unit, and remove this note."
            )


def units(row: Row, numeric: Collection[int]) -> Aside | None:
    cells = [fold(cell) for cell in row.cells]
    bare = [found[1].strip() if (found := _BRACKETED.fullmatch(cell)) else cell for cell in cells]
    if not any(_UNIT.fullmatch(bare[at]) for at in numeric) or re.search("[0-9]", "".join(cells)):
        return None
    words = (cell for cell in cells if cell.strip(_DASHES) and not _BRACKETED.fullmatch(cell))
    if not all(_UNIT.fullmatch(word) or word in ("unit", "units", "単位") for word in words):
        raise BadInput("this looks like a row of units. Remove it, or put a number where it has a unit.")
    return Aside("a row of units. Figures are read as written, and not converted.")


class Sums:
    """Knows a total by its label and its arithmetic, since a supplier may be called Total too."""

    def __init__(self, width: int) -> None:
        self._running = [Decimal(0)] * width
        self._figure = lru_cache(CELLS_KEPT)(_figure)
        self._starts = [{Decimal(0)} for _ in range(width)]
        """For each column, its running sum wherever a group of rows may have begun."""

    def total(self, row: Row) -> Aside | None:
        """Give it every row, in order."""
        filled = {at: cell for at, cell in enumerate(row.cells) if cell.strip(_DASHES)}
        figures = {at: found for at, cell in filled.items() if (found := self._figure(cell)) is not None}
        label = fold(next(iter(filled.values()), ""))
        if len(label) < 100 and _TOTAL.fullmatch(label):
            alone = all(at in figures or fold(cell) == label for at, cell in filled.items())
            adds_up = bool(figures) and all(
                round(self._running[at] - found, PLACES) in self._starts[at] for at, found in figures.items()
            )
            if alone or adds_up:
                for starts, running in zip(self._starts, self._running, strict=True):
                    starts.add(round(running, PLACES))
                if alone and adds_up:
                    return Aside("the total of the rows above.")
                doubt = "its figures are not the sums of the rows above" if alone else "it holds other text"
                raise BadInput(f"this looks like a total, but {doubt}. Remove it or, if it is a subject, rename it.")
        for at, found in figures.items():
            self._running[at] += found
        return None


def _figure(cell: str) -> Decimal | None:
    value = read_cell(cell, "number", marks_vary=False)
    if isinstance(span := typed(value), timedelta):
        return Decimal(span // timedelta(seconds=1))
    return value if isinstance(value, Decimal) and abs(value) < LARGEST else None
