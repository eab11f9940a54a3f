"""What is painted on a page besides text, and in which order."""

import ctypes
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from pypdfium2 import raw

from konkyo.ingest.readers.pdf.geometry import NEAR, Box
from konkyo.ingest.readers.pdf.parts import Colour, Shape, Stroke

Handle = Any
"""PDFium's pointer to an object."""

_DEEPEST = 16


class Drawings:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self.page = page
        self.box = Box(0, 0, *page.get_size())
        self.to_shown = _to_shown(page)
        self.handles: list[Handle] = []
        """Every object, text included. Its index is its depth."""
        self.texts: dict[int, int] = {}
        """The depth of each text object, by its address."""
        self.clipped: set[int] = set()
        """The depths of text that lies outside the area to which it is clipped."""
        self.layers: dict[bytes, set[int]] = {}
        """The depths of the text in each layer that can be switched off, by the layer's name."""
        self.shapes: list[Shape] = []
        self.strokes: list[Stroke] = []
        count = raw.FPDFPage_CountObjects(page.raw)
        self._walk([raw.FPDFPage_GetObject(page.raw, at) for at in range(count)], self.to_shown, [], 0)
        self.pictured = sum(shape.box.area for shape in self.shapes if shape.kind == "picture") / self.box.area
        """The share of the page that pictures take."""
        self._active = set(range(len(self.handles)))

    def show(self, depths: set[int] | None = None) -> None:
        """Switches off every other object, or with None switches all on again."""
        wanted = set(range(len(self.handles))) if depths is None else depths
        for depth in self._active ^ wanted:
            raw.FPDFPageObj_SetIsActive(self.handles[depth], depth in wanted)
        self._active = wanted

    def _walk(self, handles: list[Handle], outer: pdfium.PdfMatrix, clips: list[Box], nesting: int) -> None:
        for handle in handles:
            kind, depth = raw.FPDFPageObj_GetType(handle), len(self.handles)
            if kind == raw.FPDF_PAGEOBJ_FORM and nesting < _DEEPEST:
                inner = [raw.FPDFFormObj_GetObject(handle, at) for at in range(raw.FPDFFormObj_CountObjects(handle))]
                self._walk(inner, _matrix(handle).multiply(outer), [*clips, *_clips(handle, outer)], nesting + 1)
                continue
            self.handles.append(handle)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self.texts[address(handle)] = depth
                for layer in _layers(handle):
                    self.layers.setdefault(layer, set()).add(depth)
                if any(_is_outside(_bounds(handle, outer), clip) for clip in (*clips, *_clips(handle, outer))):
                    self.clipped.add(depth)
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self._path(handle, _matrix(handle).multiply(outer), depth)
            else:
                self._area(
                    Shape("picture" if kind == raw.FPDF_PAGEOBJ_IMAGE else "fill", _bounds(handle, outer), depth)
                )

    def _path(self, handle: Handle, matrix: pdfium.PdfMatrix, depth: int) -> None:
        is_filled, is_stroked, pen = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
        raw.FPDFPath_GetDrawMode(handle, is_filled, is_stroked)
        raw.FPDFPageObj_GetStrokeWidth(handle, pen)
        fill = colour_of(handle, raw.FPDFPageObj_GetFillColor) if is_filled.value else None
        ink = colour_of(handle, raw.FPDFPageObj_GetStrokeColor) if is_stroked.value else None
        half = pen.value * abs(complex(matrix.a, matrix.b)) / 2
        segments = (raw.FPDFPath_GetPathSegment(handle, at) for at in range(raw.FPDFPath_CountSegments(handle)))
        for points in _figures(segments, matrix):
            box = _around(points)
            curved = any(kind == raw.FPDF_SEGMENT_BEZIERTO for _, _, kind in points)
            if fill:
                self._area(Shape("fill", box, depth, fill, curved))
            if ink and half > NEAR:
                self.shapes.append(Shape("fill", box.grown(half, half), depth, ink, curved))
            elif ink:
                if min(box.width, box.height) >= NEAR:
                    self.shapes.append(Shape("outline", box, depth, ink, curved))
                sides = (Box.between(*a[:2], *b[:2]) for a, b in pairwise(points) if b[2] == raw.FPDF_SEGMENT_LINETO)
                self.strokes += [Stroke(side, depth) for side in sides if min(side.width, side.height) < NEAR]

    def _area(self, shape: Shape) -> None:
        """A table's borders are often thin filled shapes."""
        if min(shape.box.width, shape.box.height) < NEAR:
            self.strokes.append(Stroke(shape.box, shape.depth))
        else:
            self.shapes.append(shape)


