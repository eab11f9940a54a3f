"""Every letter that a page holds, seen or not, in the order of drawing."""

import ctypes
import re
from typing import NamedTuple

from pypdfium2 import raw  # type: ignore[import-untyped]

from konkyo.ingest.readers.pdf.drawings import Drawings, Handle, address, colour_of
from konkyo.ingest.readers.pdf.geometry import Box
from konkyo.ingest.readers.pdf.parts import Letter, Style

SLANTED = -1
"""The `turns` of text that runs across the page at an angle, as a watermark does."""
_DESCENT = 0.15
"""Fonts differ much in the room that they claim, so every letter is taken to be as high as its size."""
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
# These fonts give their signs the codes of letters, or the same plus 0xF000. The longer name comes first.
_SIGNS = {
    rb"Wingdings[ -]?2": {0x4F: "✗", 0x50: "✓", 0x51: "☒", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0x2A: "☐", 0xA3: "☐"},
    rb"Wingdings(?![ -]?3)": {0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑", 0x78: "☒", 0x6F: "☐", 0xA8: "☐"},
}


class _Font(NamedTuple):
    bold: bool
    symbol: bool
    signs: dict[int, str]


def letters_of(drawings: Drawings, text: Handle) -> list[Letter]:
    letters = []
    styles: dict[int, tuple[Style, dict[int, str]]] = {}
    fonts: dict[int, _Font] = {}
    a, b, c, d, e, f = drawings.to_shown.get()
    rect, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    spaced = False
    for index in range(raw.FPDFText_CountChars(text)):
        code = raw.FPDFText_GetUnicode(text, index)
        # PDFium gives the hyphen at the end of a line as 2.
        character = "-" if code in (2, 0xFFFE) else chr(code) if code < 0x110000 else "\ufffd"
        if character.isspace() or not (run := raw.FPDFText_GetTextObject(text, index)):
            spaced = spaced or (character.isspace() and not raw.FPDFText_IsGenerated(text, index))
            continue
        raw.FPDFText_GetLooseCharBox(text, index, rect)
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        left, right = sorted((a * rect.left + c * rect.top + e, a * rect.right + c * rect.bottom + e))
        top, bottom = sorted((b * rect.left + d * rect.top + f, b * rect.right + d * rect.bottom + f))
        if (key := address(run)) not in styles:
            if (name := address(raw.FPDFTextObj_GetFont(run))) not in fonts:
                fonts[name] = _font(text, index)
            styles[key] = _style(drawings, text, index, run, fonts[name], bottom - top), fonts[name].signs
        style, signs = styles[key]
        if style.turns == 0:
            bottom = b * x.value + d * y.value + f + _DESCENT * style.size
            top = bottom - style.size
        elif style.turns == 1:
            left = a * x.value + c * y.value + e - _DESCENT * style.size
            right = left + style.size
        elif style.turns == 3:
            right = a * x.value + c * y.value + e + _DESCENT * style.size
            left = right - style.size
        character = signs.get(code % 0xF000, character) if character >= " " else "\ufffd"
        letters.append(Letter(character, Box(left, top, right, bottom), style, spaced=spaced))
        spaced = False
    return in_drawing_order(letters)


def in_drawing_order(letters: list[Letter]) -> list[Letter]:
    """PDFium sorts what stands at one height from left to right, which reverses vertical writing."""
    letters.sort(key=lambda letter: letter.style.depth)
    for order, letter in enumerate(letters):
        letter.order = order
    return letters


def _font(text: Handle, index: int) -> _Font:
    name = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(text, index, name, len(name), None)
    return _Font(
        bool(re.search(rb"Bold|Black|Heavy|-W[6-9]|CMBX", name.value)),
        bool(re.search(rb"Wingdings|Dingbats|Symbol", name.value)),
        next((signs for pattern, signs in _SIGNS.items() if re.search(pattern, name.value)), {}),
    )


def _style(drawings: Drawings, text: Handle, index: int, run: Handle, font: _Font, height: float) -> Style:
    raw.FPDFText_GetMatrix(text, index, matrix := raw.FS_MATRIX())
    to_shown, points = drawings.to_shown, raw.FPDFText_GetFontSize(text, index)
    along = complex(to_shown.a * matrix.a + to_shown.c * matrix.b, to_shown.b * matrix.a + to_shown.d * matrix.b)
    size = abs(points * (matrix.a * matrix.d - matrix.b * matrix.c)) / (abs(along) or 1)
    toward = [along.real, along.imag, -along.real, -along.imag]
    mode = raw.FPDFTextObj_GetTextRenderMode(run)
    colour = colour_of(run, raw.FPDFPageObj_GetFillColor)
    return Style(
        # A font of bitmaps may have a scale of its own.
        round(height if height > 5 * size else size, 1),
        font.bold or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE,
        toward.index(max(toward)) if max(toward) >= 0.95 * abs(along) else SLANTED,
        drawings.texts.get(address(run), len(drawings.handles)),
        colour if mode == raw.FPDF_TEXTRENDERMODE_FILL else None,
        mode not in _UNPAINTED and (colour is not None or mode != raw.FPDF_TEXTRENDERMODE_FILL),
        font.symbol,
    )
