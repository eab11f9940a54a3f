from datetime import timedelta

import pytest

from konkyo.base import clock
from konkyo.base.errors import Conflict, Gone
from konkyo.contract.audit import VERIFY
from konkyo.contract.erasure import ERASE, PURGE, SET_RETENTION
from konkyo.contract.holds import ADD_HOLD, LIST_HOLDS, RELEASE_HOLD
from konkyo.contract.knowledge import EXPORT_KNOWLEDGE, ROLL_BACK_KNOWLEDGE
from konkyo.contract.marks import MARK_ANSWER
from konkyo.contract.traces import GET_TRACE
from konkyo.service.upkeep import tidy
from tests.audiences.support import EDITOR, MEMBER, PARKING, PAY, STAFF, ask, do, is_told, load, person
from tests.support import konkyo


@pytest.fixture
def service(service):
    load(service, {"pay.md": PAY, "parking.md": PARKING})
    return service


def is_kept(service, trace_id):
    try:
        return do(service, GET_TRACE, trace_id=trace_id).trace_id == trace_id
    except Gone:
        return False


def test_what_is_held_cannot_be_erased_until_every_hold_on_it_is_released(service):
    held, free = ask(service, STAFF).trace_id, ask(service, MEMBER).trace_id
    mark = do(service, MARK_ANSWER, trace_id=held, right=True).mark_id
    for name in ("case 1", "case 2"):
        do(service, ADD_HOLD, name=name, caller=STAFF.name)
    later = ask(service, STAFF).trace_id
    do(service, RELEASE_HOLD, name="case 1")
    for target in (held, later, mark):
        with pytest.raises(Conflict, match="case 2"):
            do(service, ERASE, trace_ids=[free, target])
    assert do(service, ERASE, caller=STAFF.name).model_dump(include={"records", "held"}) == {"records": 0, "held": 2}
    assert do(service, ERASE, trace_ids=[free]).records == 1
    do(service, RELEASE_HOLD, name="case 2")
    assert do(service, ERASE, caller=STAFF.name).records == 3
    assert do(service, VERIFY).ok


def test_a_hold_keeps_a_trace_that_its_caller_marked_or_had_a_delegate_ask(service):
    bot = person("bot").model_copy(update={"delegate": True})
    theirs, others = (ask(service, bot, on_behalf_of={"id": each}).trace_id for each in (EDITOR.name, "u8"))
    marked = ask(service, STAFF).trace_id
    do(service, MARK_ANSWER, EDITOR, trace_id=marked, right=True)
    do(service, ADD_HOLD, name="case", caller=EDITOR.name)
    for caller in (bot, STAFF):
        do(service, ERASE, caller=caller.name)
    assert [is_kept(service, each) for each in (theirs, marked, others)] == [True, True, False]


def test_retention_passes_over_held_days_and_returns_to_them(service, monkeypatch):
    now, traces = clock.now(), []
    for days in (0, 2, 4):
        monkeypatch.setattr(clock, "now", lambda days=days: now + timedelta(days))
        traces.append(ask(service, STAFF).trace_id)
        if days == 2:
            do(service, ADD_HOLD, name="case", first_day=service.engine.today(), last_day=service.engine.today())
    do(service, SET_RETENTION, days=1)
    monkeypatch.setattr(clock, "now", lambda: now + timedelta(9))
    tidy(service, 20)
    assert [is_kept(service, each) for each in traces] == [False, True, False]
    do(service, RELEASE_HOLD, name="case")
    tidy(service, 20)
    assert not is_kept(service, traces[1])


def test_under_a_hold_a_purge_withdraws_at_once_and_erases_on_release(service):
    answer = ask(service, STAFF)
    do(service, ADD_HOLD, name="case", caller=STAFF.name)
    assert do(service, PURGE, name="pay.md").waits_for == "case"
    assert not is_told(service, MEMBER)
    assert is_kept(service, answer.trace_id)
    version = answer.versions.knowledge
    assert "9,000,000" in do(service, EXPORT_KNOWLEDGE, version=version).model_dump_json()
    assert "9,000,000" not in do(service, EXPORT_KNOWLEDGE, EDITOR, version=version).model_dump_json()
    assert do(service, LIST_HOLDS).purges_waiting == 1
    assert do(service, RELEASE_HOLD, name="case").purges == 1
    assert not is_kept(service, answer.trace_id)
    with pytest.raises(Gone):
        do(service, EXPORT_KNOWLEDGE, version=version)
    assert (do(service, LIST_HOLDS).purges_waiting, do(service, VERIFY).ok) == (0, True)


@pytest.mark.parametrize("order", [{"version": "1"}, {"names": ["pay.md"]}])
def test_a_rollback_does_not_bring_back_a_file_whose_purge_waits(service, order):
    do(service, ADD_HOLD, name="case")
    do(service, PURGE, name="pay.md")
    assert do(service, ROLL_BACK_KNOWLEDGE, **order).notes == ["pay.md: it was purged, so it does not come back."]
    assert not is_told(service, STAFF)


def test_a_hold_on_someone_whom_a_file_never_answered_does_not_delay_its_purge(service):
    do(service, ADD_HOLD, name="case", caller=MEMBER.name)
    trace_id = ask(service, STAFF).trace_id
    assert do(service, PURGE, name="pay.md").waits_for is None
    assert not is_kept(service, trace_id)


def test_the_commands_place_list_and_release_a_hold(service, tmp_path):
    trace_id, data = ask(service, STAFF).trace_id, ("--data", tmp_path / "data")
    assert konkyo("audit", "hold", "add", "case 7", "--caller", "sam", "--from", "2020-01-01", *data).returncode == 0
    refused = konkyo("audit", "erase", "--caller", "sam", "--yes", *data)
    assert (refused.returncode, "legal hold keeps 1" in refused.stderr, is_kept(service, trace_id)) == (1, True, True)
    assert konkyo("audit", "hold", "release", "case 7", *data).returncode == 0
    assert "case 7  sam     2020-01-01" in konkyo("audit", "hold", "list", *data).stdout
    with pytest.raises(Conflict, match="has been used"):
        do(service, ADD_HOLD, name="case 7")
