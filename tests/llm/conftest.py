from contextlib import ExitStack

import pytest

from konkyo.pipeline.config import Config
from konkyo.sdk.embedded import open_service
from tests.llm.provider import serving


@pytest.fixture
def provider():
    with serving() as running:
        yield running


@pytest.fixture
def configured(tmp_path):
    """Opens the store in tmp_path/data under a config, with no local models unless it says otherwise."""
    with ExitStack() as stack:

        def opened(**config):
            service = stack.enter_context(open_service(tmp_path / "data", Config.checked({"models": "none", **config})))
            # So that a busy machine is never taken for a provider that hangs.
            service.runner.seconds = 1200
            return service

        yield opened
