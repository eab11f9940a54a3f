"""Word documents. mammoth reads them, once what it would lose or wrongly show has been settled in the file."""

import io
import re
from xml.etree.ElementTree import Element, SubElement, tostring
from zipfile import ZipFile

from konkyo.contract.entries import Entry
from konkyo.ingest.readers.documents import converted_entries
from konkyo.ingest.readers.docx_numbering import Numbering, Styles, W, value
from konkyo.ingest.report import Report
from konkyo.ingest.tables.confined import confined
from konkyo.ingest.tables.office import Package

_ON = ("1", "true", "on")
_GONE = {f"{W}del", f"{W}moveFrom", "{http://schemas.openxmlformats.org/markup-compatibility/2006}Choice"}
_STYLE_MAP = "p[style-name='Title'] => h1:fresh\n" + "".join(
    f"p.Outline{n} => h{min(n, 5) + 1}:fresh\n" for n in range(1, 10)
)


def read(name: str, data: bytes, report: Report) -> list[Entry]:
    return converted_entries(name, confined(_convert, name, data))


def _convert(name: str, data: bytes) -> str:
    import mammoth  # type: ignore[import-untyped]
    from selectolax.lexbor import LexborHTMLParser

    from konkyo.ingest.readers.html_markdown import to_markdown

    html = mammoth.convert_to_html(
        _settled(Package(name, data)),
        style_map=_STYLE_MAP,
        include_embedded_style_map=False,
        convert_image=lambda _: [],
    ).value
    page = LexborHTMLParser(html)
    assert page.body
    return to_markdown(name, page.body, {link.mem_id for link in page.css("a[href*='note-ref-']")})


def _settled(package: Package) -> io.BytesIO:
    styles = Styles([package.xml(part) for part in package.parts(package.main, "styles")])
    numbering = Numbering([package.xml(part) for part in package.parts(package.main, "numbering")], styles)
    texts = {package.main, *package.parts(package.main, "footnotes"), *package.parts(package.main, "endnotes")}
    settled = io.BytesIO()
    with ZipFile(settled, "w") as archive:
        for part in package.archive.namelist():
            if part in texts:
                root = package.xml(part)
                _settle(root, styles, numbering)
                archive.writestr(part, tostring(root, "utf-8"))
            elif part.endswith((".xml", ".rels")):
                archive.writestr(part, package.archive.read(part))
    return settled


def _settle(parent: Element, styles: Styles, numbering: Numbering, *, hidden: bool = False) -> None:
    """`hidden` is what the paragraph's style says of its runs."""
    kept = []
    for element in parent:
        if element.tag == f"{W}r":
            if (own := styles.value(element, "rPr/vanish")) in _ON or (hidden and own is None):
                continue
            if (ruby := element.find(f"{W}ruby")) is not None:
                element.extend(ruby.iterfind(f"{W}rubyBase/{W}r/{W}t"))
            for double in element.iterfind(f"{W}rPr/{W}dstrike"):
                double.tag = f"{W}strike"
        elif element.tag == f"{W}p":
            if re.fullmatch(r"toc \d", styles.name(element)):
                continue
            hidden = styles.of_paragraph(element, "rPr/vanish") in _ON
            if not hidden and value(element, "pPr/rPr/del") is None and value(element, "pPr/rPr/vanish") not in _ON:
                _number(element, styles, numbering)
        elif element.tag == f"{W}fldSimple":
            element.tag = f"{W}smartTag"  # mammoth drops the text of the one, and keeps that of the other.
        elif element.tag == f"{W}tr" and value(element, "trPr/del") is not None:
            continue
        # In a paragraph's or a row's properties, the same tag only says that it was deleted.
        if element.tag not in _GONE or not len(element):
            kept.append(element)
            if element.tag not in (f"{W}pPr", f"{W}rPr"):
                _settle(element, styles, numbering, hidden=hidden)
    parent[:] = kept


def _number(paragraph: Element, styles: Styles, numbering: Numbering) -> None:
    """Types in the number that Word shows, and names a heading's style by its level."""
    label, outline = numbering.next(paragraph), styles.outline_level(paragraph)
    # Regulations often give whole provisions a heading's style, for its numbering.
    if "。" in "".join(paragraph.itertext()):
        outline = 0
    if (settings := paragraph.find(f"{W}pPr")) is None:
        return
    if outline:
        settings[:] = [Element(f"{W}pStyle", {f"{W}val": f"Outline{outline}"})]
    elif not (label and label.bullet) and styles.name(paragraph) != "title":
        settings.clear()
    if label and label.text and (first := paragraph.find(f".//{W}t/..")) is not None:
        run = Element(f"{W}r")
        run.extend(first.iterfind(f"{W}rPr"))
        SubElement(run, f"{W}t").text = label.text + (" " if label.text.isascii() else "　")
        paragraph.insert(1, run)
