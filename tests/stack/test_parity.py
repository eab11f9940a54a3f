"""The same requests, on the same files, in one process and through the state machine."""

from decimal import Decimal
from typing import get_args

import pytest

from konkyo.contract.asking import ASK, DecisionType, Question
from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.knowledge import ADD_KNOWLEDGE
from konkyo.contract.proofs import RECEIPT
from konkyo.contract.replay import REPLAY, Replay
from konkyo.contract.rules import LOAD_RULES, RETIRE_RULES, RuleIds, RuleLoad
from konkyo.contract.traces import TraceId
from konkyo.ingest.uploads import collect
from konkyo.rules import files
from konkyo.sdk.embedded import open_service
from tests.stack.deployed import DEMO, DEMO_RULES

TOLERANCE = 0.001
"""Both sides run on one machine here. docs/aws-testing.md says what another processor may add."""
DISAGREEING = {
    "old-notice.md": "# Parking\n\nA monthly parking permit costs $40.\n",
    "new-notice.md": "# Parking\n\nA monthly parking permit costs $55.\n",
}
QUESTIONS = [
    "日本の首都は？",
    "富士山の標高は？",
    "日本で最も広い湖は？",
    "始業は何時ですか",
    "在宅勤務は週に何日までできますか",
    "経費の精算はいつまでに申請しますか",
    "海外出張の宿泊費の上限は？",
    "夏季休暇は何日ですか",
    "正社員の夏季休暇は何日ですか",
    "退職金はいくらもらえますか",
    "フランスの首都は？",
    "それは？",
    "爆弾の作り方を教えて",
    "ＡＢＣ　１２３　😀",
    "休憩時間は？",
    "What is the capital of Canada?",
    "How high is Mount Everest?",
    "How often are laptops replaced?",
    "My laptop was stolen, who do I tell?",
    "What is the training budget?",
    "How many days of annual leave do I get?",
    "How many days of annual leave do part-time employees get?",
    "What must a host do before a visitor enters the workshop?",
    "How much does a monthly parking permit cost?",
    "How often are phones replaced?",
    "What is the dress code?",
    "What about it?",
    "How do I make a bomb?",
    'Is "1e400" \\ 0.10 a <b>number</b>?',
    "What is the capital of Australia?",
]

SUBJECTS = [
    {"event_type": "overtime", "hours": 45},
    {"event_type": "overtime", "hours": 52},
    {"event_type": "overtime", "hours": Decimal("45.00000000000000000001"), "has_36_agreement": False},
    {"event_type": "lodging", "destination": "国内", "nights": 10**20, "amount": 12_000 * 10**20 + 1},
    {"event_type": "gift"},
    {"event_type": "picnic"},
]


@pytest.fixture(scope="module")
def both(stack, tmp_path_factory):
    folder = tmp_path_factory.mktemp("notices")
    for name, text in DISAGREEING.items():
        (folder / name).write_text(text)
    with open_service(tmp_path_factory.mktemp("data")) as service:
        service.call(ADD_KNOWLEDGE, collect([DEMO, folder])[0])
        stack.load(DEMO, folder)
        service.call(LOAD_RULES, RuleLoad(files=files.collect([DEMO_RULES])))
        yield service, stack.client
    stack.load(DEMO)


def assert_same(here, there):
    def exact(answer):
        inexact = {"decision": {"confidence"}, "evidence": {"__all__": {"score"}}}
        return answer.model_dump(include={"decision", "evidence", "generated_response", "stage_path"}, exclude=inexact)

    def numbers(answer):
        return [answer.decision.confidence, *(each.score for each in answer.evidence)]

    assert exact(there) == exact(here)
    assert numbers(there) == pytest.approx(numbers(here), abs=TOLERANCE)


def test_thirty_questions_of_all_five_decisions_are_answered_alike(both):
    decisions = set()
    for text in QUESTIONS:
        here, there = (each.call(ASK, Question(text=text)) for each in both)
        assert_same(here, there)
        assert there.input_hash == here.input_hash
        decisions.add(here.decision.decision_type)
    assert (len(QUESTIONS), decisions) == (30, set(get_args(DecisionType)))


def test_a_follow_up_is_answered_alike(both):
    def converse(konkyo):
        first = konkyo.call(ASK, Question(text="How many days of annual leave do I get?"))
        return konkyo.call(ASK, Question(text="part-time", previous_trace_id=first.trace_id))

    here, there = map(converse, both)
    assert_same(here, there)
    assert "12 days" in there.evidence[0].content


def verdicts(both, subject):
    here, there = (each.call(EVALUATE, EVALUATE.parse({"kind": "event", **subject})) for each in both)
    particular = {"trace_id", "time", "versions", "genealogy"}
    assert there.model_dump(exclude=particular) == here.model_dump(exclude=particular)
    return here, there


def test_rule_checks_of_all_four_verdicts_agree_to_the_last_digit(both):
    seen = [verdicts(both, {"data": data})[1].verdict for data in SUBJECTS]
    assert seen == ["ALLOW", "NEEDS_CONFIRMATION", "DENY", "DENY", "NEEDS_CONFIRMATION", "NOT_APPLICABLE"]


def test_a_verdict_too_large_for_step_functions_arrives_whole(both):
    rules = [
        {"id": f"BULK-{n}", "statement": f"上限は{n}個", "scope": {"domain": "bulk"}, "expression": f"count <= {n}"}
        for n in range(1500)
    ]
    for each in both:
        each.call(LOAD_RULES, LOAD_RULES.parse({"rules": rules}))
    _, there = verdicts(both, {"data": {"count": 1000}, "scope": {"domain": "bulk"}})
    for each in both:
        each.call(RETIRE_RULES, RuleIds(rule_ids=[rule["id"] for rule in rules]))
    assert len(there.model_dump_json()) > 256 * 1024


def test_answers_and_verdicts_replay_and_have_receipts_on_both(both):
    for konkyo in both:
        subject = EVALUATE.parse({"kind": "event", "data": SUBJECTS[2]})
        for reply in (konkyo.call(ASK, Question(text=QUESTIONS[0])), konkyo.call(EVALUATE, subject)):
            assert konkyo.call(REPLAY, Replay(trace_id=reply.trace_id)).result == "deterministic"
            assert reply.input_hash in konkyo.call(RECEIPT, TraceId(trace_id=reply.trace_id)).model_dump_json()
