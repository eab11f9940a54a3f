"""What an agent needs beyond the other operations: a rule in one piece, and a correction that binds nobody."""

from pydantic import Field

from konkyo.base.model import Model
from konkyo.contract.corrections import CORRECT_VERDICT, Correction, NewCorrection
from konkyo.contract.operation import Operation
from konkyo.contract.rule_definition import Kind
from konkyo.contract.rules import PATH, READERS, ListedRule, RuleName


class Explanation(Model):
    explanation: str = Field(description="When it applies, what complies, and what follows if it is broken.")
    facts: dict[str, Kind | None] = Field(description="What it reads from a subject's data, with the type if implied.")
    current: ListedRule = Field(description="The revision in force, or else the last that was approved or written.")
    other_revisions: list[ListedRule] = Field(description="Newest first.")


EXPLAIN_RULE = Operation("explain_rule", "GET", f"{PATH}/explain", READERS, RuleName, Explanation, "Explain a rule")
PROPOSE_CORRECTION = Operation(
    "propose_correction",
    "POST",
    f"{CORRECT_VERDICT.path}/propose",
    CORRECT_VERDICT.roles,
    NewCorrection,
    Correction,
    "Suggest that a verdict be overridden. It overrides nothing, whatever the caller's role",
)
