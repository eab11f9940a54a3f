"""Drawings that are part of the text: lines through it, tick boxes, blanks to fill in, and fraction bars."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from konkyo.ingest.readers.pdf.geometry import NEAR, Box, Finder
from konkyo.ingest.readers.pdf.lines import RUN_GAP, text_of
from konkyo.ingest.readers.pdf.parts import WHITE, Letter, Shape, Stroke, Style
from konkyo.ingest.readers.pdf.rulings import Rule

_REACH = 20
"""No line through a letter is further than this from its middle."""
_TICKS = frozenset("xX×✓✔✕✗✘レ●•■")
_BOX_SIDES = (6.5, 22)


def struck(finder: Finder[Letter], stroke: Stroke, shapes: Sequence[Shape]) -> list[Letter]:
    box = stroke.box
    if box.width <= max(box.height, 1.5):
        return []
    crossed = [letter for letter in finder.within(box.grown(0, _REACH)) if _is_through(box.y, letter)]
    # A label may stand on a patch that interrupts the line.
    patches = [shape for shape in shapes if shape.kind == "fill" and shape.depth > stroke.depth] if crossed else []
    return [letter for letter in crossed if not any(patch.box.holds(letter.box) for patch in patches)]


def close_up(letters: Sequence[Letter], struck: Collection[Letter]) -> None:
    """Widens the neighbours of struck letters over them, so that their room is taken for no space or column."""
    for before, letter in pairwise(letters):
        if before in struck and _is_beside(before, letter):
            letter.box, letter.spaced = letter.box._replace(left=before.box.left), letter.spaced or before.spaced
    for after, letter in pairwise(reversed(letters)):
        if after in struck and _is_beside(letter, after):
            letter.box = letter.box._replace(right=after.box.right)


def _is_beside(left: Letter, right: Letter) -> bool:
    size = left.style.size
    return (
        abs(left.box.y - right.box.y) < size / 2 and left.box.left <= right.box.left < left.box.right + RUN_GAP * size
    )


def _is_through(y: float, letter: Letter) -> bool:
    return letter.box.top + 0.27 * letter.box.height < y < letter.box.bottom - 0.24 * letter.box.height


def tick_boxes(finder: Finder[Letter], shapes: Sequence[Shape]) -> Iterator[tuple[Letter, list[Letter]]]:
    """Small squares and rings on a line of text, each with the letters that tick it."""
    small = Finder(shape for shape in shapes if max(shape.box.width, shape.box.height) < _BOX_SIDES[1])
    taken: set[Shape] = set()
    for shape in sorted(small.within(Box(-1e9, -1e9, 1e9, 1e9)), key=lambda shape: -shape.box.area):
        box = shape.box
        if shape in taken or shape.kind == "picture" or box.width < _BOX_SIDES[0] or abs(box.width - box.height) > 1.5:
            continue
        taken.update(parts := small.within(box))
        inside = finder.within(box)
        beside = [letter for letter in finder.within(box.grown(500, 0)) if letter not in inside]
        if not beside or any(letter.text not in _TICKS for letter in inside):
            continue
        marks = [part for part in parts if part.box.area < 0.75 * box.area]
        outlines = [part for part in parts if part.kind == "outline" and part not in marks]
        # A cross from corner to corner is two more outlines as large as the box.
        is_ticked = bool(inside or marks or len(outlines) > 2)
        if not is_ticked and (not outlines or any(_is_coloured(part) for part in parts)):
            continue
        label = min(beside, key=lambda letter: abs(letter.box.x - box.x))
        is_alone = abs(label.box.x - box.x) > 2.5 * label.style.size
        text = "☒" if is_ticked else "○" if shape.curved and is_alone else "☐"
        place = box._replace(top=label.box.top, bottom=label.box.bottom)
        yield Letter(text, place, Style(label.style.size), spaced=True), inside


def _is_coloured(shape: Shape) -> bool:
    """As a bullet or the key to a chart is."""
    return shape.kind == "fill" and min(shape.colour or WHITE) < 190


def blank(finder: Finder[Letter], rule: Rule) -> Letter | None:
    """A line to write on, in a line of text."""
    room = Box(rule.start, rule.at - 10, rule.end, rule.at)
    beside = finder.within(room.grown(20, 0))
    if not beside or finder.within(room) or any(_is_through(rule.at, letter) for letter in beside):
        return None
    return Letter("＿＿", room._replace(top=beside[0].box.top, bottom=beside[0].box.bottom), beside[0].style)


def fraction(finder: Finder[Letter], rule: Rule) -> tuple[Letter, list[Letter]] | None:
    """A bar with text above it, below it and level with it, as one line, and the letters that this stands for."""
    bar = Box(rule.start, rule.at, rule.end, rule.at)
    beside = [letter for letter in finder.within(bar.grown(36, _REACH)) if _is_through(rule.at, letter)]
    if not beside:
        return None
    size = beside[0].style.size
    above = finder.within(bar.grown(NEAR, 0)._replace(top=rule.at - 1.5 * size))
    below = finder.within(bar.grown(NEAR, 0)._replace(bottom=rule.at + 1.5 * size))
    if not above or not below:
        return None
    terms = (text if text.isalnum() else f"({text})" for text in map(text_of, (above, below)))
    box = bar._replace(top=beside[0].box.top, bottom=beside[0].box.bottom)
    return Letter(f"({' ÷ '.join(terms)})", box, Style(size), spaced=True), above + below
