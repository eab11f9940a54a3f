"""The letters that a PDF's pages show, with their places."""

import ctypes
import re
from collections.abc import Iterator
from functools import cached_property

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from pypdfium2 import raw

from konkyo.base.errors import BadInput
from konkyo.ingest.readers.documents import too_long
from konkyo.ingest.readers.pdf_lines import Char, Page, Style, page_of
from konkyo.ingest.readers.pdf_rulings import Box, Rulings
from konkyo.ingest.tables.limits import MAX_DOCUMENT_CHARS, MAX_PAGES, over

_SMALLEST_POINTS = 2
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


def read_pages(name: str, data: bytes) -> list[Page]:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise BadInput(f"{name}: the file is locked with a password. Save a copy without one.") from None
        raise
    if len(document) > MAX_PAGES:
        raise over(name, f"more than {MAX_PAGES:,} pages")
    pages, count = [], 0
    for page in document:
        reader = _PageReader(page)
        if (count := count + reader.count) > MAX_DOCUMENT_CHARS:
            raise too_long(name)
        pages.append(reader.read())
        page.close()
    return pages


class _PageReader:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page
        self._text = page.get_textpage()
        self._styles: dict[int, Style] = {}
        self.count: int = self._text.count_chars()

    def read(self) -> Page:
        left, bottom, right, top = self._page.get_bbox()
        chars = [
            char
            for char in self._chars()
            if char.text == " "
            or (char.box[2] >= left and char.box[0] <= right and char.box[3] >= bottom and char.box[1] <= top)
        ]
        pictures = (box for kind, box in self._drawings if kind == raw.FPDF_PAGEOBJ_IMAGE)
        scanned = sum((r - l) * (t - b) for l, b, r, t in pictures) > (right - left) * (top - bottom) / 2  # noqa: E741
        # Text recognition lays its reading, unpainted, over the picture of a page.
        chars = [char for char in chars if char.text == " " or (char.style.seen and (char.style.painted or scanned))]
        return page_of(chars, (left, bottom, right, top), Rulings(self._page), scanned)

    @cached_property
    def _drawings(self) -> list[tuple[int, Box]]:
        """Pictures and coloured areas: what white text can be seen against."""
        return [
            (drawn.type, drawn.get_bounds())
            for drawn in self._page.get_objects(max_depth=1)
            if drawn.type != raw.FPDF_PAGEOBJ_TEXT and (drawn.type != raw.FPDF_PAGEOBJ_PATH or not _is_white(drawn.raw))
        ]

    def _chars(self) -> Iterator[Char]:
        handle, box = self._text.raw, raw.FS_RECTF()
        for index in range(self.count):
            code = raw.FPDFText_GetUnicode(handle, index)
            text = chr(code) if code < 0x110000 else "\ufffd"
            if text in "\r\n":
                continue
            if text.isspace():
                yield Char(" ", (0, 0, 0, 0), Style(0, bold=False, seen=True, painted=True))
                continue
            raw.FPDFText_GetLooseCharBox(handle, index, box)
            place = (box.left, box.bottom, box.right, box.top)
            run = raw.FPDFText_GetTextObject(handle, index)
            key = ctypes.cast(run, ctypes.c_void_p).value or 0
            if key not in self._styles:
                self._styles[key] = self._style(index, run, place)
            # PDFium gives the hyphen at the end of a line as 2.
            yield Char("-" if code in (2, 0xFFFE) else text if code >= 32 else "\ufffd", place, self._styles[key])

    def _style(self, index: int, run: object, place: Box) -> Style:
        matrix, font = raw.FS_MATRIX(), ctypes.create_string_buffer(256)
        raw.FPDFText_GetMatrix(self._text.raw, index, matrix)
        raw.FPDFText_GetFontInfo(self._text.raw, index, font, len(font), None)
        size = abs(raw.FPDFText_GetFontSize(self._text.raw, index)) * abs(complex(matrix.a, matrix.b))
        mode = raw.FPDFTextObj_GetTextRenderMode(run)
        bold = mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE or bool(re.search(rb"Bold|Black|Heavy|-W[6-9]", font.value))
        # Slanted across the page, it is a watermark.
        seen = size >= _SMALLEST_POINTS and min(abs(matrix.a), abs(matrix.b)) < 0.3 * max(abs(matrix.a), abs(matrix.b))
        if seen and mode == raw.FPDF_TEXTRENDERMODE_FILL and _is_white(run):
            x, y = (place[0] + place[2]) / 2, (place[1] + place[3]) / 2
            seen = any(box[0] <= x <= box[2] and box[1] <= y <= box[3] for _, box in self._drawings)
        return Style(
            round(size, 1),
            bold,
            seen,
            mode not in _UNPAINTED,
            bool(re.search(rb"Wingdings|Dingbats|Symbol", font.value)),
        )


def _is_white(drawn: object) -> bool:
    red, green, blue, alpha = colour = [ctypes.c_uint() for _ in range(4)]
    return bool(raw.FPDFPageObj_GetFillColor(drawn, *colour)) and (
        min(red.value, green.value, blue.value) > 250 or not alpha.value
    )
