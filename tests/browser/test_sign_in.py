"""Sign-in against a real OpenID provider, and the pages for people, keys and approvals."""

import json

import pytest
from playwright.sync_api import expect

from konkyo.contract.keys import CREATE_KEY
from tests.browser.deployment import Deployment
from tests.browser.pages import MARKUP, ask, choose, follow, go, press, settled, stays_text
from tests.identity.slack import buttons, signed
from tests.identity.support import PUBLIC, RESTRICTED, SALARY, account, later, open_site


@pytest.fixture
def site(tmp_path, tabs):
    with open_site(tmp_path) as opened:
        yield opened
        tabs.faults[:] = [each for each in tabs.faults if not each.startswith(opened.provider.issuer)]


@pytest.fixture
def arrive(tabs, site):
    def at(route, name):
        page = tabs.open(Deployment(site.url), route)
        page.get_by_role("button", name="Sign in with your organisation").click()
        page.get_by_label("Account").fill(name)
        page.keyboard.press("Enter")
        page.wait_for_url(f"{site.url}/#/{route}")
        expect(page.locator("h1")).to_be_visible()
        # The console put the address back without an event.
        page.evaluate("drawnFor = location.hash")
        return page

    return at


def test_a_person_signs_in_leaves_a_group_and_is_asked_to_sign_in_again_next_day(arrive, site, monkeypatch):
    page = arrive("ask", "ann")
    expect(page.locator(".caller strong")).to_have_text("Ann")
    assert page.evaluate("[sessionStorage.length, document.cookie.includes('konkyo')]") == [0, False]
    expect(ask(page, RESTRICTED)).to_contain_text(SALARY)

    site.provider.set(ann=account("ann"))
    later(monkeypatch, minutes=15)
    page.reload()
    ask(settled(page), RESTRICTED)
    expect(page.locator("article")).to_have_count(1)
    assert SALARY not in page.content()

    later(monkeypatch, hours=12)
    page.get_by_role("link", name="Traces").click()
    expect(page.locator("h1")).to_have_text("Sign in")
    expect(page.get_by_role("alert")).to_contain_text("sign-in has ended")


def test_signing_out_lasts_and_a_refusal_says_why(arrive, site):
    page = arrive("traces", "bob")
    page.get_by_role("button", name="Sign out").click()
    expect(page.locator("h1")).to_have_text("Sign in")
    page.reload()
    expect(page.locator("h1")).to_have_text("Sign in")
    site.provider.set(eve=account("eve") | {"email": "eve@other.example"})
    expect(arrive("ask", "eve").get_by_role("alert")).to_contain_text("no role")
    expect(arrive("ask", "nobody").get_by_role("alert")).to_contain_text("not signed in")


def test_the_button_in_slack_leads_through_a_sign_in_to_a_link(arrive, site):
    def write(text):
        body = site.workspace.message(text)
        site.http.post("/slack/events", content=body, headers=signed(body))
        return site.workspace.reply()

    page = arrive(buttons(write(PUBLIC))["link"]["url"].partition("#/")[2], "ann")
    expect(page.locator("main")).to_contain_text("Your account is linked")
    assert SALARY in json.dumps(write(RESTRICTED))


def test_an_administrator_manages_people_and_keys(arrive, site):
    site.provider.set(bob=account("bob") | {"name": MARKUP})
    bob, _ = site.sign_in("bob")
    page = arrive("people", "root")
    stays_text(page, MARKUP)
    follow(page.get_by_role("link", name=MARKUP)).get_by_label("Groups").fill("board、hr")
    press(page, "Save")
    assert bob.get("/api/v1/me").json()["groups"] == ["board", "hr"]
    press(press(page, "Block"), "Block now")
    assert bob.get("/api/v1/me").status_code == 403

    go(page, "people").get_by_text("New key").click()
    page.get_by_label("Name", exact=True).fill("helpdesk")
    page.get_by_role("textbox", name="Groups").fill("support")
    first = press(page, "Create").locator(".secret").inner_text()
    expect(press(page, "I have copied it").get_by_role("table", name="Groups")).to_contain_text("supporthelpdesk")
    follow(page.get_by_role("link", name="helpdesk"))
    second = press(press(page, "Rotate"), "Rotate now").locator(".secret").inner_text()

    def working():
        return [site.http.get("/api/v1/me", headers={"X-API-Key": key}).is_success for key in (first, second)]

    assert working() == [False, True]
    press(press(page, "Revoke"), "Revoke now")
    assert working() == [False, False]


def test_a_publication_waits_for_a_second_person(arrive, tabs, site):
    key = site.service.call(CREATE_KEY, CREATE_KEY.parse({"name": "second", "roles": ["admin"]})).key
    author = arrive("approvals", "root")
    press(press(settled(author), "Require a second approver"), "Require a second approver now")
    choose(go(author, "knowledge"), {"gates.md": "The gates open at 9:00."}).locator("button.primary").click()
    expect(author.locator("main")).to_contain_text("Waiting for a second approver")
    assert go(author, "approvals").get_by_role("button", name="Approve").count() == 0

    page = tabs.open(Deployment(site.url), "approvals", key)
    expect(page.locator(".card").first).to_contain_text("Publish documentsRoot")
    page.get_by_text("What it changes").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="gates.md").click()
    assert saved.value.path().read_text() == "The gates open at 9:00."
    expect(press(press(page, "Approve"), "Approve now").locator("main")).to_contain_text("The change is made")
    expect(go(page, "knowledge").locator("main")).to_contain_text("gates.md")
