"""Messages as staff send them, to a base that mixes the two languages."""

import pytest

from konkyo.contract.asking import ASK, Question
from konkyo.contract.rules import LOAD_RULES
from konkyo.pipeline.config import Config
from konkyo.sdk.embedded import open_service
from tests.support import add

TOWNS = "Aarhus Bergen Cork Dresden Evora Fribourg Ghent Haarlem Izmir Jena Kaunas Lyon Malmo Nantes Oulu Porto".split()  # noqa: SIM905
STEPS = [
    f"Complete part {n} of the kiln log, and have the studio technician initial it before you go on."
    for n in range(1, 11)
]
STUDIO = f"""# Studio handbook

## Lockers

A locker costs $4 a month.

## Bicycle shed

The bicycle shed is behind the loading dock.

## Closing days

The studio closes on these days:

- Founders Day (first Monday in March)
- Glaze Day (second Friday in June)
- Harvest Day (last Monday in September)
- Lantern Day (first Friday in December)

## Clay ration

| Membership | Clay a month |
|---|---|
| less than 2 years | 10 kg |
| 2 to 5 years | 25 kg |
| more than 5 years | 40 kg |

## Fair stall fees

| Town | Stall fee | Electricity |
|---|---|---|
{"".join(f"| {town} | ${200 + 7 * n} | ${20 + n} |{chr(10)}" for n, town in enumerate(TOWNS))}
## Firing the kiln

To fire the kiln, follow these steps:

{"".join(f"{n}. {step}{chr(10)}" for n, step in enumerate(STEPS, 1))}
## Wheel hire

### Weekdays

| Wheel | Price an hour |
|---|---|
| Electric wheel | $6 |

### Evenings

| Wheel | Price an hour |
|---|---|
| Electric wheel | $9 |

## Glaze orders

Glaze orders need the approval of the treasurer. The limit is $300.

## Guest passes

Guest passes need the approval of the secretary. The limit is 4 passes.
"""
RULES = """# 工房規程

## 第1条（作品の販売）

会員は、工房で制作した作品を販売することができる。

第1項の販売が工房の信用を損なう場合には、工房はこれを禁止することができる。

## 第2条（駐車場）

駐車場の利用料は月額3,000円とする。

## 第3条（エプロン）

エプロンは受付で貸し出す。
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with open_service(tmp_path_factory.mktemp("data"), Config()) as service:
        service.engine.prepare()
        add(service, {"studio.md": STUDIO, "工房規程.md": RULES})
        rule = {"id": "gifts", "statement": "A gift from a supplier may be worth at most $50."}
        service.call(LOAD_RULES, LOAD_RULES.parse({"rules": [rule]}))

        def ask(*turns):
            answer = None
            for text in turns:
                answer = service.call(ASK, Question(text=text, previous_trace_id=answer and answer.trace_id))
            return answer

        yield ask


def answered(answer):
    assert answer.decision.decision_type in ("assert", "hedge")
    return answer.generated_response


@pytest.mark.parametrize(
    ("plain", "wordy"),
    [
        ("駐車場の利用料はいくらですか？", "いつもお世話になっております。{}よろしくお願いいたします。"),
        ("How much does a locker cost?", "Hi there! {} Thanks so much."),
    ],
)
def test_courtesies_change_nothing(ask, plain, wordy):
    bare, polite = ask(plain), ask(wordy.format(plain))
    assert (polite.decision, answered(polite), polite.understood) == (bare.decision, answered(bare), bare.understood)


@pytest.mark.parametrize(
    ("question", "said"), [("How much is parking per month?", "月額3,000円"), ("ロッカーはいくらですか？", "$4")]
)
def test_a_question_is_answered_from_the_other_language(ask, question, said):
    assert said in answered(ask(question))


def test_each_of_two_questions_has_its_own_citation(ask):
    answer = ask("How much does a locker cost, and where is the bicycle shed?")
    assert [each.headings[-1] for each in answer.evidence] == ["Lockers", "Bicycle shed"]
    assert "[1] A locker costs $4" in answered(answer) and "[2] The bicycle shed" in answered(answer)


def test_answering_one_of_two_is_no_assertion(ask):
    answer = ask("How much does a locker cost? Who repairs the roof?")
    assert (answer.decision.decision_type, "$4" in answer.generated_response) == ("hedge", True)


def test_a_list_comes_whole_and_one_item_alone(ask):
    assert all(step in answered(ask("How do I fire the kiln?")) for step in STEPS[::9])
    assert answered(ask("Which days is the studio closed?")).count(" Day (") == 4
    assert answered(ask("When is Glaze Day?")).count(" Day (") == 1


@pytest.mark.parametrize(
    ("question", "row", "other"),
    [
        ("I have been a member for 3.5 years. How much clay do I get?", "25 kg", "40 kg"),
        ("stall fee in Malmo?", "$284", "Lyon"),
    ],
)
def test_a_row_is_looked_up(ask, question, row, other):
    said = answered(ask(question))
    assert (row in said, other in said) == (True, False)


def test_tables_under_different_headings_do_not_conflict(ask):
    assert "contradicts" not in ask("What is the price of an electric wheel?").genealogy.model_dump_json()


def test_an_exception_comes_with_the_rule_that_it_cites(ask):
    said = answered(ask("作品の販売が禁止されるのはどんな場合ですか？"))
    assert said.index("販売することができる") < said.index("禁止することができる")


@pytest.mark.parametrize("question", ["what is the limit?", "who has to give approval?"])
def test_a_vague_question_is_asked_back_with_its_subjects(ask, question):
    answer = ask(question)
    assert answer.decision.decision_type == "ask"
    assert {"Glaze orders", "Guest passes"} <= set(answer.decision.missing.split(" / "))
    assert "secretary" in answered(ask(question, "guest passes")) or "4 passes" in answered(
        ask(question, "guest passes")
    )


def test_a_follow_up_leans_on_the_question_before(ask):
    answer = ask("Can I order glaze?", "what is the limit?")
    assert ("$300" in answered(answer), answer.understood) == (True, ("what is the limit?",))
    assert answer.follows


def test_a_rules_statement_answers(ask):
    answer = ask("How much may a gift from a supplier be worth?")
    assert ("$50" in answered(answer), answer.evidence[0].source) == (True, "rule")
