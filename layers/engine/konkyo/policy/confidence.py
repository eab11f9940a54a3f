"""The fitted part of deciding: coefficients and thresholds."""

import hashlib
import math
from collections.abc import Mapping
from typing import Literal

from pydantic import Field

from konkyo.base.model import Model, added

Profile = Literal["en", "ja", "across", "en-keywords", "ja-keywords"]
"""Each language has its own models, or none, and so its own coefficients. So has a question in the other language."""

Signals = dict[str, float]

NEVER = 1.01
"""A threshold that no confidence reaches."""


def probability_of(logit: float) -> float:
    return round(0.5 + 0.5 * math.tanh(logit / 2), 4)


class Linear(Model):
    bias: float = 0.0
    weights: dict[str, float]

    def logit(self, signals: Mapping[str, float]) -> float:
        # fsum is exact, so the order of the weights cannot change the result.
        return round(self.bias + math.fsum(weight * signals.get(name, 0.0) for name, weight in self.weights.items()), 6)


class Coefficients(Model):
    sift: Linear
    """Chooses the candidates that are worth reranking."""
    shortlist: Linear
    """Chooses the finalists among those."""
    rank: Linear
    """Orders the finalists."""
    confidence: Linear
    """The log-odds that a finalist's quotation answers the question."""
    caution: float = Field(1.0, ge=1)
    """Divides favourable log-odds, which hold less well on documents that the fit has not seen."""

    def probability(self, signals: Mapping[str, float], behind: float = 0.0) -> float:
        logit = self.confidence.logit(signals) - behind
        # The smaller the base, the less there is to be confused with the answer.
        return probability_of(logit / self.caution ** (1 - signals.get("small_base", 0)) if logit > 0 else logit)


class Policy(Model):
    format: Literal[1] = 1
    calibration: Literal["default", "own", "stale"] = "default"
    assert_at: float = Field(0.8, ge=0)
    hedge_at: float = Field(0.5, ge=0)
    risk: float = Field(0.05, gt=0, lt=0.5)
    """The share of assertions that may be wrong."""
    fitted_for: dict[str, str] = Field(default_factory=dict)
    """The ids of the models whose scores the coefficients expect."""
    based_on: str = ""
    """For an own calibration, the `id` of the shipped policy when it was made. That changes whenever the signals do."""
    profiles: dict[Profile, Coefficients]
    tools: Linear | None = added(None)
    """The log-odds that the fields chosen from a tool's result answer the question."""

    @property
    def id(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()

    def for_models(self, ids: dict[str, str], shipped: "Policy") -> "Policy":
        """Other models or signals score on other scales, so with them nothing is asserted until a new calibration."""
        if self.calibration == "own":
            holds = ids == self.fitted_for and self.based_on == shipped.id
        else:
            holds = not ids or ids == self.fitted_for
        stale = {"calibration": "stale", "assert_at": NEVER, "risk": self.risk}
        return self if holds else shipped.model_copy(update=stale)
