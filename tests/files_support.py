"""Small Excel and Word files, written out by hand so that a test shows what is in them."""

import io
from html import escape
from zipfile import ZIP_DEFLATED, ZipFile

from konkyo.ingest.passages import split
from konkyo.ingest.readers import read_file, reading_of

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SHEET = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
FONTS = {"plain": "", "bold": "<b/>", "struck": "<strike/>", "white": '<color theme="0"/>'}


def passages(name, data):
    return [passage for entry in read_file(name, data) for passage in split(entry)]


def texts(name, data):
    return [passage.content for passage in passages(name, data)]


def read(name, data):
    """The texts of its passages, and its findings."""
    entries, report = reading_of(name, data)
    return [passage.content for entry in entries for passage in split(entry)], report.findings


def links(targets):
    listed = (
        f'<Relationship Id="r{n}" Type="{OFFICE}/{kind}" Target="{path}"/>' for n, (path, kind) in enumerate(targets)
    )
    return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{"".join(listed)}</Relationships>'


def package(main, parts):
    """`parts` is {path: (kind, xml)}, beside `main`."""

    folder, file = main[0].split("/")
    with ZipFile(data := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", links([(main[0], "officeDocument")]))
        archive.writestr(*main)
        archive.writestr(f"{folder}/_rels/{file}.rels", links((path, kind) for path, (kind, _) in parts.items()))
        for path, (_, xml) in parts.items():
            archive.writestr(f"{folder}/{path}", xml)
    return data.getvalue()


def xlsx(sheets, *, hidden=(), before="", after="", hidden_rows=(), beside=()):
    """`sheets` is {name: rows}. A cell is text, a number, (number, format), or bytes that are its XML.

    (text, font) has a font of FONTS. `beside` has the kind and XML of each part that the first sheet refers to.
    """
    formats, fonts = [], [0]

    def cell(value, place):
        if isinstance(value, bytes):
            return value.decode()
        if isinstance(value, str):
            return value and f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        if isinstance(value, tuple):
            formats.append(0 if value[1] in FONTS else value[1])
            fonts.append(list(FONTS).index(value[1]) if value[1] in FONTS else 0)
            if isinstance(value[0], str):
                return cell(value[0], place).replace("<c ", f'<c s="{len(formats)}" ')
            return f'<c r="{place}" s="{len(formats)}"><v>{value[0]}</v></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    parts, listed = {}, ""
    for n, (name, rows) in enumerate(sheets.items()):
        body = (
            rows
            if isinstance(rows, str)
            else "".join(
                f'<row r="{r}" hidden="{int(r in hidden_rows)}">'
                + "".join(cell(value, f"{chr(65 + c)}{r}") for c, value in enumerate(row))
                + "</row>"
                for r, row in enumerate(rows, 1)
            )
        )
        parts[f"worksheets/sheet{n}.xml"] = (
            "worksheet",
            f"<worksheet {SHEET}>{before}<sheetData>{body}</sheetData>{after}</worksheet>",
        )
        listed += (
            f'<sheet name="{name}" sheetId="{n + 1}" state="{"hidden" if name in hidden else "visible"}" r:id="r{n}"/>'
        )
    ids = [code if isinstance(code, int) else 164 + n for n, code in enumerate(formats)]
    codes = "".join(
        f'<numFmt numFmtId="{n}" formatCode="{escape(code)}"/>'
        for n, code in zip(ids, formats, strict=True)
        if n >= 164
    )
    styles = "".join(f'<xf numFmtId="{n}" fontId="{font}"/>' for n, font in zip((0, *ids), fonts, strict=True))
    faces = "".join(f"<font>{font}</font>" for font in FONTS.values())
    for kind, xml in beside:
        parts[f"worksheets/{kind}.xml"] = ("other", xml)
    parts["worksheets/_rels/sheet0.xml.rels"] = ("other", links((f"{kind}.xml", kind) for kind, _ in beside))
    parts["styles.xml"] = (
        "styles",
        f"<styleSheet {SHEET}><numFmts>{codes}</numFmts><fonts>{faces}</fonts><cellXfs>{styles}</cellXfs></styleSheet>",
    )
    return package(
        ("xl/workbook.xml", f'<workbook {SHEET} xmlns:r="{OFFICE}"><sheets>{listed}</sheets></workbook>'), parts
    )


def docx(body, **parts):
    """`parts` are such as styles="..." and numbering="..."."""
    others = {f"{kind}.xml": (kind, f"<w:{kind} {WORD}>{xml}</w:{kind}>") for kind, xml in parts.items()}
    return package(("word/document.xml", f"<w:document {WORD}><w:body>{body}</w:body></w:document>"), others)


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(text, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{text if text.startswith('<w:') else run(text)}</w:p>"
