"""What a reader of a PDF sees as live text is knowledge. The rest is reported."""

import zlib

import pypdfium2 as pdfium
import pytest

from konkyo.base.errors import BadInput
from konkyo.ingest.readers.pdf import conversion
from konkyo.ingest.report import Report
from tests.pdf_support import SCAN, Read, box, cells, line, lines, pdf, rules, stroke, texts

FEE = line("The fee is $", 700) + line("18", 700, 129.5) + line("25 a day.", 700, 141.7)
OLD_FEE = "/Rect [129 696 142 710] /QuadPoints [129 710 142 710 129 696 142 696]"


@pytest.mark.parametrize(
    ("drawn", "annotations"),
    [
        (stroke(129.5, 141.7, 703), []),
        (box(129.5, 703, 12.2, 0.6), []),
        (stroke(129.5, 141.7, 702.3) + stroke(129.5, 141.7, 704.2), []),
        ("", [f"/Subtype /StrikeOut {OLD_FEE}"]),
        ("", ["/Subtype /Line /L [129 703 142 703] /Rect [129 701 142 705]"]),
    ],
    ids=["stroke", "thin box", "double", "annotation", "drawn by hand"],
)
def test_struck_text_is_left_out_and_reported(drawn, annotations):
    found = Read(pdf(FEE + drawn, annotations=annotations))
    assert found.texts == ["The fee is $25 a day."]
    assert [(each.kind, each.place, each.text) for each in found.findings] == [("struck", "page 1", "18")]


def test_an_underline_strikes_nothing_and_a_struck_row_is_gone():
    table = rules((70, 150, 300), (713, 695, 677, 659))
    table += cells([("Gate", "Opens"), ("North", "5"), ("South", "6")], (75, 155), bold_rows=1)
    assert texts(pdf(table + stroke(70, 300, 685) + stroke(75, 103, 662.5))) == ["Gate: South | Opens: 6"]


def test_struck_text_in_vertical_writing_is_left_out():
    page = line("駐車場の料金は月額千二千円とする。", 760, 500, font="V") + "500 661 m 500 650 l S "
    assert texts(pdf(page)) == ["駐車場の料金は月額二千円とする。"]


PAY = line("The porter earns", 700) + line("31,000", 700, 160) + line("a year.", 700, 198)
OVER = (157, 696, 39, 14)
RECT = "/Rect [157 696 196 710]"


@pytest.mark.parametrize(
    ("page", "annotations", "mark"),
    [
        (PAY + box(*OVER), [], "█"),
        (box(*OVER) + PAY, [], "█"),
        (PAY + "q 14 w 157 703 m 196 703 l S Q ", [], "█"),
        (PAY + "q 39 0 0 14 157 696 cm BI /W 1 /H 1 /BPC 8 /CS /G ID 0 EI Q ", [], "█"),
        (PAY, [f"/Subtype /Square /IC [0 0 0] {RECT}"], "█"),
        (PAY, [f"/Subtype /Redact {RECT}"], "█"),
        (PAY + box(*OVER, "1 g") + line("33,500", 700, 160), [], "33,500"),
    ],
    ids=["box", "black on black", "marker pen", "picture", "annotation", "marked for redaction", "typed over white"],
)
def test_covered_text_is_left_out_and_never_quoted_in_the_report(page, annotations, mark):
    found = Read(pdf(page, annotations=annotations))
    assert found.texts == [f"The porter earns {mark} a year."]
    assert [(each.kind, each.place, each.text) for each in found.findings] == [("covered", "page 1", "")]


