import json
import math
import random
from xml.etree import ElementTree

import pytest

from konkyo.answers.calibration import Example, calibrate, check
from konkyo.answers.judgement import Judgement, Span
from konkyo.answers.label_files import read_labels
from konkyo.base.errors import BadInput
from konkyo.contract.labels import Label
from konkyo.contract.shares import Share, chance_of_at_most
from konkyo.models.regression import fit_probability
from konkyo.models.settings import ModelSettings
from konkyo.policy.shipped import shipped
from konkyo.service.calibration import Recalibration
from tests.support import add, konkyo

MODELS = ModelSettings().ids()
SHIPPED = shipped().confidence


def examples(count, seed, shift=0.0):
    """Right with a probability that the assessor's score sets. `shift` makes the score flatter the answers."""
    draw, made = random.Random(seed), []
    for number in range(count):
        score = draw.uniform(-8, 8)
        right = draw.random() < 1 / (1 + math.exp(shift - score))
        found = Judgement(
            judge="en", spans=(Span(id="p", start=0, end=1),), signals={"assessor": score, "vector": 0.85}
        )
        made.append(Example(fold=number % 5, answerable=right, right=right, judgement=found))
    return made


def test_the_interval_and_the_binomial_match_known_values():
    share = Share.counted(81, 263)
    assert (share.low, share.high) == (0.2553, 0.3662)
    assert chance_of_at_most(1, 10, 0.5) == pytest.approx(11 / 1024)


def test_regression_recovers_a_weight_and_holds_another_to_its_sign():
    draw, rows = random.Random(1), []
    for _ in range(4000):
        row = {"a": draw.gauss(0, 1), "b": draw.gauss(0, 1)}
        rows.append((row, draw.random() < 1 / (1 + math.exp(-(1 + 2 * row["a"] - 0.3 * row["b"])))))
    bias, weights = fit_probability(rows, {"a": 1, "b": 1}, 0.1)
    assert (bias, weights) == (pytest.approx(1, abs=0.15), {"a": pytest.approx(2, abs=0.2)})


@pytest.mark.parametrize("risk", [0.02, 0.05, 0.15])
def test_a_calibrated_policy_meets_its_risk_on_new_questions_until_they_drift(risk):
    policy, report = calibrate(examples(600, 1), risk, MODELS, SHIPPED)
    assert report.coverage.low > 0.5
    assert check(examples(2000, 2), policy).passed
    assert not check(examples(2000, 2, shift=4), policy).passed


@pytest.mark.parametrize(
    ("given", "risk"), [(examples(30, 1), 0.05), (examples(200, 1), 0.005), (examples(300, 1, shift=7), 0.05)]
)
def test_too_few_labels_give_no_policy(given, risk):
    policy, report = calibrate(given, risk, MODELS, SHIPPED)
    assert (policy, report.passed) == (None, False)
    assert "Too few labels" in report.verdict


def test_a_policy_asserts_nothing_with_models_or_signals_that_it_was_not_fitted_for():
    own, _ = calibrate(examples(300, 1), 0.05, MODELS, SHIPPED)
    other = MODELS | {"en.reranker": "another"}
    assert own.for_models(MODELS, SHIPPED) == own
    assert SHIPPED.for_models(MODELS, SHIPPED) == SHIPPED.for_models({}, SHIPPED) == SHIPPED
    older = own.model_copy(update={"based_on": "an earlier release"})
    for stale in (
        own.for_models(other, SHIPPED),
        own.for_models({}, SHIPPED),
        older.for_models(MODELS, SHIPPED),
        SHIPPED.for_models(other, SHIPPED),
    ):
        report = check(examples(100, 2), stale)
        assert (stale.calibration, report.passed, report.precision.of) == ("stale", False, 0)
        assert "Calibrate again" in report.verdict


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", "Question;Quote\n何日？;5日\n\n誰？;\n".encode()),
        ("a.csv", "ラベル一覧\n質問,正解,回答可能\n何日？,5日,○\n誰？,,×\n".encode("cp932")),
        ("a.jsonl", '{"id": 1, "text": "何日？", "quotes": ["5日"]}\n\n{"text": "誰？", "answerable": false}'.encode()),
    ],
)
def test_labels_are_read_as_people_save_them(name, data):
    assert read_labels(name, data) == [Label(text="何日？", quotes=("5日",)), Label(text="誰？")]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", b"question,quote,answerable\nWho?,,yes\n", "row 2: answerable must be"),
        ("a.csv", b"question,notes\nWho?,x\n", "quote or entry column"),
        ("a.csv", b"question,quote,value\nHow many?,,20\n", "row 2: a value needs a quote"),
        ("a.jsonl", b'{"text": "Who?", "quotes": []}\n[1]\n', "line 2: expected an object"),
        ("a.jsonl", b'{"text": "Who?", "qoutes": ["Ann"]}\n', "line 1: .*quotes"),
    ],
)
def test_a_label_that_could_be_misread_is_refused_with_its_place(name, data, message):
    with pytest.raises(BadInput, match=message):
        read_labels(name, data)


def test_a_quote_is_not_found_inside_a_longer_number():
    label = Label(text="How long?", quotes=("5 days",))
    assert label.accepts("e", "Within ５days.")
    assert not label.accepts("e", "Within 15 days.")


def test_the_command_stores_a_policy_that_answers_name_and_that_changed_knowledge_fails(tmp_path):
    data, base, labels, plot = (tmp_path / name for name in ("data", "base.csv", "labels.csv", "plot.svg"))
    known = (f"What does part X{n} cost?,${n + 10}" for n in range(60))
    labels.write_text("\n".join(["question,quote", *known, *(f"Who designed part X{n}?," for n in range(20))]))

    def load(markup):
        base.write_text("\n".join(["content", *(f"Part X{n} costs ${n + markup}." for n in range(60))]))
        assert konkyo("knowledge", "add", base, "--data", data).returncode == 0

    load(10)
    fitted = konkyo("calibrate", labels, "--risk", "0.05", "--plot", plot, "--data", data)
    assert "Stored as policy version" in fitted.stdout, fitted.stdout + fitted.stderr
    assert ElementTree.parse(plot).findall("{*}circle")
    decision = json.loads(konkyo("ask", "What does part X7 cost?", "--json", "--data", data).stdout)["decision"]
    assert (decision["decision_type"], decision["calibration"]) == ("assert", "own")
    assert konkyo("calibrate", labels, "--check", "--data", data).returncode == 0
    load(11)
    assert konkyo("calibrate", labels, "--check", "--data", data).returncode == 1


def test_a_stale_calibration_is_announced_and_one_command_ends_it(service, tmp_path):
    earlier = SHIPPED.model_copy(update={"calibration": "own", "based_on": "an earlier release", "fitted_for": {}})
    service.engine.policies.amend(Recalibration(calibration=earlier), "local")
    add(service, {"gate.md": "The gate opens at 6:00."})
    question = ("ask", "When does the gate open?", "--data", tmp_path / "data")
    assert "Nothing will be asserted" in konkyo(*question).stderr
    assert konkyo("calibrate", "--reset", "--data", tmp_path / "data").returncode == 0
    asked = konkyo(*question)
    assert (asked.stderr, asked.stdout.split()[0]) == ("", "ASSERT")
