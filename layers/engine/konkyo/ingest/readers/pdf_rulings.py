"""The lines that are drawn on a PDF's page, and the table cells that they enclose."""

import ctypes
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from pypdfium2 import raw

Box = tuple[float, float, float, float]
"""Left, bottom, right and top, in points."""

NEAR = 3
"""Lines that are closer than this are one."""
_MOST_SEGMENTS = 20_000
"""A page with more is a drawing."""


class _Rule(NamedTuple):
    at: float
    start: float
    end: float


class Rulings:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._upright: list[_Rule] = []
        self._level: list[_Rule] = []
        edges = [edge for path in page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1) for edge in _edges(path)]
        for left, bottom, right, top in edges if len(edges) < _MOST_SEGMENTS else ():
            if right - left < NEAR < top - bottom:
                self._upright.append(_Rule((left + right) / 2, bottom, top))
            elif top - bottom < NEAR < right - left:
                self._level.append(_Rule((bottom + top) / 2, left, right))
        self._upright, self._level = _joined(self._upright), _joined(self._level)

    def cell(self, letter: Box) -> Box | None:
        """The smallest ruled box round a letter."""
        x, y = (letter[0] + letter[2]) / 2, (letter[1] + letter[3]) / 2
        if not (sides := _around(self._upright, x, y)):
            return None
        # An underline stops short of the cell's sides.
        ends = _around(self._level, y, sides[0] + NEAR, sides[1] - NEAR)
        return (sides[0], ends[0], sides[1], ends[1]) if ends else None


def _joined(rules: list[_Rule]) -> list[_Rule]:
    """In order. A border is often drawn a cell at a time."""
    joined: list[_Rule] = []
    for rule in sorted(rule._replace(at=round(rule.at)) for rule in rules):
        if joined and joined[-1].at == rule.at and rule.start < joined[-1].end + NEAR:
            joined[-1] = joined[-1]._replace(end=max(joined[-1].end, rule.end))
        else:
            joined.append(rule)
    return joined


def _around(rules: list[_Rule], at: float, *across: float) -> tuple[float, float] | None:
    """The nearest rule on each side of `at` that passes these places."""
    middle = bisect_left(rules, (at,))
    found = []
    for side in (range(middle - 1, -1, -1), range(middle, len(rules))):
        passing = (
            rules[i].at for i in side if all(rules[i].start - 1 <= place <= rules[i].end + 1 for place in across)
        )
        if (nearest := next(passing, None)) is None:
            return None
        found.append(nearest)
    return found[0], found[1]


def _edges(path: pdfium.PdfObject) -> Iterator[Box]:
    """The box of each stroke. A table's borders may also be thin filled shapes."""
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path.raw, fill, stroke)
    if not stroke.value:
        yield path.get_bounds()
        return
    matrix, x, y = path.get_matrix(), ctypes.c_float(), ctypes.c_float()
    last = (0.0, 0.0)
    for index in range(raw.FPDFPath_CountSegments(path.raw)):
        segment = raw.FPDFPath_GetPathSegment(path.raw, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        point = matrix.on_point(x.value, y.value)
        if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO:
            yield min(last[0], point[0]), min(last[1], point[1]), max(last[0], point[0]), max(last[1], point[1])
        last = point
