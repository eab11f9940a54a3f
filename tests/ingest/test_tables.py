import csv
import io
import json
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from konkyo.base.dates import parse_date
from konkyo.base.errors import BadInput, TooLarge
from konkyo.ingest.tables import decode, limits, match_columns, read_table

DATA = Path(__file__).parents[3] / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="needs ../shared/data")
FIELDS = {"id": (), "content": ("本文",)}


def cells(text, aliases=FIELDS):
    table = read_table("t.csv", text.encode(), aliases)
    return [table.header, *(row.cells for row in table.rows)]


@pytest.mark.parametrize(
    "text",
    [
        'id,content\n007,"a, b; c"\n',
        '\ufeffid,content\r\n007,"a, b; c"\r\n',
        'id,content\r007,"a, b; c"',
        'id;content\n007;"a, b; c"\n',
        "id\tcontent\n007\ta, b; c\n",
        "sep=|\nid|content\n007|a, b; c\n",
        'Our rules, 2025;\n;\nid;content\n;\n007;"a, b; c"\n\n',
        'Rules\nExported:,2025-04-01\nid,content\n007,"a, b; c"\n',
        'id , content,,\n007, "a, b; c",,\n',
    ],
)
@pytest.mark.parametrize("aliases", [FIELDS, None])
def test_a_table_reads_the_same_however_it_was_saved(text, aliases):
    assert cells(text, aliases) == [("id", "content"), ("007", "a, b; c")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize("text", ["東京", "DNAと", " とは自動車産業", "①髙橋㈱", "ﾔﾏﾀﾞ ﾀﾛｳ", "A型", "月額1000円"])
def test_a_few_japanese_characters_are_not_misread(text, encoding):
    assert decode("t", f"id,content\n1,{text}".encode(encoding)) == f"id,content\n1,{text}"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("text", ["it’s 20°C", "Fee is £5 – or €6", "Müller approves"])
def test_western_text_is_not_read_as_japanese(text, encoding):
    assert decode("t", text.encode(encoding)) == text


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.sampled_from(["", "id,content\n1,", "See p. 3. " * 99]), st.text(st.characters(categories="LNPS"), max_size=3)
)
def test_valid_utf8_is_always_read_as_utf8(start, rest):
    assert decode("t", (start + rest).encode()) == start + rest


def test_rows_are_numbered_as_in_a_spreadsheet():
    table = read_table("t.csv", b'Title\n\nid,content\n1,"a\nb"\n\n2,c\n', FIELDS)
    assert [row.number for row in table.rows] == [4, 6]


def test_a_ragged_row_is_kept_with_its_problem():
    long, short, good = read_table("t.csv", b"id,content\n1,a,b\n2\n3,c\n", FIELDS).rows
    assert long.cells == ("1", "a", "b") and "3 cells under 2" in long.problem
    assert short.cells == ("2", "") and "only 1 of 2" in short.problem
    assert not good.problem


def test_rows_of_a_one_column_table_are_not_taken_for_titles():
    assert cells("name\nAbe\nIto, Ken\nOno\n", None) == [("name",), ("Abe",), ("Ito, Ken",), ("Ono",)]


def test_a_header_with_a_blank_corner_is_not_taken_for_a_title():
    assert cells(",price\npen,3\nink,4\n", None)[0] == ("", "price")


def test_an_open_quote_does_not_swallow_the_rows_after_it():
    with pytest.raises(BadInput, match=r"t\.csv, row 2: a quote is left open"):
        cells('id,content\n1,"a\n2,b\n')


def test_headers_match_whatever_their_case_width_or_spacing():
    aliases = {"source_uri": (), **FIELDS}
    assert match_columns(["ＩＤ", "Source URI", "本　文"], aliases) == {"id": 0, "source_uri": 1, "content": 2}


def test_two_columns_with_one_meaning_are_refused():
    with pytest.raises(BadInput, match='row 1: the column "content" is there twice'):
        cells("content,Content\na,b\n")


@pytest.mark.parametrize(
    "data",
    [
        lambda: b"a" * (limits.MAX_FILE_BYTES + 1),
        lambda: b"a\n" + b"x" * (limits.MAX_CELL_CHARS + 1),
        lambda: b"a," * limits.MAX_COLUMNS + b"a\n",
        lambda: b"a\n" * (limits.MAX_ROWS + 2),
    ],
)
def test_a_table_past_a_limit_is_refused(data):
    with pytest.raises(TooLarge):
        read_table("t.csv", data())


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.tuples(*[st.text('a東,;\t"|\n 0', max_size=8).map(str.strip)] * 2).filter(any), max_size=6),
    st.sampled_from(",;\t"),
)
def test_what_a_spreadsheet_writes_comes_back(rows, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([("id", "content"), *rows])
    assert cells(out.getvalue()) == [("id", "content"), *rows]


@needs_data
def test_csv_spectrum_reads_as_published():
    paths = sorted((DATA / "csv_spectrum/csvs").glob("*.csv"))
    assert paths
    for path in paths:
        table = read_table(path.name, path.read_bytes())
        expected = (DATA / f"csv_spectrum/json/{path.stem}.json").read_text("utf-8").replace("\\r\\n", "\\n")
        assert [dict(zip(table.header, row.cells, strict=True)) for row in table.rows] == json.loads(expected)


@needs_data
def test_the_shift_jis_holiday_table_reads_whole():
    data = (DATA / "docs_holidays_sjis/syukujitsu.csv").read_bytes()
    table = read_table("holidays.csv", data)
    assert [",".join(row.cells) for row in table.rows] == data.decode("cp932").splitlines()[1:]


@pytest.mark.parametrize(
    "text",
    [
        *("2025-04-01", "2025/4/1", "2025.4.1", "20250401", "２０２５年４月１日（火）", "令和7年4月1日", "R7.4.1"),
        *("1 Apr 2025", "01-APR-2025", "Tuesday, April 1st, 2025", "2025-04-01T00:00:00+09:00", "2025/4/1 0:00"),
    ],
)
def test_a_date_with_one_meaning_is_read(text):
    assert parse_date(text) == date(2025, 4, 1)


def test_a_day_past_twelve_settles_the_order():
    assert parse_date("13/4/2025") == parse_date("4/13/2025") == date(2025, 4, 13)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("01/02/2024", "day/month or month/day"), ("2025-02-30", "calendar"), ("25/4/1", "four-digit"), ("45748", "full")],
)
def test_any_other_date_is_refused_with_the_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse_date(text)


@pytest.mark.parametrize("text", ["see § 3", "£5", "20°C", "don’t", "“Hello”", "élève", "A–Z", "Größe"])
def test_a_few_western_characters_are_not_taken_for_japanese(text):
    assert decode("a.txt", text.encode("cp1252")) == text


@pytest.mark.parametrize("text", ["東京", "1,男", "5kg以上", "ﾃｽﾄ", "PC名", "A型"])
def test_a_few_japanese_characters_are_not_taken_for_western(text):
    assert decode("a.txt", text.encode("cp932")) == text


@pytest.mark.parametrize(
    ("other", "read"), [("13/04/2025", "2025-04-01"), ("04/13/2025", "2025-01-04"), ("02/04/2025", "01/04/2025")]
)
def test_a_date_with_two_readings_is_settled_only_by_another_in_its_table(other, read):
    table = read_table("a.csv", f"id,valid_from\n1,01/04/2025\n2,{other}\n".encode(), {"valid_from": ()})
    assert table.rows[0].cells[1] == read
