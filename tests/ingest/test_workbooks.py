from datetime import date, datetime, time, timedelta

import pytest

from konkyo.base.errors import BadInput
from konkyo.contract.knowledge import File
from konkyo.contract.rules import LOAD_RULES, RuleLoad
from konkyo.ingest.readers import read_file
from konkyo.ingest.tables import read_table
from konkyo.ingest.tables.number_formats import cell_text
from konkyo.rules.asides import Aside
from konkyo.rules.batches import table_subjects
from tests.files_support import passages, read, texts, xlsx


def merged(*ranges):
    return f"<mergeCells>{''.join(f'<mergeCell ref={chr(34)}{each}{chr(34)}/>' for each in ranges)}</mergeCells>"


def test_every_visible_sheet_is_read_and_cited_by_sheet_and_row():
    sheets = {
        "FAQ": [
            ["Help desk"],
            [],
            ["ID", "Question", "Answer", "Valid from"],
            [(7, "000"), "When?", "At six.", (45748, 14)],
        ],
        "Sheet2": [["City", "Limit"], ["Nara", (9000, '#,##0"円"')]],
        "Empty": [],
        "Drafts": [["content"], ["Not agreed yet."]],
    }
    answer, limit = read_file("a.xlsx", xlsx(sheets, hidden=["Drafts"]))
    assert (answer.id, answer.title, answer.content) == ("007", "When?", "At six.")
    assert (answer.place, answer.valid_from) == ("sheet FAQ, row 4", date(2025, 4, 1))
    assert (limit.content, limit.place, limit.title) == ("City: Nara\nLimit: 9,000円", "sheet Sheet2, row 2", "")


@pytest.mark.parametrize(
    ("value", "code", "shown", "exact"),
    [
        (7.0, "", "7", "7"),
        (0.1 + 0.2, "", "0.3", "0.3"),
        (1e15, "", "1000000000000000", "1000000000000000"),
        (7.0, "000", "007", "007"),
        (600042.0, "000\\-0000", "060-0042", "060-0042"),
        (0.155, "0.0%", "15.5%", "0.155"),
        (45.4, "0", "45", "45.4"),
        (2.5, "0.00", "2.50", "2.5"),
        (2.5, "0.##", "2.5", "2.5"),
        (-1234.5, '"¥"#,##0;[Red]"¥"\\-#,##0', "-¥1,235", "-1234.5"),
        (1200.0, "_([$€-407]* #,##0.00_)", "€1,200.00", "1200"),
        (1_500_000.0, '#,##0,"千円"', "1,500千円", "1500000"),
        (35000.0, '0"."0,"万円"', "3.5万円", "35000"),
        (5000.0, '#\\.0,"万円"', "0.5万円", "5000"),
        (12345000.0, '#,##0!.0,"万円"', "1,234.5万円", "12345000"),
        (35000.0, '0"."0000"万円"', "3.5000万円", "35000"),
        (35000.0, '[>=10000]#"万"0000"円";0"円"', "3万5000円", "35000"),
        (900.0, '[>=10000]#"万"0000"円";0"円"', "900円", "900"),
        (-5.0, '#,##0;"▲"#,##0', "▲5", "-5"),
        (0.0, '#,##0;-#,##0;"無料"', "無料", "0"),
        (3.0, 'General"日"', "3日", "3"),
        (3.0, '0" days"', "3 days", "3"),
        (3.0, "0.00E+00", "3", "3"),
        (3.0, "@", "3", "3"),
        (45748.0, "yyyy-mm-dd", "2025-04-01", "2025-04-01"),
        (date(2025, 4, 1), '[$-411]ggge"年"m"月"d"日"', "2025-04-01", "2025-04-01"),
        (date(2025, 4, 1), 'm"月"d"日"', "4月1日", "2025-04-01"),
        (date(2025, 4, 1), "mmm-yy", "2025-04", "2025-04-01"),
        (datetime.fromisoformat("2025-04-01T09:30"), "", "2025-04-01 9:30", "2025-04-01 9:30"),
        (time(9, 30), "h:mm", "9:30", "9:30"),
        (timedelta(hours=45, minutes=30), "[h]:mm", "45:30", "45:30"),
        (True, "", "TRUE", "TRUE"),
    ],
)
def test_knowledge_gets_a_value_as_it_is_shown_and_a_rule_check_as_it_is(value, code, shown, exact):
    assert (cell_text(value, code, exact=False), cell_text(value, code, exact=True)) == (shown, exact)


def test_merged_cells_and_a_header_of_two_tiers_label_every_value():
    rows = [
        ["Allowances (yen)"],
        ["Grade", "Lodging", "", "Meals"],
        ["", "Tokyo", "Other", ""],
        ["A", 12, 10, 3],
        ["B", 9, "", ""],
    ]
    data = xlsx({"S": rows}, after=merged("A1:D1", "A2:A3", "B2:C2", "D2:D3", "B5:C5", "D4:D5"))
    assert [(entry.title, entry.content) for entry in read_file("a.xlsx", data)] == [
        ("Allowances (yen)", "Grade: A\nLodging Tokyo: 12\nLodging Other: 10\nMeals: 3"),
        ("Allowances (yen)", "Grade: B\nLodging Tokyo: 9\nLodging Other: 9\nMeals: 3"),
    ]


