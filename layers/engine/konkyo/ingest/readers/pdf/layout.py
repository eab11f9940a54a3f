"""One page's letters and drawings to its tables and lines, in reading order."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

from konkyo.ingest.passages import grids
from konkyo.ingest.readers.pdf import signs
from konkyo.ingest.readers.pdf.columns import Inset, in_reading_order
from konkyo.ingest.readers.pdf.geometry import MARGIN, Box, Finder
from konkyo.ingest.readers.pdf.lines import as_one, falls, line_of, part_tight_cells, runs_of, text_of
from konkyo.ingest.readers.pdf.parts import (
    WHITE,
    Letter,
    Line,
    Page,
    Piece,
    Shape,
    Stroke,
    Style,
    Table,
    is_wide,
    joined,
)
from konkyo.ingest.readers.pdf.ruled_tables import is_header_above, read_grid
from konkyo.ingest.readers.pdf.rulings import Grid, Rule, rulings_of
from konkyo.ingest.report import Report

_NESTED = re.compile("\x04(\\d+)\x05")


@dataclass
class Sheet:
    """What a reader sees on a page."""

    page: Page
    letters: list[Letter]
    strokes: list[Stroke]
    shapes: list[Shape]
    struck: list[Letter]
    """Those of the letters that an annotation strikes out."""

    def turn(self) -> None:
        box = self.page.box
        self.page.box = box.turned(box)
        self.strokes = [stroke._replace(box=stroke.box.turned(box)) for stroke in self.strokes]
        self.shapes = [shape._replace(box=shape.box.turned(box)) for shape in self.shapes]
        for letter in self.letters:
            letter.box, letter.style = letter.box.turned(box), letter.style._replace(turns=(letter.style.turns - 1) % 4)


def make_level(sheet: Sheet, report: Report) -> None:
    """Turns the page so that its lines run from left to right, and follow one another downwards."""
    wide = [letter for letter in sheet.letters if not letter.style.turns and is_wide(letter.text[0])]
    if 2 * sum(map(falls, wide, wide[1:])) > max(len(wide), len(sheet.letters) / 2, 8):
        sheet.letters = list(_for_vertical_reading(sheet, report))
        sheet.turn()
    else:
        for _ in range(Counter(letter.style.turns for letter in sheet.letters).most_common(1)[0][0]):
            sheet.turn()


def _for_vertical_reading(sheet: Sheet, report: Report) -> Iterator[Letter]:
    """Level text, such as two figures in one square, stays in one piece. In the margins it is a running header."""
    groups = [sheet.letters[:1]]
    for before, letter in pairwise(sheet.letters):
        across, down, size = letter.box.x - before.box.x, letter.box.y - before.box.y, letter.style.size
        if letter.style.turns or not 0 < across < 1.5 * size or abs(down) > 0.2 * size:
            groups.append([])
        groups[-1].append(letter)
    body = Box.around(letter.box for pair in pairwise(sheet.letters) if falls(*pair) for letter in pair)
    height = sheet.page.box.height
    for order, group in enumerate(groups):
        letter = as_one(group)
        if not min(body.top, MARGIN * height) < letter.box.y < max(body.bottom, (1 - MARGIN) * height):
            if len(group) > 7:  # It is more than a page number.
                report.add("running", "", letter.text)
            continue
        if len(group) > 4:
            report.add("doubtful", sheet.page.place, letter.text)
        # The first letter stands for them all, as it may be among the struck ones.
        first = group[0]
        first.text, first.box, first.style, first.order = letter.text, letter.box, first.style._replace(turns=1), order
        yield first


class Layout:
    def __init__(self, sheet: Sheet, report: Report) -> None:
        self._sheet, self._report = sheet, report
        self._free = dict.fromkeys(sheet.letters)
        """The letters that no table or frame has taken."""
        self._finder = Finder(sheet.letters)
        self._insets: list[Inset] = []

    def flow(self) -> list[Line | Table]:
        rulings = rulings_of(self._leave_out_struck())
        self._read_signs(rulings.loose)
        self._sheet.page.plain = [Piece(line_of([run]).text, run.box) for run in runs_of(self._free)]
        for grid in rulings.grids:
            self._read(grid)
        flow = self._ordered(self._free, self._insets)
        rules = sorted([*rulings.loose, *(rule for grid in rulings.grids for rule in grid.level)])
        for above, line in pairwise([None, *flow]):
            if isinstance(line, Line):
                line.ruled = _is_ruled(above, line, rules)
        lines = [part for part in flow if isinstance(part, Line)]
        part_tight_cells(lines)
        # The letters of a long document would not all fit in memory.
        for line in lines:
            line.pieces = [Piece(piece.text, piece.box) for piece in line.pieces]
        return flow

    def _ordered(self, letters: Iterable[Letter], insets: Sequence[Inset]) -> list[Line | Table]:
        frames = sorted((each.box for each in insets if isinstance(each.flow[0], Line)), key=lambda box: box.top)
        if any(below.top < above.y for above, below in pairwise(frames)):
            self._report.add("doubtful", self._sheet.page.place)  # Boxes side by side are often a diagram.
        return in_reading_order(runs_of(letters), insets, self._sheet.page.box)

    def _leave_out_struck(self) -> list[Box]:
        """Gives the strokes that strike nothing."""
        sheet = self._sheet
        crossed = {stroke: signs.struck(self._finder, stroke, sheet.shapes) for stroke in sheet.strokes}
        if struck := set(chain(sheet.struck, *crossed.values())):
            self._report.add("struck", sheet.page.place, text_of(struck))
            signs.close_up(sheet.letters, struck)
            self._swap([], list(struck))
        return [stroke.box for stroke, letters in crossed.items() if not letters]

    def _read_signs(self, rules: Sequence[Rule]) -> None:
        found = list(signs.tick_boxes(self._finder, self._sheet.shapes))
        for rule in rules:
            if blank := signs.blank(self._finder, rule):
                found.append((blank, []))
            elif fraction := signs.fraction(self._finder, rule):
                found.append(fraction)
                # A formula's tall brackets are drawn, and so not read.
                self._report.add("doubtful", self._sheet.page.place)
        if found:
            self._swap([sign for sign, _ in found], [letter for _, letters in found for letter in letters])

    def _swap(self, new: Sequence[Letter], old: Sequence[Letter]) -> None:
        for letter in old:
            self._free.pop(letter, None)
        self._free.update(dict.fromkeys(new))
        self._finder = Finder(self._free)

    def _within(self, box: Box) -> list[Letter]:
        return [letter for letter in self._finder.within(box) if letter in self._free]

    def _read(self, grid: Grid) -> None:
        letters = self._within(grid.box)
        insets = [inset for inset in self._insets if grid.box.holds(inset.box)]
        if not letters or len(grid.ys) < 2 or self._is_in_a_line(grid, letters[0]):
            return
        shaded = [shape.box for shape in self._sheet.shapes if shape.kind == "fill" and shape.colour != WHITE]
        above = self._within(grid.box._replace(top=grid.box.top - 2 * letters[0].style.size, bottom=grid.box.top))
        stands_out = above and (above[0].style.bold or any(box.holds(above[0].box) for box in shaded))
        if stands_out and not letters[0].style.bold and is_header_above(grid, above):
            letters += above
        order = max(letter.order for letter in letters)
        for letter in letters:
            del self._free[letter]
        nested: list[Table] = []
        stand_ins = {_stand_in(inset, letters[0], nested): inset for inset in insets}
        parts = list(read_grid(grid, [*letters, *stand_ins], shaded))
        self._insets = [inset for inset in self._insets if inset not in insets]
        tables = [
            replace(part, rows=[[_with_tables(cell, nested) for cell in row] for row in part.rows])
            for part in parts
            if isinstance(part, Table)
        ]
        self._doubt_drawn_marks(tables)
        framed = [letter for part in parts if isinstance(part, list) for letter in part]
        inner = [Inset([table], table.box, order) for table in tables]
        inner += [stand_ins[letter] for letter in framed if letter in stand_ins]
        text = [letter for letter in framed if letter not in stand_ins]
        flow = self._ordered(text, inner)
        for line in flow:
            if isinstance(line, Line):
                line.frame = line.frame or grid.box
        self._insets += [Inset(flow, grid.box, order)] * bool(flow)

    def _is_in_a_line(self, grid: Grid, letter: Letter) -> bool:
        """Whether it only boxes a word, or a value beside its label."""
        size = letter.style.size
        if grid.box.height > 2.8 * size:
            return False
        return len(grid.xs) < 3 and any(not grid.box.holds(each.box) for each in self._within(grid.box.grown(500, 0)))

    def _doubt_drawn_marks(self, tables: Sequence[Table]) -> None:
        """A small picture or drawing in a cell may be a tick or a cross."""
        for shape in self._sheet.shapes:
            box = shape.box
            is_mark = box.width < 24 and box.height < 24 and (shape.kind != "fill" or shape.curved)
            if is_mark and any(table.box.holds(box) for table in tables) and not self._finder.within(box):
                self._report.add("doubtful", self._sheet.page.place)


def _stand_in(inset: Inset, like: Letter, nested: list[Table]) -> Letter:
    """A table or frame as one line, in case it turns out to be in a cell. Its tables are added to `nested`."""
    texts = []
    for part in inset.flow:
        texts.append(f"\x04{len(nested)}\x05" if isinstance(part, Table) else part.text)
        nested += [part] if isinstance(part, Table) else []
    return Letter(joined(texts), inset.box._replace(bottom=inset.box.top + like.style.size), Style(like.style.size))


def _with_tables(cell: grids.Cell, nested: Sequence[Table]) -> grids.Cell:
    tables = (nested[int(index)] for index in _NESTED.findall(cell.text))
    inner = tuple(grids.Grid([grids.GridRow(0, row) for row in table.rows]) for table in tables)
    return cell._replace(text=_NESTED.sub("", cell.text).strip(), tables=inner)


def _is_ruled(above: Line | Table | None, line: Line, rules: Sequence[Rule]) -> bool:
    """An underline is no longer than the text above it."""
    between = rules[bisect_left(rules, (line.box.top - 1.5 * line.size,)) : bisect_left(rules, (line.box.top + 1,))]
    return any(
        rule.start < line.box.left + 2 * line.size
        and rule.end > line.box.left + 3 * line.size
        and not (above and rule.at < above.box.y < line.box.y)
        and not (
            isinstance(above, Line)
            and rule.at < above.box.bottom + 1
            and any(piece.box.left - 1 < rule.start and rule.end < piece.box.right + 1 for piece in above.pieces)
        )
        for rule in between
    )
