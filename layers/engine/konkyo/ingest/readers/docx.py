"""Word documents. An element that the walk does not know is entered, so that its text is read and not lost."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from konkyo.contract.entries import Entry
from konkyo.contract.findings import FindingKind
from konkyo.ingest.drawings import BULLET, graphics, is_blank_box
from konkyo.ingest.equations import eq_field, equation
from konkyo.ingest.passages.blocks import TICKED, UNTICKED
from konkyo.ingest.passages.grids import WIDEST_SPAN
from konkyo.ingest.passages.numbering import division
from konkyo.ingest.passages.parts import Box, Paragraph, Part, lines_of, tabulated, words
from konkyo.ingest.readers import markup
from konkyo.ingest.readers.documents import Converted
from konkyo.ingest.readers.docx_numbering import Numbering, Styles, W, shade_of, value
from konkyo.ingest.readers.docx_runs import CHARACTERS, Look, field_value
from konkyo.ingest.readers.docx_symbols import in_font, symbol
from konkyo.ingest.report import Report
from konkyo.ingest.tables.confined import confined
from konkyo.ingest.tables.office import ON, WHITE, Package, chosen, name_of

_NOTES = ("footnote", "endnote")


def read(name: str, data: bytes, report: Report) -> list[Entry]:
    return confined(_convert, name, data).entries(name, report)


def _convert(name: str, data: bytes) -> Converted:
    package = Package(name, data)
    walk = _Walk(package)
    for kind in ("header", "footer"):
        for margin in package.related(package.main, kind):
            if any(map(str.isalpha, text := _plain(margin))):
                walk.report.add("running", kind, text)
    return Converted(walk.markdown(), walk.report, walk.plain)


def _plain(element: Element) -> str:
    return "\n".join("".join(each.text or "" for each in run.iterfind(f"{W}t")) for run in element.iter(f"{W}r"))


@dataclass
class _Text:
    """A paragraph, while it is read."""

    style: str | None
    ground: str
    pieces: list[str] = field(default_factory=list)
    bold: bool = True
    after: list[Part] = field(default_factory=list)
    """The text boxes and charts that are anchored in it."""
    covered: bool = False


class _Walk:
    """What it leaves out it also clears from the tree, so that the rest can be compared with the passages."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._root = package.xml(package.main)
        self._styles = Styles(package.related(package.main, "styles"))
        self._numbering = Numbering(package.related(package.main, "numbering"), self._styles)
        self._notes = {
            (kind, note.get(f"{W}id")): note
            for kind in _NOTES
            for root in package.related(package.main, f"{kind}s")
            for note in root
        }
        self._marks: dict[Element, str] = {}
        self._note_texts: list[str] = []
        self._codes: list[str | None] = []
        """That of each open field, until its result begins."""
        self._article, self._count = "", 0
        self.report = Report()
        self.plain: list[tuple[str, str]] = []

    def markdown(self) -> str:
        is_painted = self._root.find(f"{W}background") is not None or any(
            each.get("behindDoc") in ON for each in self._root.iterfind(".//{*}anchor")
        )
        parts: list[Part] = []
        for element in (each for body in self._root.iterfind(f"{W}body") for each in self._shown(body)):
            parts += self._block(element, "" if is_painted else WHITE)
            self.plain += ((self._place, text) for text in _plain(element).split("\n") if text)
        return "\n\n".join((markup.document(parts), *self._note_texts))

    @property
    def _place(self) -> str:
        return self._article or f"paragraph {self._count}"

    def _leave(self, element: Element, kind: FindingKind | None = None) -> None:
        if kind and (text := "".join(element.itertext())).strip():
            self.report.add(kind, self._place, text)
        element.clear()

    def _shown(self, parent: Element) -> Iterator[Element]:
        """Its children, with those of wrappers such as content controls in their place."""
        for element in parent:
            match name_of(element):
                case "del" | "moveFrom":
                    self._leave(element, "aside")
                case "AlternateContent":
                    element[:] = [chosen(element)]
                    yield from self._shown(element[0])
                case "sdt" if value(element, "sdtPr/showingPlcHdr") in ON or _is_contents(element):
                    self._leave(element)
                case "sdt" if (state := element.find(f"{W}sdtPr/{{*}}checkbox/{{*}}checked")) is not None:
                    for glyph in element.findall(f".//{W}t")[:1] or element.findall(f".//{W}sym")[:1]:
                        glyph.tag, glyph.text = f"{W}t", TICKED if set(state.attrib.values()) & set(ON) else UNTICKED
                    yield from self._shown(element)
                case "sdt" | "sdtContent" | "customXml" | "ins" | "moveTo" | "smartTag" | "hyperlink":
                    yield from self._shown(element)
                case name if not name.endswith("Pr"):
                    yield element

    def _blocks(self, parent: Element, ground: str) -> list[Part]:
        return [part for element in self._shown(parent) for part in self._block(element, ground)]

    def _block(self, element: Element, ground: str) -> list[Part]:
        if element.tag == f"{W}p":
            return self._paragraph(element, ground)
        if element.tag == f"{W}tbl":
            return self._table(element, ground)
        if element.tag == f"{W}altChunk":
            self.report.add("missing", self._place)
        return self._blocks(element, ground)

    def _paragraph(self, paragraph: Element, ground: str) -> list[Part]:
        self._count += 1
        styles, settings = self._styles, paragraph.find(f"{W}pPr")
        text = _Text(value(settings, "pStyle"), styles.shade(paragraph) or ground)
        had_text = bool(_plain(paragraph).strip())
        self._inline(paragraph, text)
        self._codes = [None] * len(self._codes)  # A field that is never ended must not swallow the document.
        written = re.sub("[ \t\xa0]+", " ", "".join(text.pieces).replace("\xad", "")).strip()
        mark = Look(Element("") if settings is None else settings, text.style, styles)
        is_counted = mark.get("vanish") not in ON and not mark.get("del")
        label = self._numbering.next(paragraph) if is_counted else None
        if label and written and not label.bullet:
            written = f"{label.text}{' ' if label.text.isascii() else '　'}{written}"
        if part := division(written):
            self._article = part.label
        if text.covered or re.fullmatch(r"toc \d", styles.name(paragraph)):
            self._leave(paragraph, "covered" if text.covered else None)
            return []
        lines = lines_of(written, bold=text.bold)
        outline = styles.outline_level(paragraph)
        # Regulations often give whole provisions a heading's style, for its numbering.
        level = 1 if styles.name(paragraph) == "title" else outline and min(outline, 5) + 1
        if level and "。" not in written:
            return [Paragraph(lines, level=level)] * (had_text or bool(lines)) + text.after
        listed = (label.level + 1, BULLET) if label and label.bullet else (0, None)
        return [Paragraph(lines, *listed)] * bool(lines) + text.after

    def _inline(self, parent: Element, text: _Text) -> None:
        for element in self._shown(parent):
            if element.tag == f"{W}r":
                self._run(element, text)
            elif name_of(element) in ("oMath", "oMathPara"):
                text.pieces.append(equation(element))
                text.bold = False
            elif element.tag == f"{W}fldSimple" and (shown := _computed(element.get(f"{W}instr", ""))):
                text.pieces.append(shown)
            else:
                self._inline(element, text)

    def _run(self, run: Element, text: _Text) -> None:
        look = Look(run, text.style, self._styles)
        kind = look.unseen(text.ground)
        start = len(text.pieces)
        for element in self._shown(run):
            name = name_of(element)
            if name == "fldChar":
                self._field(element, text)
            elif kind:
                self._leave(element, kind)
            elif name == "instrText" and self._codes:
                self._codes[-1] = (self._codes[-1] or "") + (element.text or "")
            elif any(code is not None for code in self._codes):
                self._leave(element)
            elif name == "t":
                text.pieces.append(in_font(element.text or "", look.get("rFonts", "ascii")))
            else:
                self._other(name, element, text)
        if kind:
            del text.pieces[start:]
        elif (written := "".join(text.pieces[start:])).strip() and not written.startswith("[^"):
            text.bold &= look.get("b") in ON
            if look.get("vertAlign") == "superscript" and written.strip().isdecimal():
                text.pieces.insert(start, "^")
            if "\ufffd" in written:
                self.report.add("doubtful", self._place, written)

    def _other(self, name: str, element: Element, text: _Text) -> None:
        if name in CHARACTERS:
            text.pieces.append(CHARACTERS[name])
        elif name == "sym":
            text.pieces.append(symbol(element.get(f"{W}font", ""), int(element.get(f"{W}char", "20"), 16)))
        elif name == "ruby":
            element[:] = element.findall(f"{W}rubyBase")
            self._inline(element, text)
        elif name == "commentReference":
            self.report.add("aside", self._place)
        elif (note := self._notes.get((name.removesuffix("Reference"), element.get(f"{W}id")))) is not None:
            text.pieces.append(self._mark(note))
        elif name in ("drawing", "pict", "object"):
            self._drawing(element, text)

    def _field(self, mark: Element, text: _Text) -> None:
        kind = mark.get(f"{W}fldCharType")
        if kind == "begin":
            text.pieces.append(field_value(mark))
            self._codes.append("")
        elif self._codes:
            text.pieces.append(_computed(self._codes[-1] or ""))
            self._codes[-1:] = [None] * (kind == "separate")

    def _mark(self, note: Element) -> str:
        if note not in self._marks:
            self._marks[note], count = f"[^{len(self._marks) + 1}]", self._count
            if written := words(self._blocks(note, WHITE)):
                self._note_texts.append(f"{self._marks[note]}: {markup.escape(written)}")
            else:
                self._marks[note] = ""
            self._count = count
            self.plain.append((self._place, _plain(note)))
        return self._marks[note]

    def _drawing(self, drawing: Element, text: _Text) -> None:
        if any(each.get("hidden") in ON for each in drawing.iterfind("*/{*}docPr")):
            return self._leave(drawing, "hidden")
        for box in _text_boxes(drawing):
            text.after += self._blocks(box, "")
        text.after += graphics(self._package, self._package.main, drawing, self.report, self._place)
        if drawing.find(".//{*}imagedata") is not None:
            self.report.add("picture", self._place)
        if _is_cover(drawing):
            # Only a layout shows what lies under it. Word anchors a shape in the paragraph that it is drawn over.
            text.covered = True
            self.report.add("covered", self._place)
            self.report.add("doubtful", self._place)
        return None

    def _table(self, table: Element, ground: str) -> list[Part]:
        style = value(table, "tblPr/tblStyle")
        ground = "" if self._styles.has(style, f".//{W}shd") else shade_of(table.find(f"{W}tblPr")) or ground
        looks = table.find(f"{W}tblPr/{W}tblLook")
        first_row = looks is not None and (looks.get(f"{W}firstRow") in ON or int(looks.get(f"{W}val", "0"), 16) & 0x20)
        headed = bool(first_row) and self._styles.has(style, f"{W}tblStylePr[@{W}type='firstRow']")
        rows: list[list[Box]] = []
        merging: dict[int, tuple[list[Box], int]] = {}
        for row in (each for each in self._shown(table) if each.tag == f"{W}tr"):
            if value(row, "trPr/del") or value(row, "trPr/hidden") in ON:
                self._leave(row, "aside" if value(row, "trPr/del") else "hidden")
                continue
            column = min(int(value(row, "trPr/gridBefore") or 0), WIDEST_SPAN)
            boxes, above, merging = [Box([], columns=column)] * bool(column), merging, {}
            header = value(row, "trPr/tblHeader") in ON or (headed and not rows)
            for cell in (each for each in self._shown(row) if each.tag == f"{W}tc"):
                span, shade = int(value(cell, "tcPr/gridSpan") or 1), shade_of(cell.find(f"{W}tcPr"))
                if value(cell, "tcPr/vMerge") not in (None, "restart") and column in above:
                    top, at = merging[column] = above[column]
                    top[at] = top[at]._replace(rows=top[at].rows + 1)
                elif value(cell, "tcPr/hMerge") not in (None, "restart") and boxes:
                    boxes[-1] = boxes[-1]._replace(columns=boxes[-1].columns + span)
                else:
                    merging[column] = boxes, len(boxes)
                    boxes.append(Box(self._blocks(cell, shade or ground), header, 1, span, shade.replace(WHITE, "")))
                column += span
            rows.append(boxes)
        return tabulated(rows)


def _computed(code: str) -> str:
    """The text of a field that stores no result."""
    keyword, _, rest = code.strip().partition(" ")
    return eq_field(rest.strip()) if keyword.upper() == "EQ" else ""


def _is_contents(control: Element) -> bool:
    return value(control, "sdtPr/docPartObj/docPartGallery") == "Table of Contents"


def _text_boxes(element: Element) -> Iterator[Element]:
    for child in element:
        yield from [child] if child.tag == f"{W}txbxContent" else _text_boxes(child)


def _is_cover(drawing: Element) -> bool:
    """Whether it is an empty black or white box in front of the text."""
    anchor = drawing.find("{*}anchor[{*}wrapNone]")
    if anchor is None or anchor.get("behindDoc") in ON:
        return False
    return any(map(is_blank_box, anchor.iterfind(".//{*}graphicData/{*}wsp")))
