"""What calamine does not tell of a workbook: number formats, hidden columns, and formulas with no result."""

from dataclasses import dataclass, field
from functools import cache
from xml.parsers import expat

from konkyo.base.errors import TooLarge
from konkyo.ingest.tables.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, over
from konkyo.ingest.tables.number_formats import BUILT_IN
from konkyo.ingest.tables.office import Package


@dataclass
class Layout:
    formats: dict[tuple[int, int], str] = field(default_factory=dict)
    """By row and column, from 0."""
    hidden: set[int] = field(default_factory=set)
    formulas: list[tuple[int, int]] = field(default_factory=list)
    """Those whose result cannot be empty, unless it was never worked out."""


class Layouts:
    def __init__(self, package: Package) -> None:
        self._package = package
        book, parts = package.xml(package.main), package.parts_by_id(package.main, "worksheet")
        self._parts = {
            sheet.attrib["name"]: parts[value]
            for sheet in book.iterfind("{*}sheets/{*}sheet")
            for key, value in sheet.attrib.items()
            if key.endswith("}id") and value in parts
        }
        self.from_1904 = any(each.get("date1904") in ("1", "true") for each in book.iterfind("{*}workbookPr"))
        self._formats: dict[str, str] = {}
        for styles in map(package.xml, package.parts(package.main, "styles")):
            own = styles.iterfind("{*}numFmts/{*}numFmt")
            codes = BUILT_IN | {int(each.attrib["numFmtId"]): each.attrib["formatCode"] for each in own}
            for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
                if code := codes.get(int(style.get("numFmtId", 0))):
                    self._formats[str(index)] = code

    def of(self, sheet: str, name: str) -> Layout:
        """Also checks the sheet's extent, as calamine gives room to every cell within it. `name` is for messages."""
        survey = _Survey(name, self._formats)
        parser = expat.ParserCreate()
        parser.StartElementHandler = survey.start
        with self._package.archive.open(self._parts[sheet]) as xml:
            parser.ParseFile(xml)
        return survey.layout


class _Survey:
    def __init__(self, name: str, formats: dict[str, str]) -> None:
        self.layout = Layout()
        self._name, self._formats = name, formats
        self._row = self._column = -1
        self._height = self._width = 0
        self._cell: dict[str, str] = {}

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c":
                self._cell = attributes
                self._column = _column(attributes["r"].rstrip("0123456789")) if "r" in attributes else self._column + 1
            case "v" | "is":
                self._fill()
            case "f" if self._cell.get("t", "n") == "n" and tag != "xm:f":
                self.layout.formulas.append((self._row, self._column))
            case "row":
                self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1
            case "col" if attributes.get("hidden") in ("1", "true"):
                self.layout.hidden.update(range(int(attributes["min"]) - 1, min(int(attributes["max"]), MAX_COLUMNS)))

    def _fill(self) -> None:
        self._height, self._width = max(self._height, self._row + 1), max(self._width, self._column + 1)
        if self._width > MAX_COLUMNS:
            raise TooLarge(f"{self._name}, row {self._row + 1}: more than {MAX_COLUMNS} columns.")
        if self._height > MAX_ROWS + 1:
            raise over(self._name, f"more than {MAX_ROWS:,} rows")
        if self._height * self._width > MAX_CELLS:
            raise over(self._name, f"more than {MAX_CELLS:,} cells")
        if self._cell.get("t", "n") in ("n", "d") and (code := self._formats.get(self._cell.get("s", "0"))):
            self.layout.formats[self._row, self._column] = code


@cache
def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters.upper()))) - 1
