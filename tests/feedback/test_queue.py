import pytest

from konkyo.base.errors import BadInput, Gone, NotFound
from konkyo.contract.asking import ASK
from konkyo.contract.audit import VERIFY
from konkyo.contract.corrections import CORRECT_VERDICT
from konkyo.contract.erasure import ERASE
from konkyo.contract.marks import LIST_MARKS, MARK_ANSWER
from konkyo.contract.overview import OVERVIEW
from konkyo.contract.review import CLOSE_REVIEW, RECHECK_REVIEW, REOPEN_REVIEW, REVIEW_QUEUE
from konkyo.feedback.grouping import grouped
from tests.feedback.support import ADMIN, ANSWERED, BOT, EDITOR, OTHER, ask, unconfirmed
from tests.support import add


@pytest.mark.parametrize(
    "groups",
    [
        [["Where can I park my bicycle?", "bicycle parking?"], ["Where can I park my car?"]],
        [["名刺の追加発注は誰に頼めばいいですか？", "名刺を追加で発注したい"], ["封筒はどこにありますか？"]],
        [["Why?"], ["How so?"]],
        [[f"What is the nightly hotel limit for a trip to {city}?"] for city in ("Osaka", "Sapporo")],
        [[f"{city}へ出張するときの宿泊費の上限はいくらですか？"] for city in ("大阪", "札幌")],
        [["What is the nightly hotel limit?", "Nightly hotel limit in Lyon?"], ["Nightly hotel limit in Nice?"]],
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


def test_a_refusal_or_a_verdict_cannot_be_marked(call):
    for trace_id in (ask(call, "How do I make a bomb?"), unconfirmed(call)):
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


def test_a_reporters_name_and_comment_outlast_a_second_report_and_an_owners(call):
    trace_id = ask(call, ANSWERED)
    call(MARK_ANSWER, BOT, trace_id=trace_id, right=False, comment="Yearly now")
    call(MARK_ANSWER, BOT, trace_id=trace_id, right=False)
    call(MARK_ANSWER, trace_id=trace_id, right=False, comment="So it is")
    assert [(each.mark.by, each.mark.comment) for each in call(REVIEW_QUEUE).reports] == [(BOT.name, "Yearly now")]


def test_a_defer_can_be_reported_and_says_nothing_of_calibration(call, settling):
    call(MARK_ANSWER, BOT, trace_id=ask(call, "Who lends umbrellas?"), right=False, comment="It is on page 4")
    assert [(each.decision, each.mark.comment) for each in call(REVIEW_QUEUE).reports] == [("defer", "It is on page 4")]
    assert call(OVERVIEW).calibration == ()


def test_a_closing_can_be_undone_and_made_again(call, settling):
    trace_id = ask(call, "Who lends umbrellas?")
    for _ in range(2):
        closure_id = call(CLOSE_REVIEW, trace_ids=[trace_id]).closure_id
        assert call(REVIEW_QUEUE).groups == []
        assert call(REOPEN_REVIEW, closure_id=closure_id).reopened == 1
        assert [each.trace_ids for each in call(REVIEW_QUEUE).groups] == [[trace_id]]
    with pytest.raises(NotFound):
        call(REOPEN_REVIEW, closure_id=trace_id)
    assert call(VERIFY).ok


def test_a_question_leaves_once_a_document_answers_it_unless_it_is_put_back(call, service):
    answered, other = ask(call, "How often is the foghorn tested?"), ask(call, "Who lends umbrellas?")
    assert not call(REVIEW_QUEUE).recheck
    version = add(service, {"foghorn.md": "# Foghorn\n\nThe foghorn is tested every 11 days.\n"}).version
    assert call(REVIEW_QUEUE).recheck == version
    [found] = call(RECHECK_REVIEW).answered
    assert (found.trace_ids, found.source_uri, "11 days" in found.response) == ([answered], "foghorn.md", True)
    assert [each.trace_ids for each in call(REVIEW_QUEUE).groups] == [[other]]
    call(REOPEN_REVIEW, closure_id=found.closure_id)
    assert (call(RECHECK_REVIEW).answered, len(call(REVIEW_QUEUE).groups)) == ([], 2)


def test_a_follow_up_is_shown_and_grouped_with_what_it_follows_until_that_is_erased(call):
    firsts = {text: ask(call, text) for text in (ANSWERED, "What is the dinghy hire fee?")}
    for trace_id in firsts.values():
        call(ASK, BOT, text="And for astronauts?", previous_trace_id=trace_id)

    def contexts():
        return {group.wordings[0].follows for group in call(REVIEW_QUEUE).groups}

    assert contexts() == {(text,) for text in firsts}
    call(ERASE, ADMIN, trace_ids=[firsts[ANSWERED]])
    assert contexts() == {(), ("What is the dinghy hire fee?",)}
