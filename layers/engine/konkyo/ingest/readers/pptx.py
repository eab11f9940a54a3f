"""PowerPoint. Each slide is a section under its title, and is cited by its number."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from konkyo.contract.entries import Entry
from konkyo.ingest.drawings import colour_of, fill_of, graphics, is_blank_box, is_hidden, paragraphs
from konkyo.ingest.passages.parts import Box, Paragraph, Part, lines_of, tabulated, words
from konkyo.ingest.readers import markup
from konkyo.ingest.readers.documents import Converted
from konkyo.ingest.report import Report
from konkyo.ingest.tables.confined import confined
from konkyo.ingest.tables.limits import MAX_PAGES, over
from konkyo.ingest.tables.office import ON, WHITE, Package, chosen, link_of, name_of
from konkyo.ingest.tables.shapes import is_label

_TITLES = ("title", "ctrTitle")
_MARGINS = ("ftr", "hdr", "dt", "sldNum")


class Area(NamedTuple):
    left: float = 0
    top: float = 0
    width: float = 0
    height: float = 0

    def holds(self, other: "Area") -> bool:
        """Whether the middle of the other lies in it."""
        across, down = other.left + other.width / 2 - self.left, other.top + other.height / 2 - self.top
        return 0 < across < self.width and 0 < down < self.height

    def meets(self, other: "Area") -> bool:
        return all(self[at] <= other[at] + other[at + 2] and other[at] <= self[at] + self[at + 2] for at in (0, 1))


class Shape(NamedTuple):
    element: Element
    area: Area
    role: str
    """What it is a placeholder for, if it is one."""


def read(name: str, data: bytes, report: Report) -> list[Entry]:
    return confined(_convert, name, data).entries(name, report)


def _convert(name: str, data: bytes) -> Converted:
    package = Package(name, data)
    deck, files = package.xml(package.main), package.parts_by_id(package.main, "slide")
    slides = [files[link_of(each)] for each in deck.iterfind("{*}sldIdLst/{*}sldId")]
    if len(slides) > MAX_PAGES:
        raise over(name, f"more than {MAX_PAGES:,} slides")
    page = next(
        (Area(0, 0, int(size.attrib["cx"]), int(size.attrib["cy"])) for size in deck.iterfind("{*}sldSz")), None
    )
    report, layouts = Report(), dict[str, Element]()
    plain: list[tuple[str, str]] = []
    texts, pages, line = [], [], 1
    for number, part in enumerate(slides, 1):
        slide = _Slide(package, part, layouts, report, f"slide {number}")
        parts = slide.parts(page, first=number == 1)
        texts.append(f"{markup.document(parts)}\n\n")
        pages.append((line, (line := line + texts[-1].count("\n")) - 1))
        plain += ((f"slide {number}", each.text or "") for each in slide.root.iterfind(".//{*}t"))
    return Converted("".join(texts), report, plain, pages=tuple(pages))


class _Slide:
    """What it leaves out it also clears from the tree, so that the rest can be compared with the passages."""

    def __init__(self, package: Package, part: str, layouts: dict[str, Element], report: Report, place: str) -> None:
        self._package, self._part, self._report, self._place = package, part, report, place
        self.root = package.xml(part)
        own = package.parts(part, "slideLayout")
        inherited = own + [master for layout in own for master in package.parts(layout, "slideMaster")]
        layouts.update((each, package.xml(each)) for each in inherited if each not in layouts)
        self._layouts = [layouts[each] for each in inherited]

    def parts(self, page: Area | None, *, first: bool) -> list[Part]:
        notes = (
            shape for each in self._package.related(self._part, "notesSlide") for shape in each.iterfind(".//{*}sp")
        )
        if any(_role(shape) == "body" and _text(shape) for shape in notes) or self._package.parts(
            self._part, "comments"
        ):
            self._report.add("aside", self._place)
        if self.root.get("show", "1") not in ON:
            self._report.add("hidden", self._place)
            self.root.clear()
            return []
        shapes = [
            shape for tree in self.root.iterfind("{*}cSld/{*}spTree") for shape in self._shapes(tree, Area(0, 0, 1, 1))
        ]
        moving = {each.get("spid") for each in self.root.iterfind("{*}timing//{*}spTgt")}
        covers = [(at, shape.area) for at, shape in enumerate(shapes) if _is_cover(shape, moving)]
        title = Paragraph([], level=2)
        found: list[tuple[Area, list[Part]]] = []
        for at, shape in enumerate(shapes):
            if is_hidden(shape.element) or (page and not page.meets(shape.area)) or shape.role in _MARGINS:
                if shape.role != "sldNum" and (text := _text(shape.element)):
                    self._report.add("running" if shape.role in _MARGINS else "hidden", self._place, text)
                shape.element.clear()
            elif parts := self._read(
                shape, [area for above, area in covers if above > at], self._ground(shapes[:at], shape)
            ):
                if shape.role in _TITLES and not title.lines:
                    title = Paragraph(lines_of(words(parts)), level=1 if first and shape.role == "ctrTitle" else 2)
                else:
                    found.append((shape.area, parts))
        return [title, *_in_reading_order(found)]

    def _shapes(self, group: Element, scale: Area) -> Iterator[Shape]:
        """From back to front. `scale` holds the offsets and factors from the group's measures to the slide's."""
        for element in group:
            name = name_of(element)
            if name == "AlternateContent":
                element[:] = [chosen(element)]
                yield from self._shapes(element[0], scale)
            elif name == "grpSp" and not is_hidden(element):
                frame = element.find("{*}grpSpPr/{*}xfrm")
                outer, inner = _scaled(_area(frame, "off", "ext"), scale), _area(frame, "chOff", "chExt")
                across, down = (outer[at] / inner[at] if inner[at] else scale[at] for at in (2, 3))
                inside = Area(outer.left - inner.left * across, outer.top - inner.top * down, across, down)
                yield from self._shapes(element, inside)
            elif name in ("sp", "pic", "graphicFrame", "grpSp"):
                frames = (each.find(path) for each in self._models(element) for path in ("{*}spPr/{*}xfrm", "{*}xfrm"))
                frame = next((each for each in frames if each is not None), None)
                yield Shape(element, _scaled(_area(frame, "off", "ext"), scale), _role(element))

    def _models(self, element: Element) -> Iterator[Element]:
        """The shape, then the placeholders that it takes its position from."""
        yield element
        if (own := element.find("*/{*}nvPr/{*}ph")) is not None:
            key = f"[@idx='{int(own.attrib['idx'])}']" if "idx" in own.attrib else ""
            for layout in self._layouts[:1] if key else ():
                yield from layout.iterfind(f".//{{*}}ph{key}/../../..")
            role = _role(element).replace("ctrTitle", "title")
            for layout in self._layouts:
                yield from (
                    each for each in layout.iterfind(".//{*}sp") if _role(each).replace("ctrTitle", "title") == role
                )

    def _ground(self, behind: Sequence[Shape], shape: Shape) -> str:
        """The colour behind a shape's text, if it is certain. A theme may paint the slide in any way."""
        fills = (shape.element.find(path) for path in ("{*}spPr/{*}solidFill", "{*}spPr/{*}gradFill", "{*}style"))
        if any(each is not None for each in fills) and shape.element.find("{*}spPr/{*}noFill") is None:
            return fill_of(shape.element)
        if shape.role or any(each.area.meets(shape.area) and not each.role for each in behind):
            return ""
        decorations = (each for layout in self._layouts for each in layout.iterfind("{*}cSld/{*}spTree/*[{*}spPr]"))
        if not all(map(_role, decorations)) or any(
            each.find("{*}clrMap[@bg1='dk1']") is not None for each in self._layouts
        ):
            return ""
        grounds = (each.find("{*}cSld/{*}bg/*") for each in (self.root, *self._layouts))
        ground = next((each for each in grounds if each is not None), None)
        return (
            WHITE if ground is None else colour_of(ground.find("{*}solidFill/*" if name_of(ground) == "bgPr" else "*"))
        )

    def _read(self, shape: Shape, covers: Sequence[Area], ground: str) -> list[Part]:
        element = shape.element
        if (table := element.find(".//{*}tbl")) is not None:
            return self._table(table, shape.area, covers)
        # Which of its lines lie under a box only a layout shows, so none is read.
        if _text(element) and self._is_covered(element, shape.area, covers):
            return []
        if name_of(element) == "pic":
            self._report.add("picture", self._place)
        body = element.find("{*}txBody")
        bulleted = shape.role == "body" and body is not None and len(body.findall("{*}p[{*}r]")) > 1
        return [
            *paragraphs(body, self._report, self._place, bulleted=bulleted, ground=ground),
            *graphics(self._package, self._part, element, self._report, self._place),
        ]

    def _is_covered(self, element: Element, area: Area, covers: Sequence[Area]) -> bool:
        if is_covered := any(cover.holds(area) or area.holds(cover) for cover in covers):
            self._report.add("covered", self._place)
            element[:] = []
        return is_covered

    def _table(self, table: Element, area: Area, covers: Sequence[Area]) -> list[Part]:
        headed = any(each.get("firstRow") in ON for each in table.iterfind("{*}tblPr"))
        widths = [int(column.get("w", 0)) for column in table.iterfind("{*}tblGrid/{*}gridCol")]
        rows: list[list[Box]] = []
        top = area.top
        for row in table.iterfind("{*}tr"):
            rows.append([])
            left, height = area.left, int(row.get("h", 0))
            for cell, width in zip(row.iterfind("{*}tc"), widths, strict=False):
                if cell.get("hMerge") in ON or cell.get("vMerge") in ON:
                    cell.clear()
                else:
                    self._is_covered(cell, Area(left, top, width, height), covers)
                    shade = colour_of(cell.find("{*}tcPr/{*}solidFill/*"))
                    parts = paragraphs(cell.find("{*}txBody"), self._report, self._place, ground=shade)
                    spans = int(cell.get("rowSpan", 1)), int(cell.get("gridSpan", 1))
                    rows[-1].append(Box(parts, headed and len(rows) == 1, *spans, shade))
                left += width
            top += height
        return tabulated(rows)


