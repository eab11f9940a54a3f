"""The console against the deployed stack: how it loads there, and some of tests/browser's own tests, for each role."""

# Pytest finds the imported tests and fixtures by their names.
# ruff: noqa: F401, F811

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import browser, tabs, visit
from tests.browser.deployment import DOCUMENTS, Deployment
from tests.browser.pages import ask
from tests.browser.test_audit import test_an_auditor_replays_an_answer_and_proves_it_offline
from tests.browser.test_conversation import (
    employee,
    test_a_conversation_outlasts_a_reload_back_and_a_theme_and_is_reopened_from_its_trace,
    test_a_report_keeps_its_comment_through_a_failure_a_second_press_and_a_reload,
    test_a_search_finds_follow_ups_and_answers_outlasts_a_trace_and_is_saved_as_shown,
)
from tests.browser.test_owning import (
    name,
    owner,
    test_a_dropped_folder_joins_the_files_before_it_and_published_goes_with_the_next_choice,
    test_counts_follow_a_dismissal_and_its_undoing_and_a_typed_answer_outlasts_back,
)
from tests.stack.deployed import DEMO
from tests.support import add

IN_JAPANESE = (
    test_a_conversation_outlasts_a_reload_back_and_a_theme_and_is_reopened_from_its_trace,
    test_a_dropped_folder_joins_the_files_before_it_and_published_goes_with_the_next_choice,
    test_an_auditor_replays_an_answer_and_proves_it_offline,
)


@pytest.fixture
def locale(request):
    """One language a test, as here each of a page's hundred files costs a function call."""
    return "ja-JP" if request.function in IN_JAPANESE else "en-GB"


@pytest.fixture(scope="module")
def site(stack):
    add(stack.client, DOCUMENTS)
    yield Deployment(stack.url, stack.key)
    stack.load(DEMO)


def test_a_question_asked_in_the_console_leads_to_its_trace(visit):
    card = ask(visit(), "日本の首都は？")
    expect(card.locator("mark")).to_have_text("日本の首都は東京である")
    card.get_by_role("link", name="Open the trace").click()
    expect(card.page.locator(".stages > li > details")).to_have_count(13)
    expect(card.page.locator(".graph")).to_contain_text("geo-001")
    loaded = card.page.evaluate("performance.getEntriesByType('resource').map((each) => each.toJSON())")
    modules = [each for each in loaded if each["initiatorType"] == "script" and "prefetch" not in each["name"]]
    assert {each["transferSize"] for each in modules} == {0}, "a module did not come from the browser's cache"
