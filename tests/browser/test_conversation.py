"""An employee's way through Ask and Traces, in each language."""

import csv
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from konkyo.contract.erasure import ERASE, EraseOrder
from tests.browser.deployment import QUESTIONS
from tests.browser.pages import PHONE, ask, follow, go, press, say, settled, word
from tests.support import add


@pytest.fixture
def employee(locale, visit, site):
    key = site.new_key("ask")["key"]
    return lambda route="ask", **options: visit(route, key=key, locale=locale, **options)


def test_a_conversation_outlasts_a_reload_back_and_a_theme_and_is_reopened_from_its_trace(employee):
    page = employee(viewport=PHONE)
    ask(page, QUESTIONS["ask"])
    expect(page.get_by_label(word(page, "ask.reply"))).to_be_in_viewport()
    expect(page.locator(".choices")).to_be_in_viewport()
    page.locator(".choices button", has_text="part").click()

    def is_whole():
        expect(settled(page).locator("article")).to_have_count(2)
        expect(page.locator(".grounded")).to_contain_text("14 nights")
        expect(page.locator(".understood")).to_contain_text(f"{QUESTIONS['ask']} → Part-time")

    is_whole()
    page.reload()
    is_whole()
    page.locator("#theme").select_option("dark")
    is_whole()
    follow(page.locator(".afresh button"))
    expect(page.locator("article")).to_have_count(0)
    page.go_back()
    is_whole()
    page = employee("traces")
    follow(page.locator("tbody a").first)
    follow(page.get_by_role("link", name=word(page, "ask.reopen")))
    is_whole()


def test_each_turn_is_asked_as_of_the_day_that_the_box_shows(visit):
    page, day = visit(), "2031-04-01"
    ask(page, QUESTIONS["assert"])
    page.get_by_label("As of").fill(day)
    follow(say(page, QUESTIONS["hedge"]).get_by_role("link", name="Open the trace"))
    expect(page.locator(".facts").first).to_contain_text(day)


def test_an_erased_turn_does_not_come_back_with_the_page(visit, site):
    page = visit()
    ask(page, QUESTIONS["assert"])
    site.client().call(ERASE, EraseOrder(trace_ids=[page.url.partition("after=")[2]]))
    page.reload()
    expect(settled(page).locator(".legend")).to_be_visible()


def test_a_report_keeps_its_comment_through_a_failure_a_second_press_and_a_reload(employee, site):
    page = employee()
    marking = ask(page, QUESTIONS["assert"]).locator(".marking")
    site.post(f"traces/{page.url.partition('after=')[2]}/marks", {"right": True})
    press(page, word(page, "mark.wrong"))
    page.route("**/marks", lambda route: route.abort(), times=1)
    marking.locator("input").fill("Yearly now")
    expect(press(page, word(page, "mark.send")).get_by_role("alert")).to_be_visible()
    press(page, word(page, "mark.send"))
    press(page, word(page, "mark.wrong"))
    expect(marking.locator("input")).to_have_value("Yearly now")
    page.reload()
    expect(marking.locator(".prose")).to_have_text("Yearly now")
    expect(marking.locator("time")).to_have_count(2)
    expect(marking.locator("[aria-pressed=true]")).to_have_text(word(page, "mark.wrong"))


def test_a_wrong_defer_reaches_the_owner(employee, visit):
    page = employee()
    question = f"Who polishes the bell, {page.locator('.caller strong').inner_text()}?"
    ask(page, question)
    press(page, word(page, "mark.missed"))
    expect(visit("review?tab=reported").locator(".waiting", has_text=question)).to_contain_text("Defer")


def test_a_search_finds_follow_ups_and_answers_outlasts_a_trace_and_is_saved_as_shown(employee, site):
    add(site.client(), {"sails.md": "# Sails\n\nSails are dried in the loft.\n"})
    page = employee(timezone_id="Asia/Tokyo")
    ask(page, "Where are sails dried?")
    ask(page, QUESTIONS["ask"])
    say(page, "part-time")
    expect(go(page, "traces?q=many").locator("tbody a")).to_have_text(["part-time", QUESTIONS["ask"]])
    follow(go(page, "traces?q=loft").locator("tbody a"))
    expect(follow(page.locator(".back")).locator("tbody a")).to_have_text(["Where are sails dried?"])
    shown = datetime.fromisoformat(page.locator("tbody time").get_attribute("datetime"))
    with page.expect_download() as saved:
        press(page, word(page, "traces.csv"))
    with saved.value.path().open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    assert (row["time"], row["time_zone"]) == (f"{shown.astimezone(ZoneInfo('Asia/Tokyo')):%F %T}", "Asia/Tokyo")
    assert (row["response"], row["source"]) == ("Sails are dried in the loft.", "sails.md, line 3")


def test_a_search_goes_on_past_pages_with_no_match(visit, site):
    site.ask(QUESTIONS["assert"])
    page = visit()
    page.route("**/api/v1/traces?*", lambda route: route.fulfill(json={"traces": [], "next": "z"}), times=2)
    expect(go(page, "traces?q=ferry+renewed").locator("tbody a").first).to_be_visible()
