"""What a proposed version would do to past requests."""

from datetime import date
from typing import Annotated, Self

from pydantic import Field, model_validator

from konkyo.base.model import Model
from konkyo.contract.fields import Day, Id
from konkyo.contract.knowledge import MAX_UPLOAD_BYTES, Upload
from konkyo.contract.operation import Operation
from konkyo.contract.rules import RuleChange

MAX_TRACES = 10_000


class Proposal(Model):
    knowledge: Upload | None = Field(None, description="Files, as they would be loaded.")
    rules: RuleChange | None = None
    as_of: Day | None = Field(None, description="The day on which to compare, for requests that named none.")
    limit: Annotated[int, Field(ge=1, le=MAX_TRACES)] = Field(1000, description="The most requests to rerun.")
    before: Id | None = Field(None, description="The `next` of the page before.")

    @model_validator(mode="after")
    def _proposes_something(self) -> Self:
        if self.knowledge is None and self.rules in (None, RuleChange()):
            raise ValueError("propose knowledge, rules or both")
        return self


class Outcome(Model):
    """The part of a reply that its caller acts on."""

    decision: str = Field(description="The decision or verdict; or failure.")
    response: str = Field(description="For a verdict, its reason.")
    may_proceed: bool | None = Field(None, description="Null unless it is a verdict.")
    missing: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def differs_from(self, other: "Outcome") -> bool:
        """A reason quotes its rule, so a new limit rewords even the verdicts that it leaves alone."""
        wording = set() if self.may_proceed is None else {"response"}
        return self.model_dump(exclude=wording) != other.model_dump(exclude=wording)


class Affected(Model):
    trace_id: str
    time: str
    caller: str
    request: str
    day: date = Field(description="The day on which the two versions differ.")
    given: Outcome = Field(description="What the caller was told at the time.")
    current: Outcome
    proposed: Outcome


class Impact(Model):
    days: list[date] = Field(description="The days compared on, for requests that named none.")
    examined: int = Field(description="How many requests were rerun, newest first.")
    changed: int
    changes: list[Affected] = Field(description="Without the audit role: only your own. The others are only counted.")
    skipped: int = Field(description="Requests not rerun, as they or the turns they follow were erased or altered.")
    next: str | None = Field(description="Set if older requests remain: send it as `before`.")


IMPACT = Operation(
    "impact",
    "POST",
    "/api/v1/impact",
    ("edit", "audit"),
    Proposal,
    Impact,
    "Rerun past requests against a proposed version, publishing nothing",
    background=True,
    max_bytes=MAX_UPLOAD_BYTES,
)
