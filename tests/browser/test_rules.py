import json

import pytest
from playwright.sync_api import expect

from konkyo.contract.rules import RULE_HISTORY, RuleName
from tests.browser.deployment import Deployment
from tests.browser.pages import MARKUP, choose, follow, go, press, stays_text
from tests.llm.provider import serving
from tests.llm.test_rules import proposal
from tests.support import server


def revisions(site, rule_id):
    return site.client().call(RULE_HISTORY, RuleName(rule_id=rule_id)).revisions


def try_case(page, **facts):
    for name, typed in facts.items():
        page.get_by_label(name, exact=True).fill(typed)
    return press(page, "Try").locator(".result")


def save(page):
    press(page, "Save as a draft")
    expect(page.get_by_role("button", name="Approve")).to_be_visible()
    return page


def test_a_rule_is_found_edited_tried_and_approved_and_only_then_the_verdict_changes(visit, site):
    name = site.add_rule()
    assert site.evaluate({"tonnes": 52}, name)["verdict"] == "DENY"
    page = visit("rules")
    page.get_by_label("Words").fill(f"CRANE {name}")
    expect(press(page, "Filter").locator("tbody tr")).to_have_count(1)
    follow(follow(page.locator("tbody a")).get_by_role("link", name="Edit"))
    expect(try_case(page, tonnes="52").locator(".badge")).to_have_text("Deny")
    page.get_by_label("Is met when").fill("tonnes <= 60")
    expect(page.locator(".result")).to_have_count(0)
    expect(try_case(page).locator(".badge")).to_have_text("Allow")
    press(page, "Keep as an example")
    expect(save(page).locator("del, ins")).to_have_text(["45", "60"])
    changed = press(page, "See the impact").locator(".impact li")
    expect(changed.locator(".badge")).to_have_text(["Deny", "Allow"])
    assert site.evaluate({"tonnes": 52}, name)["verdict"] == "DENY"
    expect(press(page, "Approve").get_by_text("Revision 2 is approved")).to_be_visible()
    assert site.evaluate({"tonnes": 52}, name)["verdict"] == "ALLOW"
    assert [(each.data, each.verdict) for each in revisions(site, name)[0].rule.examples] == [({"tonnes": 52}, "ALLOW")]
    expect(press(press(page, "Retire"), "Retire now").get_by_text(f"{name} is retired")).to_be_visible()
    assert site.evaluate({"tonnes": 52}, name)["verdict"] == "NOT_APPLICABLE"


def test_a_draft_that_breaks_an_example_says_so_until_the_example_is_removed(visit, site):
    page = visit(f"rules/{site.add_rule(examples=[{'data': {'tonnes': 45}, 'verdict': 'ALLOW'}])}/edit")
    page.get_by_label("Is met when").fill("tonnes <= 40")
    expect(save(page).locator(".notice.caution")).to_contain_text("Example 1: verdict is DENY, not ALLOW")
    follow(page.get_by_role("link", name="Edit"))
    expect(press(save(press(page, "Remove example 1")), "Approve").get_by_text("is approved")).to_be_visible()


def test_numbers_typed_into_a_case_arrive_exactly(visit, site):
    page = visit(f"rules/{site.add_rule(expression='tonnes <= 9007199254740992')}")
    for typed, read, verdict in [
        ("9007199254740993", "9007199254740993", "Deny"),
        ("9007199254740992.000000000000000001", "9007199254740992.000000000000000001", "Deny"),
        ("１，２００", "1200", "Allow"),
        ("12 tonnes", '"12 tonnes"', "Needs confirmation"),
    ]:
        result = try_case(page, tonnes=typed)
        expect(result.locator(".badge")).to_have_text(verdict)
        expect(result.locator("dd").last).to_have_text(f"tonnes: {read}")


@pytest.mark.parametrize("rule_id", ["DUES-1", "LOCK-1", "MOOR-1", "TOW-1"])
def test_an_edit_changes_only_what_was_edited(visit, site, rule_id):
    page = visit(f"rules/{rule_id}/edit")
    page.get_by_label("Severity").select_option("LOW")
    page.locator(".grid input").evaluate_all("all => all.forEach(each => each.dispatchEvent(new Event('input')))")
    save(page)
    draft, *_, first = revisions(site, rule_id)
    assert draft.rule == first.rule.model_copy(update={"severity": "LOW"})
    expect(press(page, "Reject").get_by_text("is rejected")).to_be_visible()


