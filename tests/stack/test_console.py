"""The console against the deployed stack. tests/browser covers the rest."""

from playwright.sync_api import expect

from tests.browser.conftest import browser, tabs  # noqa: F401
from tests.browser.deployment import Deployment
from tests.browser.pages import ask


def test_a_question_asked_in_the_console_leads_to_its_trace(stack, tabs):  # noqa: F811
    card = ask(tabs.open(Deployment(stack.url, stack.key), key=stack.key), "日本の首都は？")
    expect(card.locator("mark")).to_have_text("日本の首都は東京である")
    card.get_by_role("link", name="Open the trace").click()
    expect(card.page.locator(".timeline > li > details")).to_have_count(13)
    expect(card.page.locator(".graph")).to_contain_text("geo-001")
    loaded = card.page.evaluate("performance.getEntriesByType('resource').map((each) => each.toJSON())")
    modules = [each for each in loaded if each["initiatorType"] == "script" and "prefetch" not in each["name"]]
    assert {each["transferSize"] for each in modules} == {0}, "a module did not come from the browser's cache"
