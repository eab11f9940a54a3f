import json

import pytest

from konkyo.base.errors import BadInput
from konkyo.contract.asking import ASK, Question
from konkyo.contract.knowledge import EXPORT_KNOWLEDGE, RETIRE_KNOWLEDGE
from konkyo.contract.review import ANSWER_QUESTION, REVIEW_QUEUE, OwnersAnswer
from konkyo.contract.traces import LIST_TRACES
from konkyo.pipeline.config import Config
from konkyo.sdk.embedded import open_service
from tests.browser.deployment import DOCUMENTS
from tests.feedback.support import ANSWERS, ask, unconfirmed
from tests.support import add, konkyo


@pytest.mark.parametrize("config", [{"models": "none"}, {}], ids=["no-models", "models"])
def test_the_question_and_its_rewordings_are_asserted_next_time(tmp_path, config):
    with open_service(tmp_path, Config.checked(config)) as service:
        add(service, DOCUMENTS)
        assert {service.call(ASK, Question(text=text)).decision.decision_type for text, _, _ in ANSWERS} == {"defer"}
        for question, answer, rewordings in ANSWERS:
            service.call(ANSWER_QUESTION, OwnersAnswer(question=question, answer=answer))
            for text in (question, *rewordings):
                reply = service.call(ASK, Question(text=text))
                assert (reply.decision.decision_type, reply.generated_response) == ("assert", answer), text
                assert "local" in reply.evidence[0].source_uri


def test_only_the_questions_that_it_answers_leave_the_queue_and_their_text_is_not_copied(call):
    traces = [ask(call, "Where do I park a bicycle?"), ask(call, "Who lends umbrellas?")]
    done = call(ANSWER_QUESTION, question="Where can I park my bicycle?", answer="In the rack.", trace_ids=traces)
    assert ([each.answered for each in done.retried], done.closed) == ([True, True, False], 1)
    assert [group.trace_ids for group in call(REVIEW_QUEUE).groups] == [traces[1:]]
    assert len(call(LIST_TRACES).traces) == 2
    stored = call(EXPORT_KNOWLEDGE).model_dump_json()
    assert "umbrella" not in stored and "Where do I" not in stored


def test_answering_again_makes_a_new_version_and_an_answer_can_be_retired(call):
    question = "Where can I park my bicycle?"
    first = call(ANSWER_QUESTION, question=question, answer="In the rack.")
    second = call(ANSWER_QUESTION, question=question.lower(), answer="In the shed.")
    assert second.change.replaced == first.change.added
    assert call(ASK, text=question).generated_response == "In the shed."
    assert "In the rack." in call(EXPORT_KNOWLEDGE, version=first.change.version).model_dump_json()
    call(RETIRE_KNOWLEDGE, names=[second.entry_id])
    assert call(ASK, text=question).decision.decision_type == "defer"


def test_an_answer_that_a_document_contradicts_is_not_reported_as_settled(call):
    question = "How often are ferry passes renewed?"
    answer = "Ferry passes are renewed every 12 months."
    done = call(ANSWER_QUESTION, question=question, answer=answer, trace_ids=[ask(call, question)])
    assert ([each.decision for each in done.retried], done.closed) == (["hedge"], 0)


def test_bad_input_publishes_nothing(call):
    before = call(EXPORT_KNOWLEDGE).version
    for fields in ({"answer": " \n"}, {"answer": "Yes.", "trace_ids": [unconfirmed(call)]}):
        with pytest.raises(BadInput):
            call(ANSWER_QUESTION, question="Is there a sauna?", **fields)
    assert call(EXPORT_KNOWLEDGE).version == before


def test_the_commands_take_a_question_from_deferred_to_asserted_and_marked(call, tmp_path):
    def run(*arguments):
        done = konkyo(*arguments, "--data", tmp_path / "data")
        assert done.returncode == 0, done.stderr
        return done.stdout

    question, answer, _ = ANSWERS[0]
    deferred = json.loads(run("ask", question, "--json"))["trace_id"]
    assert "bicycle" in run("review", "list")
    assert "assert" in run("review", "answer", question, answer, "--trace", deferred)
    asserted = json.loads(run("ask", question, "--json"))["trace_id"]
    run("review", "mark", asserted, "--wrong")
    run("review", "close", asserted)
    assert run("review", "list") == "Nothing is waiting.\n"
