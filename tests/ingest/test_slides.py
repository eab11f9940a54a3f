"""PowerPoint."""

from konkyo.ingest.passages import split
from konkyo.ingest.readers import reading_of
from tests.files_support import OFFICE, package, read

SPACES = f'xmlns="http://schemas.openxmlformats.org/presentationml/2006/main" xmlns:r="{OFFICE}"'


def pptx(*slides, hidden=()):
    parts = {
        f"slides/{n}.xml": (
            "slide",
            f'<sld {SPACES} show="{int(n not in hidden)}"><cSld><spTree>{xml}</spTree></cSld></sld>',
        )
        for n, xml in enumerate(slides)
    }
    listed = "".join(f'<sldId r:id="r{n}"/>' for n in range(len(slides)))
    deck = f'<presentation {SPACES}><sldIdLst>{listed}</sldIdLst><sldSz cx="9000000" cy="6000000"/></presentation>'
    return package(("ppt/presentation.xml", deck), parts)


def body(*texts):
    runs = (text if text.startswith("<") else f"<r><t>{text}</t></r>" for text in texts)
    return f"<txBody>{''.join(f'<p>{each}</p>' for each in runs)}</txBody>"


def shape(x, y, *texts, role="", fill=""):
    """A tenth of the slide's width is 900,000."""
    frame = f'<xfrm><off x="{x * 900_000}" y="{y * 900_000}"/><ext cx="3000000" cy="800000"/></xfrm>'
    placeholder = role and f'<nvSpPr><nvPr><ph type="{role}"/></nvPr></nvSpPr>'
    colour = fill and f'<solidFill><srgbClr val="{fill}"/></solidFill>'
    return f"<sp>{placeholder}<spPr>{frame}{colour}</spPr>{body(*texts)}</sp>"


def test_slides_are_read_under_their_titles_in_reading_order_and_cited_by_number():
    rows = "".join(f"<tr>{''.join(f'<tc>{body(cell)}</tc>' for cell in row)}</tr>" for row in ("AB", "12"))
    table = (
        f'<graphicFrame><tbl><tblPr firstRow="1"/><tblGrid><gridCol/><gridCol/></tblGrid>{rows}</tbl></graphicFrame>'
    )
    columns = (
        shape(5, 2, "They park outside.")
        + shape(0, 1, "Staff")
        + shape(5, 1, "Guests")
        + shape(0, 2, "They park inside.")
    )
    data = pptx(
        shape(0, 1, "Boots", "Gloves", role="body") + shape(0, 0, "Kit", role="title"),
        table,
        shape(0, 0, "Cars", role="title") + columns,
    )
    [entry], report = reading_of("a.pptx", data)
    assert [(each.position, each.headings[1:], each.content) for each in split(entry)] == [
        ("slide 1", ("Kit",), "- Boots\n- Gloves"),
        ("slide 2", (), "A: 1 | B: 2"),
        ("slide 3", ("Cars", "Staff"), "They park inside."),
        ("slide 3", ("Cars", "Guests"), "They park outside."),
    ]
    assert report.findings == []


def test_what_a_slide_does_not_show_is_left_out_and_reported():
    struck = '<r><t>Gates open at </t></r><r><rPr strike="sngStrike"/><t>five </t></r><r><t>six.</t></r>'
    data = pptx(
        shape(0, 0, "A draft."),
        shape(0, 0, struck)
        + shape(0, 2, "The code is 12.")
        + shape(0, 2, fill="000000")
        + shape(11, 0, "Off the slide."),
        shape(0, 0, fill="FFFFFF") + shape(0, 0, "Dogs stay outside."),
        hidden=[0],
    )
    found, findings = read("a.pptx", data)
    assert found == ["Gates open at six.", "Dogs stay outside."]
    assert [(each.kind, each.place) for each in findings] == [
        ("hidden", "slide 1"),
        ("hidden", "slide 2"),
        ("struck", "slide 2"),
        ("covered", "slide 2"),
    ]
