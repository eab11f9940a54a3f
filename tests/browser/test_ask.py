from pathlib import Path

from playwright.sync_api import expect

from konkyo.contract.erasure import ERASE
from konkyo.contract.traces import LIST_TRACES
from tests.browser.deployment import QUESTIONS, Deployment
from tests.browser.pages import MARKUP, STREAM, ask, follow, from_outside, go, rewrite_answer, say, stays_text
from tests.support import add, server


def test_the_five_decisions_differ_in_name_symbol_and_border(visit):
    page, faces = visit(), []
    for decision, question in QUESTIONS.items():
        card = ask(page, question)
        expect(card).to_have_attribute("data-outcome", decision)
        symbol = card.locator("header path").get_attribute("d")
        border = card.evaluate("card => getComputedStyle(card).borderLeft.split(' rgb')[0]")
        faces.append((card.locator("h2").inner_text(), symbol, border))
        answered = decision in ("assert", "hedge")
        assert [bool(card.locator(part).count()) for part in (".confidence", ".evidence", "mark")] == [answered] * 3
    assert [len(set(feature)) for feature in zip(*faces, strict=True)] == [5, 5, 5]


def test_the_quotation_is_marked_in_its_evidence_with_source_and_position(visit):
    card = ask(visit(locale="ja-JP"), "救命胴衣の点検は何か月ごと？")
    expect(card.locator("mark")).to_have_text("救命胴衣の点検は6か月ごとに行う。ただし、荒天の後は直ちに点検する。")
    expect(card.locator(".citation")).to_contain_text("港湾規程.md")
    expect(card.locator(".citation")).to_contain_text("第1条, 5行目")


def test_only_the_quoted_part_of_a_passage_is_marked(visit):
    page = visit()
    rewrite_answer(page, lambda answer: answer["evidence"][0].update(content=f"𠮷 {answer['generated_response']} End."))
    card = ask(page, QUESTIONS["assert"])
    expect(card.locator("blockquote")).to_have_text("𠮷 Ferry passes are renewed every 18 months. End.")
    expect(card.locator("mark")).to_have_text("Ferry passes are renewed every 18 months.")


def test_sources_that_disagree_are_both_quoted(visit):
    card = ask(visit(), QUESTIONS["hedge"])
    assert sorted(card.locator("mark").all_inner_texts()) == [f"The dinghy hire fee is ${n} an hour." for n in (40, 55)]
    expect(card.get_by_text("Disagrees", exact=True)).to_have_count(1)


def test_an_assertion_without_evidence_is_not_shown_as_one(visit):
    page = visit()
    rewrite_answer(page, lambda answer: answer.update(evidence=[]))
    card = ask(page, QUESTIONS["assert"])
    expect(card.locator("h2")).to_have_text("No evidence")
    expect(card.locator(".confidence")).to_have_count(0)


def test_confidence_is_never_rounded_up(visit):
    page = visit()
    rewrite_answer(page, lambda answer: answer["decision"].update(confidence=0.999))
    expect(ask(page, QUESTIONS["assert"]).locator(".confidence strong")).to_have_text("99%")


def test_a_reply_to_an_ask_is_answered_and_its_trace_links_back(visit):
    page = visit()
    page.get_by_label("As of").fill("2031-04-01")
    ask(page, QUESTIONS["ask"])
    page.get_by_label("Your reply").fill("part-time")
    page.keyboard.press("Enter")
    expect(page.locator(".grounded")).to_contain_text("14 nights")
    follow(page.get_by_role("link", name="Open the trace").last)
    expect(page.locator(".facts").first).to_contain_text("2031-04-01")
    follow(page.locator(".facts a", has_text=QUESTIONS["ask"]))
    expect(page.locator(".asked")).to_have_text(QUESTIONS["ask"])


def test_the_stage_path_shows_what_a_refusal_skipped(visit):
    card = ask(visit(), QUESTIONS["refuse"])
    expect(card.locator(".path")).to_have_count(0)
    card.get_by_text("Details").click()
    expect(card.locator(".path li")).to_have_count(13)
    expect(card.locator(".path .skipped")).to_contain_text(["Sanity", "Plan", "Invoke", "Check", "Merge"])


def test_the_answer_and_the_draft_outlast_a_change_of_view_and_language(visit):
    page = visit()
    ask(page, QUESTIONS["assert"])
    page.locator("textarea").fill("half a thought")
    go(go(page, "traces"), "ask").get_by_label("Language").select_option("ja")
    expect(page.locator("article h2")).to_have_text("断定")
    expect(page.locator("textarea")).to_have_value("half a thought")


def test_the_enter_that_confirms_a_conversion_does_not_send(visit):
    page = visit()
    page.locator("textarea").fill("きゅうめい")
    page.locator("textarea").dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    assert page.locator(".turn").count() == 0


def test_a_lost_connection_shows_no_answer_and_can_be_retried(visit):
    page = visit()
    ask(page, QUESTIONS["assert"])
    page.route(STREAM, lambda route: route.abort(), times=1)
    expect(ask(page, QUESTIONS["hedge"])).to_have_count(0)
    expect(page.get_by_role("alert")).to_contain_text("could not be reached")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("article")).to_have_attribute("data-outcome", "hedge")


