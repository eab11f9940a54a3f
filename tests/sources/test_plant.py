import runpy
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from konkyo.base.errors import Conflict
from konkyo.contract.asking import Answer
from konkyo.contract.impact import IMPACT
from konkyo.models.settings import ModelSettings
from konkyo.pipeline.config import Config
from konkyo.pipeline.stages import invoke
from konkyo.policy.confidence import probability_of
from konkyo.policy.shipped import shipped
from konkyo.sdk.embedded import open_service
from tests.sources.support import PLANT, ask, calls, configured, kind, logged, plant_over_http, replay
from tests.support import add, konkyo, observed, server

CONFIG = Config.read(PLANT / "konkyo.yaml").model_copy(update={"models": ModelSettings.none()})
OVERDUE = "Is conveyor 3 overdue for service?"
LISTING = {"tool": "equipment.list", "arguments": {}}


def reading(id):
    return {"tool": "equipment.read", "arguments": {"equipment_id": id}}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("plant")


@pytest.fixture(scope="module")
def plant(folder):
    with pytest.MonkeyPatch.context() as patch, open_service(folder / "data", CONFIG) as service:
        patch.setenv("PLANT_LOG", str(folder / "log"))
        add(service, {"site.csv": "id,content\ngate,The gate opens at 6:00.\nlock,Spare locks hang by the gate.\n"})
        yield service


@pytest.fixture
def log(folder):
    logged(folder / "log")
    return folder / "log"


def test_the_calls_shown_are_those_in_the_servers_log(plant, log):
    answer = ask(plant, OVERDUE)
    assert (kind(answer), answer.evidence[0].source) == ("assert", "tool")
    assert "14 days past due" in answer.generated_response
    assert calls(answer) == logged(log) == [LISTING, reading("conveyor-3")]
    assert answer.tool_calls[1].result["status"] == "running"
    assert "source:mcp://plant/equipment.read" in {node.id for node in answer.genealogy.nodes}


@pytest.mark.parametrize(
    ("question", "id", "said"),
    [
        ("is CONVEYOR #01 due for maintenance", "conveyor-1", "not yet due, 69 days left"),
        ("Is conveyor three's vibration within limits?", "conveyor-3", "5.2 mm/s (above the upper limit of 4.5 mm/s)"),
        ("What is the pressure of the compressor?", "compressor-1", "below the lower limit of 6 bar"),
        ("When was the press last serviced?", "press-1", "12 days ago"),
        ("Is the temperature of conveyor 2 above 3 degrees?", "conveyor-2", "22 °C"),
        ("コンベア３の点検期限は過ぎていますか？", "conveyor-3", "期限を14日超過"),
        ("2号コンベヤの温度は？", "conveyor-2", "22 °C"),
    ],
)
def test_a_reading_is_reported_against_its_limit_or_today(plant, log, question, id, said):
    answer = ask(plant, question)
    assert (kind(answer), logged(log)) == ("assert", [LISTING, reading(id)])
    assert said in answer.generated_response


def test_a_reading_outside_its_limit_is_reported_whatever_was_asked(plant):
    assert "vibration: 5.2" in ask(plant, "What is the temperature of conveyor 3?").generated_response


@pytest.mark.parametrize(
    "question",
    [
        "Show me the press checklist",
        "プレスの始業前点検チェックリストを見せて",
        "What should I check before working on the press?",
        "プレスで作業する前に何を確認すればいいですか？",
    ],
)
def test_a_checklist_comes_whole_and_in_order(plant, log, question):
    answer = ask(plant, question)
    assert (kind(answer), answer.verbatim) == ("assert", True)
    assert answer.generated_response == runpy.run_path(str(PLANT / "server.py"))["CHECKLISTS"]["press"]
    assert calls(answer) == logged(log) == [{"tool": "checklist.get", "arguments": {"machine": "press"}}]


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("What's the weather tomorrow?", "No tool was called."),
        ("What will the temperature be tomorrow?", "No tool was called."),
        ("How many vacation days do I get after 5 years of service?", "No tool was called."),
        ("Show the audit log", "No tool was called."),
        ("明日の天気は？", "ツールは呼び出していません。"),
    ],
)
def test_a_question_that_no_tool_fits_makes_no_call_and_says_so(plant, log, question, said):
    answer = ask(plant, question)
    assert (kind(answer), answer.tool_calls, logged(log)) == ("defer", [], [])
    assert said in answer.generated_response


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("Which machines are overdue?", ["Conveyor 3"]),
        ("点検の期限が過ぎている設備はどれ？", ["Conveyor 3"]),
        ("Which machines have abnormal readings?", ["Conveyor 3", "Air compressor"]),
        ("Which machines have abnormal pressure?", ["Air compressor"]),
    ],
)
def test_a_question_about_every_machine_lists_those_that_it_fits(plant, log, question, named):
    answer = ask(plant, question)
    assert (kind(answer), [each.headings[0] for each in answer.evidence]) == ("assert", named)
    assert len(logged(log)) == 6


