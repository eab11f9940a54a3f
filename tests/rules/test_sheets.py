import csv
import io
import zipfile

import pytest
from python_calamine import CalamineWorkbook

from konkyo.base.errors import TooLarge, Unavailable
from konkyo.contract.audit import VERIFY
from konkyo.contract.corrections import CORRECT_VERDICT
from konkyo.contract.erasure import ERASE
from konkyo.contract.operation import Caller
from konkyo.contract.replay import REPLAY
from konkyo.contract.sheets import CHECK_SHEET, WRITE_SHEET, SheetOrder
from konkyo.contract.traces import GET_TRACE, TraceId
from tests.rules import month
from tests.rules.support import check, load, rule
from tests.rules.test_totals import CAP, meal

MEALS = "voucher,employee,category,amount,spent_on\n" + "".join(f"{n},Ann Lee,meal,9000,2026-05-10\n" for n in "abc")


def checked(service, text, name="claims.csv", caller=None, **fields):
    request = CHECK_SHEET.parse({"file": {"name": name, "data": text.encode()}, **fields})
    return service.call(CHECK_SHEET, request, **({"caller": caller} if caller else {}))


def outcomes(sheet):
    return [row.outcome for row in sheet.rows]


def test_a_month_with_slips_has_no_wrong_approval_however_often_it_is_checked(service):
    load(service, month.RULES)
    text, expected = month.month()
    first, again = checked(service, text), checked(service, text)
    assert outcomes(first) == outcomes(again) == expected
    for row in (*first.rows, *again.rows[188:]):
        assert service.call(REPLAY, REPLAY.parse({"trace_id": row.trace_id})).result == "deterministic"
    assert service.call(VERIFY, VERIFY.parse({})).ok
    unnamed, hotel, _, capped, _, twice, *_ = first.rows[190:]
    assert unnamed.notes == ["費目の「ホテル代」は、どのルールにも登録されていない値です。"]
    assert [(each.rule_id, each.sentence) for each in hotel.problems] == [
        ("EX-宿泊", "金額は50,000で、10,000（上限額（10,000） × 泊数（1））を超えています。"),
        ("EX-領収書", "領収書が「なし」です。"),
    ]
    assert (
        capped.problems[0].sentence == "当月累計は18,000で、12,000を超えています。当月累計には194行目などが含まれます。"
    )
    assert twice.notes == ["4行目と同じ申請が重複しています。"]


def test_the_workbook_stands_alone_and_holds_no_formula(service):
    load(service, month.RULES)
    sheet = checked(service, month.month()[0])
    settled = {"trace_id": sheet.rows[190].trace_id, "verdict": "DENY", "reason": "領収書なし"}
    override = service.call(CORRECT_VERDICT, CORRECT_VERDICT.parse(settled))
    sheet.rows[190] = sheet.rows[190].model_copy(update={"override": override})
    file = service.call(WRITE_SHEET, SheetOrder(sheet=sheet))
    book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
    summary, attention, every = (
        book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in ("概要", "要対応", "全行")
    )
    assert (file.name, len(attention), len(every)) == ("claims-checked.xlsx", 9, 201)
    assert {("許可", 191), ("不許可", 6), ("要確認", 3)} <= {tuple(line[:2]) for line in summary}
    hotel, overridden, last = (dict(zip(every[0], every[at], strict=True)) for at in (192, 191, 200))
    assert (hotel["伝票番号"], hotel["金額"], hotel["判定"]) == ("V-0192", "¥50,000", "不許可")
    assert "宿泊費と交際費の申請には、領収書を添付する。" in hotel["ルール"]
    assert "経費規程 第5条\n宿泊費及び交際費には領収書を添付しなければならない。" in hotel["根拠"]
    assert (overridden["判定"], "要確認" in overridden["担当者の判断"]) == ("不許可", True)
    assert (last["摘要"], last["不足・不備"], last["トレース"]) == ("=1+1", "金額", sheet.rows[-1].trace_id)
    with zipfile.ZipFile(io.BytesIO(file.data)) as parts:
        assert not any(b"<f>" in parts.read(name) for name in parts.namelist())


def test_csv_keeps_the_clerks_columns_and_starts_no_formula(service):
    load(service, rule("amount > 0"))
    sheet = checked(service, "=id,amount,as_of\n@a,-5,\n007,5,2026-01-01\nx,1,,extra\n")
    text = service.call(WRITE_SHEET, SheetOrder(sheet=sheet, suffix="csv")).data.decode("utf-8-sig")
    assert [line[:4] for line in csv.reader(io.StringIO(text))] == [
        ["'=id", "amount", "as_of", "verdict"],
        ["'@a", "-5", "", "DENY"],
        ["007", "5", "2026-01-01", "ALLOW (advisory)"],
        ["x", "1", ", extra", "ERROR"],
    ]


