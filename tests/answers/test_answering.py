"""What a user sees in a small base, with the real models and without."""

import csv
import io

import pytest

from konkyo.contract.asking import ASK, Question
from konkyo.contract.policy import AMEND_POLICY, Amendment
from konkyo.pipeline.config import Config
from konkyo.sdk.embedded import open_service
from tests.support import add

PRICES = [
    "The Basic plan costs $10 per month.",
    "The Premium plan costs $25 per month.",
    "In 2024 revenue was $3 million.",
    "The Osaka office opens at 9:00.",
    "Product B costs 500 yen a month.",
    "Error 404 means that the page was moved.",
]
PRICES_JA = [
    "ベーシックプランは月額1,000円です。",
    "プレミアムプランは月額3,000円です。",
    "2024年の売上は3億円でした。",
    "大阪支店は9時に開店します。",
    "みかんは1個100円です。",
    "製品Aは月額1000円で利用できます。",
]
LEAVE = [
    "Full-time employees get 20 days of paid vacation a year.",
    "Part-time employees get 10 days of paid vacation a year.",
    "Contractors get 5 days of paid vacation a year.",
    "Business hours are 9:00 to 18:00.",
]
LEAVE_JA = [
    "正社員の有給休暇は年20日です。",
    "パートタイマーの有給休暇は年10日です。",
    "契約社員には年12日の有給休暇を付与する。",
    "営業時間は9:00〜18:00です。",
]


class Base:
    def __init__(self, service):
        self.service = service

    def load(self, entries, header=("content",)):
        table = io.StringIO()
        csv.writer(table).writerows([header, *([entry] if isinstance(entry, str) else entry for entry in entries)])
        add(self.service, {"base.csv": table.getvalue()})

    def ask(self, *turns, **fields):
        answer = None
        for text in turns:
            answer = self.service.call(ASK, Question(text=text, previous_trace_id=answer and answer.trace_id, **fields))
        return answer

    def asserted(self, *turns, **fields):
        answer = self.ask(*turns, **fields)
        return answer.generated_response if answer.decision.decision_type == "assert" else None


@pytest.fixture(scope="module", params=[{}, {"models": "none"}], ids=["models", "none"])
def base(request, tmp_path_factory):
    with open_service(tmp_path_factory.mktemp("data"), Config.checked(request.param)) as service:
        service.engine.prepare()
        yield Base(service)


@pytest.mark.parametrize(
    ("entries", "present", "entry", "swaps"),
    [
        (
            PRICES,
            "How much is the Basic plan?",
            0,
            [
                "how much is the enterprise plan",
                "How much is the Basic plan per year?",
                "How much is the Basic plan in euros?",
            ],
        ),
        (PRICES, "What was revenue in 2024?", 2, ["What was revenue in 2023?", "What was profit in 2024?"]),
        (
            PRICES,
            "When does the Osaka office open?",
            3,
            ["when does the tokyo office open", "When does the Osaka factory open?"],
        ),
        (
            PRICES,
            "How much is Product B?",
            4,
            ["how much is product a", "How much is Product A?", "How much is Product B per day?"],
        ),
        (["Sales in March were $4 million."], "What were sales in March?", 0, ["What were sales in May?"]),
        (["Product Alpha costs $9 a month."], "How much is Product Alpha?", 0, ["How much is Product A?"]),
        (["産前休業は6週間です。"], "産前休業は何週間？", 0, ["産後休業は何週間？"]),
        (["西日本営業所の定員は20名です。"], "西日本営業所の定員は？", 0, ["東日本営業所の定員は？"]),
        (PRICES, "What does error 404 mean?", 5, ["What does error 500 mean?"]),
        (
            PRICES_JA,
            "ベーシックプランの月額は？",
            0,
            ["スタンダードプランの月額は？", "ベーシックプランは年いくら？", "ベーシックプランは何ドル？"],
        ),
        (PRICES_JA, "2024年の売上は？", 2, ["2023年の売上は？", "令和2年の売上は？", "2024年の利益は？"]),
        (PRICES_JA, "大阪支店は何時に開店？", 3, ["東京支店は何時に開店？", "大阪工場は何時に開店？"]),
        (PRICES_JA, "みかんはいくら？", 4, ["りんごは1個いくら？", "梨は1個いくら？"]),
        (PRICES_JA, "製品Aの月額は？", 5, ["製品bの月額は", "製品Aの年額は？"]),
    ],
)
def test_another_entity_year_plan_or_unit_is_never_asserted(base, entries, present, entry, swaps):
    base.load(entries)
    assert base.asserted(present) == entries[entry]
    assert [swap for swap in swaps if base.asserted(swap)] == []


@pytest.mark.parametrize(
    ("question", "sides"),
    [
        (
            "How many days do I have to return an item?",
            ["Returns are accepted within 30 days of purchase.", "Customers may return items within 14 days."],
        ),
        ("What is the hotel limit?", ["The hotel limit is $150 per night.", "The hotel limit is $200 per night."]),
        (
            "Is remote work allowed on Fridays?",
            ["Remote work is allowed on Fridays.", "Remote work is not allowed on Fridays."],
        ),
        ("返品は何日以内？", ["返品は購入から30日以内に受け付けます。", "返品は購入から14日以内に限り可能です。"]),
        ("結婚祝金はいくら？", ["結婚祝金は1万5000円です。", "結婚祝金は2万5000円です。"]),
        ("How long is the course?", ["The course lasts sixteen weeks.", "The course lasts twenty-five weeks."]),
        ("副業はできますか？", ["副業は認められています。", "副業は禁止されています。"]),
        ("経費の承認者は誰？", ["経費の承認者は部長です。", "経費の承認者は課長です。"]),
    ],
)
def test_sources_that_disagree_are_hedged_and_both_shown(base, question, sides):
    base.load([*sides, LEAVE[3], LEAVE_JA[3]])
    answer = base.ask(question)
    assert answer.decision.decision_type == "hedge"
    assert {item.content for item in answer.evidence} == set(sides)
    assert all(side in answer.generated_response for side in sides)
    assert "contradicts" in answer.genealogy.model_dump_json()