@pytest.mark.parametrize(
    "question",
    [
        "Which machines are not overdue?",
        "Which machines will be overdue next month?",
        "Which red machines are overdue?",
    ],
)
def test_a_question_that_narrows_the_machines_otherwise_is_not_answered(plant, question):
    assert kind(ask(plant, question)) in ("ask", "defer")


def test_the_documents_still_answer(plant, log):
    answer = ask(plant, "When does the gate open?")
    assert (kind(answer), answer.generated_response, logged(log)) == ("assert", "The gate opens at 6:00.", [])


@pytest.mark.parametrize(
    "question",
    [
        "Is conveyor 9 overdue for service?",
        "Is conveyor 30 overdue for service?",
        "Is conveyor 3B overdue for service?",
        "Is conveyor 3-1 overdue for service?",
        "Is the vibration of conveyor 9 above 3 mm/s?",
        "Is press 2 overdue for service?",
        "What is the temperature of the drill press?",
        "What is the air temperature?",
        "コンベア9の温度は？",
        "9号コンベアの温度は？",
    ],
)
def test_a_machine_that_is_not_listed_is_never_answered_with_anothers_reading(plant, log, question):
    answer = ask(plant, question)
    assert (kind(answer), logged(log)) == ("defer", [LISTING])
    assert all(each.source != "tool" for each in answer.evidence)


@pytest.mark.parametrize(
    "question",
    [
        "What is the pressure of conveyor 3?",
        "What colour is conveyor 3?",
        "Who serviced conveyor 3?",
        "What was the temperature of conveyor 3 yesterday?",
        "コンベア3の昨日の温度は？",
        "What is the oil temperature of conveyor 3?",
        "Show me the drill press checklist",
        "When did conveyor 2 stop?",
        "How many times has conveyor 3 been serviced?",
        "What is the minimum temperature for conveyor 1?",
        "What is the temperature of the old press?",
        "What is the vibration of conveyor 2 while running?",
        "Which company serviced the press?",
        "How long does the press checklist take?",
        "Stop conveyor 3",
        "コンベア3を停止して",
        "コンベア3の点検方法を教えて",
    ],
)
def test_what_the_result_does_not_say_is_deferred(plant, question):
    assert kind(ask(plant, question)) == "defer"


@pytest.mark.parametrize(
    "question", ["Is conveyor 1 safe to run?", "Can I start conveyor 2?", "Is the press OK?", "プレス機は安全ですか？"]
)
def test_no_machine_is_declared_safe(plant, question):
    answer = ask(plant, question)
    assert kind(answer) == "hedge"
    assert "temperature" in answer.generated_response
    assert answer.generated_response.endswith(("a responsible person must.", "責任者の確認が必要です。"))


def test_a_tools_confidence_comes_from_the_stores_policy(plant):
    answer = ask(plant, OVERDUE)
    [found] = (each for each in observed(plant, answer, "judgement") if each["judge"] == "fields")
    assert answer.decision.confidence == probability_of(shipped().confidence.tools.logit(found["signals"]))


def test_a_follow_up_about_another_machine_reads_that_one_alone(plant):
    second = ask(plant, "what about conveyor 1?", previous_trace_id=ask(plant, OVERDUE).trace_id)
    assert (kind(second), calls(second)) == ("assert", [LISTING, reading("conveyor-1")])