@pytest.mark.parametrize(
    "page",
    [
        f"/OC /New BDC {PAY} EMC ",
        box(*OVER, "1 1 0 rg") + PAY,
        PAY + box(*OVER, "/Faint gs 0 g"),
        PAY + box(*OVER, "/Multiply gs 1 1 0 rg"),
        PAY + "q 40 600 400 200 re 45 605 390 190 re f* Q ",
        "q 40 600 400 200 re 45 605 390 190 re f* Q " + PAY,
        PAY + "q 0 0 10 10 re W n 0 0 595 842 re f Q ",
    ],
    ids=["layer", "shading", "transparent", "highlighter", "hollow frame over", "hollow frame under", "clipped away"],
)
def test_text_that_shows_through_is_read(page):
    found = Read(pdf(page))
    assert (found.texts, found.kinds) == (["The porter earns 31,000 a year."], set())


@pytest.mark.parametrize(
    "unseen",
    [
        line("Unpainted.", 650, settings="3 Tr"),
        line("White.", 650, settings="1 g"),
        line("Tiny.", 650, size=1),
        f"/OC /Old BDC {line('Switched off.', 650)} EMC ",
        line("Off the page.", 900),
        f"q 0 0 10 10 re W n {line('Clipped.', 650)} Q ",
        box(60, 640, 200, 30, "1 1 0 rg") + line("Yellow on yellow.", 650, settings="1 1 0 rg"),
    ],
    ids=range(7),
)
def test_text_that_is_not_shown_is_left_out_and_reported(unseen):
    found = Read(
        pdf(line("Seen.", 700) + unseen + box(60, 490, 300, 30) + line("White on black.", 500, settings="1 g"))
    )
    assert (found.texts, found.kinds) == (["Seen.", "White on black."], {"hidden"})


def test_a_highlight_hides_nothing():
    highlight = f"/Subtype /Highlight /C [1 1 0] {RECT} /QuadPoints [157 710 196 710 157 696 196 696]"
    assert texts(pdf(PAY, annotations=[highlight])) == ["The porter earns 31,000 a year."]


def test_comments_and_watermarks_are_reported_and_a_typed_box_is_read():
    notes = [
        "/Subtype /Text /Rect [300 700 320 720] /Contents (Too early?)",
        "/Subtype /FreeText /Rect [72 600 300 615] /Contents (Closed on Sundays.)",
    ]
    watermark = f"q 0.7 0.7 -0.7 0.7 300 0 cm {line('DRAFT', 200, size=60)} Q "
    found = Read(pdf(line("Gates open at six.", 700) + watermark, annotations=notes))
    assert (found.texts, found.kinds) == (["Gates open at six.", "Closed on Sundays."], {"aside", "running"})


def field(name, y, keys, x=72, width=12):
    return f"/Subtype /Widget /T ({name}) /Rect [{x} {y - 3} {x + width} {y + 10}] {keys}"


def test_a_form_gives_its_values_and_the_state_of_its_boxes():
    fields = [
        field("limit", 700, "/FT /Tx /V (320 dollars)", 135, 90),
        field("site", 670, "/FT /Ch /Ff 131072 /Opt [[(n) (North yard)] [(s) (South yard)]] /V (s)", 100, 90),
        field("pin", 640, "/FT /Tx /Ff 8192 /V (4711)", 300, 90),
        field("old", 640, "/FT /Tx /F 2 /V (500 dollars)", 400, 90),
        field("van", 600, "/FT /Btn /V /Yes /AS /Yes /AP << /N << /Yes 4 0 R >> >>"),
        field("car", 586, "/FT /Btn /V /Off /AS /Off /AP << /N << /Yes 4 0 R >> >>"),
    ]
    page = line("Fuel limit is ________________ a month.", 700) + line("Site:", 670)
    found = Read(pdf(page + lines(["Van permit", "Car permit"], 600, 90), annotations=fields))
    assert "\n".join(found.texts) == "Fuel limit is 320 dollars a month.\nSite: South yard\n☒ Van permit\n☐ Car permit"
    assert found.kinds == {"hidden"}


