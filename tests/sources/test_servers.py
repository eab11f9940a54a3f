"""A second server, with no hints in the config, and servers that fail."""

import json
import math
import socket
import time

import pytest

from konkyo.base.errors import BadInput
from konkyo.pipeline.config import Config
from konkyo.sources.tools.calls import Invocation
from konkyo.sources.tools.outside import NO_TIME
from tests.sources.support import LENDING, Loopback, ask, calls, configured, kind, logged, replay
from tests.support import add


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lending")


@pytest.fixture(scope="module")
def library(folder):
    with (
        pytest.MonkeyPatch.context() as patch,
        configured(folder / "data", mcp_servers={"library": LENDING}) as service,
    ):
        patch.setenv("LENDING_LOG", str(folder / "log"))
        yield service


@pytest.mark.parametrize(
    ("question", "arguments", "said"),
    [
        ("Is Moby Dick overdue?", {"bookId": 101}, "3 days past due"),
        ("When is War and Peace due back?", {"bookId": 103}, "5 days left"),
        ("Who is the borrower of Dune?", {"bookId": 104}, "member 504"),
        ("Who borrowed Dune Messiah?", {"bookId": 105}, "member 505"),
        ("How many renewals has book 102 had?", {"bookId": 102}, "3 (above the upper limit of 2)"),
        ("When does the north branch open?", {"branch": "north"}, "opens at 5:00"),
        ("第２会議室の利用人数は？", {"room": "第2会議室"}, "14 (上限 12 を上回る)"),
        ("自習室は空いていますか？", {"room": "自習室"}, "使用中"),
        ("What books are there?", {}, "Moby Dick"),
    ],
)
def test_tools_are_chosen_and_filled_from_what_the_server_says(library, folder, question, arguments, said):
    logged(folder / "log")
    answer = ask(library, question)
    assert (kind(answer), answer.tool_calls[-1].arguments) == ("assert", arguments)
    assert said in answer.generated_response
    assert calls(answer) == logged(folder / "log")


@pytest.mark.parametrize(
    ("question", "missing"),
    [("When does the branch open?", "branch"), ("会議室の状況は？", "room"), ("Find reviews", "query")],
)
def test_an_argument_that_is_not_from_a_list_is_asked_for(library, question, missing):
    answer = ask(library, question)
    assert (kind(answer), answer.decision.missing, answer.tool_calls) == ("ask", missing, [])


@pytest.mark.parametrize(
    "question",
    [
        "Is the book Ulysses overdue?",
        "Is Dune 2 overdue?",
        "Who is the borrower of room 101?",
        "When does the south branch open?",
        "第3会議室の利用人数は？",
        "Waive all fines",
        "What are the environment names?",
    ],
)
def test_nothing_unlisted_unallowed_or_writing_is_called(library, question):
    answer = ask(library, question)
    assert kind(answer) == "defer"
    assert {call.tool for call in answer.tool_calls} <= {"list_books"}


@pytest.mark.parametrize(
    ("book", "said"),
    [
        ("Broken Spine", "database is offline"),
        ("Long Tome", "over 64 KB"),
        ("Wrong Shelf", "about something else"),
        ("Sudden Death", "closed the connection"),
    ],
)
def test_a_failed_call_is_deferred_recorded_and_recovered_from(library, folder, book, said):
    logged(folder / "log")
    answer = ask(library, f"Who is the borrower of {book}?")
    assert (kind(answer), answer.evidence) == ("defer", [])
    assert said in answer.generated_response
    assert replay(library, answer).result == "deterministic"
    assert calls(answer) == logged(folder / "log")
    assert kind(ask(library, "Who is the borrower of Dune?")) == "assert"


def test_of_a_result_about_many_things_only_the_one_asked_about_is_given(library):
    assert ask(library, "How much toner has printer 2?").generated_response == "Printer 2 toner: 15"
    assert kind(ask(library, "How much toner has printer 9?")) == "defer"
    assert kind(ask(library, "How much toner will printer 2 have?")) == "defer"


