"""A walk through every view. `python -m tests.browser.tour FOLDER` photographs it in each language, theme and width."""

import shutil
import sys
import tempfile
import uuid
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.deployment import QUESTIONS, Deployment
from tests.browser.pages import (
    DESKTOP,
    PHONE,
    QUIET_FLAGS,
    Tabs,
    ask,
    choose,
    follow,
    from_outside,
    go,
    replay_differently,
    rewrite_answer,
    settled,
    sign_in,
)
from tests.browser.reviewing import review_tour
from tests.support import add, server


def tour(page, site):
    """Starts signed out, and yields a name at each stop."""
    yield "sign-in"
    sign_in(page, site.key)
    expect(page.locator("textarea")).to_be_visible()
    yield "ask"
    for decision, question in QUESTIONS.items():
        ask(page, question)
        yield f"ask-{decision}"
    ask(page, QUESTIONS["ask"]).locator(".choices button").first.click()
    settled(page).locator(".marking button").last.click()
    settled(page)
    yield "ask-conversation"
    rewrite_answer(page, from_outside)
    ask(page, QUESTIONS["assert"])
    yield "ask-tools"
    ask(page, QUESTIONS["assert"]).locator(".evidence summary").click()
    expect(page.locator(".source")).to_be_visible()
    yield "ask-source"
    disputed = site.ask(QUESTIONS["hedge"])["trace_id"]
    go(page, f"traces/{disputed}").locator(".stages summary").nth(2).click()
    page.locator(".graph ~ details summary").click()
    expect(page.locator(".stage-output, .graph ~ details table")).to_have_count(2)
    with page.expect_download():
        page.locator(".page-head button").click()
    replay_differently(page)
    yield "trace"
    for name, checked in {
        "deny": site.evaluate({"hours": 80, "has_permit": False, "fenders": 2}),
        "unsettled": site.evaluate({}, "towing", as_of="2099-04-01"),
    }.items():
        site.post(f"traces/{checked['trace_id']}/corrections", {"verdict": "NOT_APPLICABLE", "reason": "It had left."})
        go(page, f"traces/{checked['trace_id']}")
        yield f"trace-{name}"
    go(page, "traces")
    yield "traces"
    go(page, "audit").locator(".card p > button").first.click()
    settled(page)
    yield "audit"
    yield from knowledge_tour(page, site)
    yield from rules_tour(page, site)
    yield from review_tour(page, site)
    holder = site.new_key("ask")["name"]
    go(page, "people").locator("summary").click()
    expect(page.locator("form")).to_be_visible()
    yield "people"
    go(page, f"keys/{holder}")
    yield "key"
    go(page, "approvals")
    yield "approvals"


def knowledge_tour(page, site):
    notice = "# Slipway\n\nThe slipway closes at {}.\n\n## Winter\n\nTrailers park by the shed.\n"
    name = f"slipway-{uuid.uuid4().hex[:4]}.md"
    add(site.client(), {name: notice.format("18:00")})
    site.ask("When does the slipway close?")
    choose(go(page, "knowledge"), {name: notice.format("19:30")})
    expect(page.locator(".compared")).to_be_visible()
    page.locator("button.primary + button").first.click()
    expect(page.locator(".impact")).to_be_visible()
    yield "knowledge"
    page.locator("button.primary").first.click()
    expect(page.locator(".notice.good")).to_be_visible()
    follow(page.locator("tbody a").first)
    expect(page.locator(".compared")).to_be_visible()
    yield "knowledge-version"
    site.post("knowledge/retire", {"names": [name]})


def rules_tour(page, site):
    go(page, "rules")
    yield "rules"
    go(page, "rules/DUES-1/edit").locator("form summary").last.click()
    expect(page.get_by_label("metres")).to_be_visible()
    yield "rule-edit"
    name = site.add_rule(exception="escorted")
    site.evaluate({"tonnes": 50, "escorted": False}, name)
    rule = {"id": name, "statement": "A crane lifts at most 60 tonnes.", "scope": {"domain": name}}
    site.post("rules/drafts", {"rule": rule | {"expression": "tonnes <= 60"}, "comment": "New crane"})
    go(page, f"rules/{name}").locator(".card .row > button").first.click()
    page.get_by_label("tonnes").fill("61")
    page.keyboard.press("Enter")
    expect(page.locator(".impact, .result")).to_have_count(2)
    yield "rule"
    site.post("rules/reject", {"rule_id": name})
    go(page, "new-rule").locator("fieldset button").nth(4).click()
    yield "rule-new"
    choose(go(page, f"check?domain={name}"), {"lifts.csv": "lift,tonnes,escorted\nA,50,no\nB,5,\nC,heavy,\n"})
    expect(page.locator(".checked")).to_have_count(2)
    yield "check"


def photograph(folder):
    key = "a-key-for-the-tour"
    with (
        tempfile.TemporaryDirectory() as data,
        server(data, KONKYO_API_KEY=key) as (_, http),
        sync_playwright() as playwright,
    ):
        site = Deployment(str(http.base_url), key).furnished()
        tabs = Tabs(playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_FLAGS))
        for locale, width, scheme in LOOKS:
            page = tabs.open(site, locale=locale, viewport=WIDTHS[width], color_scheme=scheme)
            for name in tour(page, site):
                page.evaluate("scrollTo(0, 0)")
                page.screenshot(path=folder / f"{name}-{locale}-{width}-{scheme}.png", full_page=True)


WIDTHS = {"desktop": DESKTOP, "phone": PHONE}
LOOKS = [("en", "desktop", "light"), ("ja", "desktop", "dark"), ("en", "phone", "dark"), ("ja", "phone", "light")]

if __name__ == "__main__":
    photograph(Path(sys.argv[1]))
