"""A person's correction of a verdict, and the rules that repeated corrections suggest."""

from typing import Annotated

from pydantic import Field

from konkyo.base.model import Model
from konkyo.contract.fields import Id
from konkyo.contract.impact import Impact
from konkyo.contract.operation import Operation
from konkyo.contract.rule_definition import AnyCaseVerdict, Rule, RuleId, VerdictName
from konkyo.contract.rules import READERS, FailedExample


class NewCorrection(Model):
    trace_id: Id
    verdict: AnyCaseVerdict
    reason: Annotated[str, Field(min_length=1, max_length=2000, pattern=r"\S")]
    rule_id: RuleId | None = Field(None, description="The rule at fault. If omitted, those that gave the verdict.")


class Correction(Model):
    correction_id: str
    trace_id: str
    time: str
    by: str
    overrides: bool = Field(description="False if it is only a suggestion, from a caller without the edit role.")
    original: VerdictName
    verdict: VerdictName
    rule_ids: tuple[str, ...]
    reason: str


class CorrectionQuery(Model):
    trace_id: Id | None = None
    limit: Annotated[int, Field(ge=1, le=200)] = 50
    before: Id | None = Field(None, description="The `next` of the page before.")


class CorrectionPage(Model):
    corrections: list[Correction] = Field(description="Newest first. A trace's newest override is the one that stands.")
    next: str | None


class ProposalQuery(Model):
    at_least: Annotated[int, Field(ge=2, le=100)] = Field(3, description="How many like overrides make a proposal.")


class ProposedRule(Model):
    rule: Rule = Field(description="To go on with it, save it as a draft and approve that.")
    is_new: bool = Field(description="If not, it is the rule in force with a wider exception.")
    condition: str
    trace_ids: list[str] = Field(description="The corrected verdicts that it would put right.")
    failing_examples: list[FailedExample] = Field(description="These must be brought up to date before approval.")
    impact: Impact


class Proposals(Model):
    proposals: list[ProposedRule]


CORRECT_VERDICT = Operation(
    "correct_verdict",
    "POST",
    "/api/v1/traces/{trace_id}/corrections",
    ("ask", "edit"),
    NewCorrection,
    Correction,
    "Override a verdict, or suggest that someone does. The original stays",
)
LIST_CORRECTIONS = Operation(
    "list_corrections", "GET", "/api/v1/corrections", READERS, CorrectionQuery, CorrectionPage, "List corrections"
)
PROPOSE_RULES = Operation(
    "propose_rules",
    "POST",
    "/api/v1/rules/proposals",
    ("edit",),
    ProposalQuery,
    Proposals,
    "Work out rules and exceptions from repeated corrections, changing nothing",
    background=True,
)
