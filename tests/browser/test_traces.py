import csv

from playwright.sync_api import expect

from konkyo.contract.erasure import ERASE, EraseOrder
from tests.browser.deployment import QUESTIONS
from tests.browser.pages import STREAM, ask, go, press, replay_differently


def test_an_answer_leads_to_its_timeline_and_evidence_graph(visit):
    page = visit()
    ask(page, QUESTIONS["assert"]).get_by_role("link", name="Open the trace").click()
    expect(page.locator(".stages > li")).to_have_count(13)
    expect(page.locator(".node p")).to_contain_text(["harbour.md", "harbour.md#1", "every 18 months", "Assert"])
    expect(page.locator(".graph text")).to_have_text(["contains", "supports", "supports"])
    page.locator("summary", has_text="Translate").press("Enter")
    expect(page.locator(".stage-input summary")).to_contain_text(["frozen", "received", "input"])
    expect(page.locator(".stage-input pre")).to_contain_text('"input_hash"')
    expect(page.locator(".stage-output pre")).to_contain_text('"subjects"')


def test_the_stages_bars_share_one_axis(visit, site):
    bars = visit(f"traces/{site.ask(QUESTIONS['assert'])['trace_id']}").locator(".stages .bar")
    assert len({(box["x"], box["width"]) for box in (each.bounding_box() for each in bars.all())}) == 1


def test_the_list_pages_through_a_callers_own_traces(visit, site):
    key = site.new_key("ask")["key"]
    page = visit("traces", key=key)
    expect(page.get_by_text("Nothing has been asked yet.")).to_be_visible()
    questions = [f"ferry question {number}" for number in range(27)]
    for question in questions:
        site.ask(question, key)
    page.reload()
    expect(page.locator("tbody a")).to_have_text(questions[:1:-1])
    page.get_by_role("link", name="Older").click()
    expect(page.locator("tbody a")).to_have_text(questions[1::-1])
    expect(page.get_by_role("link", name="Older")).to_have_count(0)
    page.go_back()
    expect(page.locator("tbody a")).to_have_count(25)


def test_a_check_is_listed_by_its_kind_and_facts(visit, site):
    key = site.new_key("ask")["key"]
    for data in ({"tonnes": 12.5, "berth": "north"}, {"note": "x" * 3000}):
        site.post("evaluate", {"kind": "mooring", "data": data}, key)
    listed = visit("traces", key=key).locator("tbody a")
    expect(listed).to_contain_text(['mooring {"note":"xxx', 'mooring · tonnes: 12.5 · berth: "north"'])


def test_an_auditor_filters_by_caller_and_an_asker_cannot_open_anothers_trace(visit, site):
    asker = site.new_key("ask")
    site.ask(QUESTIONS["refuse"], asker["key"])
    others = site.ask(QUESTIONS["assert"])["trace_id"]
    page = visit("traces", key=site.new_key("audit")["key"])
    page.get_by_label("Caller").fill(asker["name"])
    page.keyboard.press("Enter")
    expect(page.locator("tbody .badge")).to_have_text(["Refuse"])
    expect(visit(f"traces/{others}", key=asker["key"]).get_by_role("alert")).to_contain_text("Not found")


def test_the_traces_that_a_filter_finds_are_saved_as_a_sheet_with_no_formula(visit, site):
    key, formula = site.new_key("ask")["key"], '＝1+1, "who" painted the mural?'
    asked = [site.ask(text, key) for text in (formula, QUESTIONS["assert"], QUESTIONS["defer"])]
    page = visit("traces", key=key)
    page.get_by_label("Outcome").select_option("defer")
    for end, answer in (("From", asked[0]), ("To", asked[-1])):
        page.get_by_label(end, exact=True).fill(answer["time"][:10])
    expect(press(page, "Filter").locator("tbody a")).to_have_text([QUESTIONS["defer"], formula])
    with page.expect_download() as saved:
        press(page, "Download as CSV")
    with saved.value.path().open(encoding="utf-8-sig", newline="") as file:
        assert [row["text"] for row in csv.DictReader(file)] == [QUESTIONS["defer"], f"'{formula}"]
    expect(go(page, "traces?to=2001-01-01").get_by_text("No traces match.")).to_be_visible()


def test_a_failed_request_is_shown_as_a_failure_at_its_stage(visit, site):
    page = visit()
    body = '{"text": "and then?", "previous_trace_id": "absent"}'
    page.route(STREAM, lambda route: route.continue_(post_data=body))
    ask(page, "and then?")
    page.get_by_role("alert").get_by_role("link").click()
    expect(page.locator("article")).to_have_attribute("data-outcome", "failure")
    expect(page.locator(".stages .bad")).to_contain_text("Translate")


def test_a_slow_view_does_not_replace_the_one_chosen_after_it(visit):
    page, held = visit(), []
    page.route("**/api/v1/traces?*", lambda route: held.append(route))
    page.get_by_role("link", name="Traces").click()
    while not held:
        page.wait_for_timeout(10)
    go(page, "ask")
    held[0].continue_()
    expect(ask(page, QUESTIONS["assert"])).to_be_visible()
    expect(page).to_have_title("Ask · Konkyo")


def test_an_erased_trace_keeps_its_place_and_shows_no_text(visit, site):
    asker = site.new_key("ask")
    trace_id = site.ask(QUESTIONS["assert"], asker["key"])["trace_id"]
    site.client().call(ERASE, EraseOrder(trace_ids=[trace_id]))
    page = visit("traces")
    row = page.locator("tr", has_text=trace_id)
    expect(row.locator(".badge")).to_have_text("Erased")
    row.get_by_role("link").click()
    expect(page.get_by_role("alert")).to_contain_text("has been erased")


def test_a_trace_replays_from_its_record_and_live(visit, site):
    page = visit(f"traces/{site.ask(QUESTIONS['assert'])['trace_id']}")
    page.get_by_role("button", name="Replay", exact=True).click()
    expect(page.get_by_text("The recorded observations lead to the same result.")).to_be_visible()
    page.get_by_role("button", name="Replay live").click()
    expect(page.get_by_text("the sources and models lead to the same result again.")).to_be_visible()


def test_a_replay_that_differs_marks_the_lines_that_changed(visit, site):
    page = visit(f"traces/{site.ask(QUESTIONS['assert'])['trace_id']}")
    replay_differently(page)
    expect(page.get_by_text("The outcome is not the one that was given.")).to_be_visible()
    first, outcome = page.locator(".diff").all()
    expect(first.locator("del")).to_contain_text(["harbour.md#4"])
    expect(first.locator("ins")).to_contain_text(["<b>marina.md</b>"])
    expect(outcome.locator("del, ins")).to_have_text(['"decision": "assert",', '"decision": "hedge",'])
