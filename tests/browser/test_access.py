import pytest
from playwright.sync_api import expect

from tests.browser.deployment import QUESTIONS, Deployment
from tests.browser.pages import ask, go, sign_in
from tests.support import server


@pytest.mark.parametrize("key", ["not-a-key", "ｋｅｙ"])
def test_a_wrong_key_is_refused_and_not_kept(visit, key):
    page = visit(key=None)
    sign_in(page, key)
    expect(page.get_by_role("alert")).to_contain_text("unknown or revoked")
    assert page.evaluate("sessionStorage.length") == 0


def test_the_key_is_kept_only_in_the_tab_until_signing_out(visit, site):
    page = visit("traces", key=f" {site.key} ")
    page.reload()
    expect(page.locator("h1")).to_have_text("Traces")
    assert page.context.storage_state() == {"cookies": [], "origins": []}
    page.get_by_role("button", name="Sign out").click()
    expect(page.locator("h1")).to_have_text("Sign in")
    assert page.evaluate("sessionStorage.length") == 0


def test_the_next_caller_does_not_see_the_last_ones_conversation(visit, site):
    page = visit()
    ask(page, QUESTIONS["assert"])
    page.get_by_role("button", name="Sign out").click()
    sign_in(page, site.new_key("ask")["key"])
    expect(page.locator("textarea")).to_have_value("")
    assert page.locator(".turn").count() == 0


@pytest.mark.parametrize(
    ("role", "links"),
    [
        ("ask", ["Ask", "Check", "Traces", "Rules"]),
        ("audit", ["Traces", "Knowledge", "Rules", "Audit", "Overview", "People"]),
        ("edit", ["Knowledge", "Rules", "Review", "Overview", "Approvals"]),
        (
            "admin",
            ["Ask", "Check", "Traces", "Knowledge", "Rules", "Review", "Audit", "Overview", "Approvals", "People"],
        ),
    ],
)
def test_navigation_follows_the_keys_roles(visit, site, role, links):
    page = visit(key=site.new_key(role)["key"])
    expect(page.locator(".rail nav a")).to_have_text(links)
    expect(page.locator("h1")).to_have_text(links[0])
    expect(go(page, "traces/%").locator("h1")).to_have_text("Page not found")
    if "Audit" not in links:
        expect(go(page, "audit").locator("h1")).to_have_text("Not open to you")


def test_a_key_revoked_while_in_use_leads_back_to_signing_in(visit, site):
    made = site.new_key("ask")
    page = visit(key=made["key"])
    site.post(f"keys/{made['key_id']}/revoke", {})
    page.get_by_role("link", name="Traces").click()
    expect(page.locator("h1")).to_have_text("Sign in")
    expect(page.get_by_role("alert")).to_contain_text("unknown or revoked")


def test_a_server_that_needs_no_key_asks_for_none(tabs, tmp_path):
    with server(tmp_path) as (_, http):
        page = tabs.open(Deployment(str(http.base_url)))
        expect(ask(page, "日本の首都は？").locator(".grounded")).to_have_text("日本の首都は東京である")
