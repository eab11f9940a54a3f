"""What lies over a sheet's cells: text boxes, boxes that cover them, and checkboxes."""

import html
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from konkyo.ingest.drawings import fill_of, graphics, is_blank_box, is_hidden, paragraphs
from konkyo.ingest.passages.blocks import TICKED, UNTICKED
from konkyo.ingest.passages.parts import Paragraph, words
from konkyo.ingest.report import Report
from konkyo.ingest.tables.limits import MAX_COLUMNS, MAX_ROWS
from konkyo.ingest.tables.office import Package, name_of
from konkyo.ingest.tables.workbook_layout import Layout, Place, Range

# In the unit of drawings.
_POINT, _CHARACTER = 12_700, 72_000
_USUAL_HEIGHT, _USUAL_WIDTH = 15, 8.43


class Drawings(NamedTuple):
    texts: list[tuple[int, str]]
    """Each with the number of the row that it starts on."""
    covered: list[Range]
    ticks: list[tuple[Place, str]]


def drawings_of(package: Package, sheet: str, layout: Layout, report: Report, place: str) -> Drawings:
    found = Drawings([], [], [])
    for part in package.parts(sheet, "drawing"):
        for anchor in package.xml(part):
            number = int(anchor.findtext("{*}from/{*}row") or 0) + 1
            at = f"{place}, row {number}"
            for shape in _shapes(anchor):
                if is_hidden(shape):  # So is the twin of each checkbox.
                    if shape.find(".//{*}compatExt") is None:
                        report.add("hidden", at)
                elif name_of(shape) == "pic" or shape.find(".//{*}chart") is not None:
                    report.add("picture", at)
                elif is_blank_box(shape) and anchor.find("{*}grpSp") is None:
                    found.covered.append(_under(anchor, layout))
                else:
                    parts = paragraphs(shape.find("{*}txBody"), report, at, ground=fill_of(shape))
                    parts += (
                        each for each in graphics(package, part, shape, report, at) if isinstance(each, Paragraph)
                    )
                    found.texts.extend([(number, "\n".join(words([each]) for each in parts))] * bool(parts))
    for part in package.parts(sheet, "vmlDrawing"):
        found.ticks.extend(_ticks(package.archive.read(part).decode(errors="replace")))
    if package.parts(sheet, "comments"):
        report.add("aside", place)
    return found


def _shapes(parent: Element) -> Iterator[Element]:
    for element in parent:
        if name_of(element) in ("sp", "pic", "graphicFrame") or is_hidden(element):
            yield element
        elif name_of(element) != "Fallback":
            yield from _shapes(element)


def _under(anchor: Element, layout: Layout) -> Range:
    return Range(
        _spanned(anchor, "row", "cy", lambda at: layout.heights.get(at, _USUAL_HEIGHT) * _POINT, MAX_ROWS),
        _spanned(anchor, "col", "cx", lambda at: layout.widths.get(at, _USUAL_WIDTH) * _CHARACTER, MAX_COLUMNS),
    )


def _spanned(anchor: Element, axis: str, extent: str, size: Callable[[int], float], most: int) -> range:
    """The rows or columns that a box is drawn over, apart from those that it only overlaps at their edge."""
    first, last, start, end = (
        int(anchor.findtext(f"{{*}}{corner}/{{*}}{axis}{offset}") or 0)
        for offset in ("", "Off")
        for corner in ("from", "to")
    )
    if (given := anchor.find("{*}ext")) is not None:
        last, end = first, start + int(given.attrib[extent])
        while end > size(last) and last < most:
            last, end = last + 1, end - int(size(last))
    if first == last:
        return range(first, first + 1)
    inner = range(first + (3 * start > 2 * size(first)), min(last, most) + (3 * end > size(last)))
    return inner or range(first, last + 1)


def _ticks(vml: str) -> Iterator[tuple[Place, str]]:
    """Excel's VML is often not well-formed XML."""
    for shape in vml.split("</v:shape>"):
        anchor = re.search(r"<x:Anchor>\s*+(\d+),\s*+\d+,\s*+(\d+),\s*+\d+,\s*+\d+,\s*+\d+,\s*+(\d+)", shape)
        if anchor and re.search('ObjectType="(?:Checkbox|Radio)"', shape):
            label = re.sub("<[^<>]*+>", "", shape.partition("<x:ClientData")[0])
            box = TICKED if re.search(r"<x:Checked>\s*+1", shape) else UNTICKED
            yield (
                ((int(anchor[2]) + int(anchor[3])) // 2, int(anchor[1])),
                " ".join((box, *html.unescape(label).split())),
            )