def test_a_second_table_on_a_sheet_has_its_own_header_and_a_footnote_has_none():
    rows = [
        ["City", "Limit", "Nights"],
        ["Nara", 90, 2],
        [],
        ["Kobe", 80, 1],
        [],
        ["Taxis"],
        ["Zone", "Fare", "Stops"],
        ["North", 12, 3],
        ["※Tax is extra."],
    ]
    assert texts("a.xlsx", xlsx({"S": rows})) == [
        "City: Nara\nLimit: 90\nNights: 2",
        "City: Kobe\nLimit: 80\nNights: 1",
        "Zone: North\nFare: 12\nStops: 3",
        "※Tax is extra.",
    ]


def test_a_sheet_of_prose_is_read_as_prose():
    assert texts(
        "a.xlsx", xlsx({"Read me": [["Ask HR first."], ["", "Then file the form."], [], ["Keep a copy."]]})
    ) == [
        "Ask HR first.\nThen file the form.",
        "Keep a copy.",
    ]


def test_rows_of_an_outline_carry_their_group_and_a_blank_cell_inherits_nothing():
    rows = [["List", "Code", "Name"], ["Colours", "", ""], ["", 1, "red"], ["Sizes", 1, "small"], ["", 2, "large"]]
    assert texts("a.xlsx", xlsx({"S": rows}))[1::2] == ["List: Colours\nCode: 1\nName: red", "Code: 2\nName: large"]


def test_a_hidden_column_is_read_only_if_it_is_a_field():
    rows = [["content", "id", "Internal memo"], ["Gates open at six.", "g", "really seven"]]
    (entry,) = read_file("a.xlsx", xlsx({"S": rows}, before='<cols><col min="2" max="3" hidden="1"/></cols>'))
    assert (entry.id, entry.content) == ("g", "Gates open at six.")


def test_a_formula_gives_its_result_and_one_without_a_result_is_refused():
    def book(result):
        return xlsx({"S": [["Item", "Total"], ["Pens", b'<c r="B2"><f>1+2</f>%s</c>' % result]]})

    assert texts("a.xlsx", book(b"<v>3</v>")) == ["Item: Pens\nTotal: 3"]
    with pytest.raises(BadInput, match=r"a\.xlsx, sheet S, row 2: a formula has no stored result"):
        read_file("a.xlsx", book(b"<v></v>"))


def test_problems_on_every_sheet_are_listed_with_their_places():
    data = xlsx(
        {"A": [["id", "content"], ["1", "one"], ["2", ""]], "B": [["id", "content"], ["3", "uno"], ["3", "dos"]]}
    )
    with pytest.raises(BadInput, match=r"(?s)sheet A, row 3: .* empty.*sheet B, row 3: duplicate id"):
        read_file("a.xlsx", data)


def test_other_tables_come_from_the_one_sheet_that_has_their_columns():
    wanted = {"employee": (), "hours": ()}
    hours = [["Employee", "Hours"], [(7, "000"), (45.4, "0")]]
    table = read_table("a.xlsx", xlsx({"Notes": [["Filled in by HR"]], "May": hours}), wanted)
    assert [row.cells for row in table.rows] == [("007", "45.4")]
    with pytest.raises(BadInput, match="sheets May, June each hold a table"):
        read_table("a.xlsx", xlsx({"May": hours, "June": hours}), wanted)


def kinds(findings):
    return [(each.kind, each.place.removeprefix("sheet S, ")) for each in findings]


PARTLY_STRUCK = b'<c t="inlineStr"><is><r><rPr><strike/></rPr><t>5</t></r><r><rPr/><t>80</t></r></is></c>'


def test_cells_that_are_struck_out_or_concealed_are_left_out_and_reported():
    rows = [
        ["question", "answer"],
        ["Limit?", PARTLY_STRUCK],
        ["Gates?", ("At five.", "struck")],
        ["Code?", ("It is 12.", "white")],
        ["Pay?", (900, ";;;")],
        ["Safe?", "Behind the clock."],
    ]
    found, findings = read("a.xlsx", xlsx({"S": rows, "T": rows}, hidden_rows=[6], hidden=["T"]))
    assert found == ["80"]
    assert kinds(findings) == [
        *(("struck", f"row {n}") for n in (2, 3)),
        *(("hidden", f"row {n}") for n in (4, 5, 6)),
        ("hidden", "sheet T"),
    ]
    assert [each.text for each in findings] == ["5", "At five.", "", "", "", ""]


def test_a_row_that_a_filter_hides_is_read_and_one_hidden_by_hand_within_it_is_not():
    rows = [["Site", "Limit"], ["Nara", 1], ["Kobe", 2], ["Nara", 3]]
    column = '<filterColumn colId="0"><filters><filter val="Nara"/></filters></filterColumn>'
    only = f'<autoFilter ref="A1:B4">{column}</autoFilter>'
    found, findings = read("a.xlsx", xlsx({"S": rows}, after=only, hidden_rows=[3, 4]))
    assert (found, kinds(findings)) == (["Site: Nara\nLimit: 1", "Site: Kobe\nLimit: 2"], [("hidden", "row 4")])


