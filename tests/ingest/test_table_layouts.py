"""Each value stays under its own header, with what its row stands under."""

import pytest

from tests.files_support import docx, paragraph, passages, run, texts, xlsx


def word_table(rows):
    cells = (
        "".join(f"<w:tc>{cell if cell.startswith('<') else paragraph(cell)}</w:tc>" for cell in row) for row in rows
    )
    return f"<w:tbl>{''.join(f'<w:tr>{each}</w:tr>' for each in cells)}</w:tbl>"


def pipes(rows):
    lines = [f"|{'|'.join(row)}|" for row in rows]
    return "\n".join((lines[0], "|-" * len(rows[0]) + "|", *lines[1:])).encode()


WRITERS = {
    "a.csv": lambda rows: "\n".join(map(",".join, rows)).encode(),
    "a.docx": lambda rows: docx(word_table(rows)),
    "a.html": lambda rows: f"<table>{''.join('<tr><td>' + '<td>'.join(row) for row in rows)}</table>".encode(),
    "a.md": pipes,
    "a.xlsx": lambda rows: xlsx({"Sheet1": rows}),
}
every_format = pytest.mark.parametrize("name", WRITERS)


def cells(name, rows):
    return [dict(row) for passage in passages(name, WRITERS[name](rows)) for row in passage.cells]


@every_format
def test_a_tick_keeps_its_column(name):
    rows = [("件", "係長", "所長", "理事"), ("文具", "○", "", ""), ("車両", "", "", "○")]
    assert cells(name, rows) == [{"件": "文具", "係長": "○"}, {"件": "車両", "理事": "○"}]


@every_format
def test_two_tiers_of_a_header_are_joined_even_if_no_cell_is_merged(name):
    rows = [("Grade", "Rail", "", "Air", ""), ("", "Day", "Night", "Day", "Night"), ("A", "1", "2", "3", "4")]
    assert cells(name, rows) == [{"Grade": "A", "Rail Day": "1", "Rail Night": "2", "Air Day": "3", "Air Night": "4"}]


@every_format
def test_a_band_labels_the_rows_under_it_and_a_ditto_mark_is_spelt_out(name):
    rows = [
        ("Item", "Limit", "Tax"),
        ("North", "", ""),
        ("Bed", "90", "in"),
        ("South", "", ""),
        ("Bed", "70", "out"),
        ("Taxi", "20", "〃"),
    ]
    assert cells(name, rows) == [
        {"": "North", "Item": "Bed", "Limit": "90", "Tax": "in"},
        {"": "South", "Item": "Bed", "Limit": "70", "Tax": "out"},
        {"": "South", "Item": "Taxi", "Limit": "20", "Tax": "out"},
    ]


@every_format
def test_a_row_with_no_values_labels_nothing(name):
    rows = [("City", "Limit", "Nights"), ("Nara", "90", "2"), ("Ise", "", ""), ("Kobe", "80", "1"), ("Otsu", "70", "1")]
    assert cells(name, rows)[1:3] == [{"City": "Ise"}, {"City": "Kobe", "Limit": "80", "Nights": "1"}]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_labels_and_values_have_no_header(name):
    rows = [("開門", "午前六時"), ("守衛", "二名"), ("駐車場", "なし")]
    assert cells(name, rows) == [dict([row]) for row in rows]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_year_can_head_a_column(name):
    assert cells(name, [("City", "2025"), ("Nara", "90"), ("Kobe", "80")])[0] == {"City": "Nara", "2025": "90"}


def test_a_row_that_starts_late_and_a_nested_table_keep_their_headers():
    def bold(*names):
        return [paragraph(run(name, "<w:b/>")) for name in names]

    inner = word_table([bold("Grade", "Yen"), ("A", "9")])
    table = word_table([bold("Item", "Home", "Abroad"), ("Bed", "none", inner), ("1", "2")])
    late = '<w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>'.join(table.rsplit("<w:tr>", 1))
    assert texts("a.docx", docx(late)) == [
        "Item: Bed | Home: none | Abroad Grade: A | Abroad Yen: 9\nHome: 1 | Abroad: 2"
    ]


def test_articles_in_boxes_are_cited_as_themselves():
    fares = word_table([("区間", "往路", "復路"), ("北", "3", "4")])
    boxes = word_table([(paragraph("第1条　運賃は、次の表による。") + fares,), ("第2条　犬は、入れない。",)])
    columns = word_table([("第3条", "門は、六時に開く。"), ("第4条", "車は、裏に置く。")])
    assert [(each.position, each.content) for each in passages("a.docx", docx(boxes + columns))] == [
        ("第1条", "運賃は、次の表による。\n区間: 北 | 往路: 3 | 復路: 4"),
        ("第2条", "犬は、入れない。"),
        ("第3条", "門は、六時に開く。"),
        ("第4条", "車は、裏に置く。"),
    ]


def test_a_second_header_within_a_table_names_the_rows_under_it():
    page = b"<table><tr><th>City<th>Limit<tr><td>Nara<td>90<tr><th>Zone<th>Fare<tr><td>North<td>12</table>"
    assert texts("a.html", page) == ["City: Nara | Limit: 90\nZone: North | Fare: 12"]


def test_tables_side_by_side_are_read_apart():
    rows = [["City", "Limit", "", "Zone", "Fare"], ["Nara", 90, "", "North", 12], ["Kobe", 80, "", "", ""]]
    assert texts("a.xlsx", xlsx({"S": rows})) == [
        "City: Nara\nLimit: 90",
        "City: Kobe\nLimit: 80",
        "Zone: North\nFare: 12",
    ]


def test_each_part_of_a_long_row_says_what_it_is_about():
    rules = [f"Rule {n}. " + "Keep it locked away. " * 15 + "Always." for n in range(3)]
    found = cells("a.md", [("Class", "Store", "Send", "Burn"), ("Secret", *rules)])
    assert found == [
        {"Class": "Secret", name: rule} for name, rule in zip(("Store", "Send", "Burn"), rules, strict=True)
    ]


def test_a_note_under_one_table_is_no_title_of_the_next():
    rows = [["City", "Limit"], ["Nara", 90], ["Kobe", 80], ["※Tax is extra"], [], ["Zone", "Fare"], ["North", 12]]
    assert [each.headings for each in passages("a.xlsx", xlsx({"S": rows}))] == [("S",)] * 4
