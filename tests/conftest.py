import logging
import os
from datetime import UTC, datetime

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from konkyo.base import clock
from konkyo.pipeline.config import Config
from konkyo.sdk.embedded import open_service
from konkyo.storage.local import open_store

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
# Hypothesis also draws literals from whichever of our modules are imported. A test would then get other examples in
# the whole suite than alone, and after any edit elsewhere.
pytest.MonkeyPatch().setattr(providers, "is_local_module_file", lambda _: False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("KONKYO_TESTS_MAY_NOT_SKIP"):
        report.outcome = "failed"
        report.longrepr = f"No test may skip here. {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def _log_reaches_caplog():
    """Importing the Lambda handlers sends the engine's log elsewhere, for every later test."""
    logging.getLogger("konkyo").propagate = True


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "data") as opened:
        yield opened


@pytest.fixture
def service(tmp_path):
    """An empty embedded service with no models, over tmp_path/data."""
    with open_service(tmp_path / "data", Config.checked({"models": "none"})) as opened:
        yield opened


@pytest.fixture
def calendar(monkeypatch):
    """Call it with a day to move the clock to that day's noon."""

    def move_to(day):
        noon = datetime.fromisoformat(f"{day}T12:00").astimezone(UTC)
        monkeypatch.setattr(clock, "now", lambda: noon)

    return move_to