def test_a_question_past_the_limit_is_refused_and_not_cut_short(visit):
    page = visit()
    ask(page, "x" * 2001)
    expect(page.get_by_role("alert")).to_contain_text("2000")
    expect(page.locator("textarea")).to_have_value("x" * 2001)


def test_markup_in_a_question_document_or_file_name_stays_text(visit, site):
    name, content = "<img src=x onerror=alert(2)>.csv", f"The anchor inspection code is {MARKUP} 7731."
    add(site.client(), {name: f"content\n{content}\n"})
    page, question = visit(), f"What is the anchor inspection code? {MARKUP}"

    ask(page, question)
    stays_text(page, question, name, content)
    follow(page.get_by_role("link", name="Open the trace"))
    expect(page.locator(".graph")).to_contain_text(name)
    page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    expect(page.locator(".source").first).to_contain_text(content)
    stays_text(page, question, name, content)
    go(page, "traces")
    stays_text(page, question)


def test_stages_light_up_as_their_events_come_and_a_stream_cut_short_gives_no_answer(visit):
    page = visit()
    # The real stages take a millisecond each, so this holds the stream and hands it over piece by piece.
    page.evaluate("""() => {
        const body = new ReadableStream({start: (feed) => (window.feed = feed)});
        window.fetch = async () => new Response(body.pipeThrough(new TextEncoderStream()));
    }""")
    page.locator("textarea").fill("slow")
    page.keyboard.press("Enter")
    page.get_by_text("Details").click()
    current = page.locator(".path [aria-current]")
    expect(current).to_contain_text("Receive")
    page.evaluate("text => feed.enqueue(text)", 'event: stage\ndata: {"stage": "S1"}\n\nevent: stage\ndata: {"sta')
    expect(current).to_contain_text("Freeze")
    page.evaluate("text => feed.enqueue(text)", 'ge": "S10"}\n\n')
    expect(current).to_contain_text("Graph")
    expect(page.locator(".path .skipped")).to_have_count(8)
    page.evaluate("feed.close()")
    expect(page.get_by_role("alert")).to_contain_text("could not be reached")
    expect(page.locator("article")).to_have_count(0)


def test_tool_calls_outside_evidence_and_an_llms_wording_are_marked(visit):
    page = visit()
    expect(ask(page, QUESTIONS["assert"])).not_to_contain_text("No tool was called.")
    rewrite_answer(page, from_outside)
    card = ask(page, QUESTIONS["assert"])
    expect(card.locator("header")).to_contain_text("A connected system reports this.")
    expect(card.locator(".quotation blockquote")).to_have_text("Ferry passes are renewed every 18 months.")
    expect(card.locator(".response")).to_have_text("Every year and a half. [1]")
    expect(card).to_contain_text("The provider answered 400.")
    expect(card.locator(".evidence .badge")).to_have_text(["From a tool", "Web: not your document"])
    expect(card.locator(".calls li")).to_contain_text(["harbour / passes", "It timed out."])
    stays_text(page, MARKUP)


def test_a_real_tools_calls_stand_beside_its_answer_and_a_checklist_keeps_its_lines(tabs, tmp_path):
    config = Path(__file__).parents[2] / "examples/plant/konkyo.yaml"
    with server(tmp_path, "--config", config) as (_, http):
        page = tabs.open(Deployment(str(http.base_url)))
        card = ask(page, "Is conveyor 3 overdue for service?")
        expect(card.locator(".calls")).to_contain_text("plant / equipment.read")
        expect(card.locator(".evidence .badge").first).to_have_text("From a tool")
        expect(card.locator("mark").first).to_contain_text("next service due")
        assert ask(page, "Show me the press checklist").locator(".whole").inner_text().count("\n") > 2
        expect(say(page, "Who painted the mural?").locator(".uncalled")).to_have_text("No tool was called.")


def test_evidence_is_shown_in_its_document_as_that_stood_at_the_time(visit, site):
    notice = "# Buoys\n\nBuoys are painted every {} years.\n\n## Chains\n\nDivers look at the chains.\n"
    add(site.client(), {"buoys.md": notice.format(4)})
    trace_id = site.ask("How often are buoys painted?")["trace_id"]
    add(site.client(), {"buoys.md": notice.format(9)})
    page = visit(f"traces/{trace_id}")
    page.get_by_text("Show in the document").first.click()
    expect(page.locator(".source [aria-current] mark")).to_have_text("Buoys are painted every 4 years.")
    expect(page.locator(".source")).to_contain_text("Divers look at the chains.")
    page.get_by_role("link", name="Open the whole file").click()
    expect(page.locator(".items li")).to_contain_text(["every 4 years", "Divers"])


def test_a_conversation_starts_afresh_once_a_turn_is_erased(visit, site):
    ask(page := visit(), QUESTIONS["hedge"])
    with site.client() as client:
        [latest] = client.call(LIST_TRACES, LIST_TRACES.parse({"limit": 1})).traces
        client.call(ERASE, ERASE.parse({"trace_ids": [latest.trace_id]}))
    expect(say(page, QUESTIONS["assert"])).to_have_attribute("data-outcome", "assert")
    expect(page.locator(".turn")).to_have_count(1)
