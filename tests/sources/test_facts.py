from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from konkyo.sources.tools.calls import Option
from konkyo.sources.tools.facts import Reader, whole
from konkyo.sources.tools.listings import options_in
from konkyo.sources.tools.targets import named

READER = Reader(datetime(2027, 3, 10, 8, tzinfo=timezone(timedelta(hours=9))), "en")
KEYS = st.sampled_from(["value", "max", "min", "unit", "limits", "name", "id", "due", "last", "interval_days", "", "a"])
LEAVES = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5)
JSON = st.recursive(
    LEAVES | st.dates().map(str), lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner), max_leaves=8
)


@pytest.mark.parametrize(
    ("result", "last_line"),
    [
        ({"depth": {"value": 9, "max": 10, "unit": "m"}}, "depth: 9 m (below the upper limit of 10 m)"),
        ({"depth": {"value": "10.0", "limits": {"max": 10}}}, "depth: 10.0 (at the upper limit of 10)"),
        ({"depth_m": 9, "depth_min_m": 10}, "depth m: 9 (below the lower limit of 10)"),
        ({"depth_m": 11, "depth_limit": 10}, "depth m: 11 (above the limit of 10)"),
        ({"depth_max_ft": 10, "depth_m": 11}, "depth m: 11"),
        ({"depth_max": 10, "depth": "n/a"}, "depth: n/a"),
        ({"due": "2027-03-09T16:00:00Z"}, "due: 2027-03-09T16:00:00Z (due today)"),
        ({"期限": "2027年3月9日"}, "期限: 2027年3月9日 (1 day past due; today is 2027-03-10)"),
        ({"due": "2027-02-30"}, "due: 2027-02-30"),
        (
            {"last_visit": "2027-03-01", "visit_interval_days": 7},
            "visit due, from that interval: 2027-03-08 (2 days past due; today is 2027-03-10)",
        ),
        ({"note": "a\ndepth: 1"}, "note: a depth: 1"),
    ],
)
def test_code_makes_each_comparison_and_none_that_is_doubtful(result, last_line):
    assert list(READER.facts(result))[-1].line == last_line


def test_structured_verbatim_content_keeps_every_step_in_order():
    assert list(whole({"title": "T", "steps": ["b", "a", "b"]})) == ["title: T", "steps:", "b", "a", "b"]


@given(JSON)
def test_any_result_can_be_read(result):
    assert all("\n" not in fact.line for fact in READER.facts(result))
    assert all(option.names for option in options_in(result, "id"))


@given(
    st.sets(st.integers(0, 120), min_size=1), st.integers(0, 120), st.sampled_from(["bay {}", "Bay-{:03}", "bay#{}"])
)
def test_a_number_names_only_the_thing_that_has_it(listed, asked, spelling):
    options = [Option(value=number, names=(f"Bay {number}",)) for number in listed]
    found = named(f"Is {spelling.format(asked)} free?", options, (), frozenset(), kinds=False)
    assert [option.value for option in found.chosen] == [asked] * (asked in listed)


def test_two_things_under_one_name_are_not_chosen_between():
    options = [Option(value=id, names=("Oak room",)) for id in "xy"]
    found = named("Is the oak room free?", options, (), frozenset(), kinds=False)
    assert (found.chosen, found.alike) == ((), True)
