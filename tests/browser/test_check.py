import io
import uuid

import pytest
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from tests.browser.pages import MARKUP, choose, follow, go, press, stays_text
from tests.browser.test_rules import revisions, save, try_case

LIFTS = f"lift,load,tonnes,permit\nL1,steel,5,yes\nL2,stel,5,no\nL3,{MARKUP},50,yes\nL4,steel,,yes\n"


@pytest.fixture
def domain(site):
    name = site.add_rule(source="Crane manual 4")
    site.add_rule(
        scope={"domain": name}, statement="Steel needs a permit.", applies_when='load == "steel"', expression="permit"
    )
    return name


def fill(page, fields):
    for label, text in fields.items():
        page.get_by_label(label, exact=True).fill(text)
    return page


def new_rule(visit, shape):
    page, name = press(visit("new-rule"), shape), f"r{uuid.uuid4().hex[:8]}"
    return fill(page, {"ID": name, "Statement": "As the menus say."}), name


def test_a_sheet_is_dropped_put_right_settled_and_downloaded(visit, domain):
    page = choose(visit(f"check?domain={domain}"), {"lifts.csv": LIFTS})
    expect(page.locator(".checked .badge")).to_have_text(["Deny", "Needs confirmation", "Needs confirmation"])
    stays_text(
        page, MARKUP, "A crane lifts at most 45 tonnes.", "tonnes is 50, which is more than 45.", "Crane manual 4"
    )
    page.get_by_label("load “stel” is").select_option(label="the same as steel")
    page.get_by_role("button", name="Add the value").first.click()
    expect(page.get_by_text("“stel” is added")).to_be_visible()
    expect(press(page, "Check again").locator(".checked .badge")).to_have_text(["Deny", "Deny", "Needs confirmation"])
    row = page.locator(".checked").last
    row.get_by_text("Settle this").click()
    row.get_by_label("Reason").fill("It was weighed at 4 tonnes.")
    row.get_by_role("combobox").select_option("ALLOW")
    expect(press(page, "Record").get_by_text("Rows that need attention: 2")).to_be_visible()
    follow(row.get_by_role("link", name="trace")).go_back()
    with page.expect_download() as saved:
        press(page, "Download for Excel")
    book = CalamineWorkbook.from_filelike(io.BytesIO(saved.value.path().read_bytes()))
    rows = book.get_sheet_by_name("All rows", load_merged_cells=False).to_python()
    assert [(each[0], each[4]) for each in rows[1:]] == [
        ("L1", "Allow"),
        ("L2", "Deny"),
        ("L3", "Deny"),
        ("L4", "Allow"),
    ]


def test_one_case_is_checked_in_the_clerks_language(visit, site, domain):
    page = visit(f"check?domain={domain}", key=site.new_key("ask")["key"], locale="ja-JP")
    fill(page, {"load": "steel", "tonnes": "１，２００"}).get_by_label("permit").select_option("false")
    expect(press(page, "判定する").locator(".checked .badge")).to_have_text("不許可")
    stays_text(page, "tonnesは1,200で、45を超えています。", "permitが「なし」です。")


def test_a_value_is_added_from_the_review_queue(visit, site, domain):
    data = {"load": (value := f"timber {domain}"), "tonnes": 1}
    assert site.evaluate(data, domain)["verdict"] == "NEEDS_CONFIRMATION"
    case = visit("review?tab=unconfirmed").locator(".waiting", has_text=value)
    case.get_by_role("combobox").select_option("own")
    case.get_by_role("button", name="Add the value").click()
    expect(case.get_by_text("is added")).to_be_visible()
    assert site.evaluate(data, domain)["verdict"] == "ALLOW"


def test_a_cap_across_claims_is_built_from_menus(visit, site):
    page, name = new_rule(visit, "A cap across claims")
    cells = {"Add up": "fee", "For the same": "boat", "By the date": "day", "A claim is identified by": "ticket"}
    fill(page, {"When 1: fact": "berth", "When 1: value": "Dry dock", "Must 1: value": "¥12,000"})
    fill(page, {f"{column}, row 1": text for column, text in cells.items()})
    fill(press(page, "Unless…"), {"Unless 1: fact": "class"}).get_by_label("Unless 1: test").select_option("yes")
    save(page)
    rule = revisions(site, name)[0].rule
    assert (rule.applies_when, rule.expression, rule.exception) == (
        'berth == "Dry dock"',
        "total <= 12000",
        'fact("class")',
    )
    assert rule.totals["total"].model_dump(exclude_defaults=True) == {
        "sum": "fee",
        "by": ("boat",),
        "per": "month",
        "date": "day",
        "claim": ("ticket",),
    }
    expect(go(page, f"rules/{name}/edit").get_by_label("Must 1: value")).to_have_value("12000")
    site.post("rules/reject", {"rule_id": name})


def test_the_menus_show_a_formula_only_if_they_would_write_it_back_the_same(visit):
    shown = [
        'a in ["x", 2] and not b and c != d',
        'fact("36協定") or 費目 == "宿泊費"',
        "days_between(spent, claimed) <= 30",
        'a == "x and y"',
        'due <= "2026-04-01" and x == fact("y") and n > cap',
    ]
    beyond = ["a and b or c", 'code == "100"', "category == meal", "a + 1 <= 2", "true"]
    script = """formulas => import("./assets/lib/conditions.js").then(({conditionsOf, formulaOf}) =>
        formulas.map((each) => conditionsOf(each, [])).map((found) => found && formulaOf(found, [])))"""
    assert visit(key=None).evaluate(script, shown + beyond) == shown + [None] * len(beyond)


def test_a_table_is_shown_as_a_grid_and_its_overlap_before_approval(visit, site):
    page, name = new_rule(visit, "Limits from a table")
    fill(
        page,
        {
            "Must 1: fact": "fee",
            "Condition 1": "port",
            "Condition 1, row 1": "Naha, Nago",
            "Condition 1, row 2": "Nago",
        },
    )
    save(fill(page, {"Result 1, row 1": "¥12,000", "Result 1, row 2": "9000"}))
    expect(page.locator(".lookup td")).to_have_text(["Naha, Nago", "12000", "Nago", "9000"])
    expect(page.locator(".notice.caution")).to_contain_text("rows 1 and 2 overlap")
    expect(press(page, "Approve").get_by_role("alert")).to_contain_text("overlap")
    site.post("rules/reject", {"rule_id": name})


def test_a_fact_is_declared_in_the_form(visit, site):
    page = press(visit("new-rule"), "What a fact may be")
    page.get_by_role("button", name="Add a row").first.click()
    fact = f"f{uuid.uuid4().hex[:8]}"
    save(fill(page, {"Fact": fact, "Value, row 1": "dry", "Other names, with | between, row 1": "arid | parched"}))
    assert revisions(site, f"fact:{fact}")[0].rule.declares.values == {"dry": ("arid", "parched")}
    site.post("rules/reject", {"rule_id": f"fact:{fact}"})


def test_a_procedure_is_tried_by_choosing_its_events(visit, site):
    steps = [{"at": "moored", "event": "inspect", "to": "ready"}, {"at": "ready", "event": "sail", "to": "out"}]
    page = visit(f"rules/{site.add_rule(expression=None, procedure={'start': 'moored', 'transitions': steps})}")
    expect(try_case(press(page, "sail")).locator(".badge")).to_have_text("Deny")
    expect(try_case(press(press(press(page, "None yet"), "inspect"), "sail")).locator(".badge")).to_have_text("Allow")