def test_a_new_rule_with_a_table_is_written_in_the_form(visit, site):
    page = visit("new-rule")
    page.get_by_text("Table, totals, procedure and named values").click()
    press(press(press(page, "Add: Look-up table"), "Condition"), "Remove: Condition 1")
    for label, text in {
        "ID": "MOOR-1",
        "Statement": MARKUP,
        "Applies when": "is_barge",
        "Is met when": "fee <= cap",
        "Condition 1": "dock",
        "Result 1": "cap",
        "Condition 1, row 1": "dry | wet",
        "Result 1, row 1": "9,007,199,254,740,993",
    }.items():
        page.get_by_label(label, exact=True).fill(text)
    expect(press(page, "Save as a draft").get_by_role("alert")).to_contain_text("already a rule MOOR-1")
    page.get_by_label("ID", exact=True).fill(rule_id := "<b>a/b?#</b>")
    stays_text(save(page), MARKUP, rule_id)
    assert revisions(site, rule_id)[0].rule.table.rows == [[["dry", "wet"], 9007199254740993]]
    stays_text(go(page, "rules?status=draft"), MARKUP, rule_id)
    site.post("rules/reject", {"rule_id": rule_id})


def test_a_faulty_formula_is_explained_and_the_edit_outlasts_a_change_of_view(visit, site):
    route = f"rules/{site.add_rule()}/edit"
    page = visit(route)
    page.get_by_label("Is met when").fill("tonnes <= <")
    expect(press(page, "Save as a draft").get_by_role("alert")).to_contain_text("expression")
    expect(go(go(page, "rules"), route).get_by_label("Is met when")).to_have_value("tonnes <= <")
    page.get_by_label("Is met when").fill("")
    expect(press(page, "Have the LLM draft a formula").get_by_role("alert")).to_contain_text("No LLM is configured")


def test_an_llm_drafts_the_formula_and_a_person_still_has_to_approve_it(tabs, tmp_path):
    with serving() as provider:
        provider.model = lambda _: proposal("amount <= 5000")
        (config := tmp_path / "konkyo.yaml").write_text(json.dumps({"llm": provider.endpoint()}))
        with server(tmp_path / "data", "--config", config) as (_, http):
            page = tabs.open(site := Deployment(str(http.base_url)), "new-rule")
            page.get_by_label("ID", exact=True).fill("GIFT-1")
            page.get_by_label("Statement").fill("A gift costs at most 5,000 yen.")
            expect(press(page, "Have the LLM draft a formula").get_by_role("button", name="Approve")).to_be_visible()
            expect(page.locator("main")).to_contain_text("amount <= 5000")
            assert [each.status for each in revisions(site, "GIFT-1")] == ["draft"]


def test_a_colleagues_draft_is_neither_replaced_nor_approved_unseen(visit, site):
    name = site.add_rule()

    def draft(limit):
        rule = {"id": name, "statement": "Lift less.", "expression": f"tonnes <= {limit}", "scope": {"domain": name}}
        site.post("rules/drafts", {"rule": rule})

    page = visit(f"rules/{name}/edit")
    draft(10)
    expect(press(page, "Save as a draft").get_by_role("alert")).to_contain_text("has changed since you began")
    go(page, f"rules/{name}")
    draft(20)
    expect(press(page, "Approve").get_by_role("alert")).to_be_visible()
    assert site.evaluate({"tonnes": 30}, name)["verdict"] == "ALLOW"
    site.post("rules/reject", {"rule_id": name})


def test_a_file_of_rules_comes_in_as_drafts_which_a_reader_does_not_see(visit, site):
    page = choose(visit("rules?q=NETS"), {"nets.csv": "id,statement,expression\nNETS-1,Nets are dried.,dry\n"})
    expect(page.locator("tbody .badge")).to_have_text(["Draft"])
    reader = visit("rules?q=NETS", key=site.new_key("ask")["key"])
    expect(reader.get_by_text("No rules match.")).to_be_visible()
    expect(go(reader, "rules/MOOR-1").locator("main button")).to_have_count(0)
    site.post("rules/reject", {"rule_id": "NETS-1"})
