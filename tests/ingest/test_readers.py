import json
import subprocess
import sys
from datetime import date

import pytest

from konkyo.base.errors import BadInput
from konkyo.contract.entries import Entry
from konkyo.ingest.passages import split
from konkyo.ingest.readers import SUFFIXES, read_file


def read(name, text):
    return read_file(name, text.encode())


def problems(name, text):
    with pytest.raises(BadInput) as caught:
        read(name, text)
    return caught.value.message.splitlines()


def test_a_row_becomes_an_entry():
    [entry] = read("k.CSV", "ID,本文,Source URI,タイトル,適用開始日\n007,十日,doc://a,休暇,令和7年4月1日\n")
    day = date(2025, 4, 1)
    assert entry == Entry(id="007", content="十日", source_uri="doc://a", title="休暇", valid_from=day, place="row 2")


def test_question_and_answer_become_title_and_content():
    [entry] = read("hr/faq.tsv", "No.\tQuestion\tAnswer\n4\tWhen?\tMonday.\n")
    assert (entry.title, entry.content, entry.source_uri) == ("When?", "Monday.", "hr/faq.tsv")
    assert entry.place == "row 2 (No. 4)"


def test_other_columns_follow_the_content():
    assert read("k.csv", "備考,content\n税抜,1000円\n")[0].content == "1000円\n備考: 税抜"


def test_a_table_without_content_is_labelled():
    assert read("k.csv", "id,name,price\nA-1,Pen,3\n")[0].content == "id: A-1\nname: Pen\nprice: 3"


def test_each_row_carries_the_unit_that_stands_above_the_header():
    entries = read("a.csv", "予算一覧\n単位：千円\n部署,予算\n営業,500\n開発,800\n")
    assert [entry.content for entry in entries] == [
        "部署: 営業\n予算: 500\n単位：千円",
        "部署: 開発\n予算: 800\n単位：千円",
    ]


def test_made_up_ids_survive_new_rows_and_differ_between_files():
    before = read("a.csv", "No,content\n1,x\n2,x\n")
    after = read("a.csv", "No,content\n1,new\n2,x\n3,x\n")
    assert [entry.id for entry in before] == [entry.id for entry in after[1:]]
    assert len({entry.id for entry in before + read("b.csv", "content\nx\n")}) == 3


def test_every_problem_is_listed_with_its_row():
    found = problems("k.csv", "id,content,valid_from\na,x,\n\na,y,\nb,,\nc,z,01/02/2024\nd,p,,q\n")
    assert [line.split(":")[0] for line in found] == [f"k.csv, row {number}" for number in (4, 5, 6, 7)]
    assert 'duplicate id "a", first used in row 2' in found[0]


def test_a_table_with_no_header_is_refused():
    assert "Add a header row" in problems("k.csv", "a,返品は30日以内です。\nb,営業は9時からです。\n")[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *((f"k{suffix}", " \n") for suffix in sorted(SUFFIXES)),
        ("k.csv", "id,content\n"),
        ("k.md", "<!-- x -->\n![](a)"),
    ],
)
def test_a_file_with_no_text_is_refused_by_name(name, text):
    assert problems(name, text)[0].startswith(f"{name}: the file")


def test_an_unknown_kind_of_file_is_refused_with_the_known_ones():
    assert ".csv" in problems("k.exe", "x")[0]


@pytest.mark.parametrize(("name", "shape"), [("k.json", "[%s]"), ("k.json", '{"items": [%s]}'), ("k.jsonl", "\n%s\n")])
def test_json_keeps_numbers_as_written_and_nested_text(name, shape):
    [entry] = read(name, shape % '{"id": 1.10, "content": "Tea.", "title": null, "place": {"floor": [1, 2]}}')
    assert (entry.id, entry.content) == ("1.10", "Tea.\nplace: floor: 1, 2")


def test_an_export_reads_back_unchanged():
    entries = read("a/b.md", "---\nvalid_until: 2030-01-01\n---\n# T\n\nText.\n") + read("c.csv", "x,y\n1,2\n")
    assert read("dump.json", json.dumps([entry.model_dump(mode="json") for entry in entries])) == entries


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("k.json", '[{"content": "a"},\n]', "not JSON"),
        ("k.json", '[{"content": "a"}, 3]', "item 2: expected an object"),
        ("k.json", '[{"content": "a", "content": "b"}]', "item 1: 'content' is there twice"),
        ("k.json", '[{"content": "\\ud800"}]', "item 1: a \\u escape"),
        ("k.json", "[" * 100_000, "nested"),
        ("k.jsonl", '{"content": "a"}\n{"x": ' + "[" * 30 + "]" * 30 + "}", "line 2: values are nested"),
        ("k.md", "Text\n\n" + ">" * 200 + " deep", "line 3: lists or quotations are nested"),
        ("k.md", "Text\n<!-- draft\nMore", "line 2: a comment is opened"),
        ("k.md", "---\nvalid_from: 2025-04-02\nvalid_until: 2025-04-01\n---\nx", "front matter: valid_until"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_file_is_refused_with_the_place(name, text, expected):
    assert expected in problems(name, text)[0]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("---\ntitle: Leave: a guide\n---\n# Other\nText.", "Leave: a guide"),
        ("# The *Leave* Policy\nText.", "The Leave Policy"),
        ("# Sick\nText.\n# Annual\nText.", "leave"),
    ],
)
def test_a_document_is_titled_by_front_matter_or_top_heading_or_file_name(text, title):
    [entry] = read("hr/leave.md", text)
    assert (entry.id, entry.source_uri, entry.title, entry.content) == ("hr/leave.md", "hr/leave.md", title, text)


def test_listing_the_suffixes_loads_no_parser():
    code = "import sys, konkyo.ingest.readers; sys.exit(bool({'markdown_it', 'charset_normalizer'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "City,Limit\nNara,9000"),
        ("a.md", "Limits:\n\n| City | Limit |\n|-|-|\n| Nara | 9000 |"),
        ("a.html", "<table><tr><th>City<th>Limit<tr><td>Nara<td>9000</table>"),
        ("a.json", '[{"City": "Nara", "Limit": 9000}]'),
    ],
)
def test_a_row_carries_its_cells_in_every_format(name, text):
    [entry] = read_file(name, text.encode())
    assert [passage.cells for passage in split(entry)] == [((("City", "Nara"), ("Limit", "9000")),)]


def test_a_cell_that_the_text_no_longer_shows_is_dropped():
    [entry] = read_file("a.csv", b"City,Limit\nNara,900")
    [passage] = split(entry.model_copy(update={"content": "City: Nara\nLimit: 9000"}))
    assert passage.cells == ((("City", "Nara"),),)