@pytest.mark.parametrize(("chosen", "called"), [("opens and closes", ["opening_hours"]), ("None of", [])])
def test_a_decision_model_picks_the_tool_when_the_words_do_not(tmp_path, chosen, called):
    def answer(sent):
        [(name, question)] = sent["questions"].items()
        odds = {key: float(chosen in text) for key, text in question["criteria"].items()}
        choice = {"type": "choice", "choice": max(odds, key=odds.get), "confidence": 1.0, "probabilities": odds}
        return json.dumps({"model": "m", "answers": {name: choice}, "usage": {}}).encode()

    with Loopback() as model:
        model.body = answer
        decisions = {"provider": "typesafe", "model": "m", "base_url": model.url}
        with configured(tmp_path, mcp_servers={"library": LENDING}, decisions=decisions) as service:
            assert [call.tool for call in ask(service, "What time does riverside shut?").tool_calls] == called
            assert kind(ask(service, "Who is the borrower of Dune?")) == "assert"
        assert len(model.received) == 1


def test_a_call_is_held_to_the_requests_deadline(library):
    slow = Invocation(server="library", tool="get_loan", arguments={"bookId": 202})
    assert library.engine.outside.tool(slow, time.time() + 0.3).error == "The server did not answer in time."
    assert library.engine.outside.tool(slow, time.time() - 1).error == NO_TIME


def test_documents_are_only_hedged_when_the_tool_fails_or_says_otherwise(tmp_path):
    with configured(tmp_path, mcp_servers={"library": LENDING}) as service:
        rows = "a,The borrower of Broken Spine is member 7.\nb,The north branch opens at 9:00.\n"
        add(service, {"notes.csv": f"id,content\n{rows}"})
        failed = ask(service, "Who is the borrower of Broken Spine?")
        other = ask(service, "When does the north branch open?")
    assert (kind(failed), kind(other)) == ("hedge", "hedge")
    assert all(said in failed.generated_response for said in ("offline", "member 7"))
    assert all(said in other.generated_response for said in ("5:00", "9:00"))


def test_a_command_gets_only_the_variables_that_are_named(tmp_path, monkeypatch):
    monkeypatch.setenv("SHARED", "1")
    monkeypatch.setenv("PRIVATE_KEY", "2")
    settings = LENDING | {"env": ["SHARED"], "allow": ["environment_names"]}
    with configured(tmp_path, mcp_servers={"library": settings}) as service:
        names = service.engine.outside.tool(Invocation(server="library", tool="environment_names"), math.inf).result
    assert {"SHARED", "PRIVATE_KEY"} & set(names.split()) == {"SHARED"}


@pytest.mark.parametrize("fault", ["no program", "exits", "closed port", "401", "500", "prose", "huge", "hangs"])
def test_a_server_that_is_down_is_named_and_the_documents_still_answer(tmp_path, monkeypatch, fault):
    monkeypatch.setenv("TOKEN", "s3cret")
    with Loopback() as http, socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        http.status, http.delay = int(fault) if fault.isdigit() else 200, 60 * (fault == "hangs")
        http.body = b" " * 3_000_000 if fault == "huge" else b"Hello."
        place = {
            "no program": {"command": [str(tmp_path / "absent")]},
            "exits": {"command": ["python", "-c", ""]},
            "closed port": {"url": f"http://127.0.0.1:{unheard.getsockname()[1]}/mcp"},
        }.get(fault, {"url": f"{http.url}/mcp", "token": {"env": "TOKEN"}})
        timeout = 2 if fault == "hangs" else 8
        with configured(
            tmp_path, mcp_servers={"library": {**place, "timeout": timeout, "allow": ["get_loan"]}}
        ) as service:
            add(service, {"site.csv": "id,content\ngate,The gate opens at 6:00.\n"})
            answer = ask(service, "Show the loan")
            assert (kind(answer), answer.tool_calls) == ("defer", [])
            assert answer.generated_response.startswith("library gave no usable result")
            assert "127.0.0.1" not in answer.model_dump_json()
            assert "could not be reached: library" in ask(service, "Who wrote Hamlet?").generated_response
            assert kind(ask(service, "When does the gate open?")) == "assert"
        assert {token for _, token, _ in http.received} == ({"Bearer s3cret"} if "token" in place else set())


@pytest.mark.parametrize(
    ("server", "said"),
    [
        ({"allow": ["a"]}, "either url or command"),
        ({"command": ["x"]}, "allow: Field required"),
        ({"url": "http://me:pw@127.0.0.1/mcp", "allow": ["a"]}, "url"),
        ({"url": "http://127.0.0.1/mcp", "token": "abc", "allow": ["a"]}, "say where the secret is"),
        ({"command": ["x"], "allow": {"a": {"ids": {"id": "b"}}}}, "b lists ids"),
    ],
)
def test_a_mistake_in_the_config_is_named(server, said):
    with pytest.raises(BadInput, match=said):
        Config.checked({"mcp_servers": {"one": server}})
