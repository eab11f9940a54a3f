"""Which letters a reader sees.

A shape's bounds only raise a suspicion, as it may be transparent, hollow or clipped. Rendering it settles the matter.
Letters are rendered only to test a layer, so the rest does not depend on the fonts that are installed.
"""

import ctypes
import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from pypdfium2 import raw  # type: ignore[import-untyped]

from konkyo.ingest.readers.pdf.drawings import Drawings
from konkyo.ingest.readers.pdf.geometry import Box, Finder
from konkyo.ingest.readers.pdf.parts import BLACK, WHITE, Colour, Letter, Shape, Style

BLACKED_OUT = "█"
"""Stands for what was blacked out, so that the rest of the sentence is not taken for the whole."""
SCANNED = 0.25
"""A page may be a scan if pictures take more than this share of it."""
_SMALLEST_POINTS = 2
_ALIKE = 24
"""Colours that differ by less, in every channel, cannot be told apart."""
_GREY = (120, 130, 140)
_MOST_PIXELS = 1200
"""Of a rendering's longer side."""


class _Rendering:
    def __init__(self, drawings: Drawings, area: Box, paper: Colour, *, annotations: bool = False) -> None:
        self._scale = min(1, _MOST_PIXELS / max(drawings.box))
        width, height = (math.ceil(side * self._scale) for side in drawings.box[2:])
        self._left, self._top = max(0, int(area.left * self._scale)), max(0, int(area.top * self._scale))
        self._width = max(1, min(width, math.ceil(area.right * self._scale)) - self._left)
        self._height = max(1, min(height, math.ceil(area.bottom * self._scale)) - self._top)
        self._pixels = bytearray(4 * self._width * self._height)
        buffer = (ctypes.c_ubyte * len(self._pixels)).from_buffer(self._pixels)
        bitmap = raw.FPDFBitmap_CreateEx(self._width, self._height, raw.FPDFBitmap_BGRx, buffer, 4 * self._width)
        flags = raw.FPDF_ANNOT if annotations else 0
        # A highlighter blends only with what is on the page, so the paper has to be.
        sheet = raw.FPDFPageObj_CreateNewRect(*drawings.page.get_bbox()[:2], max(drawings.box), max(drawings.box))
        raw.FPDFPageObj_SetFillColor(sheet, *paper, 255)
        raw.FPDFPath_SetDrawMode(sheet, raw.FPDF_FILLMODE_WINDING, False)
        raw.FPDFPage_InsertObjectAtIndex(drawings.page.raw, sheet, 0)
        raw.FPDF_RenderPageBitmap(bitmap, drawings.page.raw, -self._left, -self._top, width, height, 0, flags)
        raw.FPDFPage_RemoveObject(drawings.page.raw, sheet)
        raw.FPDFPageObj_Destroy(sheet)
        raw.FPDFBitmap_Destroy(bitmap)

    @property
    def is_blank(self) -> bool:
        return all(len(set(self._pixels[channel::4])) == 1 for channel in range(3))

    def samples(self, box: Box) -> Iterator[Colour]:
        """At nine points of the box."""
        for down in (0.3, 0.5, 0.7):
            for across in (0.25, 0.5, 0.75):
                x = min(max(0, int((box.left + across * box.width) * self._scale) - self._left), self._width - 1)
                y = min(max(0, int((box.top + down * box.height) * self._scale) - self._top), self._height - 1)
                blue, green, red = self._pixels[(at := 4 * (y * self._width + x)) : at + 3]
                yield red, green, blue


class Unseen(NamedTuple):
    hidden: set[Letter]
    covered: dict[Letter, Colour]
    """With the colour that is seen in the place of each."""
    recognised: set[Letter]
    """Text recognition lays its reading under the picture of a page, or unpainted over it."""


