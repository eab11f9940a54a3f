import pytest

from konkyo.language.ranges import amounts_in, bounds_of


@pytest.mark.parametrize(
    ("header", "cell", "inside", "outside"),
    [
        (
            "Service",
            "3 to 5 years",
            ["3 years", "3.5 years", "five years", "40 months"],
            ["2 years", "6 years", "4 km"],
        ),
        ("Years of service", "3-5", ["4 years"], ["4 days"]),
        ("Service", "20 years or more", ["20 years"], ["19 years"]),
        ("Service", "more than 10 years", ["10.5 years"], ["10 years"]),
        ("Amount", "under $500", ["$499.99"], ["$500"]),
        ("Amount", "up to $500", ["$500"], ["$501"]),
        ("勤続", "３年以上５年未満", ["3年", "3年半", "4年11か月"], ["5年", "2年6か月"]),
        ("勤続", "1年6か月以上", ["2年"], ["1年"]),
        ("金額", "10万円超50万円以下", ["50万円", "100,001円"], ["10万円"]),
    ],
)
def test_a_cell_is_a_range(header, cell, inside, outside):
    bounds = bounds_of(header, cell)
    assert [text for text in (*inside, *outside) if any(map(bounds.holds, amounts_in(text)))] == inside


@pytest.mark.parametrize("cell", ["20 days", "9:00 to 17:00", "Sweden", "3-5", "2 nights, $300"])
def test_a_plain_value_is_no_range(cell):
    assert bounds_of("Allowance", cell) is None
