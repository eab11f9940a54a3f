"""Fit the confidence of a tool's answer, on questions that its checks were not written against."""

from fitting.labelled import REPOSITORY
from konkyo.answers.judgement import Judgement
from konkyo.answers.judges.tools import JUDGE, SIGNALS
from konkyo.models.regression import fit_probability
from konkyo.policy.confidence import Linear, Signals
from tests.benchmarks.tool_answers import answers

QUESTIONS = REPOSITORY / "tests" / "benchmarks" / "tool_answers_unseen.tsv"
PENALTY = 3.0


def fit_tools() -> Linear:
    rows: list[tuple[Signals, bool]] = []
    for row, answer, judgements in answers(QUESTIONS):
        found = next(Judgement.model_validate(each) for each in judgements if each["judge"] == JUDGE)
        if found.probability:
            results = {each.id: each.content for each in answer.evidence}
            chosen = "\n".join(results[span.id][span.start : span.end] for span in found.spans)
            rows.append((found.signals, bool(row["says"]) and row["says"] in chosen))
    bias, weights = fit_probability(rows, SIGNALS, PENALTY)
    return Linear(bias=bias, weights=weights)
