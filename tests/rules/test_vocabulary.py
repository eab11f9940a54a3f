from datetime import timedelta
from pathlib import Path

import pytest

from konkyo.base import clock
from konkyo.base.errors import BadInput
from konkyo.contract.replay import REPLAY
from konkyo.contract.rules import LOAD_RULES, RuleLoad
from konkyo.rules.files import collect
from tests.rules.support import R_042, check, load, rule

HOTELS = """
- {id: ALL, statement: 10万円まで, expression: 金額 <= 100000}
- {id: RECEIPT, statement: 宿泊費には領収書が要る, applies_when: 費目 == "宿泊費", expression: 領収書}
"""
UNSURE = "NEEDS_CONFIRMATION"


def claim(service, category, **fields):
    return check(service, {"費目": category, "金額": 50000, "領収書": False}, **fields)


def test_a_value_that_nothing_names_is_not_allowed_by_a_general_rule(service):
    load(service, HOTELS)
    verdict = claim(service, "ホテル代")
    assert (verdict.verdict, verdict.may_proceed, verdict.missing) == (UNSURE, False, ("費目",))
    assert verdict.unnamed == {"費目": "ホテル代"}
    assert "ホテル代" in verdict.reason
    assert service.call(REPLAY, REPLAY.parse({"trace_id": verdict.trace_id})).result == "deterministic"
    assert [claim(service, each).verdict for each in ("宿泊費", "宿 泊 費")] == ["DENY", "DENY"]


def test_a_misspelt_value_changes_only_allow(service):
    load(service, R_042)
    assert check(service, {"event_type": "overtme", "hours": 99}).verdict == "NOT_APPLICABLE"
    load(service, rule("hours < 200"))
    assert [check(service, {"event_type": "overtme", "hours": n}).verdict for n in (99, 200)] == [UNSURE, "DENY"]


@pytest.mark.parametrize(
    "fields",
    [
        {"applies_when": 'kind in ["hotel", "inn"]'},
        {"applies_when": 'not ("hotel" != kind)'},
        {"applies_when": "lodging", "let": {"lodging": 'kind == "hotel"'}},
        {"applies_when": "kind in names", "let": {"names": '["hotel"]'}},
        {"applies_when": 'any(line.kind == "hotel" for line in lines)'},
        {
            "applies_when": "t",
            "table": {"inputs": ["kind"], "outputs": ["t"], "rows": [["hotel", True]], "otherwise": [False]},
        },
    ],
)
def test_however_a_rule_sorts_by_text_an_unnamed_value_is_found(service, fields):
    load(service, rule("receipt", **fields), rule("true", id="ALL"))
    found = [check(service, {"kind": k, "lines": [{"kind": k}], "receipt": True}).verdict for k in ("hotel", "hotl")]
    assert found == ["ALLOW", UNSURE]


def test_advice_and_rules_of_other_scopes_close_no_fact_and_still_name_values(service):
    advice = rule("true", id="TIP", modality="SHOULD", applies_when='city == "Naha"')
    elsewhere = rule("true", id="HR", scope={"domain": "hr"}, applies_when='費目 == "研修費" and site == "A"')
    load(service, HOTELS)
    load(service, advice, elsewhere, rule("true", id="FIN", scope={"domain": "finance"}))
    data = {"費目": "研修費", "金額": 1, "city": "Nago", "site": "B"}
    assert check(service, data, scope={"domain": "finance"}).verdict == "ALLOW"


def test_declared_values_aliases_and_openness(service):
    load(service, HOTELS + "- declares: {fact: 費目, values: [会議費, {宿泊費: [ホテル代, 宿泊料]}]}")
    found = [claim(service, each).verdict for each in ("ホテル代", "ﾎﾃﾙ代", "宿泊料", "会議費", "旅館代")]
    assert found == ["DENY", "DENY", "DENY", "ALLOW", UNSURE]
    load(service, "- declares: {fact: 費目, open: true}")
    assert claim(service, "旅館代").verdict == "ALLOW"


def test_a_value_outside_its_declared_range_or_type_is_unknown(service):
    load(service, "- {statement: Cap., expression: amount <= 100}\n- declares: {fact: amount, min: 1}")
    low = check(service, {"amount": -5})
    assert (low.verdict, low.missing, "-5 < min 1" in low.reason) == (UNSURE, ("amount",), True)
    assert check(service, {"amount": 1}).verdict == "ALLOW"


@pytest.mark.parametrize(
    "declares",
    ["{fact: a}", "{fact: a, min: 5, max: 1}", "{fact: a, type: date, min: 1}", "{fact: a, values: {x: z, y: z}}"],
)
def test_a_declaration_that_cannot_hold_is_refused(service, declares):
    with pytest.raises(BadInput, match="declares"):
        load(service, f"- declares: {declares}")


def test_the_packs_are_not_satisfied_by_slips(service):
    packs = [Path(f"pack:{name}") for name in ("hr", "finance", "engineering", "legal")]
    service.call(LOAD_RULES, RuleLoad(files=collect(packs)))
    overtime = {
        "event_type": "monthly_overtime",
        "overtime_hours": 110,
        "holiday_hours": -40,
        "year_overtime_hours": 200,
        "previous_months": [0] * 5,
        "months_over_45": 1,
        "has_36_agreement": True,
        "has_special_clause": True,
    }
    gauge = {"event_type": "inspection", "reading": 10, "nominal": 10, "tolerance_percent": 1, "interval_months": 6}
    deployment = {"event_type": "deployment", "tests_passed": True, "author": "Ann Lee"}
    cases = [
        (overtime, UNSURE),
        (overtime | {"overtime_hours": 90, "holiday_hours": 0, "previous_months": [0, 0, 0, 0, -90]}, UNSURE),
        (overtime | {"overtime_hours": 70, "holiday_hours": 0}, "ALLOW"),
        (gauge | {"calibrated_on": "2062-01-10"}, UNSURE),
        (gauge | {"calibrated_on": clock.today() - timedelta(30)}, "ALLOW"),
        ({"event_type": "payment", "requester": "山田 太郎", "approver": "山田太郎"}, "DENY"),
        ({"event_type": "payment", "requester": "山田　太郎", "approver": "山田 次郎"}, "ALLOW"),
        (deployment | {"reviewers": ["Ann  Lee", "annlee"]}, "DENY"),
        ({"event_type": "loan", "principal": -2_000_000, "annual_percent": 20}, UNSURE),
    ]
    assert [check(service, data).verdict for data, _ in cases] == [verdict for _, verdict in cases]