def _role(shape: Element) -> str:
    placeholder = shape.find("*/{*}nvPr/{*}ph")
    return "" if placeholder is None else placeholder.get("type", "body").replace("obj", "body")


def _text(shape: Element) -> str:
    return "".join(each.text or "" for each in shape.iterfind(".//{*}t")).strip()


def _area(frame: Element | None, corner: str, size: str) -> Area:
    given = {name_of(each): each.attrib for each in (() if frame is None else frame)}
    measures = ((corner, "x"), (corner, "y"), (size, "cx"), (size, "cy"))
    return Area(*(int(given.get(name, {}).get(key, 0)) for name, key in measures))


def _scaled(area: Area, scale: Area) -> Area:
    left, top, across, down = scale
    return Area(left + area.left * across, top + area.top * down, area.width * across, area.height * down)


def _is_cover(shape: Shape, moving: set[str | None]) -> bool:
    """A box that is animated gives way on a click."""
    is_still = all(each.get("id") not in moving for each in shape.element.iterfind("*/{*}cNvPr"))
    return is_still and is_blank_box(shape.element) and not is_hidden(shape.element)


def _in_reading_order(shapes: Sequence[tuple[Area, list[Part]]]) -> Iterator[Part]:
    """Row by row, but a row of labels above a row of texts is read column by column."""
    rows: list[list[tuple[Area, list[Part]]]] = []
    for area, parts in sorted(shapes, key=lambda shape: shape[0].top):
        if not rows or area.top > rows[-1][0][0].top + min(rows[-1][0][0].height, area.height) / 2:
            rows.append([])
        rows[-1].append((area, parts))
    ordered = [[parts for _, parts in sorted(row, key=lambda shape: shape[0].left)] for row in rows]
    for upper, lower in pairwise([*ordered, []]):
        if len(upper) == len(lower) > 1 and all(map(_is_label, upper)) and not all(map(_is_label, lower)):
            for label, parts in zip(upper, lower, strict=True):
                yield from (Paragraph(lines_of(words(label)), level=3), *parts)
            lower.clear()
        elif len(upper) > 1 and all(map(_is_label, upper[:-1])) and len(upper[-1]) == 1 and _is_text(upper[-1]):
            yield Paragraph(lines_of(" | ".join(map(words, upper))))
        else:
            yield from (part for parts in upper for part in parts)


def _is_text(parts: Sequence[Part]) -> bool:
    return all(isinstance(part, Paragraph) for part in parts)


def _is_label(parts: Sequence[Part]) -> bool:
    return len(parts) == 1 and _is_text(parts) and is_label(words(parts))
