"""The MCP Apps view, in a sandboxed frame whose parent speaks the host's side."""

import pytest
from playwright.sync_api import expect

from tests.browser.deployment import QUESTIONS
from tests.browser.pages import MARKUP, from_outside

HOST = """([html, locale]) => new Promise(ready => {
    const frame = Object.assign(document.createElement("iframe"), {sandbox: "allow-scripts", srcdoc: html});
    window.tell = message => frame.contentWindow.postMessage({jsonrpc: "2.0", ...message}, "*");
    addEventListener("message", ({data: {id, method}}) => {
        if (method === "ui/initialize") tell({id, result: {hostContext: {locale, theme: "dark"}}});
        if (method === "ui/notifications/initialized") ready();
    });
    document.body.append(frame);
})"""


@pytest.mark.parametrize(
    ("locale", "uncalled"),
    [("en-GB", "No tool was called."), ("ja-JP", "ツールは呼び出していません。")],
    ids=["en", "ja"],
)
def test_the_view_tells_an_answer_with_calls_from_one_with_none(browser, site, locale, uncalled):
    html, answer = site.rpc("resources/read", uri="ui://konkyo/answer.html"), site.ask(QUESTIONS["assert"])
    with browser.new_context() as context:
        page = context.new_page()
        page.evaluate(HOST, [html["contents"][0]["text"], locale])
        view = page.frame_locator("iframe").locator("main")

        def show(**result):
            page.evaluate("params => tell({method: 'ui/notifications/tool-result', params})", result)

        answer["versions"]["tools"] = "configured"
        show(structuredContent=answer)
        expect(view.locator(".evidence")).to_contain_text("harbour.md")
        expect(view.locator(".uncalled")).to_have_text(uncalled)
        from_outside(answer)
        show(structuredContent=answer)
        expect(view.locator(".calls > div")).to_contain_text([MARKUP, "It timed out."])
        expect(view.locator(".uncalled, img")).to_have_count(0)
        show(**site.rpc("tools/call", name="ask", arguments={"text": " "}))
        expect(view.locator("p")).to_have_text("text: it is blank")
