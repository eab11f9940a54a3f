import itertools
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from konkyo.base.errors import BadInput
from konkyo.contract.entries import Entry
from konkyo.ingest.passages import MAX_CHARS, split

both_formats = pytest.mark.parametrize("format", ["markdown", "text"])


def passages(text, format="markdown", **fields):
    return split(Entry(id="d", content=text, source_uri="d", format=format, **fields))


def contents(text, format="markdown"):
    return [passage.content for passage in passages(text, format)]


def test_a_short_row_is_one_passage_with_its_own_id():
    text = "Two *things*.\n\n- One\n- Two"
    [passage] = passages(text, "text", place="row 2", title="T")
    assert (passage.id, passage.content, passage.position, passage.headings) == ("d", text, "row 2", ("T",))


def test_passages_carry_their_number_heading_path_and_lines():
    found = passages("#Leave\n\n<!--\nx\n-->\n##Sick\nTen days\na year.\n\n**Proof**\n\nA note.\n\nPay\n---\nIn full.")
    assert [(p.id, p.headings, p.position, p.content) for p in found] == [
        ("d#1", ("Leave", "Sick"), "lines 7-8", "Ten days a year."),
        ("d#2", ("Leave", "Sick", "Proof"), "line 12", "A note."),
        ("d#3", ("Leave", "Pay"), "line 16", "In full."),
    ]


REGULATION = """社宅規程

目次
第１章　総則（第１条～第２条）

第１章　総則

（目的）
第１条　この規程は、社宅の管理に
関する事項を定める。
２　定めのない事項は、細則
第３条に定めるところによる。
第２条（入居者）入居できるのは、次の者とする。
(1) 単身者
(2) 転勤者
　ア　国内
２　入居者は届け出る。
ただし、役員は除く。
３　次のものを出す。
- 住民票
４　鍵は返す。

附　則
第１条　四月から施行する。
"""


@both_formats
def test_a_regulation_typed_as_plain_lines_is_cut_by_article_and_paragraph(format):
    found = passages(REGULATION, format)
    assert [(p.position.split(",")[0], p.content) for p in found] == [
        ("第１条第1項", "この規程は、社宅の管理に関する事項を定める。"),
        ("第１条第2項", "２　定めのない事項は、細則第３条に定めるところによる。"),
        ("第２条第1項", "入居できるのは、次の者とする。\n(1) 単身者\n(2) 転勤者\n ア　国内"),
        ("第２条第2項", "２　入居者は届け出る。ただし、役員は除く。"),
        ("第２条第3項", "３　次のものを出す。\n- 住民票"),
        ("第２条第4項", "４　鍵は返す。"),
        ("附則第１条", "四月から施行する。"),
    ]
    assert found[0].headings == ("社宅規程", "第１章　総則", "第１条（目的）")


@pytest.mark.parametrize("heading", ["### 第3条　貸与", "**第3条（貸与）**", "第3条 貸与", "【第3条】貸与", "##第3条"])
def test_an_article_is_cited_however_its_heading_is_marked(heading):
    found = passages(f"{heading}\n\n1. 鍵を貸す。\n1. 鍵は返す。")
    assert [(p.position, p.content) for p in found] == [
        ("第3条第1項, line 3", "鍵を貸す。"),
        ("第3条第2項, line 4", "鍵は返す。"),
    ]


@both_formats
def test_wrapped_japanese_is_joined_until_an_indent_opens_a_paragraph(format):
    text = "（返却）\n第５条　退去する者が借りた\n鍵を返す。\n　費用は\n本人が払う。"
    assert contents(text, format) == ["退去する者が借りた鍵を返す。", "費用は本人が払う。"]


def test_numbered_titles_in_plain_text_are_headings():
    text = "CAR POLICY\n\n1. Purpose\nThis policy says who may have a car.\n\nIt binds everyone.\n\n2. Fuel\n\nWe pay."
    assert [(p.headings, p.content) for p in passages(text, "text")] == [
        (("CAR POLICY", "1. Purpose"), "This policy says who may have a car."),
        (("CAR POLICY", "1. Purpose"), "It binds everyone."),
        (("CAR POLICY", "2. Fuel"), "We pay."),
    ]


@both_formats
def test_a_long_list_is_cut_into_runs_that_repeat_the_lead_in_and_the_proviso(format):
    items = [f"- thing number {number} of the many" for number in range(60)]
    found = contents("You may claim:\n\n" + "\n".join(items) + "\n\nHowever, ask first.", format)
    runs = [content.split("\n") for content in found]
    assert len(runs) > 2
    assert {(run[0], run[-1]) for run in runs} == {("You may claim:", "However, ask first.")}
    assert [line for run in runs for line in run[1:-1]] == items


@pytest.mark.parametrize(
    "pair",
    [
        "Dr. Ito pays approx. 5.5 days to No. {}. However, not in May. ",
        "Door {} shuts at 6 p.m. Monday to Friday. However, not in May. ",
        "会社（以下「甲。」という。）は{}円払う。ただし、五月は除く。",
    ],
)
def test_a_long_paragraph_is_cut_between_sentences_and_never_before_a_proviso(pair):
    pairs = [pair.format(number) for number in range(50)]
    found = contents("".join(pairs))
    assert len(found) > 1
    assert all(any(whole.strip() in content for content in found) for whole in pairs)


