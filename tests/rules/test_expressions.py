from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from konkyo.base.errors import BadInput, TooLarge
from konkyo.rules.compiled import Compiled
from tests.rules.support import rule, tried

FACTS = {
    "残業時間": 52,
    "36協定": True,
    "ＩＤ": "Ａ-1",
    "trip": {"nights": 2, "legs": [{"to": "Sapporo"}, {"to": "Naha"}]},
    "items": [{"price": Decimal("0.1"), "count": 3, "kind": "food"}, {"price": 20, "count": 1, "kind": "taxi"}],
    "left": "2026-04-28T22:30",
    "back": "2026/4/30",
}


@pytest.mark.parametrize(
    "expression",
    [
        "0.1 + 0.2 == 0.3",
        "1.1 * 3 == 3.3",
        "100 / 3 * 3 == 100 and floor(1 / 3 * 3) == 1",
        "12345678901234567890.1 - 12345678901234567890 == 0.1",
        "7 // 2 == 3 and -7.5 % 2 == 0.5",
        "round(2.5) == 3 and round(-2.5) == -3 and round_even(2.5) == 2 and round(1.005, 2) == 1.01",
        "floor(1299, -2) == 1200 and ceil(0.01) == 1 and trunc(-1.9) == -1 and abs(-0.5) == 0.5",
        '45 < 残業時間 ≦ ６０ and fact("36協定") and ID == "a-1"',
        'trip.nights == 2 and trip["legs"][-1].to in ["naha", "kobe"]',
        "sum(item.price * item.count for item in items) == 20.3",
        'sum(item.price for item in items if item.kind == "food") == 0.1',
        "any(item.price > 10 for item in items) and not all(item.price > 10 for item in items)",
        "max(item.price for item in items) == 20 and min(1, 2.5) == 1 and average([1, 2]) == 1.5",
        "len(distinct([item.kind for item in items])) == len(items)",
        '(9 if contains(trip.legs[0].to, "ppo") else 0) == 9',
        'back - date(left) == days(2) and left + hours(1.5) == "2026-04-29T00:00"',
        'time(left) >= "22:00" and hours_between(left, "2026-04-29T05:00") == 6.5',
        '"2026-04-30T17:00" <= back and today() == "2026-06-15"',
        'add_months("2024-01-31", 1) == "2024-02-29" and months_between("2025-04-15", "2025-10-14") == 5',
        'years_between("2000-06-16", today()) == 25 and end_of_month(back) == back and weekday(back) == 4',
        'add_business_days(back, 2, "JP") == "2026-05-07" and add_business_days(back, 2, []) == "2026-05-04"',
        'business_days_between(left, "2026-05-08", "JP", ["2026-05-01"]) == 3',
        'add_business_days("2026-05-07", -1, "JP") == "2026-05-01" and not is_business_day("2026-05-06", "JP")',
        'legal.clause("労基法第三十八条の三第１項") == "第38条の3第1項" and not legal.within("第36条の2", "第36条")',
        "absent or true",
        "not (absent and false)",
        "(1 if absent else 1) == 1",
    ],
)
def test_it_holds(expression):
    assert tried(expression, FACTS).status == "met"


@pytest.mark.parametrize(
    ("expression", "data", "missing"),
    [
        ("a <= 45", {"a": "9"}, ["a"]),
        ("a == 1", {"a": True}, ["a"]),
        ("a != 1", {"a": "one"}, ["a"]),
        ("not a", {"a": 0}, ["a"]),
        ("a != b", {"a": " ", "b": "x"}, ["a"]),
        ('a not in ["x", "y"]', {"a": 3}, ["a"]),
        ('"admin" in roles', {"roles": "not-admin"}, ["roles"]),
        ("(a and b) or c", {"a": False}, ["c"]),
        ("a + b <= c", {"a": "x", "b": 1, "c": 5}, ["a"]),
        ("trip.nights < 3", {"trip": 2}, ["trip.nights"]),
        ("sum(i.n for i in items) < 9", {"items": [{"n": 1}, {}, {"n": "2"}]}, ["items[1].n", "items[2].n"]),
        ("all(all(p.ok for p in i.parts) for i in items)", {"items": [{"parts": [{}]}]}, ["items[0].parts[0].ok"]),
        ("all(i.n < 5 for i in items if i.taxed)", {"items": [{"n": 1}, {"n": 9}]}, ["items[1].taxed"]),
        ('due <= "2026-01-01"', {"due": "2025-02-30"}, ["due"]),
        ("a < b", {"a": "2026-01-01T00:00Z", "b": "2026-01-02T00:00"}, ["a", "b"]),
        ("1 / a > 0", {"a": 0}, []),
        ("a + days(n) > a", {"a": "2026-01-01", "n": 10**8}, []),
    ],
)
def test_what_cannot_be_known_is_unknown_and_is_named(expression, data, missing):
    result = tried(expression, data)
    assert (result.verdict, list(result.missing)) == ("NEEDS_CONFIRMATION", missing)


