"""An owner loses no work, and is not misled by what is left on the screen."""

import uuid

import pytest
from playwright.sync_api import expect

from tests.browser.deployment import Deployment
from tests.browser.pages import choose, follow, go, press, settled, word
from tests.support import add, server


@pytest.fixture
def owner(locale, visit, site):
    key = site.new_key("edit", "audit")["key"]
    return lambda route: visit(route, key=key, locale=locale)


@pytest.fixture
def name():
    """A word that no other test uses."""
    return "".join(chr(97 + int(digit, 16)) for digit in uuid.uuid4().hex[:10])


def drop(page, *paths):
    """As the desktop does: a script cannot make a drop that holds a folder."""
    box, session = page.locator(".drop").bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": box["x"] + 20, "y": box["y"] + 20, "data": data})


def test_a_dropped_folder_joins_the_files_before_it_and_published_goes_with_the_next_choice(owner, tmp_path, name):
    (tmp_path / "deck").mkdir()
    (tmp_path / "deck" / f"{name}.md").write_text(f"The {name} winch is greased weekly.")
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    page = choose(owner("knowledge"), {f"{name}.txt": f"Oars of {name} are varnished in spring."})
    drop(page, tmp_path)
    expect(page.locator(".items summary strong")).to_have_count(2)
    expect(press(page, word(page, "load.publish")).locator(".news")).to_be_visible()
    for file in (f"deck/{name}.md", f"{name}.txt"):
        expect(page.get_by_role("link", name=file, exact=True)).to_be_visible()
    expect(choose(page, {"later.md": "Not yet."}).locator(".news")).to_have_count(0)


def test_the_impact_outlasts_a_look_at_a_trace_and_a_reload_asks_first(owner, site, name):
    add(site.client(), {f"{name}.md": f"The {name} shed opens at 5:00.\n"})
    site.ask(f"When does the {name} shed open?")
    page = choose(owner("knowledge"), {f"{name}.md": f"The {name} shed opens at 6:00.\n"})
    follow(press(page, word(page, "impact.see")).locator(".impact a", has_text=name)).go_back()
    expect(settled(page).locator(".impact a", has_text=name)).to_be_visible()
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()


def test_counts_follow_a_dismissal_and_its_undoing_and_a_typed_answer_outlasts_back(owner, site, name):
    site.ask(f"Who keeps the {name}?")
    page = owner("review")
    item, count = page.locator(".waiting", has_text=name), page.locator("[aria-current] .count")
    before = int(count.inner_text())
    item.get_by_role("button", name=word(page, "review.dismiss")).click()
    expect(count).to_have_text(str(before - 1))
    item.get_by_role("button", name=word(page, "review.undo")).click()
    expect(count).to_have_text(str(before))
    item.locator(".primary").click()
    page.keyboard.type("The bosun")
    follow(item.locator("a")).go_back()
    expect(item.locator("textarea")).to_have_value("The bosun")


def test_a_question_that_a_new_document_answers_leaves_the_queue(owner, site, name):
    site.ask(f"How often is the {name} tested?")
    add(site.client(), {f"{name}.md": f"The {name} is tested every 12 days.\n"})
    page = owner("review")
    expect(page.locator(".handled", has_text=name)).to_contain_text("every 12 days")
    page.reload()
    expect(settled(page).locator(".waiting", has_text=name)).to_have_count(0)


def test_the_demos_banner_goes_with_the_demo(tabs, tmp_path):
    with server(tmp_path) as (_, http):
        site = Deployment(str(http.base_url))
        page = tabs.open(site, "rules")
        expect(page.get_by_text("This is the demo")).to_be_visible()
        add(site.client(), {"own.md": "Gulls are not fed."})
        for route in ("knowledge", "rules"):
            expect(go(page, route).get_by_text("This is the demo")).to_have_count(0)