def test_a_pipe_table_names_its_columns_and_keeps_surplus_cells():
    table = "Limits:\n\n| City | Yen |\n|-|-|\n| Nara | 9 | tax free |\n<!-- old -->\n| Kobe | 8<br>or 7 |"
    assert contents(table) == ["Limits:\nCity: Nara | Yen: 9 | tax free\nCity: Kobe | Yen: 8 or 7"]


def test_merged_html_cells_apply_to_all_that_they_cover():
    table = """<table>
<tr><th rowspan=2>Grade</th><th colspan=2>Home</th></tr>

<tr><th>Day</th><th>Night</th></tr>

    <tr><td rowspan="2">**A**</td><td>1</td><td>

2

</td></tr>
<tr><td colspan=2>none</td></tr>
</table>"""
    assert contents(table) == ["Grade: A | Home Day: 1 | Home Night: 2\nGrade: A | Home Day / Home Night: none"]


def test_the_first_row_of_a_list_of_pairs_is_not_taken_for_a_header():
    assert contents("<table><tr><td>Spring<td>May 1<tr><td>Fall<td>Oct 2</table>") == ["Spring | May 1\nFall | Oct 2"]


def test_what_is_not_knowledge_is_left_out():
    text = """---
owner: secret
valid_from: 2025/4/1
---
[TOC]

## Contents
1. [Meals](#meals)

## Meals
See <!-- secret

secret --> the [form](http://secret) ![secret](secret.png) or [this][r].

[r]: https://secret.example
<script>secret</script>
"""
    [passage] = passages(text)
    assert (passage.content, passage.headings) == ("See the form or this.", ("Meals",))
    assert str(passage.valid_from) == "2025-04-01"


@pytest.mark.parametrize(
    "text",
    ["Pay is 2*3*4 yen.", "Open 9~17 or 10~18.", "Write <your name> here.", "#help is the channel", "[^1]: 税込"],
)
def test_marks_that_carry_meaning_stay(text):
    assert contents(text) == [text]


def test_bold_next_to_japanese_brackets_is_dropped():
    assert contents("会社は**「休暇」**を与える。") == ["会社は「休暇」を与える。"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Gold plan ($20)\nIt has support.", "Gold plan ($20)\nIt has support."),
        ("Name it:\n\n**Team Topic**", "Name it:\nTeam Topic"),
        ("## Closed on Mondays", "Closed on Mondays"),
    ],
)
def test_a_fact_set_as_a_heading_can_be_quoted(text, expected):
    assert contents(text) == [expected]


SHAPES = [
    *(
        "# @",
        "## @",
        "###@",
        "**@**",
        "第3条（@）",
        "第4条　@は、@。",
        "（@）",
        "２　@。",
        "(1) @",
        "① @",
        "ア　@",
        "・@",
    ),
    *(
        "@",
        "@:",
        "@. @.",
        "@。ただし、@。",
        "However, @.",
        "なお、@",
        "- @",
        "    - @",
        "1. @",
        "   1. @",
        "> @",
        "",
        "",
        "---",
    ),
    *("| @ | @ |\n|-|-|", "| @ | @ | @ |", "```\n@\n```", "<p>@</p>", "<ul><li>@<li>@</ul>", "[@](x)"),
    *("<table><tr><th>@<th>@", "<tr><td rowspan=2>@<td colspan=2>@", "</table>"),
]


@both_formats
@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(lines=st.lists(st.tuples(st.sampled_from(SHAPES), st.sampled_from([1, 1, 3, 30, 70, 130])), max_size=14))
def test_no_word_is_lost_and_no_passage_is_too_long(format, lines):
    numbers = itertools.count()

    def fill(shape, size):
        return re.sub("@", lambda _: " ".join(f"W{next(numbers)}x" for _ in range(size)), shape)

    text = "\n".join(fill(*line) for line in lines)
    found = passages(text, format)
    kept = " ".join(" ".join((*passage.headings, passage.content)) for passage in found)
    assert set(re.findall(r"W\d+x", kept)) == set(re.findall(r"W\d+x", text))
    assert all(0 < len(passage.content) <= MAX_CHARS for passage in found)


@both_formats
@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(
    parts=st.lists(
        st.sampled_from(
            [*"\n\n\n\r\0 　#*-|<>[]()`:1２第条。あa", "<!--", "-->", "<td>", "<table>", "<li>", "<br>", "|-|", "1. "]
        )
    )
)
def test_any_text_gives_passages_or_a_message(format, parts):
    try:
        found = passages("".join(parts), format)
    except BadInput as error:
        assert error.message.startswith("line ")
    else:
        assert all(passage.content.strip() for passage in found)


@pytest.mark.parametrize("heading", ["3.1 Holidays", "10.2.1 Holidays", "3.1 休日", "3. Holidays"])
def test_the_number_of_a_heading_is_no_figure_to_quote(heading):
    assert contents(f"## {heading}\n\nWe close in May.") == ["We close in May."]


@pytest.mark.parametrize("heading", ["1.5 times the usual pay", "1.25倍の割増", "3.1 Leave of 20 days"])
def test_a_figure_in_a_heading_can_be_quoted(heading):
    assert contents(f"## {heading}\n\nIt starts in May.") == [f"{heading}\nIt starts in May."]
