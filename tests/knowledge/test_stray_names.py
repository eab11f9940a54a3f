import random
from datetime import timedelta

import pytest

from konkyo.audit.chain import Chain, Event, _Waiting
from konkyo.base import clock
from konkyo.contract.erasure import ERASE, SET_RETENTION, EraseOrder, Retention
from konkyo.service import upkeep
from tests.audit_support import files_holding, service_over

NAMES = [f"person-{letter}" for letter in "abcdefgh"]


@pytest.mark.parametrize("by", ["caller", "trace_ids"])
def test_an_erased_callers_name_is_nowhere_in_the_folder(store, tmp_path, by):
    """With these entries, SQLite moves some between pages and leaves copies behind."""
    service, chance = service_over(store), random.Random(2)
    events = [Event("answer", chance.choice(NAMES), {"exchange": b"1"}) for _ in range(1200)]
    Chain(store)._write(list(map(_Waiting, events)))
    for name in NAMES:
        assert files_holding(tmp_path, name)
        ids = [event.id for event in events if event.caller == name]
        service.call(ERASE, EraseOrder(**{by: name if by == "caller" else ids}))
        assert not files_holding(tmp_path, name)


def test_retention_destroys_stray_names_once_a_day(store, monkeypatch):
    service, start, days = service_over(store), clock.now(), []
    service.call(SET_RETENTION, Retention(days=1))
    monkeypatch.setattr(store.log, "rebuild_caller_index", lambda: days.append((clock.now() - start).days))
    for day in (2, 2, 3):
        monkeypatch.setattr(clock, "now", lambda day=day: start + timedelta(day))
        upkeep.tidy(service, 60)
    assert days == [2, 3]
