"""Fit confidence and the Assert threshold to an organisation's own labelled questions, and test them for drift."""

import hashlib
import math
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import cast

from konkyo.answers.decide import decide
from konkyo.answers.judgement import Judgement
from konkyo.answers.judges import signals
from konkyo.answers.judges.passages import judge_documents
from konkyo.base.model import Model
from konkyo.base.text import fold
from konkyo.contract.asking import Decision
from konkyo.contract.calibration import Bin, Report
from konkyo.contract.entries import Passage
from konkyo.contract.labels import Label
from konkyo.contract.shares import Share, chance_of_at_most
from konkyo.knowledge.live import LiveSources
from konkyo.language.question import understand
from konkyo.policy.confidence import NEVER, Linear, Policy, Profile
from konkyo.policy.document import PolicyDocument
from konkyo.sources.searching import gather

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
    judgement: Judgement

    @property
    def may_assert(self) -> bool:
        found = self.judgement
        return bool(found.spans) and found.limit == "assert" and not found.conflicts and found.missing is None

    def decided(self, policy: Policy) -> Decision:
        found = self.judgement
        probability = policy.profiles[cast(Profile, found.judge)].probability(found.signals) if found.spans else 0.0
        return decide([found.model_copy(update={"probability": probability})], policy)


def observe(
    label: Label, day: date, models: bool, document: PolicyDocument, policy: Policy, sources: LiveSources
) -> Example:
    """Of a message with several questions, the one that the label is for."""
    effort = document.shipped.effort if models else document.shipped.effort.without_models()
    found = []
    for asked in understand(label.text, document.glossary, document.shipped.words).following():
        pool = gather("knowledge", 0, asked, sources, day, effort)
        judgement = judge_documents(asked, pool, (), policy, effort, sources)
        found.append((quotes_rightly(label, judgement, pool.passages), judgement))
    right, judgement = max(found, key=lambda each: each[0])
    # By text, so that a repeated question is never on both sides of a split.
    number = hashlib.sha256(" ".join(fold(label.text).split()).encode()).digest()[0] % _FOLDS
    return Example(fold=number, answerable=label.answerable, right=right, judgement=judgement)


def quotes_rightly(label: Label, judgement: Judgement, passages: Mapping[str, Passage]) -> bool:
    quoted = "\n".join(span.text_in(passages[span.id]) for span in judgement.spans)
    return bool(quoted) and label.accepts(passages[judgement.spans[0].id].entry_id, quoted)


def assertions_needed(risk: float) -> int:
    """Fewer than this could not show an error rate within the risk, even if all were right."""
    return math.ceil(math.log(_DOUBT) / math.log1p(-risk))


def calibrate(
    examples: Sequence[Example], risk: float, model_ids: dict[str, str], shipped: Policy
) -> tuple[Policy | None, Report]:
    """The report's figures come from policies that saw neither the question nor its label."""
    base = shipped.model_copy(update={"fitted_for": model_ids, "based_on": shipped.id})
    needed, usable = assertions_needed(risk), sum(each.right and each.may_assert for each in examples)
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
    asserted = [each.right for each in examples if each.decided(policy).decision_type == "assert"]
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
        (each.decided(fitted).confidence, each.right)
        for rest, part in _splits(examples)
        for fitted in [_refit(rest, base)]
        for each in part
        if each.may_assert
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
        own = [
            each
            for each in examples
            if each.judgement.judge == profile and each.judgement.spans and each.judgement.limit != "defer"
        ]
        if len({each.right for each in own}) < 2:
            continue
        before = coefficients.confidence
        rows = [(each.judgement.signals, each.right) for each in own]
        offsets = [before.logit(row) for row, _ in rows]
        bias, change = fit_probability(rows, dict.fromkeys(signals.CONFIDENCE, 0), _PENALTY, offsets)
        weights = before.weights | {name: round(before.weights.get(name, 0) + by, 4) for name, by in change.items()}
        after = Linear(bias=round(before.bias + bias, 4), weights=weights)
        profiles[profile] = coefficients.model_copy(update={"confidence": after, "caution": 1.0})
    return base.model_copy(update={"profiles": profiles})


def _report(judged: list[tuple[Example, Policy]], policy: Policy, risk: float, passed: bool, verdict: str) -> Report:
    decided = [(each.decided(own), each.right) for each, own in judged]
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
