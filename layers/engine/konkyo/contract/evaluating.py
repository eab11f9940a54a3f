"""A subject, and the rules' verdict on it."""

from typing import Annotated, Literal

from pydantic import Field
from pydantic_core import to_json

from konkyo.base import exact
from konkyo.base.model import Model, added
from konkyo.contract.decisions import Decided
from konkyo.contract.delegates import OnBehalfOf
from konkyo.contract.fields import Day
from konkyo.contract.operation import Operation
from konkyo.contract.rule_definition import Modality, Severity, Status, VerdictName

Label = Annotated[str, Field(min_length=1, max_length=200)]
Scope = Annotated[dict[Label, Label], Field(max_length=20)]


class Subject(Model):
    kind: Label = Field(description="What is being checked, such as business_event. It does not choose the rules.")
    data: exact.Data = Field(description='The facts. Numbers are exact; {"$number": "0.10"} is a number too.')
    scope: Scope | None = Field(None, description="Such as {domain: hr}. A key that is left out limits nothing.")
    as_of: Day | None = Field(None, description="Use the rules in force on this day. The verdict is then advisory.")
    on_behalf_of: OnBehalfOf | None = added(None)

    @property
    def text(self) -> str:
        return f"{self.kind} {to_json(exact.write(self.data)).decode()}"


class RuleResult(Model):
    rule_id: str
    revision: int
    verdict: VerdictName = Field(description="What the verdict would be if this were the only rule.")
    status: Status
    modality: Modality
    severity: Severity
    reason: str
    missing: tuple[str, ...]
    statement: str | None = Field(description="Null for a MUST or MUST_NOT that is simply met.")
    source: str | None
    values: dict[str, str] | None = Field(description="The rule's named values and table outputs.")


class WithheldResult(Model):
    """All that someone outside a rule's audience is told of it."""

    rule_id: str
    verdict: VerdictName
    withheld: Literal[True] = True


class Booking(Model):
    """What a check did to the totals across claims."""

    counted: bool = Field(description="It was allowed, is not advisory, and its caller has the role book.")
    replaces: str | None = Field(description="The trace of the claim's last check.")
    repeats: str | None = Field(description="The trace of an earlier row of its batch that has the same claim.")


class Verdict(Decided):
    verdict: VerdictName
    may_proceed: bool
    error_allowed: bool = Field(description="It may proceed only because an outage hit rules that are reversible.")
    advisory: bool = Field(description="No leave to act: it was asked as of a day, or its caller may not book it.")
    reason: str
    missing: tuple[str, ...] = Field(description="The facts, absent or mistyped, that would settle the verdict.")
    warnings: tuple[str, ...] = Field(description="The SHOULD rules that are broken, or could not be checked.")
    results: list[RuleResult | WithheldResult] = Field(
        description="Every rule that applies or may apply, gravest first. Those for other groups come last."
    )
    unnamed: dict[str, str] = added({}, description="By fact, a value that no rule or declaration names.")
    booking: Booking | None = added(None, description="Only where a rule in scope has totals.")


EVALUATE = Operation(
    "evaluate",
    "POST",
    "/api/v1/evaluate",
    ("ask",),
    Subject,
    Verdict,
    "Check a subject against the rules",
    idempotent=True,
)