def address(handle: Handle) -> int:
    return ctypes.addressof(handle.contents) if handle else 0


def colour_of(handle: Handle, get: Callable[..., int]) -> Colour | None:
    """None if it is wholly transparent."""
    red, green, blue, alpha = channels = [ctypes.c_uint(value) for value in (0, 0, 0, 255)]
    get(handle, *channels)
    return (red.value, green.value, blue.value) if alpha.value else None


def shown(matrix: pdfium.PdfMatrix, left: float, bottom: float, right: float, top: float) -> Box:
    return Box(*matrix.on_rect(left, bottom, right, top))


def _to_shown(page: pdfium.PdfPage) -> pdfium.PdfMatrix:
    left, bottom, right, top = page.get_bbox()
    by_rotation = {
        0: (1, 0, 0, -1, -left, top),
        90: (0, 1, 1, 0, -bottom, -left),
        180: (-1, 0, 0, 1, right, -bottom),
        270: (0, -1, -1, 0, top, right),
    }
    return pdfium.PdfMatrix(*by_rotation[page.get_rotation()])


def _matrix(handle: Handle) -> pdfium.PdfMatrix:
    raw.FPDFPageObj_GetMatrix(handle, matrix := raw.FS_MATRIX())
    return pdfium.PdfMatrix.from_raw(matrix)


def _bounds(handle: Handle, matrix: pdfium.PdfMatrix) -> Box:
    raw.FPDFPageObj_GetBounds(handle, *(sides := [ctypes.c_float() for _ in range(4)]))
    return shown(matrix, *(side.value for side in sides))


def _clips(handle: Handle, matrix: pdfium.PdfMatrix) -> Iterator[Box]:
    clip = raw.FPDFPageObj_GetClipPath(handle)
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        count = raw.FPDFClipPath_CountPathSegments(clip, path)
        if figures := _figures((raw.FPDFClipPath_GetPathSegment(clip, path, at) for at in range(count)), matrix):
            yield Box.around(map(_around, figures))


def _layers(handle: Handle) -> Iterator[bytes]:
    for index in range(raw.FPDFPageObj_CountMarks(handle)):
        mark, name, size = raw.FPDFPageObj_GetMark(handle, index), (ctypes.c_ushort * 128)(), ctypes.c_ulong()
        raw.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), size)
        if name[:3] == [*b"OC\0"]:
            raw.FPDFPageObjMark_GetParamStringValue(mark, b"Name", name, ctypes.sizeof(name), size)
            yield bytes(name)


def _is_outside(box: Box, clip: Box) -> bool:
    return box.left >= clip.right or box.right <= clip.left or box.top >= clip.bottom or box.bottom <= clip.top


def _figures(segments: Iterator[Handle], matrix: pdfium.PdfMatrix) -> list[list[tuple[float, float, int]]]:
    """The points of each unbroken part of a path, with how each is reached."""
    figures: list[list[tuple[float, float, int]]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for segment in segments:
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if (kind := raw.FPDFPathSegment_GetType(segment)) == raw.FPDF_SEGMENT_MOVETO or not figures:
            figures.append([])
        figures[-1].append((*matrix.on_point(x.value, y.value), kind))
    return [points for points in figures if len(points) > 1]


def _around(points: list[tuple[float, float, int]]) -> Box:
    xs, ys, _ = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))
