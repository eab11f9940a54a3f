"""Places on a page, in points from its top left corner as it is shown."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

NEAR = 3
"""Lines that are closer than this are one."""
MARGIN = 0.12
"""The share of a page's height in which running headers and footers stand."""


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> Self:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @classmethod
    def between(cls, x: float, y: float, other_x: float, other_y: float) -> Self:
        return cls(min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y))

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    def holds(self, other: "Box") -> bool:
        """Whether the middle of the other is in it."""
        return self.left <= other.x <= self.right and self.top <= other.y <= self.bottom

    def grown(self, across: float, down: float) -> "Box":
        return Box(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def turned(self, page: "Box") -> "Box":
        """Its place once the page is given a quarter turn to the left, so that what ran down it runs to the right."""
        return Box(self.top, page.right - self.right, self.bottom, page.right - self.left)


class Placed(Protocol):
    @property
    def box(self) -> Box: ...


P = TypeVar("P", bound=Placed)


class Finder(Generic[P]):
    """Finds things by their place."""

    def __init__(self, things: Iterable[P]) -> None:
        self._things = sorted(things, key=lambda thing: thing.box.y)
        self._heights = [thing.box.y for thing in self._things]

    def within(self, box: Box) -> list[P]:
        level = self._things[bisect_left(self._heights, box.top) : bisect_right(self._heights, box.bottom)]
        return [thing for thing in level if box.left <= thing.box.x <= box.right]


def gutters(boxes: Iterable[Box]) -> list[tuple[float, float]]:
    """The upright strips between the boxes that none of them touches."""
    found: list[tuple[float, float]] = []
    reach = None
    for box in sorted(boxes):
        if reach is not None and box.left > reach:
            found.append((reach, box.left))
        reach = box.right if reach is None else max(reach, box.right)
    return found


def nearest(places: Sequence[float], place: float) -> int:
    """The index of the nearest of the sorted places."""
    at = bisect_left(places, place)
    return at - 1 if at == len(places) or (at and place - places[at - 1] < places[at] - place) else at
