"""The shapes, charts and diagrams that Word, Excel and PowerPoint share."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from konkyo.ingest.equations import equation
from konkyo.ingest.passages.blocks import Marker
from konkyo.ingest.passages.counters import counter_text
from konkyo.ingest.passages.parts import Box, Paragraph, Part, lines_of, tabulated, words
from konkyo.ingest.report import Report
from konkyo.ingest.tables.office import BLACK, ON, WHITE, Package, chosen, link_of, name_of

BULLET = Marker("bullet", 0, "- ")
_NUMBERINGS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "circle": "decimalEnclosedCircle",
}
_THEME = dict.fromkeys(("bg1", "lt1", "white"), WHITE) | dict.fromkeys(("tx1", "dk1", "black"), BLACK)
_THINNEST_BOX = 60_000
"""About five points. Anything thinner is a rule."""


def is_blank_box(shape: Element) -> bool:
    """Whether it is black or white, and empty, as what people draw over text is."""
    sizes = (int(size) for extent in shape.iterfind("{*}spPr/{*}xfrm/{*}ext") for size in extent.attrib.values())
    has_text = any((each.text or "").strip() for each in shape.iterfind(".//{*}t"))
    return fill_of(shape) in (BLACK, WHITE) and not has_text and all(not 0 < size < _THINNEST_BOX for size in sizes)


def fill_of(shape: Element) -> str:
    """The colour of a shape that nothing shows through."""
    if shape.find("{*}spPr/{*}custGeom") is not None or shape.find("{*}spPr/{*}noFill") is not None:
        return ""
    outline = shape.find("{*}spPr/{*}prstGeom")
    if outline is not None and outline.get("prst") not in ("rect", "roundRect", "flowChartProcess"):
        return ""
    own = shape.find("{*}spPr/{*}solidFill/*")
    styled = shape.find("{*}style/{*}fillRef[@idx!='0']/*") if shape.find("{*}spPr/{*}gradFill") is None else None
    return colour_of(styled if own is None else own)


def colour_of(colour: Element | None) -> str:
    if colour is None or any(int(each.get("val", "0").rstrip("%")) < 90_000 for each in colour.iterfind("{*}alpha")):
        return ""
    name = colour.get("lastClr") or colour.get("val", "")
    tints = "".join(each.get("val", "") for each in colour if name_of(each) != "alpha")
    return _THEME.get(name, name.upper()) + tints


def is_hidden(shape: Element) -> bool:
    return any(each.get("hidden") in ON for each in shape.iterfind("*/{*}cNvPr"))


def paragraphs(
    body: Element | None, report: Report, place: str, *, bulleted: bool = False, ground: str = ""
) -> list[Paragraph]:
    """Of a shape's text, which is on the colour `ground`. What is reported is cleared from the tree."""
    found: list[Paragraph] = []
    counts: Counter[int] = Counter()
    for paragraph in () if body is None else body.iterfind("{*}p"):
        runs = list(_runs(paragraph, report, place, ground))
        if not (text := "".join(text for text, _ in runs).strip()):
            continue
        level = next((int(each.get("lvl", 0)) for each in paragraph.iterfind("{*}pPr")), 0)
        counts = Counter({at: count for at, count in counts.items() if at <= level})
        is_item = paragraph.find("{*}pPr/{*}buChar") is not None or (
            bulleted and paragraph.find("{*}pPr/{*}buNone") is None
        )
        if (numbering := paragraph.find("{*}pPr/{*}buAutoNum")) is not None:
            counts[level] += 1
            text = f"{_label(numbering, counts[level])} {text}"
            is_item = False
        lines = lines_of(text, bold=all(bold for text, bold in runs if text.strip()))
        found.append(Paragraph(lines, level + 1, BULLET) if is_item else Paragraph(lines))
    return found


def _label(numbering: Element, count: int) -> str:
    kind = numbering.get("type", "")
    style = next((style for start, style in _NUMBERINGS.items() if kind.startswith(start)), "decimal")
    text = counter_text(style, int(numbering.get("startAt", 1)) + count - 1)
    return text if kind.endswith("Plain") else f"{text}." if kind.endswith("Period") else f"({text})"


def _runs(paragraph: Element, report: Report, place: str, ground: str) -> Iterator[tuple[str, bool]]:
    for run in paragraph:
        match name_of(run):
            case "br":
                yield "\n", True
            case "m":
                yield equation(run), False
            case "AlternateContent":
                yield from _runs(chosen(run), report, place, ground)
            case "r" | "fld":
                text = run.findtext("{*}t") or ""
                look = next((each.attrib for each in run.iterfind("{*}rPr")), {})
                ink, marker = (colour_of(run.find(f"{{*}}rPr/{{*}}{kind}/*")) for kind in ("solidFill", "highlight"))
                if look.get("strike", "noStrike") != "noStrike":
                    report.add("struck", place, text)
                elif marker and marker == (ink or BLACK):
                    report.add("covered", place)
                elif ink and ink == (marker or ground):
                    report.add("hidden", place)
                else:
                    yield text, look.get("b") in ON
                    continue
                run.clear()


def graphics(package: Package, part: str, frame: Element, report: Report, place: str) -> Iterator[Part]:
    """The figures of a chart, or the text of a diagram, that a frame in `part` shows."""
    for link in frame.iterfind(".//{*}graphicData/*"):
        if name_of(link) == "chart" and (chart := package.parts_by_id(part, "chart").get(link_of(link))):
            yield from _chart(package.xml(chart), report, place)
        elif name_of(link) == "relIds" and (data := package.parts_by_id(part, "diagramData").get(link_of(link, "dm"))):
            for body in package.xml(data).iterfind(".//{*}pt/{*}t"):
                yield from paragraphs(body, report, place, bulleted=True)
            report.add("doubtful", place)  # Its arrows and boxes are not read.
        elif name_of(link) in ("chart", "pic", "oleObj", "AlternateContent"):
            report.add("picture", place)


def _chart(chart: Element, report: Report, place: str) -> Iterator[Part]:
    def box(text: str, *, header: bool = False) -> Box:
        return Box([Paragraph(lines_of(text))] * bool(text.strip()), header)

    def points(series: Element, kind: str) -> dict[str | None, str]:
        return {each.get("idx"): each.findtext("{*}v") or "" for each in series.iterfind(f"{{*}}{kind}//{{*}}pt")}

    if title := words(paragraphs(chart.find("{*}chart/{*}title/{*}tx/{*}rich"), report, place)):
        yield Paragraph(lines_of(title))
    series = chart.findall(".//{*}ser")
    names = [points(each, "cat") for each in series]
    formats = {each.text for each in chart.iterfind(".//{*}val//{*}formatCode")}
    # Dates, tiers of names and figures in a format of their own would be read as other than they are shown.
    is_plain = formats <= {"General", "0", "#,##0"} and chart.find(".//{*}cat/{*}strRef") is not None
    if not is_plain or any(each != names[0] for each in names):
        report.add("picture", place)
        return
    values = [points(each, "val") for each in series]
    header = [box(""), *(box(each.findtext("{*}tx//{*}v") or "", header=True) for each in series)]
    rows = [[box(name), *(box(each.get(at, "")) for each in values)] for at, name in names[0].items()]
    yield from tabulated([header, *rows])
