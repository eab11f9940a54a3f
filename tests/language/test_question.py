import pytest
from hypothesis import given
from hypothesis import strategies as st

from konkyo.answers.judges.checks import mismatches
from konkyo.base.text import language_of
from konkyo.language.concepts import concepts_of
from konkyo.language.negation import is_negated
from konkyo.language.question import goal_of, understand
from konkyo.language.wants import holds_kind

PIECES = [
    *"何の製品Aはがー？。 ,.$%0１二(\\*{\u200b\n",
    *("それ", "じゃあ", "プラン", "and ", "for ", "it", "plan ", "how many ", "{text}", "Hi, ", "ですが、"),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


def asked(*turns, replying=False):
    last = None
    for text in turns:
        last = understand(text).following(last, replying=replying)[-1]
    return last


@pytest.mark.parametrize("text", ["日本の首都は?", "What is the capital of Japan?"])
def test_a_question_and_its_goal_are_understood_alike(text):
    assert understand(goal_of(text)) == understand(text)


@pytest.mark.parametrize(
    ("text", "language"), [("VPNは？", "ja"), ("ﾎﾞｰﾅｽ", "ja"), ("What does 稟議 mean here?", "en"), ("42", "en")]
)
def test_language(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    ("message", "situation", "questions"),
    [
        ("お疲れ様です。駐輪場はどこですか？よろしくお願いします。", "", ["駐輪場はどこですか?"]),
        ("来月引っ越すのですが、駐輪場はどこですか？", "来月引っ越すのですが、", ["駐輪場はどこですか?"]),
        ("Hi team! I cycle to work. Where is the bike shed? Thanks!", "I cycle to work.", ["Where is the bike shed?"]),
        ("If it rains, where is the bike shed?", "", ["If it rains, where is the bike shed?"]),
        ("Where is the shed and who has the key?", "", ["Where is the shed?", "who has the key?"]),
        ("駐輪場はどこですか？鍵は誰が持っていますか？", "", ["駐輪場はどこですか?", "鍵は誰が持っていますか?"]),
        ("Are helmets and lights required?", "", ["Are helmets and lights required?"]),
    ],
)
def test_questions_are_told_from_the_situation_and_the_courtesies(message, situation, questions):
    found = understand(message).questions
    assert ([each.text for each in found], found[0].situation) == (questions, situation)


@pytest.mark.parametrize(
    ("text", "leans"),
    [
        ("how much does it cost?", True),
        ("and for visitors?", True),
        ("申請の期限は？", True),
        ("Is it possible to expense a taxi?", False),
        ("Where is the canteen?", False),
        ("食堂はどこですか？", False),
    ],
)
def test_a_follow_up_keeps_its_own_words_and_a_new_question_stays_new(text, leans):
    found = asked("Can I rent a locker?", text)
    assert found.text == asked(text).text
    assert found.standing_alone == (f"Can I rent a locker? {found.text}" if leans else found.text)


@pytest.mark.parametrize(
    ("text", "word"), [("あいさつのルールは？", "あいさつ"), ("いすは借りられますか", "いす"), ("けがは？", "けが")]
)
def test_a_noun_in_kana_is_a_subject(text, word):
    assert word in [each.word for each in concepts_of(text)]


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("Dogs aren't allowed.", True),
        ("Apply no later than May.", False),
        ("持ち込みはできません。", True),
        ("届け出なければならない。", False),
        ("必ず届け出る。", False),
    ],
)
def test_negation(text, negated):
    assert is_negated(text) == negated


def test_how_often_does_not_answer_how_long():
    text = "The course is repeated every two years."
    assert holds_kind(asked("How often is the course?").wants, text)
    assert not holds_kind(asked("How long is the course?").wants, text)


@given(TEXTS, TEXTS, st.booleans())
def test_any_text_can_be_understood_after_any_other(text, other, replying):
    found = asked(other, text, replying=replying)
    assert found.text == asked(text).text
    assert "word" not in mismatches(found, found.text)
    assert isinstance(mismatches(found, other), list)
