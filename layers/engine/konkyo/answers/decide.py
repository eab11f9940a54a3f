"""S10: Assert, Hedge, Ask or Defer."""

from typing import Literal

from konkyo.answers.coverage import SMALL_BASE
from konkyo.answers.merge import Merged
from konkyo.base.text import LANGUAGES
from konkyo.contract.asking import Decision
from konkyo.policy.confidence import Policy

Limit = Literal["assert", "hedge", "defer"]

_RULES_OUT = {"label", "follow_up"}
_RULES_OUT_IN_SMALL_BASE = _RULES_OUT | {"year", "name", "modifier", "facet", "period", "kind"}
_DOUBTS = {"year", "period", "facet", "name", "modifier", "slot", "kind"}
# Only an assessor can say that a missing word does not matter, and only in the language that it was tuned in.
_DOUBTS_UNLESS_ASSESSED = _DOUBTS | {"word"}
_RULED_OUT = 0.1


def decide(merged: Merged, policy: Policy) -> Decision:
    coefficients, limit = policy.profiles[merged.profile], limit_of(merged)
    confidence = coefficients.probability(merged.signals) if merged.ranked else 0.0
    # The confidence must not say otherwise than a check that has found something.
    most = {"assert": 1.0, "hedge": max(round(policy.assert_at - 0.05, 4), policy.hedge_at), "defer": _RULED_OUT}
    confidence = min(confidence, most[limit])
    kind: Literal["assert", "hedge", "ask", "defer"]
    missing = None
    if limit == "defer" or confidence < policy.hedge_at:
        kind = "defer"
    elif merged.choice:
        kind, missing = "ask", merged.choice.fact or " / ".join(merged.choice.values)
    else:
        kind = "assert" if limit == "assert" and confidence >= policy.assert_at else "hedge"
    return Decision(decision_type=kind, confidence=confidence, missing=missing, calibration=policy.calibration)


def limit_of(merged: Merged) -> Limit:
    """The most that may be said, whatever the fitted confidence."""
    found = set(merged.mismatches)
    small = merged.base_size <= SMALL_BASE
    if not merged.ranked or found & (_RULES_OUT_IN_SMALL_BASE if small else _RULES_OUT):
        return "defer"
    assessed = merged.profile in LANGUAGES and not merged.signals.get("across_languages")
    doubts = found if small else found & (_DOUBTS if assessed else _DOUBTS_UNLESS_ASSESSED)
    if doubts or any(each.rival for each in merged.ranked):
        return "hedge"
    return "assert"
