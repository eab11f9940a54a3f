from datetime import timedelta

import pytest

from konkyo.audit import tallies
from konkyo.base import clock
from konkyo.contract.calibration import CALIBRATE, CHECK_CALIBRATION
from konkyo.contract.erasure import ERASE
from konkyo.contract.marks import MARK_ANSWER
from konkyo.contract.models import CHAT
from konkyo.contract.overview import OVERVIEW
from konkyo.contract.traces import GET_TRACE
from konkyo.feedback import activity
from konkyo.feedback.upkeep import keep_up
from konkyo.pipeline.config import Config
from konkyo.pipeline.recording import Recording
from konkyo.sdk.embedded import open_service
from tests.browser.deployment import DOCUMENTS, QUESTIONS
from tests.feedback.support import ADMIN, ANSWERED, BOT, ask, unconfirmed
from tests.llm import handbook
from tests.llm.provider import serving
from tests.llm.readers import citing
from tests.support import add


def test_decisions_and_standing_marks_are_counted_until_they_are_erased(call, settling):
    traces = {decision: ask(call, text) for decision, text in QUESTIONS.items()}
    call(MARK_ANSWER, trace_id=traces["assert"], right=True)
    call(MARK_ANSWER, BOT, trace_id=traces["assert"], right=False)
    for right in (True, False):
        call(MARK_ANSWER, BOT, trace_id=traces["hedge"], right=right)
    found = call(OVERVIEW)
    assert found.overall == list(found.periods.values())[-1]
    assert (len(found.periods), found.overall.decisions) == (30, dict.fromkeys(QUESTIONS, 1) | {"failure": 0})
    assert [(each.confidence >= 0.8, each.right.count, each.right.of) for each in found.calibration] == [
        (False, 0, 1),
        (True, 1, 1),
    ]
    call(ERASE, ADMIN, trace_ids=[traces["hedge"]])
    after = call(OVERVIEW, period="month").overall
    assert (after.decisions["hedge"], after.right, after.wrong) == (0, 1, 0)


def test_latency_is_within_a_twentieth_of_what_the_traces_say(call):
    traces = [call(GET_TRACE, trace_id=ask(call, ANSWERED)) for _ in range(5)]
    times = sorted(sum(stage.ms for stage in trace.stages) for trace in traces)
    found = call(OVERVIEW).overall
    assert (found.question_ms.median, found.question_ms.p95) == pytest.approx((times[2], times[4]), rel=0.051)
    assert found.check_ms is None


def test_after_upkeep_no_record_is_read_again(service, call, monkeypatch):
    ask(call, ANSWERED)
    unconfirmed(call)
    monkeypatch.setattr(tallies, "SETTLING", timedelta(0))
    keep_up(service.engine.store)
    monkeypatch.delattr(activity, "Recording")
    found = call(OVERVIEW).overall
    assert (found.decisions["assert"], found.check_ms is None) == (1, False)


def test_a_day_that_was_tallied_part_way_is_finished_later(call, settling, monkeypatch):
    for _ in range(2):
        ask(call, ANSWERED)
        call(OVERVIEW)
    ask(call, ANSWERED)
    later = clock.now() + timedelta(3)
    monkeypatch.setattr(clock, "now", lambda: later)
    assert [call(OVERVIEW).overall.decisions["assert"] for _ in range(2)] == [3, 3]


def test_marks_are_labels_for_as_long_as_the_response_is_the_same(service, call):
    call(MARK_ANSWER, BOT, trace_id=ask(call, "救命胴衣の点検は何か月ごと？"), right=True)
    for _ in range(2):
        call(MARK_ANSWER, trace_id=ask(call, ANSWERED), right=False)

    def judged(marks):
        precision = call(CHECK_CALIBRATION, marks=marks).precision
        return precision.count, precision.of

    assert (judged("owners"), judged("all")) == ((0, 1), (1, 2))
    assert call(CALIBRATE, ADMIN, marks="all").labels == 2
    add(service, {"harbour.md": DOCUMENTS["harbour.md"].replace("18 months", "12 months")})
    assert judged("all") == (1, 1)


@pytest.mark.parametrize(("price", "cost", "unpriced"), [({"input": 1, "output": 5}, 0.003, 0), (None, 0, 2)])
def test_model_calls_are_costed_whether_a_question_or_a_caller_made_them(tmp_path, price, cost, unpriced):
    with serving() as provider:
        config = Config.checked({"models": "none", "llm": provider.endpoint(price=price)})
        with open_service(tmp_path, config) as service:
            provider.model = citing(handbook.LAPTOP)
            handbook.ask(handbook.load(service), handbook.PARAPHRASE)
            provider.model = lambda _: {"reply": "Hello"}
            service.call(CHAT, CHAT.parse({"messages": [{"role": "user", "content": "Hello"}]}))
            [spent] = service.call(OVERVIEW, OVERVIEW.parse({})).overall.models.values()
        assert (spent.calls, spent.input_tokens) == (len(provider.received), 2000)
        assert (spent.cost, spent.unpriced) == (pytest.approx(cost), unpriced)


def test_an_erasure_has_its_day_counted_again_at_once_and_once_more_when_it_has_settled(call, monkeypatch):
    erased, _ = ask(call, ANSWERED), ask(call, ANSWERED)
    counted = []
    monkeypatch.setattr(activity, "Recording", lambda stored: counted.append(stored) or Recording(stored))

    def look():
        counted.clear()
        return call(OVERVIEW).overall.decisions["assert"], len(counted)

    monkeypatch.setattr(tallies, "SETTLING", timedelta(0))
    assert look() == (2, 2)
    before = clock.now()
    call(ERASE, ADMIN, trace_ids=[erased])
    stopped = clock.now()
    monkeypatch.setattr(clock, "now", lambda: stopped)
    monkeypatch.setattr(tallies, "SETTLING", stopped - before)
    assert [look(), look()] == [(1, 2), (1, 0)]
    monkeypatch.setattr(tallies, "SETTLING", timedelta(0))
    assert [look(), look()] == [(1, 2), (1, 0)]
