from datetime import date, datetime, time, timedelta

import pytest

from konkyo.base.errors import BadInput
from konkyo.ingest.readers import read_file
from konkyo.ingest.tables import read_table
from konkyo.ingest.tables.number_formats import cell_text
from tests.files_support import texts, xlsx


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
