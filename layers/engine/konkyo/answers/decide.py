"""S10: Assert, Hedge, Ask or Defer."""

import math
from collections.abc import Sequence

from konkyo.answers.judgement import Judgement
from konkyo.contract.asking import Decision, DecisionType
from konkyo.policy.confidence import Policy

_RULED_OUT = 0.1


def decide(judgements: Sequence[Judgement], policy: Policy) -> Decision:
    """There is a judgement for each of a message's questions. It is an Assert only if each is answered."""
    kinds = [kind_of(each, policy) for each in judgements]
    confidences = [_confidence(each, policy) for each in judgements]
    answered = [each for each, kind in zip(confidences, kinds, strict=True) if kind in ("assert", "hedge")]
    kind: DecisionType
    if not answered:
        kind, confidence = "ask" if "ask" in kinds else "defer", max(confidences)
    elif set(kinds) == {"assert"} and math.prod(answered) >= policy.assert_at:
        kind, confidence = "assert", math.prod(answered)
    elif len(kinds) == 1:
        kind, confidence = "hedge", answered[0]
    else:
        kind, confidence = "hedge", max(min(math.prod(confidences), _most_hedged(policy)), policy.hedge_at)
    asking = next((each for each in judgements if each.missing), None) if kind == "ask" else None
    return Decision(
        decision_type=kind,
        confidence=round(confidence, 4),
        missing=asking.missing if asking else None,
        choices=asking.choices if asking else (),
        calibration=policy.calibration,
    )


def kind_of(judgement: Judgement, policy: Policy) -> DecisionType:
    return judgement.strength(policy) if judgement.missing is None else "ask"


def _confidence(judgement: Judgement, policy: Policy) -> float:
    """It must not say otherwise than a check that has found something."""
    if judgement.limit == "defer":
        return min(judgement.probability, _RULED_OUT)
    doubted = judgement.limit == "hedge" or judgement.conflicts or judgement.missing is not None
    return min(judgement.probability, _most_hedged(policy)) if doubted else judgement.probability


def _most_hedged(policy: Policy) -> float:
    return max(round(min(policy.assert_at, 1) - 0.05, 4), policy.hedge_at)
