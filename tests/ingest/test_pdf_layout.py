"""A PDF's paragraphs, columns, headings, footnotes and tables."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.pdf_support import Read, box, cells, line, lines, pdf, rules, stroke, texts

FULL = "Visitors who arrive after the gates have closed must wait at the lodge until the officer on duty has"


def framed(number, body):
    return line("Site handbook, issue 4", 800, size=9) + body + line(f"Page {number} of 3", 40, x=280, size=9)


def test_a_pdf_loses_its_running_headers_and_keeps_sentences_whole_across_lines_and_pages():
    data = pdf(
        framed(1, line("Gates", 700, size=16, bold=True) + line("Gates open at six.", 670) + line(FULL, 120)),
        framed(2, line("signed them in.", 720) + line("Dogs stay outside.", 690)),
        framed(3, line("Cars park behind the lodge.", 720)),
    )
    assert [(each.content, each.position) for each in Read(data).passages] == [
        ("Gates open at six.", "page 1"),
        (f"{FULL} signed them in.", "pages 1-2"),
        ("Dogs stay outside.", "page 2"),
        ("Cars park behind the lodge.", "page 3"),
    ]


def test_a_pdf_table_keeps_its_columns_on_every_page():
    def page(*rows):
        rows = (("City", "Limit", "Nights"), *rows)
        return "".join(
            line(cell, 790 - 18 * r, 72 + 150 * c, bold=not r)
            for r, row in enumerate(rows)
            for c, cell in enumerate(row)
            if cell
        )

    assert texts(pdf(page(("Nara", "90", "2")), page(("Kobe", "", "3")))) == [
        "City: Nara | Limit: 90 | Nights: 2\nCity: Kobe | Nights: 3"
    ]


def test_a_ruled_table_keeps_wrapped_cells_together():
    cells = line("Grade", 700, 75, bold=True) + line("Allowance", 700, 155, bold=True)
    cells += (
        line("Senior", 680, 75)
        + line("manager", 667, 75)
        + line("90 a night,", 680, 155)
        + line("with meals", 667, 155)
    )
    assert texts(pdf(rules((70, 150, 300), (715, 695, 660)) + cells)) == [
        "Grade: Senior manager | Allowance: 90 a night, with meals"
    ]


def test_each_column_of_a_pdf_is_read_to_its_end():
    left = [
        "Staff may take twenty days of paid leave in",
        "each calendar year if their manager agrees",
        "to the dates in advance, and if cover has",
    ]
    right = [
        "been found for all of their regular duties at",
        "the plant, and for those of anyone whom",
        "they stand in for, on each day that they will",
        "be away from the plant on leave of any kind.",
    ]
    page = "".join(
        line(text, 700 - 14 * n, x) for x, column in ((60, left), (310, right)) for n, text in enumerate(column)
    )
    assert texts(pdf(page)) == [" ".join(left + right)]


LEFT = ["Drivers may leave a van in the yard overnight", "if they hand its keys to the porter before they", "go home."]
RIGHT = [
    "Cyclists should use the racks behind the canteen",
    "and may borrow a lock from the porter for up to",
    "a week.",
]


def test_columns_that_are_drawn_line_by_line_are_read_one_after_the_other():
    page = line("Parking", 740, 60, size=16, bold=True) + cells(zip(LEFT, RIGHT, strict=True), (60, 310), step=14)
    assert texts(pdf(page + line("Ask at the gate.", 600, 60))) == [" ".join(LEFT), " ".join(RIGHT), "Ask at the gate."]


def test_japanese_columns_that_are_drawn_line_by_line_are_read_one_after_the_other():
    left = ["社用車を使う者は前日までに総務課へ申し", "出て鍵を受け取り、使用後は直ちに返却す", "るものとする。"]
    right = ["自転車で通勤する者は食堂の裏の置場を使", "うものとし、盗難について会社は責任を負", "わない。"]
    assert texts(pdf(cells(zip(left, right, strict=True), (60, 285), step=16))) == ["".join(left), "".join(right)]


def test_a_vertical_font_is_read_from_the_right_without_its_page_number():
    columns = ["駐車場を使う者は毎年三月末日までに総務課へ届け", "出なければならない。", "料金は月額二千円とする。"]
    page = "".join(line(text, 760, 500 - 20 * at, font="V") for at, text in enumerate(columns))
    assert texts(pdf(page + line("- 1 -", 30, 290))) == [columns[0] + columns[1], columns[2]]


@pytest.mark.parametrize("keys", ["", "/Rotate 90"])
def test_a_page_that_lies_on_its_side_is_read_upright(keys):
    table = rules((70, 150, 300), (515, 495, 475)) + cells([("Gate", "Opens"), ("North", "6")], (75, 155), 500, 20, 1)
    assert texts(pdf(f"0 1 -1 0 595 0 cm {table}", page_keys=keys)) == ["Gate: North | Opens: 6"]


def test_furigana_is_not_read_into_the_sentence():
    page = line("きびき", 711, 72, size=5) + line("忌引は三日とする。", 700)
    assert texts(pdf(page)) == ["忌引は三日とする。"]


@pytest.mark.parametrize("look", [{"size": 14}, {"bold": True}])
def test_a_heading_at_the_top_of_each_page_is_no_running_header(look):
    pages = (line(f"Zone {n}", 790, **look) + line(f"Parking costs {n}0 dollars.", 750) for n in (1, 2, 3))
    assert texts(pdf(*pages)) == [f"Zone {n}\nParking costs {n}0 dollars." for n in (1, 2, 3)]


def test_a_chapter_that_runs_over_the_pages_does_not_end_an_article():
    def page(*body):
        return line("第２章　車両", 800, size=9) + lines(body, step=30)

    found = Read(pdf(page("第５条　車は北側に置く。"), page("２　鍵は守衛に預ける。")))
    assert [each.position for each in found.passages] == ["第５条第1項, page 1", "第５条第2項, page 2"]
    assert found.kinds == {"running"}


def test_a_table_of_contents_is_left_out_and_a_dotted_price_list_is_not():
    dots = " " + "." * 60 + " "
    contents = lines([f"Gates{dots}2", f"Fees{dots}2"])
    body = line("Gates", 700, size=16) + line("Gates open at six.", 670) + line("Fees", 640, size=16)
    found = Read(pdf(contents, body + lines([f"Lost badge{dots}5", f"Lost key{dots}9"], 610)))
    assert found.texts == ["Gates open at six.", "Lost badge | 5\nLost key | 9"]
    assert found.places("running") == ["page 1"]


def test_a_footnote_goes_with_the_sentence_that_refers_to_it():
    page = line("Staff park free.", 700) + line("1", 704, 146, size=7) + line("Dogs", 660, size=16)
    page += line("The run is 30 m", 630) + line("2", 634, 149, size=7) + line("in all.", 630, 157)
    page += stroke(72, 200, 112) + lines(["1 Except on match days, when the yard is", "let out."], 100, step=11, size=9)
    found = Read(pdf(page))
    assert found.texts == [
        "Staff park free. (Note: Except on match days, when the yard is let out.)",
        "The run is 30 m^2 in all.",
    ]
    assert not found.kinds


def frame(top, bottom, left=60):
    return f"{left} {bottom} {540 - left} {top - bottom} re S "


def test_each_boxed_article_is_cited_as_itself_with_its_table():
    page = frame(760, 720) + lines(["（駐車）", "第１条　車は北側に置く。"], 745, step=16)
    page += frame(715, 590, left=66) + lines(["（料金）", "第２条　料金は次の表のとおりとする。"], step=16)
    page += rules((90, 200, 310, 420), (672, 654, 636, 618))
    page += cells(
        [("車種", "平日", "休日"), ("普通車", "500円", "800円"), ("二輪車", "", "300円")], (95, 205, 315), 659
    )
    found = Read(pdf(page + line("２　料金は前払いとする。", 600)))
    assert [each.position for each in found.passages] == [
        "第１条, page 1",
        "第２条第1項, page 1",
        "第２条第2項, page 1",
    ]
    assert found.passages[1].cells == (
        (("車種", "普通車"), ("平日", "500円"), ("休日", "800円")),
        (("車種", "二輪車"), ("休日", "300円")),
    )
    assert not found.kinds


def test_commentary_and_quoted_articles_are_not_cited_as_the_rules_themselves():
    first = line("まえがき", 780, size=14) + line("本書は見本である。", 750)
    first += line("第１章　総則", 720, size=14) + lines(
        ["第１条　車は北側に置く。", "第２条　鍵は預ける。"], 690, step=20
    )
    first += lines(["【第２条　鍵】", "１　守衛が預かります。", "２　夜間も同じです。"], 640, step=20)
    first += line("第２章　雑則", 560, size=14)
    first += lines(["第３条　法令に従う。", "第２条　何人も道路に車を放置してはならない。"], 530, step=20)
    found = Read(pdf(first)).passages
    assert [(each.position[:-8], each.headings[1][:3]) for each in found[1:]] == [
        *[(f"第{n}条", "第１章") for n in "１２２２"],
        *[("第３条", "第２章")] * 2,
    ]


TICKS = [("Matter", "Clerk", "Head", "Board"), ("Stamps", "X", "", ""), ("Vans", "", "X", ""), ("Land", "", "", "X")]
XS, YS = (70, 170, 270, 370, 470), (713, 695, 677, 659, 641)
LOOKS = {
    "every line": rules(XS, YS),
    "no line": "",
    "level lines": "".join(stroke(70, 470, y) for y in YS),
    "a line under the header": stroke(70, 470, 695),
    "no lines between rows": rules(XS, (713, 695, 641)),
    "only upright lines": rules(XS, (713, 641)),
    "a shaded header with no lines": box(70, 695, 400, 18, "0.8 g") + rules(XS, YS[1:]),
    "open sides": rules(XS[1:-1], YS[::4]) + "".join(stroke(70, 470, y) for y in YS),
    "one upright line": rules((70, 170, 470), YS),
    "dotted lines": "".join(box(x, y, 1, 1) for x in XS for y in range(641, 713, 2))
    + "".join(box(x, y, 1, 1) for y in YS for x in range(70, 470, 2)),
}


@pytest.mark.parametrize("look", LOOKS)
def test_each_tick_is_under_its_own_header(look):
    found = Read(pdf(LOOKS[look] + cells(TICKS, (75, 175, 275, 375), bold_rows=1)))
    assert found.texts == ["Matter: Stamps | Clerk: X\nMatter: Vans | Head: X\nMatter: Land | Board: X"]


@settings(max_examples=60, deadline=None)
@given(
    st.lists(
        st.lists(st.sampled_from(["", "7", "120", "4,500"]), min_size=3, max_size=3).filter(any), min_size=2, max_size=3
    ),
    st.sampled_from(list(LOOKS)),
)
def test_any_sparse_table_keeps_its_values_under_their_headers(values, look):
    rows = [TICKS[0], *((name, *row) for (name, *_), row in zip(TICKS[1:], values, strict=False))]
    (found,) = Read(pdf(LOOKS[look] + cells(rows, (75, 175, 275, 375), bold_rows=1))).passages
    assert found.cells == tuple(tuple(cell for cell in zip(rows[0], row, strict=True) if cell[1]) for row in rows[1:])


def test_two_tiers_of_header_are_joined_with_or_without_rules():
    rows = [("Grade", "Summer", "", "Winter"), ("", "Day", "Night", "Day", "Night"), ("Porter", "10", "14", "11", "16")]
    text = cells(rows, (75, 175, 275, 375, 475))
    grid = rules((70, 170, 370, 570), (713, 677, 659)) + rules((170, 270, 370, 470, 570), (695, 659))
    expected = ["Grade: Porter | Summer Day: 10 | Summer Night: 14 | Winter Day: 11 | Winter Night: 16"]
    assert texts(pdf(text)) == texts(pdf(grid + text)) == expected


def test_a_table_in_a_cell_keeps_its_own_headers():
    outer = rules((70, 170, 470), (713, 695, 640)) + cells([("Site", "Fees"), ("North",)], (75, 175), bold_rows=1)
    inner = rules((180, 280, 380), (688, 670, 652)) + cells([("Car", "Van"), ("5", "9")], (185, 285), 675, bold_rows=1)
    assert texts(pdf(outer + inner)) == ["Site: North | Fees Car: 5 | Fees Van: 9"]


def test_a_spreadsheets_numbers_stay_under_headers_that_are_set_to_the_left():
    page = cells([("Item", "Limit", "Signer"), ("Desk", "", "Head"), ("Van", "", "Board")], (72, 130, 200), bold_rows=1)
    page = page.replace(line("Head", 682, 200), line("90", 682, 185) + line("Head", 682, 200))
    assert texts(pdf(page)) == ["Item: Desk | Limit: 90 | Signer: Head\nItem: Van | Signer: Board"]


def test_rows_that_had_to_be_guessed_are_reported():
    rows = [("Leave", "Who"), ("Study", "Trainees who have"), ("", "passed a year"), ("Sick", "Everyone")]
    found = Read(pdf(cells(rows, (72, 200), step=14, bold_rows=1)))
    assert found.texts == ["Leave: Study | Who: Trainees who have passed a year\nLeave: Sick | Who: Everyone"]
    assert found.places("doubtful") == ["page 1"]


def test_a_fraction_and_a_blank_are_part_of_their_lines():
    page = line("Pay + bonus", 708, 80) + stroke(75, 150, 703) + line("160", 690, 100) + line("x 1.25", 700, 158)
    page += line("期限は", 600) + stroke(105, 140, 598) + line("日とする。", 600, 140)
    assert "\n".join(texts(pdf(page))) == "((Pay + bonus) ÷ 160) x 1.25\n期限は＿＿日とする。"


SPOTS = st.tuples(st.integers(1, 9).map(lambda n: 50 * n), st.integers(0, 14).map(lambda n: 700 - 14 * n))
FORMS = st.sampled_from(["w{}x", "W{}x ends.", "{}7", "第{}条", "1. w{}x", "語{}を", "{}x .......... 2"])
GRIDS = st.tuples(*(st.sets(st.integers(0, most), min_size=1, max_size=4) for most in (9, 15)))


@settings(max_examples=60, deadline=None)
@given(st.dictionaries(SPOTS, st.tuples(FORMS, st.booleans()), min_size=1, max_size=30), st.lists(GRIDS, max_size=3))
def test_whatever_the_layout_no_word_is_lost_in_silence(words, grids):
    page = "".join(
        line(form.format(100 + n), y, x, size=7, bold=bold) for n, ((x, y), (form, bold)) in enumerate(words.items())
    )
    page += "".join(rules([47 + 50 * x for x in sorted(xs)], [710 - 14 * y for y in sorted(ys)]) for xs, ys in grids)
    found = Read(pdf(line("It starts here.", 740, size=7) + page))
    reached = " ".join(" ".join((*each.headings, each.content)) for each in found.passages)
    assert all(str(100 + n) in reached for n in range(len(words))) or found.kinds & {"missing", "running"}
