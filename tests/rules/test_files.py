from datetime import date
from decimal import Decimal

import pytest

from konkyo.base.errors import BadInput
from konkyo.rules.batches import json_subjects, table_subjects
from konkyo.rules.files import read_rules
from konkyo.rules.files.plain_yaml import read_yaml
from tests.rules.support import R_042, files

KINDS = {"code": "text", "amount": "number", "paid": "boolean", "due": "date", "trip.nights": "number", "other": None}


def rules_in(text, name="rules.yaml"):
    return [each.compiled.rule for each in read_rules(files(text, name))]


def rows(text):
    found = table_subjects("b.csv", text.encode(), KINDS, {"kind": "row"}).items
    return {item.row: getattr(item.subject, "message", None) or item.subject for item in found}


def test_a_table_gives_the_same_rule_as_yaml():
    sheet = (
        "人事ルール\n\nID;内容;重要度;Scope;Applies When;式;例外;施行日;# owner\n"
        'R-042;残業は月45時間まで。36協定届出済みの場合のみ例外;high;domain=hr;"event_type == ""overtime""";'
        "hours <= 45;has_36_agreement;令和7年4月1日;HR\n"
    )
    assert rules_in(sheet, "rules.csv") == rules_in(R_042)
    assert rules_in(R_042)[0].valid_from == date(2025, 4, 1)


def test_yaml_scalars_mean_what_they_say():
    assert read_yaml("[0.1, no, NO, on, 007, 1:30, 1e3, TRUE, '5', ~]") == [
        [Decimal("0.1"), "no", "NO", "on", "007", "1:30", "1e3", True, "5", None]
    ]


BOMB = "_0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(f"_{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 30))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("r.yaml", "- statement: s\n  expression: a\n  expression: b", "line 3: `expression` is there twice"),
        ("r.yaml", "- statement: s\n  exeption: a", "line 1: exeption"),
        ("r.yaml", "- statement: s\n  expression: !late", "line 2: write `not`"),
        ("r.yaml", "- statement: s\n  kind: computational", "needs `expression`"),
        ("r.yaml", "- {id: A, statement: s}\n- {id: A, statement: t}", "line 2, rule A: its id is taken"),
        ("r.yaml", "- {id: A, statement: s, expression: a <}\n- {id: B}", "(?s)rule A: expression: column 4.*rule B"),
        ("r.yaml", "scope: {domain: hr}\nrules: [s]", "`scope` is not read"),
        ("r.yaml", "rules: []", "holds no rules"),
        ("r.yaml", BOMB, "aliases repeat"),
        ("r.yaml", "[" * 100_000, "too deep|nesting depth"),
        ("r.csv", "statement,exeption\ns,a", '"exeption" is none of'),
        ("r.csv", "id,statement,expression\nA,s,a\nB,s,max(a, b) > 1\nC,s,a", "row 3"),
        ("r.csv", "statement,valid_from\ns,01/02/2025", "day/month"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_rule_file_is_refused_with_the_place(name, text, message):
    with pytest.raises(BadInput, match=message):
        rules_in(text, name)


def test_cells_are_read_as_the_rules_use_them():
    found = rows(
        'Code,amount,paid,due,trip.nights,other,domain\n007,"¥1,200",はい,2025/4/1,２,007,hr\n1,,FALSE,,x,1.50,\n'
    )
    first = {"code": "007", "amount": 1200, "paid": True, "due": "2025-04-01", "trip": {"nights": 2}, "other": "007"}
    assert (found[2].data, found[2].scope) == (first, {"domain": "hr"})
    assert found[3].data == {"code": "1", "paid": False, "trip": {"nights": "x"}, "other": Decimal("1.5")}


def test_a_row_with_two_meanings_is_reported_and_the_others_go_on():
    found = rows("amount;due\n45,5;\n1.200;\n1.200,50;\n3;01/02/2025\n4\n5;\n6;\n")
    assert [found[row].data["amount"] for row in (2, 4, 7)] == [Decimal("45.5"), Decimal("1200.5"), 5]
    assert ("could be 1.200 or 1200" in found[3], "day/month" in found[5], "only 1 of 2" in found[6]) == (True,) * 3


def test_a_table_with_no_fact_that_a_rule_reads_is_refused():
    with pytest.raises(BadInput, match="no column is a fact"):
        rows("Details,,Values\ncode,paid,amount\n1,yes,2\n")


def test_every_json_line_is_accounted_for():
    found = json_subjects("b.jsonl", b'{"data": {"n": 1}}\n\n{"data": \n[]\n{"data": {}}', {"kind": "k"})
    assert [(item.row, isinstance(item.subject, BadInput)) for item in found] == [
        (1, False),
        (3, True),
        (4, True),
        (5, False),
    ]


def kinds_of_rows(text):
    return [
        type(item.subject).__name__ for item in table_subjects("b.csv", text.encode(), KINDS, {"kind": "row"}).items
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a,1,\nb,2,\nTotal,3,", "SSA"),
        (
            'a,"¥1,000",\nb,200,\n営業部 小計,"1,200円",-\nc,0.1,\nd,0.2,\n小計,0.30000000000000004,\n合　計,1200.3,',
            "SSASSAA",
        ),
        ("a,1,1:30\nb,,0:45\nGrand total:,1,2:15", "SSA"),
        ("a,1,\nb,2,\nTotal,9,\nc,1,", "SSBS"),
        ("a,1,\nb,2,\nTotal,3,checked", "SSB"),
        ("合計,3,\na,1,\nb,2,", "BSS"),
        ("a,1,fuel\nTotal,9,fuel\n会計,10,\nTotal Energies,20,", "SSSS"),
        ("a,1e999,\nb,99999999999999999999999999999999,\nTotal,1,", "BSB"),
        (",（円）,(text)\na,1,\nTotal,1,", "ASA"),
        ("Unit,hours,-\na,1,", "AS"),
        ("氏名,円,備考\na,1,", "BS"),
        (",(pending),\na,円,", "SS"),
        (",円,", "S"),
    ],
)
def test_totals_and_units_are_set_aside_only_when_sure(body, expected):
    """S is a subject, A an aside and B bad input."""
    assert "".join(kind[0] for kind in kinds_of_rows(f"name,amount,note\n{body}\n")) == expected


