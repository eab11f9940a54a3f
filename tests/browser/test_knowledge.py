import re

from playwright.sync_api import expect

from konkyo.contract.knowledge import ADD_KNOWLEDGE, File, Upload
from tests.browser.pages import MARKUP, ask, choose, go, press, settled, stays_text
from tests.pdf_support import SCAN, line, pdf
from tests.support import add


def test_a_dropped_file_answers_once_it_is_published_and_until_it_is_retired(visit, site):
    page, question = visit("knowledge"), "How often is the foghorn tested?"
    dropped = page.evaluate_handle("""() => {
        const dropped = new DataTransfer();
        dropped.items.add(new File(["# Foghorn\\n\\nThe foghorn is tested every 11 days.\\n"], "foghorn.md"));
        return dropped;
    }""")
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": dropped})
    expect(page.get_by_text("The foghorn is tested every 11 days.")).to_be_visible()
    assert site.ask(question)["decision"]["decision_type"] == "defer"
    expect(press(page, "Publish").get_by_text("Published.")).to_be_visible()
    expect(ask(go(page, "ask"), question).locator("mark")).to_have_text("The foghorn is tested every 11 days.")
    go(page, "knowledge").locator(".items li", has_text="foghorn.md").get_by_role("button", name="Retire").click()
    expect(press(page, "Retire now").get_by_text("foghorn.md is retired")).to_be_visible()
    assert site.ask(question)["decision"]["decision_type"] == "defer"


def test_a_revision_shows_its_changes_and_its_impact_first_and_in_the_history_after(visit, site):
    add(site.client(), {"ice.md": "The ice house opens at 5:00.\n"})
    site.ask("When does the ice house open?")
    page = choose(visit("knowledge"), {"ice.md": "The ice house opens at 6:00.\n"})
    expect(page.locator("del, ins")).to_have_text(["5", "6"])
    changed = press(page, "See the impact").locator(".impact li", has_text="When does the ice house open?")
    expect(changed.locator(".sides > div")).to_contain_text(["5:00", "6:00"])
    expect(press(page, "Publish").get_by_text("Published.")).to_be_visible()
    page.locator("tr", has_text="Replaced: ice.md").get_by_role("link").click()
    expect(page.locator("del, ins")).to_have_text(["5", "6"])


def test_a_colleagues_change_since_the_preview_is_not_overwritten(visit, site):
    page = choose(visit("knowledge"), {"fuel.md": "The fuel berth opens at 7:00.\n"})
    expect(page.get_by_role("button", name="Publish")).to_be_visible()
    add(site.client(), {"fuel.md": "The fuel berth opens at 8:00.\n"})
    expect(press(page, "Publish").get_by_role("alert")).to_contain_text("fuel.md")
    assert "8:00" in site.ask("When does the fuel berth open?")["generated_response"]


def test_a_bad_file_is_named_and_cannot_be_published(visit):
    page = choose(visit("knowledge"), {"good.md": "Gulls are not fed.\n", "empty.md": "", "photo.png": "x"})
    expect(page.get_by_role("alert")).to_contain_text("photo.png")
    expect(page.get_by_role("alert")).to_contain_text("empty.md")
    expect(page.get_by_role("button", name="Publish")).to_have_count(0)


def test_a_file_too_large_for_one_request_goes_in_parts(visit):
    page, sent = visit("knowledge"), []
    page.on("request", lambda request: sent.append(request.url.rpartition("/")[2]))
    choose(page, {"潮汐.json": f'[{" " * 2_500_000}{{"content": "満潮は一日に二回ある。"}}]'})
    expect(page.get_by_text("満潮は一日に二回ある。")).to_be_visible()
    assert sent.count("parts") == 2


def test_markup_in_a_file_and_its_name_stays_text(visit):
    name, content = "<img src=x onerror=alert(3)> & #1?.csv", f"Flares: {MARKUP}"
    page = choose(visit("knowledge"), {name: f"content\n{content}\n"})
    stays_text(page, name, content)
    expect(press(page, "Publish").get_by_text("Published.")).to_be_visible()
    page.get_by_role("link", name=name).click()
    expect(page.locator("h1")).to_have_text(name)
    stays_text(settled(page), content)


def test_the_preview_names_what_is_left_out_and_goes_on_without_a_bad_file(visit):
    page = choose(visit("knowledge"), {"tide.md": "The slipway shuts at ~~four~~ five.\n", "photo.png": "x"})
    press(page, "Remove photo.png")
    expect(page.locator(".notice.caution")).to_contain_text(["tide.md: Struck-out text was left out"])
    page.get_by_text("Where", exact=True).click()
    expect(page.locator(".notice.caution li")).to_have_text("line 1four")
    expect(press(page, "Publish").get_by_text("Published.")).to_be_visible()


def test_a_citation_opens_its_scanned_page_and_an_owner_confirms_it(visit, site):
    data = pdf(
        line("Welcome to the slipway.", 700), SCAN + line("The slipway fee is 14 dollars.", 700, settings="3 Tr")
    )
    site.client().call(ADD_KNOWLEDGE, Upload(files=[File(name="slipway.pdf", data=data)]))
    page = visit("ask")
    expect(ask(page, "What is the slipway fee?").get_by_text("page 2 (OCR)").first).to_be_visible()
    page.get_by_role("button", name="Open the original").first.click()
    expect(page.get_by_role("link", name="slipway.pdf")).to_have_attribute("href", re.compile("^blob:.*#page=2$"))
    go(page, "knowledge").get_by_role("link", name="slipway.pdf").click()
    press(press(page, "Confirm"), "Confirm now")
    expect(page.get_by_text("Scanned pages")).to_have_count(0)
    assert site.ask("What is the slipway fee?")["decision"]["decision_type"] == "assert"
