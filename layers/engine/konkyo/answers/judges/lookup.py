"""The rows of a table, or the items of a list, that a question picks by their name or by a value in their range."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from konkyo.answers.judges.quotation import Range
from konkyo.contract.entries import Passage
from konkyo.language.concepts import concepts_of
from konkyo.language.numbers import Quantity
from konkyo.language.presence import bag, presence
from konkyo.language.question import Asked
from konkyo.language.ranges import amounts_in, bounds_of

Row = tuple[tuple[str, str], ...]

_SAME_WORD = 0.9
_LONGEST_NAME = 60
_FEWEST_ITEMS = 3
_ITEM = re.compile(r" {0,8}(?:[-*•・①-⑳]|[(（]?\d{1,2}[.)）]) ?(?P<name>[^:：(（–—　。…]{1,40}?)(?:[:：(（–—　…]|・・)")
_OPTION = re.compile(r"([☒☐])([^☒☐\n]*)")
_ALTERNATIVES = re.compile(r"[,、/・]| or |又は")


class Picked(NamedTuple):
    ranges: tuple[Range, ...] = ()
    """The passage without its other rows. Empty if none is picked."""
    rows: tuple[Row, ...] = ()
    in_range: bool = False
    out_of_range: bool = False
    """The rows have ranges of the asker's unit, and none holds their value."""


class Lookup:
    def __init__(self, asked: Asked) -> None:
        self._asked = asked
        self._said = asked.text if asked.fragment else f"{asked.situation} {asked.text}"

    @cached_property
    def _amounts(self) -> Sequence[Quantity]:
        return amounts_in(self._said)

    @cached_property
    def _words(self) -> frozenset[str]:
        mentioned = (*self._asked.concepts, *self._asked.setting)
        return bag(" ".join((self._said, *(word for each in mentioned for word in each.also))))

    def pick(self, passage: Passage) -> Picked:
        if not (rows := _rows_by_line(passage, passage.content.split("\n"))):
            return Picked()
        ranged = {at: fits for at, row in rows.items() if (fits := self._in_range(row)) is not None}
        marks = {at: ranged.get(at, False) + sum(map(self._is_named, _own(row, rows))) for at, row in rows.items()}
        best = max(marks.values(), default=0)
        kept = [at for at in rows if best and marks[at] == best and ranged.get(at, True)]
        if not kept or (self._asked.whole and not ranged):
            return Picked(out_of_range=bool(ranged) and not any(ranged.values()))
        return _only(passage, rows, kept)._replace(in_range=kept[0] in ranged)

    def _in_range(self, row: Row) -> bool | None:
        """None if the row has no range of a unit that the asker gives."""
        bounds = filter(None, (bounds_of(*cell) for cell in row)) if self._amounts else ()
        fits = [each.holds(amount) for each in bounds for amount in self._amounts if amount.unit == each.unit]
        return any(fits) if fits else None

    def _is_named(self, cell: tuple[str, str]) -> bool:
        """The question has every word of it. A bare figure or letter needs its header too."""
        header, value = cell
        names = [f"{header} {value}"] if len(value) < 3 and value.isascii() else _ALTERNATIVES.split(value)
        found = (concepts_of(name) for name in names if len(name) <= _LONGEST_NAME)
        return any(words and all(presence(word, self._words) >= _SAME_WORD for word in words) for words in found)


def only_rows_at(passage: Passage, cited: Sequence[Range]) -> Picked:
    """The rows that another judge has picked."""
    content = passage.content
    rows = _rows_by_line(passage, content.split("\n"))
    lines = [range(content.count("\n", 0, start), content.count("\n", 0, end) + 1) for start, end in cited]
    kept = [at for at in rows if any(at in each for each in lines)]
    return _only(passage, rows, kept) if kept else Picked()


def _only(passage: Passage, rows: dict[int, Row], kept: list[int]) -> Picked:
    lines = passage.content.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    ranges: list[Range] = []
    for at in (at for at in range(len(lines)) if at in kept or at not in rows):
        start = ranges.pop()[0] if ranges and ranges[-1][1] == starts[at] - 1 else starts[at]
        ranges.append((start, starts[at + 1] - 1))
    return Picked(tuple(ranges), tuple(rows[at] for at in kept if passage.cells))


def asks_of_an_unticked_box(asked: Asked, content: str) -> bool:
    """Some unticked option has a word of the question that no ticked one has."""
    options = _OPTION.findall(content)
    ticked, unticked = (bag(" ".join(text for mark, text in options if mark == box)) for box in "☒☐")
    return bool(options) and any(presence(each, unticked) > presence(each, ticked) for each in asked.concepts)


def _rows_by_line(passage: Passage, lines: list[str]) -> dict[int, Row]:
    if not passage.cells:
        if len(lines) < _FEWEST_ITEMS:
            return {}
        items = {at: (("", found["name"]),) for at, line in enumerate(lines) if (found := _ITEM.match(line))}
        return dict(items) if len(items) >= _FEWEST_ITEMS else {}
    written = {" | ".join(": ".join(filter(None, cell)) for cell in row): row for row in passage.cells}
    # A sheet's row is a passage of its own, with a cell a line.
    return {at: written[line] for at, line in enumerate(lines) if line in written} or {0: passage.cells[0]}


def _own(row: Row, rows: dict[int, Row]) -> list[tuple[str, str]]:
    """The cells that tell it from some other row."""
    return [cell for cell in row if len(rows) == 1 or any(cell not in other for other in rows.values())]
