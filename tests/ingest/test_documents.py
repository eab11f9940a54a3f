"""Word and HTML, and files that cannot be read."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from konkyo.base.errors import BadInput
from konkyo.ingest.readers import markup, read_file
from tests.files_support import docx, paragraph, passages, run, texts
from tests.pdf_support import line, pdf


def level(number, style, text, more=""):
    settings = f'<w:start w:val="1"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/>{more}'
    return f'<w:lvl w:ilvl="{number}">{settings}</w:lvl>'


def numbered(text, at, number=1):
    return paragraph(text, f'<w:numPr><w:ilvl w:val="{at}"/><w:numId w:val="{number}"/></w:numPr>')


def test_words_automatic_numbers_are_typed_in_and_cited():
    levels = (
        level(0, "japaneseCounting", "第%1章")
        + level(1, "decimal", "第%2条", '<w:lvlRestart w:val="0"/><w:pStyle w:val="Jo"/>')
        + level(2, "decimalFullWidth", "%3").replace('start w:val="1"', 'start w:val="2"')
        + level(3, "decimalEnclosedCircle", "%4")
    )
    numbering = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
    numbering += '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    styles = (
        '<w:style w:type="paragraph" w:styleId="Jo"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    )
    article = '<w:pStyle w:val="Jo"/>'
    body = (
        numbered("総則", 0)
        + paragraph("（目的）")
        + paragraph("この規程は、旅費について定める。", article)
        + numbered("旅費", 0)
        + paragraph("（日当）")
        + paragraph("日当は、出張の日数に応じて支給する。", article)
        + numbered("次の場合には支給しない。", 2)
        + numbered("研修", 3)
        + numbered("日帰り", 3)
    )
    found = passages("旅費.docx", docx(body, numbering=numbering, styles=styles))
    assert [(each.position, each.headings[1:]) for each in found] == [
        ("第1条", ("第一章　総則", "第1条（目的）")),
        ("第2条第1項", ("第二章　旅費", "第2条（日当）")),
        ("第2条第2項", ("第二章　旅費", "第2条（日当）")),
    ]
    assert found[2].content == "２　次の場合には支給しない。\n①　研修\n②　日帰り"


def test_a_word_list_counts_on_after_a_paragraph_unless_told_to_start_again():
    again = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{level(0, "lowerLetter", "(%1)")}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{n}"><w:abstractNumId w:val="0"/>{more}</w:num>' for n, more in ((1, ""), (2, again))
    )
    body = numbered("Stop.", 0) + paragraph("Wait.") + numbered("Look.", 0) + numbered("Go.", 0, 2)
    assert "\n".join(texts("a.docx", docx(body, numbering=numbering))) == "(a) Stop.\nWait.\n(b) Look.\n(a) Go."


def test_what_word_does_not_show_is_not_knowledge():
    body = paragraph("Leave", '<w:outlineLvl w:val="0"/>') + paragraph(
        run("Staff get ")
        + "<w:del><w:r><w:delText>ten</w:delText></w:r></w:del>"
        + f"<w:ins>{run('twelve')}</w:ins>"
        + run(" secretly", "<w:vanish/>")
        + f'<w:fldSimple w:instr="REF a">{run(" days")}</w:fldSimple>'
        + '<w:r><w:commentReference w:id="0"/></w:r>'
        + run(" or more", "<w:dstrike/>")
        + run(".")
    )
    comments = f'<w:comment w:id="0">{paragraph("Too many?")}</w:comment>'
    (found,) = passages("a.docx", docx(body, comments=comments))
    assert (found.content, found.position) == ("Staff get twelve days.", "Leave")


def test_a_word_table_names_its_columns_and_furigana_keeps_its_word():
    def row(*cells, settings=""):
        return f"<w:tr>{''.join(f'<w:tc>{paragraph(run(cell, settings))}</w:tc>' for cell in cells)}</w:tr>"

    ruby = f"<w:r><w:ruby><w:rt>{run('なら')}</w:rt><w:rubyBase>{run('奈良')}</w:rubyBase></w:ruby></w:r>"
    table = row("City", "Hotel", settings="<w:b/>") + row("Nara", "A*B*C")
    body = f"<w:tbl>{table}</w:tbl>" + paragraph(ruby + run("は遠い。"))
    assert texts("a.docx", docx(body)) == ["City: Nara | Hotel: A*B*C", "奈良は遠い。"]


def test_a_web_page_gives_only_what_a_reader_sees():
    page = """<html><head><title>Intranet</title><style>.old { display: none } @media print { .web { display: none } }
    </style><script>var a = "script";</script></head><body><nav>Home</nav><!-- comment -->
    <p><a href="#a">Gates</a></p><h2 id=a>Gates</h2><p class=web>Gates open
    at <i>six</i>.<span class=old> Or five.</span><span hidden> Or four.</span><span style="font-size:0">Or two.</span>
    <p>門は六時に
    開く。<table><tr><th>Gate<th>Hours<tr><td>North<td rowspan=2>6–9<tr><td>South</table>
    <h2>Steps</h2><p>Do this:<ol start=3><li>Stop<ul><li>fully</ul><li>Go</ol>"""
    found = passages("a.html", page.encode())
    assert [(each.content, each.position) for each in found] == [
        ("Gates open at six.", "Gates"),
        ("門は六時に開く。\nGate: North | Hours: 6–9\nGate: South | Hours: 6–9", "Gates"),
        ("Do this:\n3. Stop\n - fully\n4. Go", "Steps"),
    ]
    assert found[0].headings == ("Intranet", "Gates")


@given(st.text("ab1 *_`[]<>&;#!-+.)\\|=~:", min_size=1, max_size=25).map(lambda text: " ".join(text.split())))
def test_text_that_looks_like_markup_stays_as_it_was_typed(text):
    if "**" not in text:
        assert texts("a.md", markup.escape(f"x {text} x.").encode()) == [" ".join(f"x {text} x.".split())]


LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >> /ID [<00> <00>]"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", pdf(line("One.", 700), trailer=LOCK), "locked with a password"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "locked with a password"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "locked with a password"),
        ("a.pdf", b"not a PDF", "damaged"),
        ("a.docx", docx(paragraph("Cut short."))[:-40], "damaged"),
        ("a.xlsx", b"id,content\n1,one\n", "damaged"),
        ("a.docx", docx(paragraph("")), "no text"),
        ("a.html", b"<script>draw()</script>", "no text"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_is_refused_by_name(name, data, cause):
    with pytest.raises(BadInput, match=f"^{name}: .*{cause}"):
        read_file(name, data)
