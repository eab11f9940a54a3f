"""S10: what a tool or the web has to offer, against what the documents say."""

from collections.abc import Sequence
from typing import Literal

from konkyo.answers.quantities import quantities_in
from konkyo.answers.respond import Response
from konkyo.base.model import Model
from konkyo.base.text import Language
from konkyo.contract.asking import Decision, DecisionType, Evidence
from konkyo.policy.confidence import Policy
from konkyo.sources.tools.wording import say

Strength = Literal["defer", "hedge", "assert"]

CHECKED = 0.9
"""The confidence of an answer in which code has accounted for every word of the question. docs/tools.md measures it."""
_RANK: dict[DecisionType, int] = {"defer": 0, "ask": 1, "hedge": 1, "assert": 2, "refuse": 3}


class Offer(Model):
    kind: DecisionType
    text: str
    evidence: tuple[Evidence, ...] = ()
    replaces: Strength = "defer"
    """The strongest of the documents' decisions that gives way to it."""
    missing: str | None = None
    verbatim: bool = False
    failed: bool = False
    """The tool that the question was for gave nothing, so the documents' answer may be out of date."""
    confidence: float | None = None


def prevailing(offer: Offer, own: Offer, language: Language) -> Offer | None:
    """None if the documents' answer stands as it is."""
    if offer.failed and own.kind in ("assert", "hedge"):
        text = "\n".join((offer.text, say("documents", language), own.text))
        return own.model_copy(update={"kind": "hedge", "text": text})
    if _RANK[own.kind] > _RANK[offer.replaces]:
        return None
    if offer.kind == "defer":
        evidence = _own_first([*offer.evidence, *(own.evidence if own.kind == "defer" else ())])
        return offer.model_copy(update={"evidence": evidence})
    if offer.kind == own.kind == "assert" and not offer.verbatim and _figures_differ(offer.text, own.text):
        text = "\n".join((offer.text, say("documents", language), own.text))
        return Offer(kind="hedge", text=text, evidence=(*offer.evidence, *own.evidence))
    return offer


def decision_for(offer: Offer, own: Decision, policy: Policy) -> Decision:
    confidence = offer.confidence or CHECKED
    falls_short = own.calibration == "stale" or confidence < policy.assert_at
    kind = "hedge" if offer.kind == "assert" and falls_short else offer.kind
    middling = round((policy.hedge_at + min(policy.assert_at, 1)) / 2, 4)
    if kind == "hedge" and not (offer.confidence and offer.confidence < policy.assert_at):
        confidence = middling
    elif kind not in ("assert", "hedge"):
        confidence = 0.0
    return Decision(decision_type=kind, confidence=confidence, missing=offer.missing, calibration=own.calibration)


def _own_first(evidence: Sequence[Evidence]) -> tuple[Evidence, ...]:
    own = [each for each in evidence if each.source != "web"]
    least = min((each.score for each in own), default=1.0)
    web = (each.model_copy(update={"score": min(each.score, least)}) for each in evidence if each.source == "web")
    return (*own, *web)


def _figures_differ(reported: str, quoted: str) -> bool:
    return bool({each.value for each in quantities_in(quoted)} - {each.value for each in quantities_in(reported)})


def evidence_of(response: Response) -> list[Evidence]:
    shown = {"id", "content", "source_uri", "headings", "position"}
    return [Evidence(score=cited.score, **cited.passage.model_dump(include=shown)) for cited in response.evidence]
