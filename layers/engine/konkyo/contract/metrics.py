"""How the rules have been deciding."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from konkyo.base.model import Model
from konkyo.contract.fields import Day
from konkyo.contract.operation import Operation
from konkyo.contract.rule_definition import RuleId, VerdictName


class Span(Model):
    since: Day | None = Field(None, description="If omitted, 29 days before `until`. At most 366 days are counted.")
    until: Day | None = Field(None, description="If omitted, today.")
    period: Literal["day", "week", "month"] = "day"


class MetricsQuery(Span):
    rule_id: RuleId | None = Field(None, description="Count this rule's own verdicts.")
    caller: Annotated[str, Field(min_length=1, max_length=64)] | None = None


class Mix(Model):
    total: int
    verdicts: dict[VerdictName, int]
    corrected: int
    needs_confirmation_rate: float
    correction_rate: float


class Metrics(Model):
    overall: Mix
    periods: dict[date, Mix] = Field(description="By each period's first day.")
    rules: dict[str, Mix]
    callers: dict[str, Mix]


RULE_METRICS = Operation(
    "rule_metrics",
    "POST",
    "/api/v1/rules/metrics",
    ("edit", "audit"),
    MetricsQuery,
    Metrics,
    "Count verdicts and corrections over time, by rule and by caller",
    background=True,
)
