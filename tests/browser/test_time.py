from datetime import timedelta

from playwright.sync_api import expect

from konkyo.base import clock
from tests.browser.pages import choose, follow, go, press, settled
from tests.browser.reviewing import report
from tests.support import add, konkyo

LATER = clock.today() + timedelta(90)


def quoted(site, question, **options):
    reply = site.post("ask", {"text": question, **options})
    return reply["decision"]["decision_type"], *filter(str.isdecimal, reply["generated_response"].split())


def test_a_look_alike_with_a_stated_start_is_scheduled_as_a_revision_and_can_be_called_off(visit, site):
    text, question = "Kayak hire costs {} dollars an hour, paddles and helmets included.", "What does kayak hire cost?"
    add(site.client(), {"Kayak hire.md": text.format(12)})
    page = choose(
        visit("knowledge"), {"Kayak hire v2.md": f"{text.format(15)}\n\nThis policy takes effect on {LATER}."}
    )
    press(press(page, "Replace Kayak hire.md with it"), f"Put it in force from {LATER}")
    expect(page.locator(".timeline li").last).to_contain_text(f"From {LATER}")
    expect(press(page, "Publish").get_by_text("Today's answers stay as they are")).to_be_visible()
    assert (quoted(site, question)[1], quoted(site, question, as_of=str(LATER))) == ("12", ("assert", "15"))
    follow(page.get_by_role("link", name="Kayak hire v2.md"))
    expect(page.get_by_text(text.format(12))).to_be_visible()
    follow(page.get_by_role("link", name="Read this text").last)
    expect(page.get_by_text(text.format(15))).to_be_visible()
    expect(press(press(page, "Call off"), "Call off now").locator(".timeline li")).to_have_count(2)
    assert quoted(site, question, as_of=str(LATER)) == ("assert", "12")


def test_a_file_is_replaced_as_a_correction_retired_brought_back_and_rolled_back(visit, site):
    text, question = "A locker costs {} dollars a month.", "What does a locker cost?"
    add(site.client(), {"lockers.md": text.format(5)}, valid_from="2020-01-01")
    page = visit("knowledge")
    first, row = page.locator("tbody a").first.get_attribute("href"), page.locator(".items li", has_text="lockers.md")
    with page.expect_file_chooser() as chooser:
        row.get_by_role("button", name="Replace").click()
    chooser.value.set_files({"name": "lockers.md", "mimeType": "text/plain", "buffer": text.format(7).encode()})
    page.get_by_label("This is a correction").check()
    expect(press(settled(page), "Publish").get_by_text("Published.")).to_be_visible()
    assert quoted(site, question, as_of="2021-01-01") == ("assert", "7")
    row.get_by_role("button", name="Retire").click()
    expect(press(press(page, "Retire now"), "Bring back").get_by_text("answers again from today")).to_be_visible()
    press(press(go(page, first.removeprefix("#/")), "Roll back to this version"), "Roll back to this version now")
    expect(page.locator("h1")).to_have_text("Knowledge")
    assert quoted(site, question) == ("assert", "5")


def test_a_past_answer_opens_the_file_as_it_was_on_its_day(visit, site):
    for dollars, first in ((3, "2020-01-01"), (4, "2022-01-01")):
        add(site.client(), {"showers.md": f"A shower costs {dollars} dollars."}, valid_from=first)
    trace_id = site.post("ask", {"text": "What does a shower cost?", "as_of": "2021-01-01"})["trace_id"]
    site.post("knowledge/retire", {"names": ["showers.md"]})
    page = visit(f"traces/{trace_id}")
    expect(press(page, "Replay live").get_by_text("The documents have changed since")).to_be_visible()
    page.locator(".evidence summary").first.click()
    follow(page.get_by_role("link", name="Open the whole file"))
    expect(page.locator(".items")).to_contain_text("A shower costs 3 dollars.")


def test_an_owners_answer_is_found_corrected_outdated_and_edited(visit, site):
    question, text = "How long may a visitor moor at the pontoon?", "Visitors moor at the pontoon for up to {} hours."
    site.post("review/answers", {"question": question, "answer": "For 26 hours."})
    report(site, "Too short.", question)
    item = visit("review?tab=reported").locator(".waiting", has_text=question)
    item.get_by_role("button").first.click()
    item.locator("textarea").fill("For 27 hours.")
    expect(press(item.page, "Publish as knowledge").get_by_text("It replaces the earlier")).to_be_visible()
    page = choose(go(item.page, "knowledge?q=pontoon"), {"pontoon.md": text.format(28)})
    expect(page.locator(".waiting", has_text=question)).to_contain_text("For 27 hours.")
    expect(page.locator(".notice", has_text="will be hedged")).to_contain_text(question)
    expect(press(page, "Publish").get_by_text("Published.")).to_be_visible()
    item = go(page, "review?tab=outdated").locator(".waiting", has_text=question)
    item.get_by_role("button", name="Edit").click()
    item.locator("textarea").fill("For 29 hours.")
    expect(press(page, "Publish as knowledge").get_by_text("pontoon.md says otherwise")).to_be_visible()


def test_a_rules_page_shows_its_timeline_and_clause_and_retires_one_revision(visit, site):
    text = "# Cranes\n\n## 1. Lifting\n\nA crane lifts at most {} tonnes.\n\n## 2. Wind\n\nStop in a gale."
    add(site.client(), {"cranes.md": text.format(45)})
    name = site.add_rule(source="Cranes, section 1")
    rule = {"id": name, "statement": "Less.", "scope": {"domain": name}, "expression": "tonnes <= 30"}
    site.post("rules/load", {"rules": [rule | {"valid_from": str(LATER)}]})
    for days in (20, 30):
        ends = {"valid_from": str(clock.today() + timedelta(10)), "valid_until": str(clock.today() + timedelta(days))}
        site.post("rules/drafts", {"rule": rule | ends})
    add(site.client(), {"cranes.md": text.format(50)})
    page = visit(f"rules/{name}")
    expect(page.locator(".timeline").first.locator("li")).to_contain_text([f"Revision {n}" for n in (1, 4, 1, 2)])
    expect(page.get_by_text("Saved again")).to_be_visible()
    page.locator("section", has=page.get_by_text("Scheduled")).get_by_role("button", name="Retire").click()
    expect(press(page, "Retire now").get_by_text("Revision 2 is retired")).to_be_visible()
    assert site.evaluate({"tonnes": 40}, name)["verdict"] == "NEEDS_CONFIRMATION"
    expect(page.locator("section", has_text="Source clause").locator("del, ins")).to_have_text(["45", "50"])
    expect(press(page, "The rule still holds").get_by_text("The rule is confirmed")).to_be_visible()
    assert site.evaluate({"tonnes": 40}, name, as_of=str(LATER))["verdict"] == "ALLOW"


def test_the_copy_of_a_day_checks_offline(visit, site, tmp_path):
    page = visit("audit")
    page.get_by_label("Day in force").fill(str(LATER))
    with page.expect_download() as saved:
        press(page, "Download the copy")
    (key := tmp_path / "key").write_text(konkyo("audit", "public-key", "--url", site.url, "--key", site.key).stdout)
    assert f"in force on {LATER}" in konkyo("audit", "check", saved.value.path(), "--public-key", key).stdout