@pytest.mark.parametrize(
    ("fields", "cells", "sentence"),
    [
        ({"expression": "0 < n <= 5"}, {"n": "-1"}, "n is -1, which is not more than 0."),
        ({"expression": "ok or n < 5"}, {"ok": "no", "n": "5.5"}, "ok is no. n is 5.5, which is not less than 5."),
        ({"expression": "not cash"}, {"cash": "yes"}, "cash is yes."),
        ({"expression": 'city in ["A", "B"]'}, {"city": "C"}, 'city is "C", which is not among "A", "B".'),
        ({"expression": "a != b"}, {"a": "Bo Li", "b": "boli"}, 'a is "Bo Li", the same as b ("boli").'),
        ({"expression": 'd <= "2026-01-31"'}, {"d": "2026/2/1"}, "d is 2026-02-01, which is after 2026-01-31."),
        ({"expression": "n < 5"}, {"n": "many"}, "n is not a number."),
        ({"expression": "n < 5"}, {"m": "1"}, "It cannot be settled without n."),
        ({"expression": "n < 5", "exception": "ok"}, {"n": "7", "ok": "no"}, "The exception does not apply: ok is no."),
        ({}, {"n": "1"}, "A person must judge this."),
    ],
)
def test_a_typed_case_is_explained_in_sentences(service, fields, cells, sentence):
    load(service, rule(**fields))
    [row] = service.call(CHECK_SHEET, CHECK_SHEET.parse({"cells": cells})).rows
    assert row.problems[0].sentence.endswith(sentence)


def test_advisory_rows_add_up_within_their_sheet_and_book_nothing(service):
    load(service, CAP)
    for sheet in (
        checked(service, MEALS, caller=Caller(name="app", roles={"ask"})),
        checked(service, MEALS, as_of="2026-05-31"),
    ):
        assert [(row.outcome, row.advisory) for row in sheet.rows] == [("ALLOW", True), ("DENY", True), ("DENY", True)]
    assert check(service, meal("z", 12000)).verdict == "ALLOW"
    assert outcomes(checked(service, MEALS)) == ["DENY"] * 3


def test_rows_that_lose_a_race_are_run_again(service, monkeypatch):
    load(service, CAP)
    chain = service.engine.chain

    def overtaken(events):
        monkeypatch.undo()
        check(service, meal("z", 6000))
        chain.append_together(events)

    monkeypatch.setattr(chain, "append_together", overtaken)
    sheet = checked(service, MEALS.replace("c,Ann Lee,meal,9000", "c,Ann Lee,meal,6000"))
    assert outcomes(sheet) == ["DENY", "DENY", "ALLOW"]


def test_a_row_whose_record_fails_gets_no_verdict(service, monkeypatch):
    load(service, CAP)
    check(service, meal("z", 1))
    log, write = service.engine.store.log, service.engine.store.log.write

    def failing(appends):
        raise Unavailable("The disk is full.")

    def once(appends):
        monkeypatch.setattr(log, "write", failing)
        write(appends)

    monkeypatch.setattr(log, "batch", 1)
    monkeypatch.setattr(log, "write", once)
    sheet = checked(service, MEALS)
    assert (outcomes(sheet), sheet.rows[1].trace_id) == (["ALLOW", "ERROR", "ERROR"], None)


def test_json_lines_show_their_facts_and_a_sheet_past_the_limit_records_nothing(service):
    load(service, rule("n < 5"))
    lines = '{"data": {"id": "a", "n": 1.5}}\n{"data": {"n": [9]}}\nnonsense'
    sheet = checked(service, lines, "b.jsonl")
    assert (sheet.header, [row.cells for row in sheet.rows]) == (("id", "n"), [("a", "1.5"), ("", "[9]"), ("", "")])
    service.sheet_rows, head = 2, service.engine.store.log.head(0)
    with pytest.raises(TooLarge, match="Split"):
        checked(service, lines, "b.jsonl")
    assert service.engine.store.log.head(0) == head


def test_a_rule_for_others_binds_and_gives_neither_its_wording_nor_its_total(service):
    load(service, CAP.replace("  applies_when:", "  audience: finance\n  applies_when:"))
    check(service, meal("z", 4321))
    outsider = Caller(name="app", roles={"ask", "book"})
    sheet = checked(service, MEALS, caller=outsider)
    trace = service.call(GET_TRACE, TraceId(trace_id=sheet.rows[0].trace_id), caller=outsider)
    assert (outcomes(sheet), sheet.rules, sheet.rows[0].notes[0][:4]) == (["DENY"] * 3, {}, "CAP ")
    assert not any(f'"{text}' in each.model_dump_json() for each in (sheet, trace) for text in ("4321", "Meals"))


def test_erasing_the_row_whose_record_wrote_the_totals_leaves_the_others_counted_and_the_store_sound(service):
    load(service, CAP)
    sheet = checked(service, MEALS.replace("c,Ann Lee", "c,Bo"))
    service.call(ERASE, ERASE.parse({"trace_ids": [sheet.rows[-1].trace_id]}))
    later = [check(service, meal("z", employee=name)).verdict for name in ("Ann Lee", "Bo")]
    assert (later, service.call(VERIFY, VERIFY.parse({})).problems) == (["DENY", "NEEDS_CONFIRMATION"], [])
