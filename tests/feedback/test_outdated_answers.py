"""An owner's answer beside documents that change."""

from datetime import date

import pytest

from konkyo.contract.asking import ASK
from konkyo.contract.history import PREVIEW_KNOWLEDGE
from konkyo.contract.knowledge import RETIRE_KNOWLEDGE, ROLL_BACK_KNOWLEDGE
from konkyo.contract.review import ANSWER_QUESTION, CONFIRM_ANSWERS, LIST_ANSWERS, REVIEW_QUEUE
from tests.audiences.support import EDITOR, do
from tests.support import add, call

QUESTION = "How many days off do I get?"


def handbook(days=27, gates="six"):
    return {
        "handbook.md": f"# Leave\n\nStaff accrue {days} days of annual leave.\n\n# Site\n\nThe gates open at {gates}."
    }


def said(service, text=QUESTION, day=None):
    reply = call(service, ASK, text=text, as_of=day)
    return reply.decision.decision_type, *filter(str.isdecimal, reply.generated_response.split())


def is_held_back(service):
    return "not been confirmed" in call(service, ASK, text=QUESTION, as_of="2031-04-01").generated_response


@pytest.fixture
def answer(service, calendar):
    calendar("2030-05-01")
    add(service, handbook())
    made = call(service, ANSWER_QUESTION, question=QUESTION, answer="You get 27 days off a year.")
    assert (made.contradicts, said(service)) == ([], ("assert", "27"))
    calendar("2031-01-10")
    return made


def test_a_publication_names_the_answers_that_it_touches_and_they_wait_to_be_confirmed(service, answer):
    assert add(service, handbook(gates="seven")).unconfirmed_answers == []
    files = [{"name": name, "data": text.encode()} for name, text in handbook(28).items()]
    assert call(service, PREVIEW_KNOWLEDGE, files=files).unconfirmed_answers == answer.change.added
    add(service, handbook(28), valid_from="2031-04-01")
    assert (said(service)[0], said(service, day="2031-04-01")[0], is_held_back(service)) == ("assert", "hedge", True)
    (waiting,) = call(service, REVIEW_QUEUE).outdated_answers
    assert (waiting.question, waiting.unconfirmed_from, waiting.changed_files) == (
        QUESTION,
        date(2031, 4, 1),
        ("handbook.md",),
    )
    assert call(service, CONFIRM_ANSWERS, entry_ids=[answer.entry_id]).confirmed == answer.change.added
    assert (is_held_back(service), call(service, REVIEW_QUEUE).outdated_answers) == (False, [])


def test_editing_an_outdated_answer_mends_it_from_the_day_that_its_document_changed(service, answer, calendar):
    add(service, handbook(28))
    calendar("2031-01-20")
    call(service, ANSWER_QUESTION, question=QUESTION, answer="You get 28 days off a year.", replaces=answer.entry_id)
    assert [said(service, day=day) for day in ("2031-01-09", "2031-01-10")] == [("assert", "27"), ("assert", "28")]


def test_a_document_for_others_touches_no_open_answer(service, answer):
    assert add(service, {"hr.md": "Directors get 40 days off a year."}, audience=["hr"]).unconfirmed_answers == []


def test_a_figure_that_goes_touches_an_answer_in_the_other_language(service, answer):
    made = call(service, ANSWER_QUESTION, question="年休は何日ですか？", answer="年に27日です。")
    assert made.change.added[0] in add(service, handbook(28)).unconfirmed_answers


def test_correcting_a_reported_answer_replaces_it_on_every_day(service, answer):
    reported = call(service, ASK, text="How many days off do we get a year?")
    assert reported.evidence[0].id == answer.entry_id
    fields = {"question": "How many days off do we get a year?", "trace_ids": [reported.trace_id]}
    made = call(
        service, ANSWER_QUESTION, answer="You get 25 days off a year, and annual leave does not accrue.", **fields
    )
    assert (made.entry_id, made.change.added) == (answer.entry_id, [])
    assert [(each.source_uri, each.content) for each in made.contradicts] == [
        ("handbook.md", "Staff accrue 27 days of annual leave.")
    ]
    assert said(service, day="2030-06-01")[1] == "25"
    (held,) = call(service, LIST_ANSWERS, q="DAYS 25").answers
    assert (held.rewordings, call(service, LIST_ANSWERS, q="27").answers) == ([QUESTION], [])


@pytest.mark.parametrize(("revised", "outdated"), [(handbook(28), True), (handbook(gates="seven"), False)])
def test_a_restored_answer_waits_if_its_document_changed_meanwhile(service, answer, revised, outdated):
    call(service, RETIRE_KNOWLEDGE, names=answer.change.added)
    add(service, revised)
    change = call(service, ROLL_BACK_KNOWLEDGE, names=answer.change.added)
    assert (change.unconfirmed_answers, is_held_back(service)) == (answer.change.added * outdated, outdated)


def test_a_rollback_holds_back_an_answer_that_its_editor_cannot_reach(service):
    add(service, handbook(26))
    add(service, handbook())
    made = call(service, ANSWER_QUESTION, question=QUESTION, answer="You get 27 days off a year.", audience=["hr"])
    assert do(service, ROLL_BACK_KNOWLEDGE, EDITOR, version="1").unconfirmed_answers == []
    assert [each.entry_id for each in call(service, REVIEW_QUEUE).outdated_answers] == [made.entry_id]
