"""The lines that are drawn on a page, and the grids that they make."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from konkyo.ingest.readers.pdf.geometry import NEAR, Box, nearest

_MOST_RULES = 2000
"""A page with more is a drawing."""
_SHORTEST = 6


class Rule(NamedTuple):
    at: float
    start: float
    end: float


class Grid:
    """Rules that touch one another. A side that was left open is taken to be ruled."""

    def __init__(self, level: Sequence[Rule], upright: Sequence[Rule]) -> None:
        self.level = level
        self.box = Box.around(
            [Box(rule.start, rule.at, rule.end, rule.at) for rule in level]
            + [Box(rule.at, rule.start, rule.at, rule.end) for rule in upright]
        )
        self.xs = _distinct([self.box.left, self.box.right, *(rule.at for rule in upright)])
        self.ys = _distinct([self.box.top, self.box.bottom, *(rule.at for rule in level)])
        self._walls, self._floors = _by_place(upright, self.xs), _by_place(level, self.ys)

    def has_wall(self, x: float, y: float) -> bool:
        return any(rule.start <= y <= rule.end for rule in self._walls.get(x, ()))

    def has_floor(self, y: float, x: float) -> bool:
        return any(rule.start <= x <= rule.end for rule in self._floors.get(y, ()))


class Rulings(NamedTuple):
    grids: list[Grid]
    """The smallest first."""
    loose: list[Rule]
    """Level rules that touch no upright one, from the top."""


def rulings_of(strokes: Sequence[Box]) -> Rulings:
    level = _joined(Rule(box.y, box.left, box.right) for box in strokes if box.height < NEAR)
    upright = _joined(Rule(box.x, box.top, box.bottom) for box in strokes if box.width < NEAR)
    if len(level) + len(upright) > _MOST_RULES:
        return Rulings([], [])
    groups = list(_touching(level, upright))
    grids = (Grid(*group) for group in groups if group[1])
    loose = sorted(group[0][0] for group in groups if not group[1])
    return Rulings(sorted(grids, key=lambda grid: grid.box.area), loose)


def _joined(rules: Iterable[Rule]) -> list[Rule]:
    """In order. A border is often drawn a cell or a dot at a time."""
    rows: list[list[Rule]] = []
    for rule in sorted(rules):
        if not rows or rule.at - rows[-1][0].at > 1:
            rows.append([])
        rows[-1].append(rule)
    joined: list[Rule] = []
    for row in rows:
        for index, rule in enumerate(sorted(row, key=lambda rule: rule.start)):
            if index and rule.start < joined[-1].end + NEAR:
                joined[-1] = joined[-1]._replace(end=max(joined[-1].end, rule.end))
            else:
                joined.append(rule._replace(at=row[0].at))
    return [rule for rule in joined if rule.end - rule.start >= _SHORTEST]


def _touching(level: list[Rule], upright: list[Rule]) -> Iterator[tuple[list[Rule], list[Rule]]]:
    """Each group has a level rule."""
    places = [rule.at for rule in upright]
    crossed: dict[Rule, list[Rule]] = {}
    crossing: dict[Rule, list[Rule]] = defaultdict(list)
    for rule in level:
        passed = upright[bisect_left(places, rule.start - NEAR) : bisect_right(places, rule.end + NEAR)]
        crossed[rule] = [other for other in passed if other.start - NEAR <= rule.at <= other.end + NEAR]
        for other in crossed[rule]:
            crossing[other].append(rule)
    while crossed:
        levels, uprights, waiting = [], [], [next(iter(crossed))]
        while waiting:
            if (rule := waiting.pop()) in crossed:
                levels.append(rule)
                for other in filter(crossing.__contains__, crossed.pop(rule)):
                    uprights.append(other)
                    waiting += crossing.pop(other)
        yield levels, uprights


def _distinct(places: Iterable[float]) -> list[float]:
    ordered = sorted(places)
    return ordered[:1] + [place for before, place in pairwise(ordered) if place - before > NEAR + 1]


def _by_place(rules: Sequence[Rule], places: Sequence[float]) -> dict[float, list[Rule]]:
    found = defaultdict(list)
    for rule in rules:
        found[places[nearest(places, rule.at)]].append(rule)
    return found
