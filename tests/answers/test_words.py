"""What the judges see of a question's words in a text."""

import pytest

from konkyo.answers.judges.checks import mismatches
from konkyo.answers.judges.coverage import Coverage
from konkyo.language.presence import bag, presence
from konkyo.language.question import understand
from konkyo.language.terms import kept_terms, terms


def asked(text):
    return understand(text).questions[0]


def test_the_terms_of_a_text_are_those_of_its_lines():
    text = "Fees\nSee https://example.org/a\nIt's 1,200\n'll do\n\n有給\n休暇はｶ\nﾞイドに"
    assert list(kept_terms(text)) == terms(text)


@pytest.mark.parametrize(
    ("question", "text", "wanted"),
    [
        ("parking price?", "Parking\nIt is $5 a day.", [1, 1]),
        ("canteen hours?", "Canteen\nFrom 9:00.", [1, 1]),
        ("車は?", "通勤\n自転車で来てよい。", [0.5]),
        ("parking permit?", "Parking\nIt is $5 a day.", [1, 0]),
    ],
)
def test_coverage_sees_implied_words_and_kanji_within_compounds(question, text, wanted):
    concepts = asked(question).concepts
    assert Coverage(concepts, {}, 10).each(text) == [presence(each, bag(text)) for each in concepts] == wanted


@pytest.mark.parametrize(
    ("question", "text", "name", "differs"),
    [
        ("東棟冷凍庫の住所は?", "西棟冷凍庫の住所は港区。", "name", True),
        ("東棟冷凍庫の住所は?", "住所は港区の東棟冷凍室", "name", True),
        ("東棟冷凍庫の住所は?", "住所は港区の東棟冷凍", "name", False),
        ("東棟冷凍庫の住所は?", "棟冷凍庫の住所は港区。", "name", False),
        ("東京支店の定員は?", "大阪支店の定員は20名。", "modifier", True),
        ("東京支店の定員は?", "支店の定員は、大阪支店も20名。", "modifier", False),
        ("what is in the premium plan?", "The basic plan has two seats.", "modifier", True),
        ("what is in the premium plan?", "The basic plan is a plan with two seats.", "modifier", False),
        ("what is the deposit for a bicycle?", "The deposit for a locker is $5.", "modifier", True),
        ("what is the deposit for a bicycle?", "The deposit is $5.", "modifier", False),
    ],
)
def test_another_word_in_the_place_of_the_asked_one_is_a_mismatch(question, text, name, differs):
    assert (name in mismatches(asked(question), text)) is differs
