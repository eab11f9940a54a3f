"""Fit confidence and the Assert threshold to an organisation's own labelled questions, and test them for drift."""

import hashlib
import math
from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from konkyo.answers import signals
from konkyo.answers.decide import decide, limit_of
from konkyo.answers.gather import gather, passages_of
from konkyo.answers.intent import translate
from konkyo.answers.judge import judge
from konkyo.answers.merge import Merged, merge
from konkyo.answers.plan import plan
from konkyo.answers.sources import Sources
from konkyo.answers.vague import ask_back
from konkyo.base.model import Model
from konkyo.base.text import fold
from konkyo.contract.calibration import Bin, Report
from konkyo.contract.entries import Passage
from konkyo.contract.labels import Label
from konkyo.contract.policy import Glossary
from konkyo.contract.shares import Share, chance_of_at_most
from konkyo.policy.confidence import NEVER, Linear, Policy, default_policy, shipped_id

_FOLDS = 5
_BINS = 10
# The chance of accepting a threshold whose true error is above the risk.
_DOUBT = 0.2
# Strong, so that a few hundred labels adjust the shipped coefficients and do not replace them.
_PENALTY = 25.0


class Example(Model):
    """One labelled question, taken as far as the decision."""

    fold: int
    answerable: bool
    right: bool
    merged: Merged


def observe(label: Label, as_of: date, models: bool, policy: Policy, glossary: Glossary, sources: Sources) -> Example:
    intent = translate(label.text, glossary=glossary)
    planned = plan(intent, as_of, models)
    gathered = gather(intent, planned, sources)
    judged = judge(intent, planned, gathered, policy, sources)
    if ask_back(intent):
        judged = judged.model_copy(update={"finalists": ()})
    merged = merge(intent, gathered, judged, policy, sources)
    return Example(
        # By text, so that a repeated question is never on both sides of a split.
        fold=hashlib.sha256(fold(intent.question).encode()).digest()[0] % _FOLDS,
        answerable=label.answerable,
        right=quotes_rightly(label, merged, passages_of(gathered, sources)),
        merged=merged,
    )


def quotes_rightly(label: Label, merged: Merged, passages: Mapping[str, Passage]) -> bool:
    if not merged.ranked:
        return False
    best = passages[merged.ranked[0].id]
    return label.accepts(best.entry_id, best.content[slice(*merged.ranked[0].quoted)])


def assertions_needed(risk: float) -> int:
    """Fewer than this could not show an error rate within the risk, even if all were right."""
    return math.ceil(math.log(_DOUBT) / math.log1p(-risk))


def calibrate(examples: Sequence[Example], risk: float, model_ids: dict[str, str]) -> tuple[Policy | None, Report]:
    """The report's figures come from policies that saw neither the question nor its label."""
    base = default_policy().model_copy(update={"fitted_for": model_ids, "based_on": shipped_id()})
    needed, usable = assertions_needed(risk), sum(each.right and limit_of(each.merged) == "assert" for each in examples)
    if usable < needed or all(each.answerable for each in examples):
        verdict = (
            f"Too few labels for a risk of {risk:g}: it takes at least {needed} questions that Konkyo can answer "
            f"rightly, and some that the documents do not answer. These labels have {usable} and "
            f"{sum(not each.answerable for each in examples)}."
        )
        return (None, _report([(each, base) for each in examples], base, risk, False, verdict))
    policy = _fit(examples, risk, base)
    held_out = [
        (each, fitted) for rest, part in _splits(examples) for fitted in [_fit(rest, risk, base)] for each in part
    ]
    if policy.assert_at == NEVER:
        verdict = (
            f"Too few labels for a risk of {risk:g}: no threshold can be shown to meet it. Add labels or raise it."
        )
        return (None, _report(held_out, policy, risk, False, verdict))
    verdict = f"Asserting from a confidence of {policy.assert_at:.2f} meets a risk of {risk:g} on these labels."
    return (policy, _report(held_out, policy, risk, True, verdict))