def unseen_of(drawings: Drawings, letters: Sequence[Letter], covers: Sequence[Box], redacted: Sequence[Box]) -> Unseen:
    """`covers` are the places of annotations, and `redacted` those that are marked to be blacked out."""
    page, finder = drawings.box, Finder(letters)
    covered: dict[Letter, Colour] = {}
    unpainted = {letter for letter in letters if not letter.style.painted}
    recognised: set[Letter] = set()
    for shape in drawings.shapes:
        inside = finder.within(shape.box) if shape.kind != "outline" else []
        under = _opaque(drawings, [letter for letter in inside if letter.style.depth < shape.depth], {shape.depth})
        if shape.kind == "picture" and 2 * shape.box.area > page.area:
            recognised.update(under)
        else:
            covered |= under
        if shape.kind == "picture" and drawings.pictured > SCANNED:
            recognised.update(unpainted.intersection(inside))
    covered |= _opaque(drawings, [letter for box in covers for letter in finder.within(box)], set())
    covered |= {letter: BLACK for box in redacted for letter in finder.within(box)}
    blended = _blended(drawings, finder, recognised)
    covered |= {letter: ink for letter, ink in blended.items() if is_blacked(ink)}
    recognised -= covered.keys()
    cut_away = drawings.clipped | _switched_off(drawings)
    drawings.show()
    lost = {
        letter
        for letter in letters
        if letter.style.size < _SMALLEST_POINTS or letter.style.depth in cut_away or not page.holds(letter.box)
    }
    return Unseen((lost | unpainted | blended.keys()) - recognised - covered.keys(), covered, recognised)


def _switched_off(drawings: Drawings) -> set[int]:
    """The depths of text in layers that are not shown. PDFium tells that only by drawing nothing."""
    depths: set[int] = set()
    for layer in drawings.layers.values():
        drawings.show(layer)
        if _Rendering(drawings, drawings.box, _GREY).is_blank:
            depths |= layer
    return depths


def _opaque(drawings: Drawings, letters: Sequence[Letter], depths: set[int]) -> dict[Letter, Colour]:
    """The letters over which these objects, or with none the annotations, look the same on white paper as on black."""
    if not letters:
        return {}
    area = Box.around(letter.box for letter in letters)
    drawings.show(depths)
    light, dark = (_Rendering(drawings, area, paper, annotations=not depths) for paper in (WHITE, BLACK))
    found = {}
    for letter in letters:
        pairs = zip(light.samples(letter.box), dark.samples(letter.box), strict=True)
        if len(colours := [one for one, other in pairs if _alike(one, other)]) >= 6:
            found[letter] = colours[len(colours) // 2]
    return found


def _blended(drawings: Drawings, finder: Finder[Letter], recognised: Collection[Letter]) -> dict[Letter, Colour]:
    """Letters of the colour of what is behind them, and recognised ones where the scan is black."""
    grounds = [Shape("fill", drawings.box, -1, WHITE), *(shape for shape in drawings.shapes if shape.kind == "fill")]
    inks = {
        letter: ink
        for shape in grounds
        for letter in finder.within(shape.box)
        if (ink := letter.style.colour) and letter.style.depth > shape.depth and _alike(ink, shape.colour)
    } | dict.fromkeys(recognised, BLACK)
    if not inks:
        return {}
    drawings.show(set(range(len(drawings.handles))).difference(drawings.texts.values()))
    ground = _Rendering(drawings, Box.around(letter.box for letter in inks), WHITE)
    return {letter: ink for letter, ink in inks.items() if all(_alike(ink, at) for at in ground.samples(letter.box))}


def without(letters: Sequence[Letter], unseen: Collection[Letter], blacked: Collection[Letter] = ()) -> list[Letter]:
    kept: list[Letter] = []
    for is_unseen, group in groupby(letters, unseen.__contains__):
        if not is_unseen:
            kept += group
            continue
        for _, line in groupby((letter for letter in group if letter in blacked), lambda letter: round(letter.box.y)):
            first, *rest = line
            box = Box.around(letter.box for letter in (first, *rest))
            kept.append(
                replace(first, text=BLACKED_OUT, box=box, style=Style(first.style.size, turns=first.style.turns))
            )
    return kept


def is_blacked(cover: Colour) -> bool:
    return max(cover) < 160


def _alike(one: Colour, other: Colour | None) -> bool:
    return other is not None and max(abs(one[0] - other[0]), abs(one[1] - other[1]), abs(one[2] - other[2])) < _ALIKE
