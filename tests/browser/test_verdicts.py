import pytest
from playwright.sync_api import expect

from tests.browser.pages import MARKUP, follow, go, stays_text

COMPLIANT = {"hours": 5, "fenders": 4}


@pytest.mark.parametrize(
    ("data", "domain", "name", "proceeds"),
    [
        (COMPLIANT, "mooring", "Allow", "Yes"),
        (COMPLIANT | {"hours": 80, "has_permit": False}, "mooring", "Deny", "No"),
        (COMPLIANT | {"hours": 80}, "mooring", "Needs confirmation", "No"),
        (COMPLIANT, "morring", "Not applicable", "No"),
    ],
)
def test_a_rule_check_is_listed_and_shown_with_its_verdict(visit, site, data, domain, name, proceeds):
    trace_id = site.evaluate(data, domain)["trace_id"]
    page = visit("traces")
    row = page.locator("tr", has=page.locator(f"[href$='{trace_id}']"))
    expect(row.locator(".badge")).to_have_text(name)
    follow(row.get_by_role("link"))
    expect(page.locator("article h2")).to_have_text(name)
    expect(page.locator("article dd").first).to_have_text(proceeds)


def test_a_verdict_is_corrected_from_its_trace_and_an_auditor_sees_which_override_stands(visit, site):
    trace_id = site.evaluate({"tonnes": 1}, site.add_rule())["trace_id"]
    page = visit(f"traces/{trace_id}")
    page.get_by_text("Correct this verdict").click()
    page.get_by_label("Reason").fill("The crane was out of service.")
    page.get_by_role("combobox", name="Verdict").select_option("DENY")
    page.get_by_role("button", name="Record").click()
    expect(page.locator(".notice.caution")).to_contain_text("Later overridden to Deny")
    expect(page.get_by_role("button", name="Record")).to_have_count(0)
    site.post(f"traces/{trace_id}/corrections", {"verdict": "NOT_APPLICABLE", "reason": MARKUP})
    page = visit(f"traces/{trace_id}", key=site.new_key("audit")["key"])
    expect(page.locator(".notice strong")).to_have_text(
        ["Later overridden to Not applicable", "An earlier override: Deny"]
    )
    expect(page.locator("article h2")).to_have_text("Allow")
    stays_text(page, MARKUP, "The crane was out of service.")


def test_a_mistaken_override_is_put_back(visit, site):
    trace_id = site.evaluate({"tonnes": 1}, site.add_rule())["trace_id"]
    site.post(f"traces/{trace_id}/corrections", {"verdict": "DENY", "reason": "Too heavy."})
    page = visit(f"traces/{trace_id}")
    page.get_by_text("Correct this verdict").click()
    page.get_by_label("Reason").fill("That was another crane.")
    page.get_by_role("combobox", name="Verdict").select_option("ALLOW")
    page.get_by_role("button", name="Record").click()
    expect(page.locator(".notice.caution")).to_contain_text("Put back to Allow")


def test_a_verdict_shows_its_rules_as_text_and_the_facts_it_lacks(visit, site):
    page = visit(f"traces/{site.evaluate({'hours': 80, 'fenders': 2, '<b>name</b>': '<b>value</b>'})['trace_id']}")
    expect(page.locator("article dd")).to_have_text(["No", "has_permit", "MOOR-2"])
    expect(page.locator("article tbody .badge")).to_have_text(["Needs confirmation", "Warning"])
    expect(page.locator("article")).to_contain_text("<b>Always.</b>")
    expect(page.locator(".node p")).to_contain_text(["Harbour byelaws", "MOOR-1", "hours", "Needs confirmation"])
    assert page.locator("main b").count() == 0


def test_a_subjects_numbers_are_shown_exactly_and_apart_from_text(visit, site):
    page = visit(f"traces/{site.evaluate({'hull': 12345678901234567891, 'hours': '5'})['trace_id']}")
    assert set(page.locator("pre").inner_text().splitlines()) == {"hull: 12345678901234567891", 'hours: "5"'}


def test_an_advisory_verdict_gives_no_leave_to_proceed(visit, site):
    page = go(visit(), f"traces/{site.evaluate(COMPLIANT, as_of='2099-04-01')['trace_id']}")
    expect(page.locator("article")).to_contain_text("Advisory only")
    expect(page.locator("article")).not_to_contain_text("May proceed")
