import uuid

from playwright.sync_api import expect

from konkyo.audit import disclosure
from konkyo.cli.proofs import key_of
from tests.browser.pages import MARKUP, ask, choose, go, press

QUESTION = "How much is the bounty for a salvaged anchor?"
OPEN_QUESTION = "Who weighs a salvaged anchor chain on public holidays?"


def key(site, *roles, groups=()):
    return site.post("keys", {"name": f"browser-{uuid.uuid4().hex[:8]}", "roles": roles, "groups": groups})


def test_a_restricted_file_is_loaded_read_and_reviewed_by_its_audience_alone(visit, site):
    owner = visit("knowledge", key=key(site, "edit", groups=["salvors"])["key"])
    owner.get_by_text("Who may read them").click()
    owner.get_by_label("Audience").fill("Salvors")
    owner.keyboard.press("Tab")
    choose(owner, {"bounty.md": "# Bounty\n\nThe bounty for a salvaged anchor is 410 pounds.\n"})
    expect(owner.get_by_text("only salvors may read it")).to_be_visible()
    expect(press(owner, "Publish").locator(".items li", has_text="bounty.md")).to_contain_text("Only salvors")
    assert "410" not in str(site.ask(QUESTION, key(site, "ask")["key"]))

    member = key(site, "ask", groups=["salvors"])
    asker = visit("ask", key=member["key"])
    ask(asker, QUESTION).get_by_text("Show in the document").click()
    expect(asker.locator(".source")).to_contain_text("410 pounds")
    expect(ask(asker, OPEN_QUESTION)).to_have_attribute("data-outcome", "defer")

    item = go(owner, "review").locator(".waiting", has_text=OPEN_QUESTION)
    expect(item).to_contain_text("Nearest document: bounty.md")
    expect(item.get_by_role("link")).to_have_count(0)
    item.locator(".primary").click()
    owner.keyboard.type("The duty officer weighs a salvaged anchor chain on public holidays.")
    item.locator("form .primary").click()
    expect(item.locator(".notice.good")).to_be_visible()
    asker.reload()
    expect(asker.get_by_role("region", name="Answered since you asked")).to_contain_text("The duty officer")


def test_a_withheld_rule_shows_only_its_id_and_verdict(visit, site):
    name = site.add_rule(audience=["riggers"])
    outsider = key(site, "ask")["key"]
    verdict = site.post("evaluate", {"kind": "lift", "data": {"tonnes": 50}, "scope": {"domain": name}}, outsider)
    page = visit(f"traces/{verdict['trace_id']}", key=outsider)
    expect(page.locator("tr", has_text=name)).to_contain_text("shown only to its audience")
    expect(page.get_by_text("Some of what went into this trace is for others")).to_be_visible()
    assert "crane" not in page.content()


def test_a_hold_is_placed_and_released_and_one_persons_records_are_saved(visit, site):
    person, case = key(site, "ask"), f"{MARKUP} {uuid.uuid4().hex[:8]}"
    site.ask(QUESTION, person["key"])
    page = visit("audit")
    page.get_by_label("Case").fill(case)
    page.get_by_label("Whose").fill(person["name"])
    row = press(page, "Place the hold").locator("tr", has_text=case)
    expect(row).to_contain_text("In force")
    row.get_by_role("button").click()
    press(page, "Release now")
    expect(row).to_contain_text("Released")
    page.get_by_label("Their caller name").fill(person["name"])
    with page.expect_download() as saved:
        press(page, "Download their records")
    with site.client() as client:
        assert disclosure.check(saved.value.path().read_bytes().splitlines(), key_of(client), lambda _: None)[1] == 1
