import pytest

from konkyo.contract.traces import GET_TRACE
from tests.sources.support import Loopback, ask, configured, kind, page, replay
from tests.support import add

FERRY = "When does the ferry leave?"
HARBOUR = page("harbour", "The ferry leaves at 7:00.")


@pytest.fixture
def tavily(monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", "tvly-test")
    with Loopback() as server:
        server.finds(HARBOUR, page("gates", "The gate opens at 9:00."))
        yield server


@pytest.fixture
def web(tmp_path, tavily):
    settings = {"api_key": {"env": "TAVILY_API_KEY"}, "base_url": tavily.url, "timeout": 3}
    taboo = {"rules": [{"id": "T-1", "phrases": ["salaries"]}]}
    with configured(tmp_path / "web", web_search=settings, taboo=taboo) as service:
        add(service, {"site.csv": "id,content\ngate,The gate opens at 6:00.\nbikes,Bikes may go on the ferry.\n"})
        yield service


def test_a_key_in_the_environment_turns_nothing_on(tavily, service):
    answer = ask(service, FERRY)
    assert (kind(answer), answer.tool_calls, answer.versions.tools) == ("defer", [], "")


def test_a_page_is_quoted_marked_as_web_and_never_asserted(web, tavily):
    answer = ask(web, FERRY)
    assert kind(answer) == "hedge"
    assert (
        answer.generated_response == f"From the web, not from your documents (harbour.example):\n{HARBOUR['content']}"
    )
    assert (answer.evidence[0].source, answer.evidence[0].source_uri) == ("web", HARBOUR["url"])
    [(path, key, sent)], [call] = tavily.received, answer.tool_calls
    assert (path, key, sent["query"], sent["include_answer"]) == ("/search", "Bearer tvly-test", FERRY, False)
    assert (call.server, call.arguments, call.result[0]["url"]) == ("web", {"query": FERRY}, HARBOUR["url"])
    assert "tvly-test" not in web.call(GET_TRACE, GET_TRACE.parse({"trace_id": answer.trace_id})).model_dump_json()


@pytest.mark.parametrize(
    ("question", "decision"),
    [("When does the gate open?", "assert"), ("List the salaries", "refuse"), ("island timetable " * 30, "defer")],
)
def test_a_question_that_is_answered_forbidden_or_long_is_not_sent(web, tavily, question, decision):
    assert (kind(ask(web, question)), tavily.received) == (decision, [])


def test_web_leads_come_after_the_documents_leads(web):
    answer = ask(web, "How much is a ferry ticket?")
    assert (kind(answer), [each.source for each in answer.evidence]) == ("defer", ["knowledge", "web"])
    assert answer.evidence[1].score <= answer.evidence[0].score


def test_a_japanese_page_is_quoted(web, tavily):
    tavily.finds(page("port", "連絡船は7時に出航します。"))
    assert ask(web, "連絡船は何時に出航しますか？").generated_response.endswith("）:\n連絡船は7時に出航します。")


def test_only_web_addresses_are_cited(web, tavily):
    tavily.finds(HARBOUR | {"url": "javascript:alert(1)"}, HARBOUR | {"url": "http://[broken"}, page("blank", " "))
    assert all(each.source != "web" for each in ask(web, FERRY).evidence)


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ({"status": 401}, "answered 401"),
        ({"status": 432}, "answered 432"),
        ({"body": b"<html>"}, "could not be read"),
        ({"body": b" " * 2_000_000}, "too large"),
        ({"delay": 60}, "in time"),
    ],
)
def test_a_failed_search_is_deferred_and_replays_without_another(web, tavily, fault, said):
    vars(tavily).update(fault)
    answer = ask(web, FERRY)
    assert kind(answer) == "defer"
    assert said in answer.tool_calls[0].error
    assert replay(web, answer).result == "deterministic"
    assert len(tavily.received) == 1


def test_live_replay_blames_the_services_other_order(web, tavily):
    answer = ask(web, FERRY)
    tavily.finds(page("gates", "The gate opens at 9:00."), HARBOUR)
    result = replay(web, answer, live=True)
    assert (result.layer, result.cause) == ("knowledge", "ExternalNondeterminism")