def check(examples: Sequence[Example], policy: Policy) -> Report:
    asserted = [each.right for each in examples if decide(each.merged, policy).decision_type == "assert"]
    wrong = asserted.count(False)
    passed = bool(asserted) and wrong <= policy.risk * len(asserted)
    verdict = (
        f"{wrong} of {len(asserted)} assertions are wrong, "
        f"which {'meets' if passed else 'misses'} the risk of {policy.risk:g}."
        if asserted
        else "No labelled question is asserted, so the policy cannot be shown to meet its risk."
    )
    if policy.calibration == "stale":
        verdict = "The policy was fitted for other models or signals, so it asserts nothing. Calibrate again."
    return _report([(each, policy) for each in examples], policy, policy.risk, passed, verdict)


def _splits(examples: Sequence[Example]) -> Iterator[tuple[list[Example], list[Example]]]:
    for number in sorted({each.fold for each in examples}):
        yield [each for each in examples if each.fold != number], [each for each in examples if each.fold == number]


def _fit(examples: Sequence[Example], risk: float, base: Policy) -> Policy:
    """The threshold is chosen on confidences from fits that left each question out."""
    scored = [
        (decide(each.merged, fitted).confidence, each.right)
        for rest, part in _splits(examples)
        for fitted in [_refit(rest, base)]
        for each in part
        if limit_of(each.merged) == "assert"
    ]
    scored.sort(key=lambda pair: (-pair[0], pair[1]))
    threshold, wrong = NEVER, 0
    for count, (confidence, right) in enumerate(scored, 1):
        wrong += not right
        last_of_its_score = count == len(scored) or scored[count][0] < confidence
        within = right and last_of_its_score and confidence >= base.hedge_at and wrong <= risk * count
        if within and chance_of_at_most(wrong, count, risk) <= _DOUBT:
            threshold = confidence
    changes = {"calibration": "own", "assert_at": threshold, "risk": risk}
    return _refit(examples, base).model_copy(update=changes)


def _refit(examples: Sequence[Example], base: Policy) -> Policy:
    from konkyo.models.regression import fit_probability

    profiles = dict(base.profiles)
    for profile, coefficients in base.profiles.items():
        own = [each for each in examples if each.merged.profile == profile and limit_of(each.merged) != "defer"]
        if len({each.right for each in own}) < 2:
            continue
        before = coefficients.confidence
        rows = [(each.merged.signals, each.right) for each in own]
        offsets = [before.logit(row) for row, _ in rows]
        bias, change = fit_probability(rows, dict.fromkeys(signals.CONFIDENCE, 0), _PENALTY, offsets)
        weights = before.weights | {name: round(before.weights.get(name, 0) + by, 4) for name, by in change.items()}
        after = Linear(bias=round(before.bias + bias, 4), weights=weights)
        profiles[profile] = coefficients.model_copy(update={"confidence": after, "caution": 1.0})
    return base.model_copy(update={"profiles": profiles})


def _report(judged: list[tuple[Example, Policy]], policy: Policy, risk: float, passed: bool, verdict: str) -> Report:
    decided = [(decide(each.merged, own), each.right) for each, own in judged]
    asserted = [right for decision, right in decided if decision.decision_type == "assert"]
    bins: dict[int, list[tuple[float, bool]]] = {}
    for decision, right in decided:
        bins.setdefault(min(int(decision.confidence * _BINS), _BINS - 1), []).append((decision.confidence, right))
    return Report(
        passed=passed,
        verdict=verdict,
        risk=risk,
        labels=len(judged),
        assert_at=policy.assert_at,
        precision=Share.among(asserted),
        coverage=Share.counted(sum(asserted), sum(each.answerable for each, _ in judged)),
        bins=tuple(
            Bin(confidence=round(math.fsum(c for c, _ in rows) / len(rows), 4), right=Share.among([r for _, r in rows]))
            for _, rows in sorted(bins.items())
        ),
    )