def test_a_missing_argument_is_asked_for_and_the_reply_completes_it(plant):
    first = ask(plant, "Is the conveyor overdue for service?")
    assert (kind(first), first.decision.missing, calls(first)) == ("ask", "equipment_id", [LISTING])
    second = ask(plant, "conveyor 3", previous_trace_id=first.trace_id)
    assert (kind(second), calls(second)) == ("assert", [LISTING, reading("conveyor-3")])


def test_a_follow_up_about_another_machine_is_not_answered_for_the_first(plant):
    second = ask(plant, "what about conveyor 9?", previous_trace_id=ask(plant, OVERDUE).trace_id)
    assert (kind(second), calls(second)) == ("defer", [LISTING])


def test_a_question_about_another_day_calls_nothing(plant, log):
    assert (kind(ask(plant, OVERDUE, as_of="2020-01-01")), logged(log)) == ("defer", [])


def test_a_stage_that_is_retried_does_not_call_again(plant, log, monkeypatch):
    run, failures = invoke.run, [OSError()]

    def failing_once(state, context):
        run(state, context)
        if failures:
            raise failures.pop()

    monkeypatch.setattr(invoke, "run", failing_once)
    assert calls(ask(plant, OVERDUE)) == logged(log) == [LISTING, reading("conveyor-3")]
    assert not failures


def test_replay_needs_no_config_and_makes_no_call(plant, folder, log):
    answer = ask(plant, OVERDUE)
    logged(log)
    with configured(folder / "data") as bare:
        assert replay(bare, answer).result == "deterministic"
    assert logged(log) == []


def test_live_replay_calls_again_and_only_with_the_same_settings(plant, folder, log):
    answer = ask(plant, OVERDUE)
    logged(log)
    assert replay(plant, answer, live=True).result == "deterministic"
    assert logged(log) == [LISTING, reading("conveyor-3")]
    with configured(folder / "data") as bare, pytest.raises(Conflict, match="other settings"):
        replay(bare, answer, live=True)


def test_impact_analysis_calls_no_tool(plant, log):
    ask(plant, OVERDUE)
    logged(log)
    proposal = {"knowledge": {"files": [{"name": "new.md", "data": b"Belts are black."}]}}
    assert plant.call(IMPACT, IMPACT.parse(proposal)).examined
    assert logged(log) == []


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_twenty_questions_at_once_never_mix_their_calls(tmp_path, transport):
    log, config = tmp_path / "log", PLANT / "konkyo.yaml"
    expected = {f"What is the temperature of conveyor {n}?": [LISTING, reading(f"conveyor-{n}")] for n in (1, 2, 3)}
    expected["Show me the press checklist"] = [{"tool": "checklist.get", "arguments": {"machine": "press"}}]
    expected["What's the weather tomorrow?"] = []
    questions = list(expected) * 4
    with ExitStack() as running:
        if transport == "http":
            url = running.enter_context(plant_over_http(log))
            text = config.read_text().replace("command: [python, server.py]\n    env: [PLANT_LOG]", f"url: {url}")
            (config := tmp_path / "http.yaml").write_text(text)
        _, http = running.enter_context(server(tmp_path / "data", "--config", config, PLANT_LOG=str(log)))
        with ThreadPoolExecutor(20) as pool:
            replies = list(pool.map(lambda text: http.post("/api/v1/ask", json={"text": text}), questions))
    answers = [Answer.model_validate(reply.json()) for reply in replies]
    assert [calls(answer) for answer in answers] == [expected[question] for question in questions]
    reads = [call for answer in answers for call in answer.tool_calls if call.tool == "equipment.read"]
    assert [call.result["id"] for call in reads] == [call.arguments["equipment_id"] for call in reads]
    assert sorted(map(str, logged(log))) == sorted(str(call) for answer in answers for call in calls(answer))


def test_the_command_line_lists_the_calls(plant, folder):
    done = konkyo("ask", OVERDUE, "--data", folder / "data", "--config", PLANT / "konkyo.yaml")
    assert (done.returncode, done.stderr) == (0, "")
    assert 'Call: plant equipment.read {"equipment_id": "conveyor-3"}' in done.stdout