def test_a_concealed_audience_does_not_open_its_row_to_everyone():
    with pytest.raises(BadInput, match='row 2: "audience" is hidden or covered'):
        read_file("a.xlsx", xlsx({"S": [["content", "audience"], ["Pay rises in May.", ("hr", "white")]]}))


def test_text_boxes_and_checkboxes_are_read_and_what_a_box_covers_is_not():
    def anchored(row, shape):
        corners = f"<from><col>1</col><row>{row}</row></from><to><col>2</col><row>{row + 1}</row></to>"
        return f"<twoCellAnchor>{corners}<sp>{shape}</sp></twoCellAnchor>"

    black = anchored(2, '<spPr><solidFill><srgbClr val="000000"/></solidFill></spPr>')
    note = anchored(5, "<txBody><p><r><t>Tax is extra.</t></r></p></txBody>")
    tick = (
        '<v:shape><x:ClientData ObjectType="Checkbox"><x:Anchor>2,0,1,0,3,0,2,0</x:Anchor>{}</x:ClientData></v:shape>'
    )
    beside = [("drawing", f'<wsDr xmlns="d">{black}{note}</wsDr>'), ("vmlDrawing", tick.format(""))]
    found, findings = read(
        "a.xlsx", xlsx({"S": [["City", "Limit", "Meals"], ["Nara", 90], ["Kobe", 80]]}, beside=beside)
    )
    assert found == ["City: Nara\nLimit: 90\nMeals: ☐", "City: Kobe", "Tax is extra."]
    assert kinds(findings) == [("covered", "row 3")]


def test_each_sheet_names_its_rows_and_may_count_its_ids_from_one():
    sheets = {
        name: [["id", "question", "answer"], [1, "Parking?", text]]
        for name, text in (("Staff", "Yes."), ("Guests", "No."))
    }
    assert [(each.id, each.headings) for each in passages("a.xlsx", xlsx(sheets))] == [
        ("1", ("Staff", "Parking?")),
        ("Guests:1", ("Guests", "Parking?")),
    ]


def test_looks_tell_a_form_from_a_table_and_a_new_header_from_a_row():
    form = [[("Owner", "bold"), "Estates"], [("Gate", "bold"), "North"], [("Guard", "bold"), "Ito"]]
    assert read("a.xlsx", xlsx({"S": form})) == (["Owner: Estates", "Gate: North", "Guard: Ito"], [])
    gates, cars = ([(name, "bold") for name in names] for names in (("Gate", "Guard"), ("Car", "Driver")))
    rows = [gates, ["North", "Ito"], [], ["South", "Abe"], ["East", "Ono"], cars, ["Van", "Oda"]]
    found, findings = read("a.xlsx", xlsx({"S": rows}))
    assert (found[1], found[3], findings) == ("Gate: South\nGuard: Abe", "Car: Van\nDriver: Oda", [])


def test_a_header_that_is_only_guessed_is_reported():
    rows = [["Gate", "Guard", "Post"], ["North", "Ito", "Hut"], [], ["Car", "Driver", "Bay"], ["Van", "Oda", "Yard"]]
    found, findings = read("a.xlsx", xlsx({"S": rows}))
    assert (found[1], kinds(findings)) == ("Car: Van\nDriver: Oda\nBay: Yard", [("doubtful", "row 4")])


def test_a_marked_note_goes_with_the_rows_that_have_its_mark():
    rows = [["市", "上限"], ["奈良", "9,000円※1"], ["神戸", "8,000円"], ["※1 桜の時期を除く。"]]
    assert texts("a.xlsx", xlsx({"S": rows}))[:2] == [
        "市: 奈良\n上限: 9,000円※1\n※1 桜の時期を除く。",
        "市: 神戸\n上限: 8,000円",
    ]


def test_a_batch_skips_and_names_what_is_not_live_and_settles_its_dates():
    rows = [
        ["day", "amount"],
        ["02/05/2025", PARTLY_STRUCK],
        [("03/05/2025", "struck"), (7, "struck")],
        ["13/05/2025", 9],
    ]
    first, second, _ = table_subjects(
        "a.xlsx", xlsx({"S": rows}), {"day": "date", "amount": "number"}, {"kind": "claim"}
    ).items
    assert (first.subject.data, first.notes) == (
        {"day": "2025-05-02", "amount": 80},
        ("struck-out text was left out.",),
    )
    assert (second.row, second.subject) == (3, Aside("struck-out text was left out."))


def test_a_struck_rule_is_not_loaded_and_the_load_says_so(service):
    old = [(cell, "struck") for cell in ("A", "Up to 30.", "amount <= 30")]
    data = xlsx({"S": [["id", "statement", "expression"], old, ["B", "Up to 45.", "amount <= 45"]]})
    change = service.call(LOAD_RULES, RuleLoad(files=[File(name="a.xlsx", data=data)]))
    assert (change.added, change.warnings) == (["B"], ["a.xlsx: struck-out text was left out (row 2)"])
