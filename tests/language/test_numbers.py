import pytest
from hypothesis import given
from hypothesis import strategies as st
from kanjize import KanjizeConfiguration, KanjizeStyle, number2kanji

from konkyo.language.negation import is_negated
from konkyo.language.numbers import Quantity, quantities_in


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("月額１，０００円", [("1000", "yen")]),
        ("3万円を2か月", [("30000", "yen"), ("2", "month")]),
        ("1万5000円、1万5,000円、一万五千円、1.5万円、15,000円", [("15000", "yen")] * 5),
        ("1億2000万円", [("120000000", "yen")]),
        ("二十五日", [("25", "day")]),
        ("第5条、第十二条、高さ2m以上", [("2", "metre")]),
        ("$120k after five years", [("120000", "dollar"), ("5", "year")]),
        ("Sixteen weeks, fifty dollars", [("16", "week"), ("50", "dollar")]),
        ("twenty-five days", [("25", "day")]),
        ("one hundred and eighty days", [("180", "day")]),
        ("$1.5 million in thirty seconds", [("1500000", "dollar"), ("30", "second")]),
        ("09:00 or 9 am", [("9", "clock"), ("9", "clock")]),
        ("no one, first of all, 一般, 万一", []),
    ],
)
def test_values_are_read_however_they_are_written(text, found):
    assert list(quantities_in(text)) == found


@given(st.integers(1, 10**11), st.sampled_from([KanjizeStyle.ALL, KanjizeStyle.MIXED]))
def test_any_sum_in_kanji_is_its_figure(number, style):
    written = number2kanji(number, config=KanjizeConfiguration(style=style))
    assert quantities_in(f"{written}円") == quantities_in(f"{number:,}円") == (Quantity(str(number), "yen"),)


@pytest.mark.parametrize("text", ["It isn't paid.", "Smoking is banned.", "支給しない。", "持込みは禁止です。"])
def test_a_denial_is_negated(text):
    assert is_negated(text)


@pytest.mark.parametrize(
    "text", ["File it no later than May.", "届け出なければならない。", "必ず署名する。", "A note."]
)
def test_a_duty_is_not(text):
    assert not is_negated(text)
