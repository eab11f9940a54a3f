import pytest

from konkyo.base.errors import Forbidden, NotFound
from konkyo.contract.marks import MARK_ANSWER
from konkyo.contract.proofs import RECEIPT
from konkyo.contract.replay import REPLAY, REPLAY_LIVE
from konkyo.contract.review import ANSWER_QUESTION, CLOSE_REVIEW, MY_ANSWERED, REVIEW_QUEUE
from konkyo.contract.traces import GET_TRACE
from tests.audiences.support import EDITOR, HR_EDITOR, MEMBER, PARKING, PAY, STAFF, ask, do, is_told, load, person

BICYCLES = "Where do visitors leave a folding bicycle overnight in winter?"
INTERNS = "When is the salary of a summer intern paid abroad?"
FACILITIES = person("fay", "edit", groups=["facilities"])


@pytest.fixture
def service(service):
    load(service, {"pay.md": PAY}, audience=["hr"])
    return service


def deferred(service, caller, text):
    answer = ask(service, caller, text)
    assert answer.decision.decision_type == "defer"
    return answer.trace_id


def waiting(service, reviewer):
    queue = do(service, REVIEW_QUEUE, reviewer)
    return sorted(group.wordings[0].text for group in queue.groups), queue.withheld


def test_a_deferred_question_goes_to_the_owner_of_the_nearest_document(service):
    load(service, {"parking.md": PARKING}, owners=["facilities"])
    deferred(service, STAFF, BICYCLES)
    trace_id = deferred(service, MEMBER, INTERNS)
    assert waiting(service, FACILITIES) == ([BICYCLES], 0)
    assert waiting(service, HR_EDITOR) == ([INTERNS], 1)
    assert waiting(service, EDITOR) == ([], 1)
    with pytest.raises(NotFound):
        do(service, CLOSE_REVIEW, FACILITIES, trace_ids=[trace_id])
    assert do(service, CLOSE_REVIEW, HR_EDITOR, trace_ids=[trace_id]).closed == 1
    with pytest.raises(NotFound):
        do(service, GET_TRACE, HR_EDITOR, trace_id=trace_id)


def test_an_open_file_without_owners_is_that_of_the_editor_who_added_it(service):
    load(service, {"parking.md": PARKING}, EDITOR)
    deferred(service, STAFF, BICYCLES)
    assert [waiting(service, each) for each in (EDITOR, HR_EDITOR)] == [([BICYCLES], 0), ([], 1)]


def test_a_reviewer_sees_a_report_and_not_who_made_it(service):
    trace_id = ask(service, MEMBER).trace_id
    do(service, MARK_ANSWER, MEMBER, trace_id=trace_id, right=False, comment="It went up.")
    queue = do(service, REVIEW_QUEUE, HR_EDITOR)
    assert [(each.mark.comment, each.nearest.name) for each in queue.reports] == [("It went up.", "pay.md")]
    assert MEMBER.name not in queue.model_dump_json()
    assert do(service, REVIEW_QUEUE, EDITOR).reports == []
    do(service, MARK_ANSWER, HR_EDITOR, trace_id=trace_id, right=True)
    assert do(service, REVIEW_QUEUE, HR_EDITOR).reports == []


def test_an_answer_keeps_its_documents_audience_and_its_asker_is_told(service):
    trace_id = deferred(service, MEMBER, INTERNS)
    assert do(service, MY_ANSWERED, MEMBER).answers == []
    text = "The salary of a summer intern abroad is paid on the 25th."
    assert do(service, ANSWER_QUESTION, HR_EDITOR, question=INTERNS, answer=text, trace_ids=[trace_id]).closed == 1
    [told] = do(service, MY_ANSWERED, MEMBER).answers
    assert (told.trace_id, told.question, told.answer) == (trace_id, INTERNS, text)
    assert not is_told(service, STAFF, "25th", text=INTERNS)
    assert do(service, MY_ANSWERED, STAFF).answers == do(service, MY_ANSWERED, person(MEMBER.name)).answers == []


@pytest.mark.parametrize("change", ["leaves the group", "the file moves to another"])
def test_a_former_member_keeps_the_reply_and_its_receipt_and_nothing_more(service, change):
    load(service, {"pay.md": f"{PAY}\n## Juniors\n\nThe salary of a junior is 4,000,000 yen.\n", "parking.md": PARKING})
    answer, harmless = ask(service, MEMBER), ask(service, MEMBER, "Where do visitors park?")
    assert "4,000,000" in do(service, GET_TRACE, MEMBER, trace_id=answer.trace_id).model_dump_json()
    former = person(MEMBER.name) if change == "leaves the group" else MEMBER
    if former is MEMBER:
        load(service, {"pay.md": PAY}, audience=["board"])
    trace = do(service, GET_TRACE, former, trace_id=answer.trace_id)
    assert (trace.reply, trace.withheld, trace.observations) == (answer, True, {})
    assert not any(stage.output for stage in trace.stages)
    assert do(service, RECEIPT, former, trace_id=answer.trace_id).trace_id == answer.trace_id
    assert do(service, REPLAY, former, trace_id=harmless.trace_id).result == "deterministic"
    for operation, trace_id in ((REPLAY, answer.trace_id), (REPLAY_LIVE, harmless.trace_id)):
        with pytest.raises(Forbidden):
            do(service, operation, former, trace_id=trace_id)
