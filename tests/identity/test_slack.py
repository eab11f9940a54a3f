import html
import json
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from konkyo.api.slack.events import plain
from konkyo.contract.erasure import ERASE
from konkyo.contract.marks import LIST_MARKS
from konkyo.contract.people import CHANGE_PERSON
from konkyo.contract.review import ANSWER_QUESTION
from konkyo.contract.traces import GET_TRACE, LIST_TRACES
from tests.identity.slack import buttons, signed
from tests.identity.support import PUBLIC, RESTRICTED, SALARY, account, later
from tests.support import add


def send(site, body, **headers):
    return site.http.post("/slack/events", content=body, headers=signed(body) | headers)


def write(site, text, **fields):
    assert send(site, site.workspace.message(text, **fields)).status_code == 200
    return site.workspace.reply()


def ticket_of(site, user):
    return buttons(write(site, PUBLIC, user=user))["link"]["url"].partition("ticket=")[2]


def do(site, operation, **fields):
    return site.service.call(operation, operation.parse(fields))


def trace_of(site, reply):
    return do(site, GET_TRACE, trace_id=buttons(reply)["right"]["value"])


def test_only_fresh_signed_requests_are_heard(site):
    body = json.dumps({"type": "url_verification", "challenge": "abc"})
    assert send(site, body).json() == {"challenge": "abc"}
    for headers in ({}, signed(body, "another"), signed(body, age=600), {"X-Slack-Request-Timestamp": "x"}):
        assert site.http.post("/slack/events", content=body, headers=headers).status_code == 401
    assert "not signed by Slack" in site.refusals()[0].message
    assert send(site, "{").status_code == 422


def test_it_acknowledges_before_it_answers_and_answers_a_retry_once(site, monkeypatch):
    may_run, run = threading.Event(), site.service.runner.run
    monkeypatch.setattr(site.service.runner, "run", lambda *given: may_run.wait(60) and run(*given))
    body = site.workspace.message(PUBLIC)
    assert [send(site, body, **{"X-Slack-Retry-Num": str(n)}).status_code for n in range(3)] == [200] * 3
    for unasked in ({"bot_id": "B1"}, {"subtype": "message_changed"}, {"type": "reaction_added"}):
        assert send(site, site.workspace.message(PUBLIC, **unasked)).status_code == 200
    assert site.workspace.posted.empty()
    may_run.set()
    reply = site.workspace.reply()
    assert (reply["method"], reply["thread_ts"], reply["text"][:6]) == ("chat.postMessage", "1.0", "Answer")
    assert all(words in json.dumps(reply["blocks"]) for words in ("18 months", "Source: ferries.md"))

    follow_up = trace_of(site, write(site, "And for visitors?", thread_ts="1.0"))
    assert follow_up.input.previous_trace_id == trace_of(site, reply).trace_id
    assert (len(do(site, LIST_TRACES).traces), site.workspace.posted.empty()) == (2, True)
    assert trace_of(site, write(site, PUBLIC, user="UBOB", thread_ts="1.0")).input.previous_trace_id is None


def test_right_and_wrong_mark_only_ones_own_answer(site):
    reply = write(site, PUBLIC)
    for user, outcome in (("UBOB", "No answer"), ("UANN", "Thank you")):
        assert send(site, site.workspace.press(buttons(reply)["wrong"], user)).status_code == 200
        assert site.workspace.reply()["text"].startswith(outcome)
    marks = do(site, LIST_MARKS, trace_id=trace_of(site, reply).trace_id).marks
    assert [(each.by, each.right) for each in marks] == [("slack:T1:UANN", False)]


def test_groups_come_with_a_link_and_go_with_the_provider(site, monkeypatch):
    assert SALARY not in json.dumps(write(site, RESTRICTED))
    assert site.sign_in("ann", slack_ticket=ticket_of(site, "UBOB"))[1].status_code == 403
    assert site.sign_in("ann", slack_ticket="made-up")[1].status_code == 401
    name = site.sign_in("ann", slack_ticket=ticket_of(site, "UANN"))[1].json()["name"]
    reply = write(site, f"<@UBOT> {RESTRICTED}", channel="C1")
    assert (reply["method"], reply["user"], SALARY in json.dumps(reply)) == ("chat.postEphemeral", "UANN", True)
    assert (trace_of(site, reply).caller, trace_of(site, reply).input.text) == (name, RESTRICTED)
    assert SALARY not in json.dumps(write(site, RESTRICTED, user="UBOB"))

    do(site, CHANGE_PERSON, name=name, added_roles=["audit"])
    site.provider.set(ann=account("ann"))
    later(monkeypatch, minutes=15)
    assert SALARY not in json.dumps(write(site, RESTRICTED))
    do(site, CHANGE_PERSON, name=name, blocked=True)
    assert "blocked" in json.dumps(write(site, PUBLIC))


def test_an_owners_answer_to_a_deferred_question_is_told_once(site):
    question = "Who painted the lighthouse mural?"
    deferred = trace_of(site, write(site, question)).trace_id
    do(site, ANSWER_QUESTION, question=question, answer="The harbour master did.", trace_ids=[deferred])
    write(site, PUBLIC)
    assert "The harbour master did." in json.dumps(site.workspace.reply())
    assert ["18 months" in json.dumps(write(site, PUBLIC)) for _ in range(2)] == [True, True]


@given(st.text("<>&|@!;a ltgmp"))
def test_what_someone_typed_comes_back_from_slacks_escaping(text):
    assert plain(f"<@UBOT> {html.escape(text, quote=False)}") == text.strip()


def test_guests_strangers_and_shared_channels_are_refused(site):
    for place in ({"user": "UGUEST"}, {"user": "UOTHER"}, {"channel": "CSHARED"}):
        assert write(site, PUBLIC, **place)["text"] == "No answer was given"
    assert (do(site, LIST_TRACES).traces, len(site.refusals())) == ([], 3)


def test_a_documents_text_is_only_ever_plain_text(site):
    markup = "<!channel> or <@UBOB> at <https://example.com|this desk>"
    add(site.service, {"berths.json": json.dumps([{"content": f"Berth permits are renewed by {markup}."}])})
    reply = write(site, "Who renews berth permits? &lt;!here&gt;")

    def texts(value, kind=None):
        if isinstance(value, dict):
            return [found for each in value.values() for found in texts(each, value.get("type"))]
        return [found for each in value for found in texts(each)] if isinstance(value, list) else [(kind, str(value))]

    assert markup in json.dumps(reply)
    assert {kind for kind, text in texts(reply) if "<" in text} == {"plain_text"}


def test_a_late_answer_says_so_once_the_documents_have_changed(site):
    question = "Who painted the lighthouse mural?"
    deferred = trace_of(site, write(site, question)).trace_id
    do(site, ANSWER_QUESTION, question=question, answer="The harbour master did.", trace_ids=[deferred])
    assert add(site.service, {"mural.md": "The lighthouse mural was painted by the school."}).unconfirmed_answers
    write(site, PUBLIC)
    assert "has not been confirmed" in json.dumps(site.workspace.reply())


@pytest.mark.parametrize("erased", [0, 1])
def test_a_thread_goes_on_after_one_of_its_traces_is_erased(site, erased):
    turns = [trace_of(site, write(site, PUBLIC, thread_ts="1.0")).trace_id for _ in range(2)]
    do(site, ERASE, trace_ids=[turns[erased]])
    assert ["18 months" in json.dumps(write(site, PUBLIC, thread_ts="1.0")) for _ in range(2)] == [True, True]
