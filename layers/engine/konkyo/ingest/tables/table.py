"""A header and its rows, whatever file they came from."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from konkyo.base.dates import settled
from konkyo.base.errors import BadInput, NoText
from konkyo.base.text import fold
from konkyo.contract.findings import FindingKind

Aliases = Mapping[str, Sequence[str]]
"""For each field, the other headers that mean it, best first. The field's own name always does."""

HEADER_WITHIN = 30
_UNIT_NOTE = re.compile(r"単位|\bin (thousands|millions)\b|\bunits?:")
_DATE_FIELDS = ("valid_from", "valid_until")
DECLARED, ACROSS, STRUCK, CONCEALED = -1, -2, -3, -4
"""A cell's look if the sheet declares it a header, if it is merged across its row, or if it has lost its text."""


class Row(NamedTuple):
    number: int
    """As a spreadsheet shows it: the title, the header and empty rows count."""
    cells: tuple[str, ...]
    """Trimmed, and at least as many as the header has."""
    problem: str = ""
    """Why the cells cannot be trusted to stand under the right headers. Report such a row; do not use it."""
    looks: tuple[int, ...] = ()
    """In a workbook: for each cell 0 if it is plain, a number for its boldness and fill, or one of those above."""

    def look(self, column: int) -> int:
        return self.looks[column] if column < len(self.looks) else 0

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    columns: Mapping[str, int]
    """The column of each field that the header names."""
    above: tuple[Row, ...] = ()
    """The titles and notes above the header."""
    separator: str = ""
    """Of a delimited file."""
    left_out: tuple[tuple[int, FindingKind], ...] = ()
    """The numbers of the rows that are struck out or concealed, wholly or in part."""

    def unit_notes(self) -> list[Row]:
        """Rows above the header such as 単位：千円, without which the figures below would be misread."""
        return [row for row in self.above if _UNIT_NOTE.search(fold(row.text))]


def refuse_all(problems: Sequence[str], most: int = 1000) -> BadInput:
    """One error for many problems, one a line."""
    more = [f"And {len(problems) - most:,} more problems."] * (len(problems) > most)
    return BadInput("\n".join((*problems[:most], *more)))


def refuse(name: str, problems: Sequence[str]) -> BadInput:
    """The error for a file's problems, each of which begins with its place."""
    return refuse_all([f"{name}, {problem}" for problem in problems])


@lru_cache(maxsize=1024)
def fold_header(header: str) -> str:
    """Equal for headers that differ only in case, width, spacing or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header).casefold()) or header.strip()


def match_columns(header: Sequence[str], aliases: Aliases) -> dict[str, int]:
    """The column of each field. Raises BadInput if two columns have an equal claim to one."""
    folded = [fold_header(cell) for cell in header]
    columns = {}
    for field, others in aliases.items():
        if best := next((name for name in map(fold_header, (field, *others)) if name in folded), None):
            columns[field] = folded.index(best)
            if folded.count(best) > 1:
                raise BadInput(f'"{header[columns[field]]}" is there twice. Rename or remove one.')
    return columns


def build_table(name: str, rows: Sequence[Row], aliases: Aliases) -> Table:
    """Finds the header among a sheet's rows, none of them empty, and checks the rows below it."""
    if not rows:
        raise NoText(f"{name}: the file is empty.")
    start = find_header(rows, aliases)
    top, body = rows[start], rows[start + 1 :]
    named = _extent(top.cells)
    header = top.cells[: max(_extent(row.cells) for row in rows[start:])]
    try:
        columns = match_columns(header, aliases)
    except BadInput as error:
        raise refuse(name, [f"row {top.number}: the column {error.message}"]) from None
    fitted = [_fitted(row, named, len(header)) for row in body]
    # Read as empty, such a cell would change a verdict, or open a row to everyone.
    needed = [column for field, column in columns.items() if field not in ("content", "title")]
    for index, row in enumerate(fitted):
        if CONCEALED in row.looks and (lost := [header[column] for column in needed if row.look(column) == CONCEALED]):
            fitted[index] = row._replace(problem=f'"{lost[0]}" is hidden or covered. Show it, or clear it.')
    table = Table(header, tuple(fitted), columns, tuple(rows[:start]))
    return with_settled_days(table, [columns[field] for field in _DATE_FIELDS if field in columns])


def with_settled_days(table: Table, columns: Sequence[int]) -> Table:
    """With dates such as 02/05/2025 written year first, if another in these columns shows which way they run."""
    if not (days := settled(row.cells[column] for row in table.rows for column in columns)):
        return table
    rows = (
        row._replace(cells=tuple(days.get(cell, cell) if at in columns else cell for at, cell in enumerate(row.cells)))
        for row in table.rows
    )
    return replace(table, rows=tuple(rows))


def find_header(rows: Sequence[Row], aliases: Aliases) -> int:
    """The header's index. Only titles and notes such as "Exported:, 2025-04-01" may stand above it."""
    top = rows[:HEADER_WITHIN]
    widest = max(map(filled, top))
    titles = (_is_title(row, below) or _is_note(row, widest) for row, below in pairwise(top))
    last = next((index for index, is_title in enumerate(titles) if not is_title), len(top) - 1)
    known = [count_known(row.cells, aliases) for row in top[: last + 1]]
    if max(known):
        return known.index(max(known))
    # In a table of one column, every row looks like a title.
    below = top[last + 1 :]
    return last if 2 * sum(len(row.cells) > 1 for row in below) > len(below) else 0


def count_known(cells: Sequence[str], aliases: Aliases) -> int:
    names = {fold_header(name) for field, others in aliases.items() for name in (field, *others)}
    return sum(len(cell) < 100 and fold_header(cell) in names for cell in cells)


def _is_title(row: Row, below: Row) -> bool:
    if len(row.cells) == 2 and not row.cells[0] and below.cells[0]:
        return False  # A header whose corner is blank.
    set_apart = row.cells[0].endswith((":", "：")) or (below.number > row.number + 1 and filled(below) > 2)
    return filled(row) == 1 or (filled(row) == 2 and set_apart)


def _is_note(row: Row, widest: int) -> bool:
    """Two remarks at a distance from each other, above a wide table."""
    return widest > 4 and filled(row) == 2 and not any(left and right for left, right in pairwise(row.cells))


def filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _extent(cells: Sequence[str]) -> int:
    return next((index for index in range(len(cells), 0, -1) if cells[index - 1]), 0)


def _fitted(row: Row, named: int, width: int) -> Row:
    problem = ""
    if (count := _extent(row.cells)) > width:
        problem = f"{count} cells under {width} headers. Put quotes round text that holds the separator."
    elif len(row.cells) < named:
        problem = f"only {len(row.cells)} of {named} cells. Add a separator for each empty cell."
    return Row(row.number, row.cells[: max(count, width)] + ("",) * (width - len(row.cells)), problem, row.looks)
