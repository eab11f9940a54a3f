"""Chromium, and a Konkyo for it to use: `konkyo serve`, unless KONKYO_TESTS_URL names a deployment."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from konkyo.contract.knowledge import RETIRE_KNOWLEDGE, Retirement
from tests.browser.deployment import Deployment
from tests.browser.pages import QUIET_FLAGS, Tabs
from tests.support import server

OWNER_KEY = "a-key-for-the-browser-tests"


# Playwright keeps an event loop running, which must end before other suites start theirs.
@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_FLAGS)


@pytest.fixture(scope="session")
def deployment(tmp_path_factory):
    if url := os.environ.get("KONKYO_TESTS_URL"):
        yield Deployment(url, os.environ["KONKYO_TESTS_KEY"]).furnished()
        return
    with server(tmp_path_factory.mktemp("console"), KONKYO_API_KEY=OWNER_KEY) as (_, http):
        yield Deployment(str(http.base_url), OWNER_KEY).furnished()


@pytest.fixture(scope="module")
def site(deployment):
    """A module's documents go when it ends, as confidence depends on the size of the base."""
    before = deployment.files()
    yield deployment
    if added := deployment.files() - before:
        with deployment.client() as client:
            client.call(RETIRE_KNOWLEDGE, Retirement(names=sorted(added), correction=True))


@pytest.fixture
def tabs(browser):
    """A test fails if one of its pages throws, breaks the content security policy or calls another origin."""
    opened = Tabs(browser)
    yield opened
    opened.close()
    assert opened.faults == []


@pytest.fixture(params=["en-GB", "ja-JP"])
def locale(request):
    return request.param


@pytest.fixture
def visit(tabs, site):
    """Opens a route in a new tab, signed in with an admin key unless another is given."""
    return lambda route="", key=site.key, **options: tabs.open(site, route, key, **options)
