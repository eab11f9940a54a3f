"""What lies on top of a page: a form's fields, typed boxes, markings and comments."""

import ctypes
from collections.abc import Callable, Iterator

from pypdfium2 import raw  # type: ignore[import-untyped]

from konkyo.ingest.readers.pdf.drawings import Drawings, Handle, shown
from konkyo.ingest.readers.pdf.geometry import Box
from konkyo.ingest.readers.pdf.parts import Letter, Stroke, Style, joined

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_PASSWORD = 1 << 13
_DRAWN = (raw.FPDF_ANNOT_LINE, raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_POLYLINE)
_MARKINGS = (*_DRAWN, raw.FPDF_ANNOT_CIRCLE, raw.FPDF_ANNOT_POLYGON, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_CARET)


class Annotations:
    def __init__(self, drawings: Drawings, size: float) -> None:
        """`size` is that of the page's text, which values are given so that they join the line that they stand in."""
        self._drawings = drawings
        self._style = Style(size, depth=len(drawings.handles))
        self.letters: list[Letter] = []
        self.strokes: list[Stroke] = []
        self.fields: list[Box] = []
        self.covers: list[Box] = []
        """Where something may hide the page."""
        self.struck: list[Box] = []
        self.redacted: list[Box] = []
        self.markings: list[Box] = []
        """Stamps and pen marks, which may change what the text under them means."""
        self.has_comments = self.has_hidden = False
        for index in range(raw.FPDFPage_GetAnnotCount(drawings.page.raw)):
            if annotation := raw.FPDFPage_GetAnnot(drawings.page.raw, index):
                self._read(annotation)
                raw.FPDFPage_CloseAnnot(annotation)

    def _read(self, annotation: Handle) -> None:
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            return
        raw.FPDFAnnot_GetRect(annotation, rect := raw.FS_RECTF())
        box = shown(self._drawings.to_shown, rect.left, rect.bottom, rect.right, rect.top)
        is_field = kind == raw.FPDF_ANNOT_WIDGET
        text = self._value(annotation) if is_field else _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        if raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN or not self._drawings.box.holds(box) or not box.width:
            self.has_hidden |= bool(text)
            return
        if is_field:
            self.fields.append(box)
        else:
            self.covers.append(box)
        is_typed = kind == raw.FPDF_ANNOT_FREETEXT and not raw.FPDFAnnot_HasKey(annotation, b"CL")
        if text and (is_field or is_typed):
            self._write(text, box)
        elif text or kind == raw.FPDF_ANNOT_FILEATTACHMENT:
            self.has_comments = True
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            self.struck += list(self._marked(annotation)) or [box]
        elif kind == raw.FPDF_ANNOT_REDACT:
            self.redacted += list(self._marked(annotation)) or [box]
        elif kind in _DRAWN and box.height < min(1.5 * self._style.size, box.width / 2):
            self.strokes.append(Stroke(box._replace(top=box.y, bottom=box.y), self._style.depth))
        elif kind in _MARKINGS:
            self.markings.append(box)

    def _write(self, text: str, box: Box) -> None:
        size = self._style.size
        y = box.y if box.height < 2.5 * size else box.top + 0.7 * size
        right = min(box.right, box.left + size * len(text))
        words = joined([" ".join(line.split()) for line in text.splitlines()])
        self.letters.append(Letter(words, Box(box.left, y - size / 2, right, y + size / 2), self._style, spaced=True))

    def _value(self, field: Handle) -> str:
        if not (form := self._drawings.page.formenv):
            return _string(raw.FPDFAnnot_GetStringValue, field, b"V")
        kind = raw.FPDFAnnot_GetFormFieldType(form.raw, field)
        if kind in _TICKED:
            return "☒" if raw.FPDFAnnot_IsChecked(form.raw, field) else "☐"
        if kind in _CHOSEN:
            options = range(raw.FPDFAnnot_GetOptionCount(form.raw, field))
            chosen = [at for at in options if raw.FPDFAnnot_IsOptionSelected(form.raw, field, at)]
            if chosen:
                return ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form.raw, field, at) for at in chosen)
        elif kind != raw.FPDF_FORMFIELD_TEXTFIELD:
            return ""
        value = _string(raw.FPDFAnnot_GetFormFieldValue, form.raw, field)
        if raw.FPDFAnnot_GetFormFieldFlags(form.raw, field) & _PASSWORD:
            self.has_hidden |= bool(value)
            return ""
        return value

    def _marked(self, annotation: Handle) -> Iterator[Box]:
        """A box for each line of the text that it marks."""
        for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
            raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad := raw.FS_QUADPOINTSF())
            xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
            yield shown(self._drawings.to_shown, min(xs), min(ys), max(xs), max(ys))


def _string(get: Callable[..., int], *arguments: object) -> str:
    size = get(*arguments, None, 0)
    get(*arguments, buffer := (ctypes.c_ushort * (size // 2 + 1))(), size)
    text = bytes(buffer).decode("utf-16-le", "replace")
    return "".join(character for character in text if character >= " " or character.isspace()).strip()
