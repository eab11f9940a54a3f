"""Fitting confidence to an organisation's own labelled questions."""

from typing import Literal, Self

from pydantic import Field, model_validator

from konkyo.base.model import Model
from konkyo.contract.labels import Label
from konkyo.contract.marks import Markers
from konkyo.contract.operation import Nothing, Operation
from konkyo.contract.shares import Share

MAX_LABELS = 5000
STALE = (
    "Nothing will be asserted: the confidence was fitted for other models, or for an earlier release. "
    "Refit it with `konkyo calibrate LABELS`, or go back to the shipped one with `konkyo calibrate --reset`."
)


class Labelled(Model):
    labels: list[Label] = Field([], max_length=MAX_LABELS)
    marks: Markers | None = Field(None, description="Also use answers marked right or wrong: by owners, or by all.")

    @model_validator(mode="after")
    def _holds_something(self) -> Self:
        if not (self.labels or self.marks):
            raise ValueError("give labels, marks or both")
        return self


class Calibrating(Labelled):
    risk: float = Field(0.05, gt=0, lt=0.5, description="The share of assertions that may be wrong.")
    dry_run: bool = Field(False, description="Report, and store nothing.")


class Bin(Model):
    confidence: float
    right: Share


class Report(Model):
    passed: bool
    verdict: str
    risk: float
    labels: int
    assert_at: float = Field(description="The confidence from which answers are asserted. Above 1, none is.")
    precision: Share = Field(description="Of the assertions, those that are right.")
    coverage: Share = Field(description="Of the answerable questions, those asserted rightly.")
    bins: tuple[Bin, ...] = Field(description="For the reliability plot.")
    policy_version: str | None = Field(None, description="The version that was stored, if one was.")


class Standing(Model):
    calibration: Literal["default", "own", "stale"]


GET_CALIBRATION = Operation(
    "get_calibration", "GET", "/api/v1/calibration", ("edit", "audit"), Nothing, Standing, "Say whose calibration holds"
)
RESET_CALIBRATION = Operation(
    "reset_calibration",
    "POST",
    "/api/v1/calibration/reset",
    ("admin",),
    Nothing,
    Standing,
    "Go back to the shipped confidence",
)
CALIBRATE = Operation(
    "calibrate",
    "POST",
    "/api/v1/calibration",
    ("admin",),
    Calibrating,
    Report,
    "Fit confidence and the Assert threshold to labelled questions",
    background=True,
    max_bytes=4 * 1024 * 1024,
)
CHECK_CALIBRATION = Operation(
    "check_calibration",
    "POST",
    "/api/v1/calibration/check",
    ("edit", "audit"),
    Labelled,
    Report,
    "Test whether the current policy still meets its risk",
    background=True,
    max_bytes=4 * 1024 * 1024,
)
