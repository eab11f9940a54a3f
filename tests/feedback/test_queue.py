import pytest

from konkyo.base.errors import BadInput, Gone, NotFound
from konkyo.contract.audit import VERIFY
from konkyo.contract.corrections import CORRECT_VERDICT
from konkyo.contract.erasure import ERASE
from konkyo.contract.marks import LIST_MARKS, MARK_ANSWER
from konkyo.contract.review import CLOSE_REVIEW, REVIEW_QUEUE
from konkyo.feedback.grouping import grouped
from tests.feedback.support import ADMIN, ANSWERED, BOT, EDITOR, OTHER, ask, unconfirmed


@pytest.mark.parametrize(
    "groups",
    [
        [["Where can I park my bicycle?", "bicycle parking?"], ["Where can I park my car?"]],
        [["名刺の追加発注は誰に頼めばいいですか？", "名刺を追加で発注したい"], ["封筒はどこにありますか？"]],
        [["Why?"], ["How so?"]],
    ],
)
def test_rewordings_are_grouped_and_other_questions_are_not(groups):
    assert grouped(text for group in groups for text in group) == groups


def test_the_most_asked_comes_first_and_closing_uncovers_older_questions(call, settling):
    ask(call, ANSWERED)
    bicycles = [ask(call, text) for text in ("Where can I park my bicycle?", "where can i park my BICYCLE")]
    bicycles.append(ask(call, "Where do I park a bicycle?", OTHER))
    umbrella = ask(call, "Who lends umbrellas?")
    first, second = call(REVIEW_QUEUE).groups
    assert (first.count, first.callers, [each.count for each in first.wordings]) == (3, 2, [2, 1])
    assert (sorted(first.trace_ids), second.trace_ids) == (bicycles, [umbrella])
    assert call(REVIEW_QUEUE, grouped=1).more_questions
    assert call(CLOSE_REVIEW, trace_ids=[umbrella, umbrella]).closed == 1
    assert [group.trace_ids for group in call(REVIEW_QUEUE, grouped=1).groups] == [bicycles[-1:]]


def test_a_report_waits_until_it_is_overruled_or_closed_and_a_new_one_reopens_it(call, settling):
    trace_id = ask(call, ANSWERED)

    def waiting():
        return [(each.question, each.mark.comment) for each in call(REVIEW_QUEUE).reports]

    call(MARK_ANSWER, BOT, trace_id=trace_id, right=False, comment="Yearly now")
    assert waiting() == [(ANSWERED, "Yearly now")]
    call(MARK_ANSWER, trace_id=trace_id, right=True)
    assert waiting() == []
    call(MARK_ANSWER, BOT, trace_id=trace_id, right=False, comment="Look again")
    assert waiting() == [(ANSWERED, "Look again")]
    call(CLOSE_REVIEW, trace_ids=[trace_id])
    assert waiting() == []
    call(MARK_ANSWER, BOT, trace_id=trace_id, right=False)
    assert waiting() == [(ANSWERED, "")]
    assert [each.by_owner for each in call(LIST_MARKS, BOT, trace_id=trace_id).marks] == [False, False, True, False]


def test_a_case_waits_for_an_override_and_not_for_a_suggestion(call, settling):
    trace_id = unconfirmed(call)
    unconfirmed(call, as_of="2099-01-01")
    call(CORRECT_VERDICT, BOT, trace_id=trace_id, verdict="ALLOW", reason="Filed")
    [case] = call(REVIEW_QUEUE).cases
    assert (case.trace_id, case.missing, case.subject.data["hours"]) == (trace_id, ("has_36_agreement",), 52)
    call(CORRECT_VERDICT, trace_id=trace_id, verdict="ALLOW", reason="Filed")
    assert call(REVIEW_QUEUE).cases == []


def test_without_the_audit_role_a_reviewer_sees_the_items_and_not_the_askers(call):
    theirs, answered = ask(call, "Who lends umbrellas?"), ask(call, ANSWERED)
    call(MARK_ANSWER, BOT, trace_id=answered, right=False)
    unconfirmed(call)
    own = ask(call, "Where can I park my bicycle?", EDITOR)
    queue = call(REVIEW_QUEUE, EDITOR)
    assert [each.trace_ids for each in queue.groups] == [[own], [theirs]]
    assert ([each.mark.by for each in queue.reports], [each.caller for each in queue.cases]) == ([""], [""])
    assert [each.caller for each in call(REVIEW_QUEUE).cases] == [BOT.name]
    with pytest.raises(NotFound):
        call(MARK_ANSWER, OTHER, trace_id=answered, right=True)
    for caller in (EDITOR, OTHER):
        with pytest.raises(NotFound):
            call(LIST_MARKS, caller, trace_id=answered)


def test_only_an_answer_can_be_marked(call):
    for trace_id in (ask(call, "Who lends umbrellas?"), unconfirmed(call)):
        with pytest.raises(BadInput, match="no answer to mark"):
            call(MARK_ANSWER, trace_id=trace_id, right=True)


def test_erasing_a_trace_leaves_none_of_its_text_or_its_marks_text(call, settling, tmp_path):
    deferred, answered = ask(call, "Who lends umbrellas?"), ask(call, ANSWERED)
    call(MARK_ANSWER, trace_id=answered, right=False, comment="Zebedee says otherwise")
    assert len(call(REVIEW_QUEUE).reports) == 1
    call(ERASE, ADMIN, trace_ids=[deferred, answered])
    files = [path.read_bytes() for path in (tmp_path / "data").rglob("*") if path.is_file()]
    assert not any(word in data for data in files for word in (b"umbrella", b"Zebedee"))
    queue = call(REVIEW_QUEUE)
    assert (queue.groups, queue.reports, call(CLOSE_REVIEW, trace_ids=[deferred]).closed) == ([], [], 0)
    assert call(VERIFY).ok
    with pytest.raises(Gone):
        call(MARK_ANSWER, trace_id=answered, right=True)
