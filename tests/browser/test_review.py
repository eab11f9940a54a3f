import pytest
from playwright.sync_api import expect

from tests.browser.deployment import QUESTIONS
from tests.browser.pages import ask, go, settled
from tests.browser.reviewing import override, report

MARKUP = "<b>bold</b><img src=x>"


def item(page, text):
    return page.locator(".waiting").filter(has_text=text).first


@pytest.mark.parametrize(
    ("locale", "question", "reworded", "answer"),
    [
        (
            "en-GB",
            "Can I bring my dog aboard the tug?",
            "May I bring a dog aboard the tug?",
            f"Yes, on Fridays. {MARKUP}",
        ),
        ("ja-JP", "名刺の追加発注は誰に頼めばいいですか？", "名刺を追加で発注したい", "総務課に依頼してください。"),
    ],
    ids=["en", "ja"],
)
def test_a_deferred_question_is_asserted_once_an_owner_has_answered(visit, site, locale, question, reworded, answer):
    owner = site.new_key("ask", "edit", "audit")
    site.ask(question)
    site.ask(reworded)
    page = visit("ask", key=owner["key"], locale=locale)
    expect(ask(page, question)).to_have_attribute("data-outcome", "defer")
    group = item(go(page, "review"), question)
    expect(group.locator(".times")).to_have_text(["2 ×", "1 ×"])
    group.locator(".primary").click()
    page.keyboard.type(answer)
    group.locator("form .primary").click()
    expect(group.locator(".notice.good .badge.good")).to_have_count(2)
    card = ask(go(page, "ask"), reworded)
    expect(card).to_have_attribute("data-outcome", "assert")
    expect(card.locator(".response")).to_have_text(answer)
    expect(card.locator(".citation")).to_contain_text(owner["name"])
    expect(item(go(page, "review"), question)).to_have_count(0)


def test_an_askers_report_reaches_the_owner_whose_mark_then_stands(visit, site):
    asker = visit("ask", key=site.new_key("ask")["key"])
    card = ask(asker, QUESTIONS["assert"])
    card.get_by_role("button", name="Wrong").click()
    card.get_by_label("What is wrong?").fill(MARKUP)
    asker.keyboard.press("Enter")
    expect(card.locator(".marking .prose")).to_have_text(MARKUP)
    reported = item(visit("review?tab=reported"), MARKUP)
    reported.get_by_role("button", name="It is right").click()
    expect(reported).to_contain_text("Marked right")
    reported.get_by_role("link").click()
    expect(reported.page.get_by_role("button", name="Right", exact=True)).to_have_attribute("aria-pressed", "true")


def test_a_report_that_the_owner_confirms_is_closed(visit, site):
    report(site, "Confirm this one")
    page = visit("review?tab=reported")
    item(page, "Confirm this one").get_by_role("button", name="It is wrong").click()
    expect(item(page, "Closed as wrong")).to_be_visible()
    page.reload()
    expect(item(settled(page), "Confirm this one")).to_have_count(0)


def test_the_third_like_decision_brings_a_proposal_and_approving_it_changes_the_verdict(visit, site):
    rule = {"id": "DIVE-1", "statement": "Dives are logged.", "scope": {"domain": "diving"}, "expression": "logged"}
    site.post("rules/drafts", {"rule": rule})
    site.post("rules/approve", {"rule_id": "DIVE-1"})
    facts = {"crew": "rescue"}
    for _ in range(2):
        override(site, facts, "diving", "ALLOW")
    site.evaluate(facts, "diving")
    page = visit("review?tab=unconfirmed")
    case = item(page, "rescue")
    case.get_by_role("button", name="Decide").click()
    case.get_by_label("Reason").fill("Rescue dives are logged afterwards")
    case.get_by_label("Verdict").select_option("ALLOW")
    case.get_by_role("button", name="Record").click()
    expect(case).to_contain_text("Overridden to Allow")
    proposed = item(go(page, "review?tab=proposed"), "DIVE-1")
    proposed.get_by_role("button", name="Approve").click()
    expect(proposed).to_contain_text("DIVE-1 is approved")
    assert site.evaluate(facts, "diving")["verdict"] == "ALLOW"
    site.post("rules/retire", {"rule_ids": ["DIVE-1"]})


def test_an_editor_is_shown_a_question_and_no_way_to_its_asker(visit, site):
    site.ask(QUESTIONS["defer"])
    page = visit("review", key=site.new_key("edit")["key"])
    expect(item(page, QUESTIONS["defer"])).to_contain_text("Nearest document: harbour.md")
    expect(page.locator(".waiting a")).to_have_count(0)


def test_a_chart_and_its_table_say_the_same(visit, site):
    site.ask(QUESTIONS["refuse"])
    chart = visit("overview?days=7").get_by_role("region", name="Decisions")
    chart.get_by_text("Show as a table").click()
    count = chart.locator("td[data-label=Refuse]").last.inner_text()
    assert int(count) > 0
    assert chart.locator("g.bad title").last.text_content().endswith(f"Refuse: {count}")
