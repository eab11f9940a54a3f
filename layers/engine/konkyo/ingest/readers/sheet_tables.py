"""Where a sheet's tables begin and end, and whether each has a header."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise

from konkyo.ingest.readers.records import FIELDS
from konkyo.ingest.tables import Row, Table, shapes
from konkyo.ingest.tables.table import ACROSS, HEADER_WITHIN, count_known, filled, find_header

Doubt = Callable[[Row], None]
"""Is told of a row whose part in its table is a guess."""

_PERIOD = re.compile(
    r"\D{0,8}(?:19|20)\d\d\D{0,8}|(?:令和|平成|FY|[QH]) ?\d\d?\D{0,8}|\d\d?月\D{0,4}|\D{1,40}[(（].{0,40}[)）]"
)


def runs(rows: Sequence[Row]) -> list[list[Row]]:
    """The rows, parted at each empty one."""
    found: list[list[Row]] = []
    for row in rows:
        if not found or row.number > found[-1][-1].number + 1:
            found.append([])
        found[-1].append(row)
    return found


def tables(rows: Sequence[Row], doubt: Doubt) -> Iterator[list[Row]]:
    for side in _beside(rows, doubt):
        for table in stacked(side, doubt, guess=True):
            yield from map(_cropped, _beside(table, doubt))


def stacked(rows: Sequence[Row], doubt: Doubt, *, guess: bool) -> Iterator[list[Row]]:
    """Each table with the titles above it. If nothing settles whether a row is another header, `guess` does."""
    table: list[Row] = []
    titles: list[Row] = []
    wide: list[Row] = []
    for run in runs(rows):
        below = [row for row in run if filled(row) > 1]
        top, seen = run[find_header(run, FIELDS)] if len(below) > 1 else None, 0
        for row in run:
            if filled(row) < 2:
                titles.append(row)
                continue
            seen += 1
            if len(wide) > 1 and seen < len(below) and (row is top or row.looks):
                opens = _opens(wide, below[seen - 1 : seen + HEADER_WITHIN], apart=row is top)
                if opens is None:
                    doubt(row)
                if guess if opens is None else opens:
                    yield table
                    table, wide = [], []
            table += (*titles, row)
            titles = []
            wide += [row] * (bool(wide) or row is top)
        # Lone rows that touch the table above, or are marked as remarks, are its notes.
        if below or (table and shapes.is_remark(run[0].text)):
            table += titles
            titles = []
    yield table + titles


def _opens(table: Sequence[Row], rows: Sequence[Row], *, apart: bool) -> bool | None:
    """Whether the first of the rows is the header of another table. `apart` is whether an empty row is above it."""
    header, last, top, below = table[0], table[-1], rows[0], rows[1]
    look = _look(top)
    is_alike = bool(look) and look == _look(header) and look not in (_look(last), _look(below))
    if not (apart or is_alike):
        return False
    if top.cells == header.cells:
        return True
    if count_known(top.cells, FIELDS) > 1:
        return True
    # Under named fields, such as who may read a row, only other names begin a table.
    if count_known(header.cells, FIELDS) > 1 and not is_alike:
        return False
    if is_alike or (look and look not in (_look(last), _look(below))):
        return apart or not shapes.has_figures(top.cells)
    if (columns := _columns([top])) - _columns(table[:HEADER_WITHIN]) and min(columns) != min(_columns([header])):
        return True
    if _look(header) or shapes.has_figures(top.cells) or shapes.has_ticks(top.cells):
        return False
    if all(shapes.has_figures(row.cells) for row in rows[1:]) and shapes.has_figures(last.cells):
        return True
    above = {pair for row in table[-HEADER_WITHIN:] for pair in enumerate(row.cells) if pair[1]}
    is_data = not above.isdisjoint(enumerate(top.cells)) or not all(map(shapes.is_label, filter(None, top.cells)))
    return False if is_data else None


def _look(row: Row) -> int:
    """That which all its cells share, or 0."""
    looks = {look for cell, look in zip(row.cells, row.looks, strict=False) if cell}
    return min(looks) if looks and 0 not in looks else 0


def _columns(rows: Sequence[Row]) -> set[int]:
    return {column for row in rows for column, cell in enumerate(row.cells) if cell}


def _beside(rows: Sequence[Row], doubt: Doubt) -> Iterator[Sequence[Row]]:
    """Tables that stand side by side. An empty column may also be no more than a gap within one."""
    used = _columns([row for row in rows if filled(row) > 1])
    spans = [list(run) for is_used, run in groupby(range(max(used, default=0) + 1), used.__contains__) if is_used]
    start = 0
    for left, right in pairwise(spans):
        sides = _cut(rows, left[0], right[0]), _cut(rows, right[0], right[-1] + 1)
        one, other = ([row for row in side if filled(row) > 1] for side in sides)
        if _are_apart(one, other, doubt):
            yield _cut(rows, start, right[0])
            start = right[0]
    yield _cut(rows, start, len(rows[0].cells)) if start else rows


def _are_apart(left: Sequence[Row], right: Sequence[Row], doubt: Doubt) -> bool:
    if len(left) < 2 or len(right) < 2:
        return False
    first = next(filter(None, right[0].cells))
    if abs(left[0].number - right[0].number) > 1 and len(right) > 2 and (_look(right[0]) or filled(right[0]) > 2):
        return right[0].number - left[0].number > 1 or bool(_look(left[0]))
    if first == next(filter(None, left[0].cells)):
        return True
    has_keys = all(row.cells[0] and not shapes.has_figures(row.cells[:1]) for row in right)
    if not has_keys or count_known(left[0].cells + right[0].cells, FIELDS) > 1:
        return False
    doubt(right[0])
    return left[-1].number != right[-1].number


def _cut(rows: Sequence[Row], start: int, end: int) -> list[Row]:
    cut = (row._replace(cells=row.cells[start:end], looks=row.looks[start:end]) for row in rows)
    return [row for row in cut if any(row.cells)]


def _cropped(rows: Sequence[Row]) -> list[Row]:
    """Without empty columns. A lone cell to the left of the table comes into its first column."""
    first = min(_columns([row for row in rows if filled(row) > 1]), default=0)
    kept = sorted(column for column in _columns(rows) if column >= first)

    def cropped(row: Row) -> Row:
        if any(row.cells[:first]):
            return Row(row.number, (row.text, *[""] * (len(kept) - 1)), looks=(ACROSS,))
        looks = tuple(row.look(at) for at in kept) if row.looks else ()
        return row._replace(cells=tuple(row.cells[at] for at in kept), looks=looks)

    return list(map(cropped, rows)) if rows and len(kept) < len(rows[0].cells) else list(rows)


def is_form(table: Table, top: Row, doubt: Doubt, *, guess: bool) -> bool:
    """Whether its rows are labels and values, so that the first of them, `top`, is no header."""
    body = [row for row in table.rows[:HEADER_WITHIN] if filled(row) > 1]
    named = Counter(bool(name) for row in body for name, cell in zip(table.header, row.cells, strict=False) if cell)
    if not table.columns and table.header.count("") > 1 and 2 * named[False] > named[True]:
        return True
    if len(table.columns) > 1 or not body or _look(top) not in (0, _look(body[0])):
        return False
    if top.cells[0].endswith((":", "：")) and body[0].cells[0].endswith((":", "：")):
        return True
    if top.look(0) and not top.look(1) and top.look(0) == body[0].look(0):
        return len(table.header) == 2 or takes_turns(top) or shapes.has_figures(top.cells[1:])
    if table.columns or len(table.header) != 2 or not top.cells[0]:
        return False
    if shapes.has_figures(top.cells[1:]):
        return not _PERIOD.fullmatch(top.cells[1]) or not shapes.names_its_values(("",), [row.cells for row in body])
    forms = Counter(shapes.form_of(row.cells[1]) for row in body if shapes.has_figures(row.cells[1:]))
    if not guess or len(body) < 2 or 2 * max(forms.values(), default=0) > len(body):
        return False
    # The values of a column are of one kind, and those of a form are not.
    doubt(top)
    return bool(forms)


def takes_turns(row: Row) -> bool:
    """Whether labels, which stand out, and their values take turns in it."""
    looks = [row.look(at) for at, cell in enumerate(row.cells) if cell]
    return len(looks) % 2 == 0 and all(bool(look) != at % 2 for at, look in enumerate(looks))