@pytest.mark.parametrize(
    "text",
    ["code,amount\n,千円\na,50\n", "（単位：百万円）\ncode,amount\na,50\n", "Costs in thousands\ncode,amount\na,50\n"],
)
def test_figures_in_thousands_are_not_read_as_ones(text):
    with pytest.raises(BadInput, match="rules read them as written"):
        rows(text)


def test_a_title_that_names_an_amount_is_no_scale():
    assert rows("5万円以上の経費\ncode,amount\na,50000\n")[3].data["amount"] == 50000


def test_dollars_are_not_read_as_yen():
    assert all("mixes $ and ¥" in found for found in rows("code,amount\na,¥9000\nb,$900\nc,5\n").values())
    assert kinds_of_rows("code,amount\n$1,¥9000\n¥2,900円\nc,5\n") == ["Subject"] * 3


def test_an_empty_list_is_no_batch_that_passed():
    with pytest.raises(BadInput, match="empty"):
        json_subjects("b.json", b"[]", {})


def test_a_running_number_beside_the_rules_is_ignored():
    [loaded] = read_rules(files("No.,id,statement\n1,R-9,Be kind.\n", "rules.csv"))
    assert loaded.compiled.rule.id == "R-9"


@pytest.mark.parametrize(("cell", "read"), [("10:30 PM", "22:30"), ("12:05 am", "0:05"), ("45:30", "45:30")])
def test_a_time_of_day_is_read_on_either_clock(cell, read):
    [item] = table_subjects("a.csv", f"who,left\nann,{cell}\n".encode(), {"left": "duration"}, {"kind": "ride"}).items
    assert item.subject.data["left"] == read