@pytest.mark.parametrize(
    ("boxes", "ticked"),
    [
        ("72 699 9 9 re S 72 685 9 9 re S 73 703 m 76 700 l 80 707 l S ", "☒"),
        ("72 699 9 9 re S 72 685 9 9 re S 72 699 m 81 708 l S 72 708 m 81 699 l S ", "☒"),
        ("72 699 9 9 re S 72 685 9 9 re S " + line("X", 700, 73, size=9), "☒"),
        (line("\xfe", 700, font="W") + line("\xa8", 686, font="W"), "☑"),
    ],
    ids=["tick", "cross", "typed", "Wingdings"],
)
def test_printed_tick_boxes_keep_their_state(boxes, ticked):
    assert texts(pdf(boxes + lines(["Van permit", "Car permit"], x=90))) == [f"{ticked} Van permit\n☐ Car permit"]


def scanned(page):
    """The page as one picture."""
    picture = pdfium.PdfDocument(pdf(page))[0].render(scale=2, grayscale=True).to_numpy()
    size = f"/W {picture.shape[1]} /H {picture.shape[0]}"
    data = zlib.compress(picture.tobytes()).hex()
    return f"q 595 0 0 842 0 0 cm BI {size} /BPC 8 /CS /G /F [/AHx /Fl] ID {data}> EI Q "


def test_a_scan_is_recognised_in_both_languages_beside_its_typed_label():
    sheet = line("Gates open at six.", 700, size=13) + line("第３条　駐車場の料金は月額二千円とする。", 660, size=13)
    sheet += cells([("Gate", "Cars", "Vans"), ("North", "40", "12"), ("South", "25", "8")], (72, 200, 300), 600, 24)
    askew = f"1 0.015 -0.015 1 0 0 cm {sheet}"
    found = Read(pdf(line("Dogs stay outside.", 700), scanned(askew) + line("Annex B.", 760)))
    assert "\n".join(found.texts).split("\n") == [
        "Dogs stay outside.",
        "Annex B.",
        "Gates open at six.",
        "駐車場の料金は月額二千円とする。",
        "Gate: North | Cars: 40 | Vans: 12",
        "Gate: South | Cars: 25 | Vans: 8",
    ]
    assert {(each.position, each.caveats) for each in found.passages} == {
        ("page 1", ()),
        ("page 2 (OCR)", ("ocr",)),
        ("第3条, page 2 (OCR)", ("ocr",)),
    }
    assert found.places("recognised") == ["page 2"]


@pytest.mark.parametrize(
    "page", [SCAN + line("Gates open at six.", 700, settings="3 Tr"), line("Gates open at six.", 700) + SCAN]
)
def test_text_that_a_scanner_recognised_is_marked_too(page):
    (found,) = Read(pdf(page)).passages
    assert (found.content, found.position, found.caveats) == ("Gates open at six.", "page 1 (OCR)", ("ocr",))


def test_without_the_extra_a_scan_is_named_and_a_file_of_scans_is_refused(monkeypatch):
    monkeypatch.setattr("konkyo.ingest.readers.pdf.recognition.is_installed", lambda: False)
    converted, _ = conversion.convert("a.pdf", pdf(line("One.", 700), SCAN + line("Annex B", 760)))
    assert list(converted.report.notes()) == ["pictures were not read (page 2)."]
    slide = "Gates open at six on every working day of the whole year."
    assert conversion.convert("slides.pdf", pdf(SCAN + line(slide, 700)))[0].markdown.strip() == slide
    with pytest.raises(BadInput, match=r"^scan\.pdf: its pages are scans.*`ocr` extra"):
        conversion.convert("scan.pdf", pdf(SCAN + line("Scanned 1 May", 400), SCAN))


def test_text_that_the_layout_loses_is_reported_by_page(monkeypatch):
    monkeypatch.setattr(conversion, "with_aligned_tables", lambda page, _: page.flow[:1])
    data = pdf(line("Gates open at six.", 700), lines(["Dogs stay outside.", "Cars park behind the lodge."], step=30))
    conversion.convert("a.pdf", data)[0].entries("a.pdf", report := Report())
    assert [(each.kind, each.place, each.text) for each in report.findings] == [
        ("missing", "page 2", "Cars park behind the lodge.")
    ]
