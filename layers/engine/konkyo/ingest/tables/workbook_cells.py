"""A sheet's cells as its reader sees them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from konkyo.contract.findings import FindingKind
from konkyo.ingest.report import Report
from konkyo.ingest.tables.office import ON
from konkyo.ingest.tables.table import ACROSS, CONCEALED, DECLARED, STRUCK, Row
from konkyo.ingest.tables.workbook_drawings import Drawings
from konkyo.ingest.tables.workbook_layout import Layout, Place, range_of

Merge = tuple[Place, Place]


class Sheet(NamedTuple):
    name: str
    rows: Sequence[Row]
    """Those with live text in them. A merged cell's text is in each cell that it covers."""
    hidden: frozenset[int] = frozenset()
    """Columns."""
    tall: frozenset[int] = frozenset()
    """The numbers of the rows that a merged cell joins to the next."""
    boxes: Sequence[tuple[int, str]] = ()
    """The text of each text box, with the number of its row."""
    left_out: Sequence[tuple[int, FindingKind]] = ()
    """The rows that lost text, by number."""

    def without(self, columns: frozenset[int]) -> Sequence[Row]:
        rows = (
            row._replace(cells=tuple("" if column in columns else cell for column, cell in enumerate(row.cells)))
            for row in self.rows
        )
        return [row for row in rows if any(row.cells)] if columns else self.rows


class Cells:
    def __init__(self, name: str, grid: list[list[str]], layout: Layout, report: Report) -> None:
        self._name, self._grid, self._layout, self._report = name, grid, layout, report
        self._width = max(map(len, grid), default=0)
        self._looks = {place: style.look for place, style in layout.styles.items() if style.look}
        self._left_out: dict[int, FindingKind] = {}

    def sheet(self, merges: Sequence[Merge], drawings: Drawings) -> Sheet:
        hidden_rows = [row for row in range(len(self._grid)) if self._is_hidden_by_hand(row)]
        for table in (*self._layout.tables, *(range_of(each.get("ref", "")) for each in self._layout.filters)):
            self._looks |= {(table.rows.start, at): DECLARED for at in table.columns[: self._width]}
        merges = [merge for merge in merges if merge[0][0] < len(self._grid) and merge[0][1] < self._width]
        self._keep_live(drawings, merges)
        self._tick(drawings.ticks)
        # A column that holds nothing but the right-hand parts of merged cells is no column.
        covered = {
            column for (_, left), (_, right) in merges for column in range(left + 1, min(right + 1, self._width))
        }
        kept = [at for at in range(self._width) if at not in covered or any(row[at] for row in self._grid)]
        tall = self._spread(merges)
        for row in hidden_rows:
            if any(self._grid[row]):
                self._leave(row, "hidden")
                self._grid[row] = []
        styled = {row for row, _ in self._looks}
        rows = [
            Row(
                row + 1,
                tuple(cells[at] for at in kept),
                looks=tuple(self._looks.get((row, at), 0) for at in kept) if row in styled else (),
            )
            for row, cells in enumerate(self._grid)
            if any(cells)
        ]
        hidden = frozenset(index for index, at in enumerate(kept) if self._layout.widths.get(at) == 0)
        return Sheet(self._name, rows, hidden, tall, drawings.texts, sorted(self._left_out.items()))

    def _leave(self, row: int, kind: FindingKind, text: str = "") -> None:
        self._report.add(kind, f"sheet {self._name}, row {row + 1}", text)
        self._left_out[row + 1] = kind

    def _is_hidden_by_hand(self, row: int) -> bool:
        """A filter hides rows too, but only for the moment."""
        return self._layout.heights.get(row) == 0 and all(
            all(_passes(self._grid[row], each))
            for each in self._layout.filters
            if row in range_of(each.get("ref", "")).rows[1:]
        )

    def _keep_live(self, drawings: Drawings, merges: Sequence[Merge]) -> None:
        for place in sorted(self._layout.styles.keys() | self._layout.runs.keys()):
            row, column = place
            if row < len(self._grid) and column < self._width and (text := self._grid[row][column]):
                self._set(place, *self._layout.live(place, text))
        for area in drawings.covered:
            within = [(row, at) for row in area.rows[: len(self._grid)] for at in area.columns[: self._width]]
            corners = (start for start, end in merges if area.meets(start, end))
            for row, column in (*within, *corners):
                if row < len(self._grid) and column < self._width and self._grid[row][column]:
                    self._set((row, column), "", [("covered", "")])

    def _set(self, place: Place, live: str, rest: Sequence[tuple[FindingKind, str]]) -> None:
        self._grid[place[0]][place[1]] = live
        for kind, text in rest:
            # What is hidden is not quoted in the report, even if it is struck out too.
            is_shown = self._layout.heights.get(place[0]) != 0 and self._layout.widths.get(place[1]) != 0
            self._leave(place[0], kind, text * is_shown)
            if kind != "struck" or not live:
                self._looks[place] = STRUCK if kind == "struck" else CONCEALED

    def _tick(self, ticks: Sequence[tuple[Place, str]]) -> None:
        self._width = max(self._width, *(column + 1 for (_, column), _ in ticks), 0)
        self._grid += ([] for _ in range(len(self._grid), max((row + 1 for (row, _), _ in ticks), default=0)))
        for cells in self._grid if ticks else ():
            cells += [""] * (self._width - len(cells))
        for (row, column), box in ticks:
            text = self._grid[row][column]
            self._grid[row][column] = (f"{text} {box}" if len(box) > 1 else f"{box} {text}").strip()

    def _spread(self, merges: Sequence[Merge]) -> frozenset[int]:
        grid = self._grid
        alone = {top for (top, _), _ in merges if sum(map(bool, grid[top])) == 1}
        hanging = {row for (top, _), (bottom, _) in merges for row in range(top + 1, min(bottom + 1, len(grid)))}
        for (top, left), (bottom, right) in merges:
            if top in alone and top not in hanging and right > left:  # A title across the sheet stays one cell.
                self._looks[top, left] = ACROSS
                continue
            for row in range(top, min(bottom + 1, len(grid))):
                for column in range(left, min(right + 1, self._width)):
                    grid[row][column] = grid[top][left]
                    if look := self._looks.get((top, left)):
                        self._looks[row, column] = look
        return frozenset(hanging)


def _passes(cells: Sequence[str], autofilter: Element) -> Iterator[bool]:
    """Only a list of values is worked out. Any other condition is taken to have hidden the row."""
    start = range_of(autofilter.get("ref", "")).columns.start
    for column in autofilter.iterfind("{*}filterColumn"):
        cell = "".join(cells[start + int(column.get("colId", 0)) :][:1])
        for condition in column:
            allowed = {each.get("val", "").casefold() for each in condition.iterfind("{*}filter")}
            yield cell.casefold() in allowed if cell else condition.get("blank") in ON
