"""Opening the console, and the steps that several tests take in it."""

import json

from playwright.sync_api import expect

from konkyo.contract.replay import ReplayResult

QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Each new window would build its address bar's pop-ups, which takes longer than loading the console.
    # This replaces Playwright's own list, so the second line repeats the features that would call out or delay input.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "AimEnabled,HttpsUpgrades,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding",
]
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
STREAM = "**/api/v1/ask/stream"
DESKTOP = {"width": 1280, "height": 860}
TABLET = {"width": 820, "height": 1100}
PHONE = {"width": 375, "height": 760}
# The address changes at once and its event comes later. In between, the view that was left is still on the page.
WATCH_ADDRESS = """window.drawnFor = location.hash;
    addEventListener("hashchange", () => (window.drawnFor = location.hash));
    for (const name of ["pushState", "replaceState"]) {
        const move = history[name].bind(history);
        history[name] = (...given) => (move(...given), (window.drawnFor = location.hash));
    }"""
IS_SETTLED = """() => drawnFor === location.hash && document.querySelector("h1") && !document.querySelector(".busy")"""


class Tabs:
    def __init__(self, browser):
        self._browser = browser
        self._contexts = []
        self.faults = []

    def open(self, site, route="", key=None, **options):
        context = self._browser.new_context(**{"locale": "en-GB", "viewport": DESKTOP, "timezone_id": "UTC"} | options)
        self._contexts.append(context)
        context.add_init_script(WATCH_ADDRESS)
        page = context.new_page()
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda said: "Content Security Policy" in said.text and self.faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(site.url) or self.faults.append(sent.url))
        page.goto(f"{site.url}#/{route}")
        if key:
            sign_in(page, key)
            expect(page.locator(".rail")).to_be_visible()
        return settled(page)

    def close(self):
        for context in self._contexts:
            context.close()


def settled(page):
    """Waits until the view that the address names is drawn, and nothing in it is on its way."""
    page.wait_for_function(IS_SETTLED, polling=10)
    return page


def go(page, route):
    """Moves within the open console."""
    page.evaluate("route => (location.hash = `#/${route}`)", route)
    return settled(page)


def follow(link):
    link.click()
    return settled(link.page)


def sign_in(page, key):
    page.locator("input[type=password]").fill(key)
    page.keyboard.press("Enter")


def ask(page, text):
    """Starts a new conversation, and gives the card of the answer."""
    if page.locator(".turn").count():
        follow(page.locator(".afresh button"))
    return say(page, text)


def say(page, text):
    """Carries the conversation on, and gives the card of the answer."""
    page.locator("textarea").fill(text)
    page.keyboard.press("Enter")
    return settled(page).locator("article").last


def word(page, key):
    """One of the console's strings, in the page's language."""
    return page.evaluate("async key => (await import('./assets/lib/i18n.js')).t(key)", key)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    return settled(page)


def choose(page, files):
    """Gives {name: text} to the page's file picker."""
    chosen = [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()]
    page.locator("input[type=file]").set_input_files(chosen)
    return settled(page)


def stays_text(page, *texts):
    for text in texts:
        expect(page.locator("main")).to_contain_text(text)
    assert page.locator("main img, main b").count() == 0


def rewrite_answer(page, change):
    """Changes the next answer on its way to the page."""

    def respond(route):
        stages, result, data = route.fetch().text().partition("event: result\ndata: ")
        change(answer := json.loads(data))
        route.fulfill(body=f"{stages}{result}{json.dumps(answer)}\n\n")

    page.route(STREAM, respond, times=1)


def from_outside(answer):
    """As if an LLM had worded it, from a tool and the web."""
    cited = answer["evidence"][0] | {"position": ""}
    answer["quotation"] = answer["generated_response"]
    answer["generated_response"] = f"Every year and a half. [1]\n\n[1] {answer['quotation']}"
    answer["warnings"] = ["The provider answered 400."]
    answer["evidence"] = [
        cited | {"source": "tool", "source_uri": "mcp://harbour/passes"},
        cited | {"source": "web", "source_uri": "https://example.com/ferries", "id": "web"},
    ]
    call = {
        "server": "harbour",
        "tool": "passes",
        "arguments": {"kind": MARKUP},
        "result": {"months": 18},
        "error": None,
    }
    answer["tool_calls"] = [call, call | {"tool": "fares", "result": None, "error": "It timed out."}]


def replay_differently(page):
    """A sound engine always agrees with its record, so this answers in the server's place."""
    outcomes = {"left": {"decision": "assert", "response": "$40"}, "right": {"response": "$40", "decision": "hedge"}}
    details = {
        "left": ["harbour.md#1", "harbour.md#4"],
        "right": ["<b>marina.md</b>", "harbour.md#1"],
        "stage": "S7",
        "path": "search.keyword[].id",
        "outcome": outcomes,
    }
    result = ReplayResult(result="nondeterministic", layer="search", cause="SearchResultsChanged", details=details)
    page.route("**/replay", lambda route: route.fulfill(json=result.model_dump()), times=1)
    page.locator(".card > .row > button").first.click()
    expect(page.locator(".diff").first).to_be_visible()
