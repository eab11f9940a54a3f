import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.deployment import QUESTIONS
from tests.browser.pages import DESKTOP, PHONE, TABLET, settled
from tests.browser.tour import tour

VIOLATIONS = """async () => {
    const {violations} = await axe.run({resultTypes: ["violations"], preload: false});
    return violations.map(each => [each.id, each.nodes[0].html]);
}"""


@pytest.mark.parametrize(
    ("locale", "scheme", "viewport"),
    [("en-GB", "light", DESKTOP), ("ja-JP", "dark", PHONE)],
    ids=["en-light-desktop", "ja-dark-phone"],
)
def test_every_view_passes_axe_and_fits_every_screen(visit, site, locale, scheme, viewport):
    page = visit(key=None, locale=locale, color_scheme=scheme, viewport=viewport)
    page.evaluate(Axe().axe_script)
    for name in tour(page, site):
        assert page.evaluate(VIOLATIONS) == [], name
        for screen in sorted((DESKTOP, TABLET, PHONE), key=lambda each: each is viewport):
            page.set_viewport_size(screen)
            assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"], name
        assert not {"undefined", "NaN", "[object"} & set(page.locator("body").inner_text().split()), name


def test_language_and_theme_follow_the_browser_until_chosen(visit):
    page = visit(locale="ja-JP", color_scheme="dark")
    background = "getComputedStyle(document.body).backgroundColor"
    dark = page.evaluate(background)
    page.get_by_label("言語").select_option("en")
    expect(page.get_by_label("Language")).to_be_focused()
    page.get_by_label("Theme").select_option("light")
    page.reload()
    expect(page.locator("h1")).to_have_text("Ask")
    expect(page.locator("html")).to_have_attribute("lang", "en")
    assert page.evaluate(background) != dark


def test_the_keyboard_alone_signs_in_asks_and_opens_the_trace(visit, site):
    page = visit(key=None)
    page.keyboard.type(f"{site.key}\n")
    expect(page.locator("textarea")).to_be_focused()
    page.keyboard.type(f"{QUESTIONS['assert']}\n")
    expect(page.get_by_role("log").locator("article")).to_be_visible()
    expect(page.locator("textarea")).to_be_focused()
    for control in ("New conversation", "Open the trace"):
        page.keyboard.press("Shift+Tab")
        expect(page.get_by_text(control)).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Trace")
    expect(settled(page).locator("h1")).to_be_focused()