@pytest.mark.parametrize(
    ("expression", "data", "reason"),
    [
        ("hours <= 45", {"hours": 52}, "hours 52 > 45"),
        ("paid <= (a + b) * 1.5", {"paid": 4, "a": 1, "b": 2}, "paid 4 <= (a 1 + b 2) * 1.5 = 4.5"),
        ("a > 0 and not b", {"a": 1, "b": True}, "b true"),
        ("all(i.n < 5 for i in items)", {"items": [{"n": 1}, {"n": 7}]}, "items[1]: i.n 7 >= 5"),
    ],
)
def test_a_result_shows_its_arithmetic(expression, data, reason):
    assert tried(expression, data).reason == reason


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("hours <= ", "column 9"),
        ("残業 = 45", "column .*compare with =="),
        ("a && b", "write and"),
        ("amount <= 1,200", "without commas"),
        ("day > 2025-10-10", "column 7.*in quotes"),
        ("a and\n  flor(b) > 1", "line 2, column 3.*did you mean floor"),
        ("hours + 1", "number, where boolean"),
        ('hours < "many"', "no meaning"),
        ("a == null", "missing fact"),
        ("9 ** 9 > 1", "no such form"),
        ('open("f")', "no function"),
        ("round() > 1", "round takes"),
        ("a < 1e999", "too long"),
        ("not " * 99 + "a", "nested"),
        ("(" * 900 + "a" + ")" * 900, "cannot be read"),
    ],
)
def test_a_bad_expression_is_refused_with_its_place(expression, message):
    with pytest.raises(BadInput, match=f"(?s)expression: .*{message}"):
        Compiled(rule(expression))


def test_named_values_cannot_loop_or_explode():
    with pytest.raises(BadInput, match="itself"):
        Compiled(rule("a > 0", let={"a": "b + 1", "b": "a"}))
    doubling = {"v0": "x"} | {f"v{n}": f"v{n - 1} * v{n - 1}" for n in range(1, 60)}
    with pytest.raises(BadInput, match="too large"):
        Compiled(rule("v59 > 0", let=doubling))


def test_work_over_lists_is_bounded():
    with pytest.raises(TooLarge):
        tried("all(all(all(a + b + c >= 0 for c in xs) for b in xs) for a in xs)", {"xs": list(range(2000))})


@given(st.text("ab1.0 ()[]<=+-*/,\"'あ\n") | st.text())
def test_any_text_compiles_or_is_refused(text):
    try:
        assert tried(text, {"a": 1}).verdict in ("ALLOW", "DENY", "NEEDS_CONFIRMATION")
    except BadInput as error:
        assert error.message


AMOUNTS = st.decimals(-(10**20), 10**20, places=6).filter(bool)


@given(AMOUNTS, AMOUNTS, AMOUNTS)
def test_arithmetic_agrees_with_fractions(a, b, c):
    exact = Fraction(a) * Fraction(b) / Fraction(c) - Fraction(a)
    expression = f"(a * b / c - a) * {exact.denominator} == {exact.numerator}"
    if len(str(exact.numerator)) < 60:
        assert tried(expression, {"a": a, "b": b, "c": c}).status == "met"
    assert tried("a / c * c == a", {"a": a, "c": c}).status == "met"
