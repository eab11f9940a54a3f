"""A PDF's pages, with only what a reader of them sees."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from pypdfium2 import raw

from konkyo.base.errors import BadInput
from konkyo.ingest.readers.documents import too_long
from konkyo.ingest.readers.pdf import recognition
from konkyo.ingest.readers.pdf.annotations import Annotations
from konkyo.ingest.readers.pdf.drawings import Drawings
from konkyo.ingest.readers.pdf.geometry import Box, Finder
from konkyo.ingest.readers.pdf.layout import Layout, Sheet, make_level
from konkyo.ingest.readers.pdf.letters import SLANTED, in_drawing_order, letters_of
from konkyo.ingest.readers.pdf.lines import as_one, text_of
from konkyo.ingest.readers.pdf.parts import BLACK, WHITE, Letter, Page, is_garbled
from konkyo.ingest.readers.pdf.visibility import SCANNED, Unseen, is_blacked, unseen_of, without
from konkyo.ingest.report import Report
from konkyo.ingest.tables.limits import MAX_DOCUMENT_CHARS, MAX_PAGES, MAX_RECOGNISED_PAGES, over

_LABEL_CHARS = 200
"""A page of pictures with less typed on it may be a scan with a label."""
_STAMP_CHARS = 40
"""With less than this, such as a date or a page number, it has no text of its own."""
_SMALLEST_PICTURE = 0.03
"""As a share of the page. A smaller one is a logo or an icon."""


@dataclass
class Pages:
    read: list[Page] = field(default_factory=list)
    recognised: list[int] = field(default_factory=list)
    unread: list[int] = field(default_factory=list)
    """Scans whose text was not recognised."""
    attempts: int = 0
    """How many pages have been put to text recognition."""
    report: Report = field(default_factory=Report)


def read_pages(name: str, data: bytes) -> Pages:
    document = _open(name, data)
    pages, count = Pages(), 0
    if raw.FPDFDoc_GetAttachmentCount(document.raw) > 0:
        pages.report.add("hidden", "attached files")
    # A change may be saved by adding it to the end. A file for the web, or from Word, has a second end anyway.
    if data.count(b"%%EOF") > 1 + (b"/Linearized" in data[:1024]) + (b"/XRefStm" in data):
        pages.report.add("hidden", "earlier saves of the file")
    for number, source in enumerate(document, 1):
        text = source.get_textpage()
        if (count := count + text.count_chars()) > MAX_DOCUMENT_CHARS:
            raise too_long(name)
        drawings = Drawings(source)
        letters = letters_of(drawings, text.raw)
        pages.read.append(_PageReader(name, number, drawings, letters, pages).read())
        source.close()
    return pages


def _open(name: str, data: bytes) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise BadInput(f"{name}: the file is locked with a password. Save a copy without one.") from None
        raise
    if len(document) > MAX_PAGES:
        raise over(name, f"more than {MAX_PAGES:,} pages")
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        raise BadInput(f"{name}: it is a dynamic (XFA) form, whose pages hold no text. Print it to a new PDF.")
    document.init_forms()
    return document


class _PageReader:
    def __init__(self, name: str, number: int, drawings: Drawings, letters: list[Letter], pages: Pages) -> None:
        self._name, self._drawings, self._letters, self._pages = name, drawings, letters, pages
        self._page = Page(number, drawings.box)
        sizes = Counter(letter.style.size for letter in letters)
        self._annotations = Annotations(drawings, max(sizes, key=sizes.__getitem__, default=10))

    def read(self) -> Page:
        self._leave_out_unseen()
        self._apply_annotations()
        self._read_pictures()
        if is_garbled("".join(letter.text for letter in self._letters)):
            self._pages.report.add("doubtful", self._page.place)
        if self._letters:
            strokes = self._drawings.strokes + self._annotations.strokes
            # A field's own border is no tick box.
            fields = self._annotations.fields
            shapes = [shape for shape in self._drawings.shapes if not any(box.holds(shape.box) for box in fields)]
            sheet = Sheet(self._page, self._letters, strokes, shapes, list(self._under(self._annotations.struck)))
            make_level(sheet, self._pages.report)
            self._page.flow = Layout(sheet, self._pages.report).flow()
        return self._page

    def _leave_out_unseen(self) -> None:
        report, place = self._pages.report, self._page.place
        unseen = self._unseen()
        if (concealed := {*unseen.hidden, *unseen.covered}) and self._add_overprinted(concealed):
            unseen = self._unseen()
        if unseen.recognised:
            self._note_recognised()
        if unseen.hidden or self._annotations.has_hidden:
            report.add("hidden", place)
        if unseen.covered:
            report.add("covered", place)
        blacked = {letter for letter, cover in unseen.covered.items() if is_blacked(cover)}
        self._letters = without(self._letters, {*unseen.hidden, *unseen.covered}, blacked)
        if slanted := [letter for letter in self._letters if letter.style.turns == SLANTED]:
            report.add("running", place, as_one(slanted).text)
            self._letters = without(self._letters, set(slanted))

    def _unseen(self) -> Unseen:
        return unseen_of(self._drawings, self._letters, self._annotations.covers, self._annotations.redacted)

    def _add_overprinted(self, concealed: set[Letter]) -> bool:
        """PDFium drops a letter that lies on an equal one, as the 1 of 1,500 does where that is typed over 1,000."""
        depths = {letter.style.depth for letter in concealed}
        self._drawings.show(set(range(len(self._drawings.handles))) - depths)
        text = self._drawings.page.get_textpage()
        self._drawings.show()
        others = [letter for letter in letters_of(self._drawings, text.raw) if letter.style.depth not in depths]
        own = [letter for letter in self._letters if letter.style.depth in depths]
        if has_more := len(own) + len(others) > len(self._letters):
            self._letters = in_drawing_order(own + others)
        return has_more

    def _apply_annotations(self) -> None:
        annotations, report, place = self._annotations, self._pages.report, self._page.place
        if annotations.has_comments:
            report.add("aside", place)
        if marked := list(self._under(annotations.markings)):
            report.add("doubtful", place, text_of(marked))
        # A field lies over the line or box that is printed for it.
        printed = {
            letter
            for letter in self._under([box.grown(box.height, 0) for box in annotations.fields])
            if letter.text in "_＿.…☐□○"
        }
        self._letters = without(self._letters, printed) + annotations.letters

    def _read_pictures(self) -> None:
        number = self._page.number
        if number in self._pages.recognised:
            return
        # Text may also have been turned into outlines.
        is_drawn = sum(shape.curved for shape in self._drawings.shapes) > max(50, 2 * len(self._letters))
        is_scan = is_drawn or (self._drawings.pictured > SCANNED and len(self._letters) < _LABEL_CHARS)
        if is_scan and self._has_patches():
            self._pages.report.add("covered", self._page.place)
        if is_scan and recognition.is_installed() and self._pages.attempts < MAX_RECOGNISED_PAGES:
            self._pages.attempts += 1
            typed = Finder(self._letters)
            found = [
                letter
                for letter in recognition.recognise(self._name, self._drawings.page)
                if not typed.within(letter.box)
            ]
            if found:
                self._letters += found
                self._note_recognised()
                return
        if (is_drawn or self._drawings.pictured > 0.5) and len(self._letters) < _STAMP_CHARS:
            self._pages.unread.append(number)
        if is_scan or self._drawings.pictured > _SMALLEST_PICTURE:
            self._pages.report.add("picture", self._page.place)

    def _has_patches(self) -> bool:
        """Whether something is laid over a picture, which still holds what is under it."""
        shapes = self._drawings.shapes
        first = next((shape.depth for shape in shapes if shape.kind == "picture"), math.inf)
        is_patched = any(
            shape.depth > first and shape.colour in (BLACK, WHITE) for shape in shapes if shape.kind == "fill"
        )
        return is_patched or bool(self._annotations.covers)

    def _note_recognised(self) -> None:
        self._pages.recognised.append(self._page.number)
        self._pages.report.add("recognised", self._page.place)

    def _under(self, boxes: list[Box]) -> Iterator[Letter]:
        finder = Finder(self._letters if boxes else ())
        return (letter for box in boxes for letter in finder.within(box))
