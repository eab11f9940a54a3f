"""What a workbook's styles do to a cell: its number format, its looks, and whether its text is live."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from konkyo.contract.findings import FindingKind
from konkyo.ingest.tables.number_formats import BUILT_IN
from konkyo.ingest.tables.office import BLACK, ON, WHITE, Package, name_of

_COLOURS = {
    **dict.fromkeys(("theme0", "indexed1", "indexed9"), WHITE),
    **dict.fromkeys(("theme1", "indexed0", "indexed8", "indexed64", "auto1", "autotrue"), BLACK),
}


class Font(NamedTuple):
    ink: str = BLACK
    bold: bool = False
    struck: bool = False

    def unseen(self, fill: str, ground: str) -> FindingKind | None:
        """`ground` is the colour behind a cell with no fill, if that is known."""
        if self.ink == (fill or ground):
            return "hidden" if self.ink == WHITE else "covered"
        return "struck" if self.struck else None


class Style(NamedTuple):
    code: str = ""
    font: Font = Font()
    fill: str = ""
    look: int = 0
    """Equal for styles that are as bold and of one fill. 0 for a plain cell."""


PLAIN = Style()
Runs = list[tuple[str, Font | None]]
"""Text that is set in several fonts. A run with none has the cell's."""


class Styles:
    def __init__(self, package: Package) -> None:
        self.cells: dict[str, Style] = {}
        self.striking: set[str] = set()
        """The conditional formats that strike out."""
        looks = {(False, ""): 0, (False, WHITE): 0}
        for root in package.related(package.main, "styles"):
            own = root.iterfind("{*}numFmts/{*}numFmt")
            codes = BUILT_IN | {int(each.attrib["numFmtId"]): each.attrib["formatCode"] for each in own}
            fonts = dict(enumerate(map(_font, root.iterfind("{*}fonts/{*}font"))))
            fills = dict(enumerate(map(_fill, root.iterfind("{*}fills/{*}fill"))))
            for index, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
                font, fill = fonts.get(int(style.get("fontId", 0)), Font()), fills.get(int(style.get("fillId", 0)), "")
                look = looks.setdefault((font.bold, fill), len(looks))
                self.cells[str(index)] = Style(codes.get(int(style.get("numFmtId", 0)), ""), font, fill, look)
            conditional = enumerate(root.iterfind("{*}dxfs/{*}dxf"))
            self.striking = {str(at) for at, each in conditional if any(_font(font).struck for font in each)}
        self.shared: dict[str, Runs] = {}
        for part in package.parts(package.main, "sharedStrings"):
            if re.search(rb"[<:]rPr", package.archive.read(part)):
                self.shared |= {str(at): runs for at, each in enumerate(package.xml(part)) if (runs := runs_of(each))}


def runs_of(text: Element) -> Runs:
    return [
        (run.findtext("{*}t") or "", next(map(_font, run.iterfind("{*}rPr")), None)) for run in text.iterfind("{*}r")
    ]


def _font(font: Element) -> Font:
    flags = {name_of(each) for each in font if each.get("val", "1") in ON}
    return Font(_colour(font.find("{*}color")) or BLACK, "b" in flags, "strike" in flags)


def _fill(fill: Element) -> str:
    if fill.find("{*}gradientFill") is not None:
        return "gradient"
    return _colour(fill.find("{*}patternFill[@patternType='solid']/{*}fgColor"))


def _colour(colour: Element | None) -> str:
    if colour is None:
        return ""
    name = "".join(key + value for key, value in colour.attrib.items() if key != "tint" or float(value))
    return _COLOURS.get(name) or colour.get("rgb", "")[-6:].upper() or name
