import pytest
from hypothesis import given
from hypothesis import strategies as st

from konkyo.answers.intent import Turn, translate
from konkyo.answers.mismatch import mismatches
from konkyo.answers.quantities import holds_kind, quantities_in
from konkyo.answers.vague import ask_back
from konkyo.base.text import language_of

PIECES = [
    *"何の製品Aはがー？。 ,.$%0１二(\\*{\u200b",
    "それ",
    "じゃあ",
    "プラン",
    "and ",
    "for ",
    "it",
    "plan ",
    "how many ",
    "{text}",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


def test_the_envelope_of_a_question_and_of_its_goal_agree():
    intent = translate("日本の首都は？")
    assert (intent.goal, intent.keywords, intent.task_type) == ("日本の首都を知りたい", ("日本", "首都"), "qa")
    for question in (intent, translate("What is the capital of Japan?")):
        assert translate(question.goal) == question


@pytest.mark.parametrize(
    ("text", "language"), [("VPNは？", "ja"), ("ﾎﾞｰﾅｽ", "ja"), ("What does 稟議 mean here?", "en"), ("42", "en")]
)
def test_language(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    "text", ["あれは？", "それっていくら？", "教えてください", "What about that?", "how much", "???", "tell me"]
)
def test_a_question_that_names_nothing_is_asked_back(text):
    assert ask_back(translate(text))


@pytest.mark.parametrize("text", ["有給", "けがは？", "pto", "Plan A?"])
def test_one_word_is_enough_to_search_for(text):
    assert ask_back(translate(text)) is None


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("月額１，０００円", [("1000", "yen")]),
        ("3万円を2か月", [("30000", "yen"), ("2", "month")]),
        ("第5条、高さ2m以上", [("2", "metre")]),
        ("$120k after five years", [("120000", "dollar"), ("5", "year")]),
        ("09:00 or 9 am", [("9", "clock"), ("9", "clock")]),
        ("no one, 一般", []),
    ],
)
def test_quantities(text, found):
    assert list(quantities_in(text)) == found


def test_how_often_does_not_answer_how_long():
    text = "The course is repeated every two years."
    assert holds_kind(translate("How often is the course?").wants, text)
    assert not holds_kind(translate("How long is the course?").wants, text)


@given(TEXTS, TEXTS, st.sampled_from(["ask", "assert"]))
def test_any_text_can_be_analysed_after_any_other(text, other, decision):
    intent = translate(text, Turn(question=other, decision=decision))
    assert "word" not in mismatches(intent, intent.question)
    assert isinstance(mismatches(intent, other), list)
