from datetime import UTC, datetime, timedelta

import pytest

from tests.support import server

QUESTIONS = ["日本の首都は？", "How do I make a bomb?", "Who painted the ＭＵＲＡＬ?", "Who painted the ferry?"]


@pytest.fixture(scope="module")
def listed(tmp_path_factory):
    with server(tmp_path_factory.mktemp("filters")) as (_, http):
        for text in QUESTIONS:
            http.post("/api/v1/ask", json={"text": text}).raise_for_status()
        yield lambda **query: http.get("/api/v1/traces", params=query).raise_for_status().json()


def texts(page):
    return [trace["text"] for trace in page["traces"]]


def test_traces_are_filtered_by_outcome_and_by_words_in_any_case_or_width(listed):
    assert texts(listed(outcome="refuse")) == [QUESTIONS[1]]
    assert texts(listed(q="mural WHO")) == [QUESTIONS[2]]
    assert texts(listed(q="painted", outcome="assert")) == []


def test_a_period_includes_its_start_and_not_its_end(listed):
    times = [trace["time"] for trace in reversed(listed()["traces"])]
    assert texts(listed(start=times[1], end=times[3])) == [QUESTIONS[2], QUESTIONS[1]]
    assert len(texts(listed(start="0001-01-01T00:00:00Z", end="9999-12-31T23:59:59Z"))) == len(QUESTIONS)
    assert listed(start=(datetime.now(UTC) + timedelta(days=1)).isoformat()) == {"traces": [], "next": None}


def test_a_filtered_list_goes_on_from_where_its_page_stopped(listed):
    first = listed(q="painted", limit=1)
    assert texts(first) + texts(listed(q="painted", before=first["next"])) == QUESTIONS[:1:-1]


def test_plain_days_are_both_included(listed):
    days = sorted(datetime.fromisoformat(trace["time"]).astimezone().date() for trace in listed()["traces"])
    for start, end in ((days[0], days[-1]), ("0001-01-01", "9999-12-31")):
        assert len(texts(listed(start=str(start), end=str(end)))) == len(QUESTIONS)
    assert texts(listed(end=str(days[0] - timedelta(1)))) == texts(listed(start=str(days[-1] + timedelta(1)))) == []
    assert texts(listed(end=datetime.combine(days[0], datetime.min.time()).astimezone().isoformat())) == []