@pytest.mark.parametrize(
    "sides",
    [
        ["The notice period is 14 days.", "The notice period is two weeks."],
        ["The notice period is 14 days.", "The notice period is 14 days."],
    ],
)
def test_sources_that_agree_are_no_conflict(base, sides):
    base.load([("a", sides[0]), ("b", sides[1])], ("id", "content"))
    assert base.ask("How long is the notice period?").generated_response in sides


def test_only_the_entry_valid_on_the_day_counts(base):
    old, new = "The hotel limit is $150 per night.", "The hotel limit is $200 per night."
    base.load([(old, "2024-04-01", "2025-03-31"), (new, "2025-04-01", "")], ("content", "valid_from", "valid_until"))
    assert base.asserted("What is the hotel limit?") == new
    assert base.asserted("What is the hotel limit?", as_of="2025-03-31") == old


@pytest.mark.parametrize(
    ("entries", "question", "missing", "reply"),
    [
        (LEAVE, "How many vacation days do I get?", "employment type", "I'm a part-timer"),
        (LEAVE_JA, "有給休暇は何日？", "雇用形態", "パートです"),
        (PRICES, "How much does the plan cost?", "Basic / Premium", "premium"),
        (PRICES_JA, "プランの月額は？", "プレミアムプラン / ベーシックプラン", "プレミアム"),
    ],
)
def test_ask_names_the_missing_fact_and_the_reply_is_answered(base, entries, question, missing, reply):
    base.load(entries)
    decision = base.ask(question).decision
    assert (decision.decision_type, decision.missing) == ("ask", missing)
    assert base.asserted(question, reply) == entries[1]


@pytest.mark.parametrize(
    ("entries", "turns", "entry"),
    [
        (LEAVE, ["How many vacation days do full-time employees get?", "and for contractors?"], 2),
        (LEAVE, ["How many vacation days do full-time employees get?", "what about interns?"], None),
        (LEAVE, ["How many vacation days do I get?", "What are the business hours?"], 3),
        (LEAVE_JA, ["正社員の有給休暇は何日？", "契約社員は？", "では、パートの場合は？"], 1),
        (LEAVE_JA, ["正社員の有給休暇は何日？", "派遣社員は？"], None),
        (LEAVE_JA, ["正社員の有給休暇は何日？", "営業時間は？"], 3),
        (PRICES, ["How much is the Basic plan?", "and the Premium plan?"], 1),
        (PRICES, ["What was revenue in 2024?", "and in 2022?"], None),
        (PRICES_JA, ["ベーシックプランの月額は？", "年額は？"], None),
    ],
)
def test_a_follow_up_gets_its_own_answer_and_never_the_previous_one(base, entries, turns, entry):
    base.load(entries)
    assert base.asserted(*turns) == (None if entry is None else entries[entry])


@pytest.mark.parametrize(
    "text", ["あれは？", "それっていくら？", "教えてください", "What about that?", "how much", "???", "tell me"]
)
def test_a_question_that_names_nothing_is_asked_back(base, text):
    base.load(PRICES + PRICES_JA)
    assert base.ask(text).decision.decision_type == "ask"


@pytest.mark.parametrize(
    ("question", "entry"),
    [
        ("Who is on call?", "The duty engineer is on call."),
        ("あいさつのルールは？", "あいさつは自分から先に行います。"),
    ],
)
def test_plain_words_are_no_vague_question_where_the_documents_use_them(base, question, entry):
    base.load([entry, *LEAVE, *LEAVE_JA])
    assert base.ask(question).generated_response == entry


def test_an_unticked_option_is_not_asserted(base):
    base.load(["Allowances that apply:\n☒ Commuting allowance\n☐ Housing allowance", *PRICES])
    assert base.asserted("Does the housing allowance apply?") is None
    assert "not ticked" not in base.ask("Does the commuting allowance apply?").generated_response


def test_a_glossary_teaches_the_organisations_own_words(base):
    base.load(PRICES)
    assert base.asserted("When does the Kansai hub open?") is None
    base.service.call(AMEND_POLICY, Amendment(glossary=(("Kansai hub", "Osaka office"),)))
    assert base.asserted("When does the Kansai hub open?") == PRICES[3]


def test_a_long_paragraph_is_cut_to_the_answer_and_its_proviso(base):
    wanted = "Lockers cost $4 a month. However, night staff pay nothing."
    before = "The canteen serves soup, salads and two hot dishes at noon. Bicycles belong in the shed by the gate. "
    after = " Umbrellas may be borrowed from reception in wet weather. Dogs stay outside, apart from guide dogs."
    base.load([before + wanted + after + " Recycling bins stand beside each staircase."])
    assert base.ask("How much do lockers cost?").generated_response == wanted


def test_an_faq_is_matched_by_its_question(base):
    faq = [
        ("How do I reset my password?", "Use the link on the sign-in page."),
        ("Do you ship abroad?", "To Ireland only."),
    ]
    base.load(faq, ("question", "answer"))
    assert base.asserted("How can I reset my password?") == faq[0][1]
    assert base.asserted("How can I reset my router?") is None
