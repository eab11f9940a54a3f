"""In Markdown, HTML and Word, what a reader sees as live text is knowledge, and the rest is reported."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from konkyo.base.errors import BadInput
from konkyo.contract.entries import Entry
from konkyo.ingest.coverage import check_coverage
from konkyo.ingest.passages import split
from konkyo.ingest.readers import markup, read_file
from konkyo.ingest.report import Report
from tests.files_support import docx, paragraph, passages, read, run, texts

DRAWING = 'xmlns:d="http://schemas.openxmlformats.org/drawingml/2006/main"'
MATH = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.md", "Gates open at ~~five~~ six.", "struck"),
        ("a.md", "Gates open at <s>five</s> six.", "struck"),
        ("a.md", 'Gates open at <span style="text-decoration: line-through">five</span> six.', "struck"),
        ("a.md", "<del>\n\nGates open at five.\n\nOr four.\n\n</del>\n\nGates open at six.", "struck"),
        ("a.md", "Gates open at six.\n\n<div hidden>\n\nOr five.\n\n</div>", "hidden"),
        (
            "a.html",
            "<style>.was{text-decoration:red line-through}</style>Gates open at <b class=was>five</b> six.",
            "struck",
        ),
        ("a.html", "Gates open at <del>five</del> six.", "struck"),
        ("a.html", "Gates open at six.<span style='color:#000;background:black'>Or five.</span>", "covered"),
        ("a.html", "Gates open at six.<font color=white>Or five.</font>", "hidden"),
        ("a.html", "<nav>Home</nav>Gates open at six.", "running"),
    ],
)
def test_what_is_not_live_is_left_out_and_reported(name, text, kind):
    found, findings = read(name, text.encode())
    assert (found, [each.kind for each in findings]) == (["Gates open at six."], [kind])


@pytest.mark.parametrize(
    ("stored", "live"),
    [
        ("The fee is~~ 10~~ 15.", "The fee is 15."),
        ("\\~~It was 10.~~ It is 15.", "It is 15."),
        ("It is ~~1~~~~0~~15.", "It is 15."),
        ("It is ~~~~10~~~~15.", "It is 15."),
        ("会費は~~「千円」~~二千円とする。", "会費は二千円とする。"),
        ("\\~~\n\nIt was 10.\n\nOr 12.\n\n\\~~\n\nIt is 15.", "It is 15."),
        ("<table>\n<tr><th>A</th><th>B</th></tr>\n<tr><td>~~10~~</td><td>15</td></tr>\n</table>", "B: 15"),
    ],
)
def test_struck_text_that_was_stored_with_its_marks_reaches_no_passage(stored, live):
    [passage] = split(Entry(id="a", source_uri="a", content=stored, format="markdown", converted=True))
    assert passage.content.splitlines()[-1] == live


def test_struck_words_that_were_stored_in_a_title_reach_no_heading():
    [passage] = split(Entry(id="a", source_uri="a", title="~~Old~~ Fees", content="It is 15.", format="markdown"))
    assert passage.headings == ("Fees",)


def test_tildes_that_strike_nothing_stay():
    assert texts("a.md", b"Type `a~~b~~`.\n\nHi~~ all.\n\nBye~~") == ["Type a~~b~~.", "Hi~~ all.", "Bye~~"]
    assert texts("a.html", b"<p>Type ~~a~~.<table><td>~~b~~<td>c</table>") == ["Type ~~a~~.\n~~b~~ | c"]


def test_a_struck_item_or_heading_leaves_the_rest_in_place():
    text = "## Cars\nPark here:\n- ~~north~~\n- south\n\n## ~~Dogs~~\nThey stay outside."
    assert [(each.headings[1:], each.content) for each in passages("a.md", text.encode())] == [
        (("Cars",), "Park here:\n- south"),
        ((), "They stay outside."),
    ]
    assert texts("a.html", b"<p>Do:<ol><li>Stop<li><s>Look</s><li>Go</ol>") == ["Do:\n1. Stop\n3. Go"]


@given(
    st.lists(st.sampled_from(["~~", "~", "<s>", "</s>", "<b hidden>", "`", "\n", "\n\n", "|", "[^1]", "[^1]: ", "a"]))
)
def test_any_mixture_of_marks_can_be_split(marks):
    for passage in split(Entry(id="a", source_uri="a", content="".join(marks), format="markdown")):
        assert passage.content.strip()


def test_word_leaves_out_what_its_styles_strike_or_hide():
    styles = (
        '<w:style w:styleId="Gone"><w:rPr><w:strike/></w:rPr></w:style>'
        '<w:style w:styleId="Old"><w:basedOn w:val="Gone"/></w:style>'
    )
    box = (
        f'<w:r><w:drawing {DRAWING}><d:anchor behindDoc="0"><d:wrapNone/><d:graphicData><d:wsp><d:spPr>'
        '<d:solidFill><d:srgbClr val="000000"/></d:solidFill></d:spPr></d:wsp>'
        "</d:graphicData></d:anchor></w:drawing></w:r>"
    )
    body = (
        paragraph(
            run("Gates open at five.") + run("Gates open at six.", '<w:strike w:val="0"/>'), '<w:pStyle w:val="Old"/>'
        )
        + paragraph(run("The code is 12.", '<w:highlight w:val="black"/>'))
        + paragraph(run("The code is 34.", '<w:color w:val="FFFFFF"/>'))
        + paragraph(run("The code is 56.") + box)
        + paragraph(run("Dogs stay outside.", '<w:color w:val="FFFFFF"/>'), '<w:shd w:fill="003366"/>')
    )
    found, findings = read("a.docx", docx(body, styles=styles))
    assert found == ["Gates open at six.", "Dogs stay outside."]
    assert [(each.kind, each.place[-1], each.text) for each in findings] == [
        ("struck", "1", "Gates open at five."),
        ("covered", "2", ""),
        ("covered", "4", ""),
        ("hidden", "3", ""),
        ("doubtful", "4", ""),
    ]


def field(code, form=""):
    marks = (
        f'<w:fldChar w:fldCharType="begin"><w:ffData>{form}</w:ffData></w:fldChar>',
        f"<w:instrText>{code}</w:instrText>",
    )
    return "".join(f"<w:r>{each}</w:r>" for each in (*marks, '<w:fldChar w:fldCharType="end"/>'))


def test_word_reads_equations_fields_text_boxes_and_links():
    half = f"<m:oMath {MATH}><m:f><m:num><m:t>1</m:t></m:num><m:den><m:t>2</m:t></m:den></m:f></m:oMath>"
    choices = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="red"/><w:listEntry w:val="blue"/></w:ddList>'
    box = f"<w:txbxContent>{paragraph('Dogs stay outside.')}</w:txbxContent>"
    twins = f"<w:Choice><w:drawing>{box}</w:drawing></w:Choice><w:Fallback><w:pict>{box}</w:pict></w:Fallback>"
    body = (
        paragraph(run("Pay is 1") + half + run(" times."))
        + paragraph(field(r"EQ \* jc2 \o\ad(\s\up 9(なら),奈良)") + run("は") + field(r"EQ \f(2,3)") + run("とする。"))
        + paragraph(run("Badges are ") + field("FORMDROPDOWN", choices) + run("."))
        + paragraph(f"<w:r><w:AlternateContent>{twins}</w:AlternateContent></w:r>")
        + paragraph(f'<w:hyperlink w:anchor="a">{run("Gates shut at dusk.")}</w:hyperlink>')
    )
    assert read("a.docx", docx(body)) == (
        ["Pay is 1 1/2 times.", "奈良は 2/3 とする。", "Badges are blue.", "Dogs stay outside.", "Gates shut at dusk."],
        [],
    )


def legacy_box(state):
    return field("FORMCHECKBOX", f'<w:checkBox><w:default w:val="{state}"/></w:checkBox>')


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.md", b"Given:\n- [x] Boots\n- [ ] Gloves"),
        ("a.html", b"<p>Given:<p><input type=checkbox checked>Boots<br><input type=radio>Gloves"),
        (
            "a.docx",
            docx(
                paragraph("Given:") + paragraph(legacy_box(1) + run("Boots")) + paragraph(legacy_box(0) + run("Gloves"))
            ),
        ),
    ],
    ids=range(3),
)
def test_a_checkbox_keeps_its_state(name, data):
    assert [text.replace("- ", "") for text in texts(name, data)] == ["Given:\n☒ Boots\n☐ Gloves"]


def test_a_filled_field_gives_its_value():
    page = "<p>Limit <input value=40> in <select><option>May<option selected>June</select><input type=hidden value=x>"
    assert texts("a.html", page.encode()) == ["Limit 40 in June"]


NOTED = (
    paragraph(run("Dogs may enter.") + '<w:r><w:footnoteReference w:id="2"/></w:r>' + run(" Cats may not."))
    + paragraph("Cars", '<w:outlineLvl w:val="0"/>')
    + paragraph("Park here.")
)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.md", b"Dogs may enter.[^a] Cats may not.\n## Cars\nPark here.\n\n[^a]: On a\n  lead."),
        ("a.md", "Dogs may enter※1. Cats may not.\n## Cars\nPark here.\n\n※1 On a lead.".encode()),
        (
            "a.html",
            b"<p>Dogs may enter.<sup><a id=r href=#n>1</a></sup> Cats may not.<h2>Cars</h2><p>Park here."
            b"<ol><li id=n>On a lead. <a href=#r>^</a></ol>",
        ),
        ("a.docx", docx(NOTED, footnotes=f'<w:footnote w:id="2">{paragraph("On a lead.")}</w:footnote>')),
    ],
    ids=range(4),
)
def test_a_footnote_goes_with_the_sentence_that_refers_to_it(name, data):
    assert read(name, data) == (["Dogs may enter. (Note: On a lead.) Cats may not.", "Park here."], [])


def test_the_footnote_of_a_header_goes_with_each_value_under_it():
    [passage] = passages("a.md", "|市|上限[^1]|泊|\n|-|-|-|\n|奈良|9|2|\n\n[^1]: 税込".encode())
    assert passage.cells == ((("市", "奈良"), ("上限", "9（※税込）"), ("泊", "2")),)


@pytest.mark.parametrize(
    ("page", "is_read"),
    [
        ("<button>Hours</button><div hidden>At six.</div>", True),
        ("<a data-toggle=collapse href=#h>Hours</a><hr><div id=h style='display:none'>At six.</div>", True),
        ("<style>dd{display:none}</style><script></script><dl><dt>Hours<dd>At six.</dl>", True),
        ("<style>.a{display:none}.a.on{display:block}</style><p class='a on'>At six.", True),
        ("<script></script><h2>Hours</h2><div hidden>At six.</div>", False),
        ("<script></script><h2>When?</h2><p hidden>At six.<p>At ten.", False),
        ("<style>.a{display:none}.staff .a{display:block}</style><p>Welcome.<p class=a>At six.", False),
    ],
)
def test_hidden_text_is_read_only_if_a_click_opens_it(page, is_read):
    assert ("At six." in "".join(texts("a.html", f"{page}<h2>Cars</h2><p>Park here.".encode()))) == is_read


@pytest.mark.parametrize("name", ["a.html", "a.md"])
@pytest.mark.parametrize("tag", ["<div>", "<ul><li>", "<div/>"])
def test_deep_nesting_is_refused_before_it_is_parsed(name, tag, monkeypatch):
    monkeypatch.setattr("konkyo.ingest.passages.html.LexborHTMLParser", None)
    with pytest.raises(BadInput, match="nested over 200 deep"):
        read_file(name, tag.encode() * 10_000)


def test_the_safety_net_names_text_that_reached_no_passage():
    table = markup.table(
        [[markup.Cell(text, not at) for text in row] for at, row in enumerate([("City", "Limit"), ("Nara", "9000")])]
    )
    entries, report = read_file("a.md", f"# Gates\nGates open at six.\n\n{table}".encode()), Report()
    plain = [
        ("page 1", "Gates\nGates open at six."),
        ("page 2", "City Limit\nNara 9000"),
        ("page 3", "Gates shut at dusk."),
    ]
    check_coverage(report, plain, entries)
    assert [(each.kind, each.place, each.text) for each in report.findings] == [
        ("missing", "page 3", "Gates shut at dusk.")
    ]
