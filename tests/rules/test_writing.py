"""What an owner who is no programmer types, and what they are told."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from konkyo.base.errors import BadInput
from konkyo.contract.review import REVIEW_QUEUE, QueueQuery
from konkyo.contract.rules import (
    APPROVE_RULE,
    NAME_VALUE,
    READ_CASE,
    SEARCH_RULES,
    TRY_RULE,
    DraftId,
    NewValue,
    RuleQuery,
)
from konkyo.rules.compiled import Compiled
from konkyo.rules.lint import slips
from konkyo.sdk.demo import load_demo
from tests.rules.support import check, load, rule
from tests.rules.test_vocabulary import HOTELS, claim


def limits(*rows, otherwise=None):
    return rule("amount <= cap", table={"inputs": ["city"], "outputs": ["cap"], "rows": rows, "otherwise": otherwise})


def found(service, words):
    return [each.rule.id for each in service.call(SEARCH_RULES, RuleQuery(q=words)).rules]


@pytest.mark.parametrize(
    ("expression", "advice"),
    [
        ("approved == yes", "Write approved == true"),
        ("領収書 != なし", "Write 領収書 == false"),
        ("amount <= ¥5000", "plain digits"),
        ("amount <= ＄5,000", "plain digits"),
        ("rate <= 10%", "percentage"),
        ("a <> b", "!="),
        ("category == business meal", "text in quotes"),
    ],
)
def test_a_formula_that_cannot_be_meant_is_refused_with_what_to_write(service, expression, advice):
    with pytest.raises(BadInput, match=advice):
        load(service, rule(expression))


@pytest.mark.parametrize(
    ("fields", "names"),
    [
        ({"expression": "category == meal"}, ["meal"]),
        ({"expression": "category in [meal, taxi]"}, ["meal", "taxi"]),
        ({"expression": "true", "applies_when": "category != meal"}, ["meal"]),
        ({"expression": 'approver != requester and debit == fact("credit") and x in allowed'}, []),
    ],
)
def test_text_without_its_quotes_is_pointed_out(service, fields, names):
    warnings = load(service, rule(**fields)).warnings
    assert [f'Write "{name}" for text' in each for name, each in zip(names, warnings, strict=True)] == [True] * len(
        names
    )


def test_a_tables_amounts_and_lists_are_read_as_they_are_meant(service):
    rows = (["Naha, Nago", "¥12,000"], ["Washington, D.C.", "１５，０００円"], ["= Rome, GA", "9,000"])
    load(service, limits(*rows, otherwise=["¥20,000"]))
    cities = ("Nago", "Washington, D.C.", "Rome, GA", "Rome")
    caps = [check(service, {"city": city, "amount": 1}).results[0].values["cap"] for city in cities]
    assert caps == ["12000", "15000", "9000", "20000"]
    with pytest.raises(BadInput, match="one currency"):
        load(service, limits(["A", "¥100"], ["B", "$100"]))


@pytest.mark.parametrize(
    ("rows", "cause"),
    [((["Naha, Nago", 1], ["Nago", 2]), "rows 1 and 2 overlap"), ((["A", 1], ["B", "12 thousand"]), "mixes number")],
)
def test_a_faulty_table_is_not_approved(service, rows, cause):
    assert cause in load(service, limits(*rows), draft=True).summary()
    with pytest.raises(BadInput, match=cause):
        service.call(APPROVE_RULE, DraftId(rule_id="R"))


CELLS = st.sampled_from(["any", "< 2", ">= 2, < 4", "> 1, <= 2", ">= 4", 2, 4, [1, 3]])


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6))
def test_lint_finds_just_the_rows_that_some_case_is_in_both_of(rows):
    def compiled(*chosen):
        cells = [[*row, number] for number, row in enumerate(chosen)]
        return Compiled(rule("n < 9", table={"inputs": ["a", "b"], "outputs": ["n"], "rows": cells}))

    def holds(test, value):
        return not test or any(part.holds(value) if hasattr(part, "holds") else part == value for part in test)

    def meet(these, those):
        return any(holds(these, half / 2) and holds(those, half / 2) for half in range(12))

    pairs = combinations(enumerate(compiled(*rows).grid.tests, 1), 2)
    expected = {f"rows {one} and {other} overlap" for (one, a), (other, b) in pairs if all(map(meet, a, b))}
    assert {each.message.partition(",")[0] for each in slips(compiled(*rows))} == expected


def test_a_value_from_the_review_queue_is_named_in_one_step(service):
    load(service, HOTELS)
    claim(service, "ホテル代")
    [waiting] = service.call(REVIEW_QUEUE, QueueQuery()).cases
    [(fact, value)] = waiting.unnamed.items()
    with pytest.raises(BadInput, match="nothing can be the same"):
        service.call(NAME_VALUE, NewValue(fact=fact, value=value, same_as="宿泊ひ"))
    assert service.call(NAME_VALUE, NewValue(fact=fact, value=value, same_as="宿泊費")).added == ["fact:費目"]
    assert service.call(NAME_VALUE, NewValue(fact=fact, value="書籍代")).revised == ["fact:費目"]
    assert [claim(service, each).verdict for each in ("ホテル代", "書籍代")] == ["DENY", "ALLOW"]
    unsaved = {"statement": "No.", "applies_when": '費目 == "宿泊費"', "expression": "false"}
    assert service.call(TRY_RULE, TRY_RULE.parse({"rule": unsaved, "data": {"費目": "ホテル代"}})).verdict == "DENY"
    assert service.call(READ_CASE, READ_CASE.parse({"rule": unsaved})).choices == {"費目": ["宿泊費", "書籍代"]}


def test_a_draft_beside_the_demo_outlasts_it(service):
    load_demo(service.engine)
    assert not load(service, rule("a", id="MINE"), draft=True).ends_demo
    assert load(service, rule("b", id="OTHER")).ends_demo
    assert found(service, None) == ["MINE", "OTHER"]


def test_search_reads_tables_and_drafts_and_knows_other_words(service):
    load(service, HOTELS)
    load(service, limits(["Naha", 12000]), rule("a", id="STAY", statement="Lodging is booked through the desk."))
    load(service, rule("b", id="ALL", statement="Ferries need a ticket."), draft=True)
    service.call(NAME_VALUE, NewValue(fact="費目", value="泊まり賃", same_as="宿泊費"))
    words = ("naha", "12,000", "ferries", "hotels", "ホテル代", "泊まり賃", "ホテル代の領収書", "submarine")
    lodging = ["RECEIPT", "fact:費目"]
    assert [found(service, each) for each in words] == [
        ["R"],
        ["R"],
        ["ALL"],
        ["STAY"],
        lodging,
        lodging,
        ["RECEIPT"],
        [],
    ]
