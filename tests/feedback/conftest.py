from datetime import UTC, datetime, timedelta
from itertools import count
from types import SimpleNamespace

import pytest

from konkyo.audit import tallies
from konkyo.base import clock
from tests.browser.deployment import DOCUMENTS
from tests.feedback.support import OWNER
from tests.rules.support import R_042, load
from tests.support import add


@pytest.fixture(autouse=True)
def ticking(monkeypatch):
    """From noon tomorrow, each look at the clock takes 2 ms: no test meets midnight, and no two ids share a moment."""
    noon = (clock.now().astimezone() + timedelta(1)).replace(hour=12)
    ticks = count(int(noon.timestamp()) * 10**9, 2 * 10**6)
    monkeypatch.setattr(clock, "time", SimpleNamespace(time_ns=ticks.__next__))
    monkeypatch.setattr(clock, "now", lambda: datetime.fromtimestamp(next(ticks) / 10**9, UTC))


@pytest.fixture
def call(service):
    add(service, DOCUMENTS)
    load(service, R_042)
    return lambda operation, by=OWNER, **fields: service.call(operation, operation.parse(fields), caller=by)


@pytest.fixture(params=[timedelta(minutes=5), timedelta(0)], ids=["fresh", "kept"])
def settling(request, monkeypatch):
    """Records are counted afresh while they are young, and from kept tallies after that."""
    monkeypatch.setattr(tallies, "SETTLING", request.param)
