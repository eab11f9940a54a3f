"""The rule repository: loading, drafting, approving, finding and checking rules."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from konkyo.base.exact import Data
from konkyo.base.model import Model, added
from konkyo.contract.entries import Passage
from konkyo.contract.evaluating import RuleResult, Scope
from konkyo.contract.fields import Day
from konkyo.contract.knowledge import DEMO_ENDS, File
from konkyo.contract.operation import Operation, Role
from konkyo.contract.rule_definition import Kind, Modality, Rule, RuleId, RuleKind, Severity, Word
from konkyo.contract.rule_standing import Act, Standing
from konkyo.contract.timeline import Days, Period

MAX_LOAD_BYTES = 32 * 2**20
MAX_RULE_BYTES = 2**20
NAMES_SHOWN = 20
READERS: tuple[Role, ...] = ("ask", "edit", "audit")

Text = Annotated[str, Field(max_length=500)]
Correction = Annotated[bool, Field(description="It replaces the revision in force on all its days, past ones too.")]


class GivenRules(Model):
    files: list[File] = Field([], description="YAML, JSON or CSV.")
    rules: list[Rule] = []


class RuleLoad(GivenRules):
    draft: bool = Field(False, description="Save them as drafts instead.")
    validate_only: bool = False
    restore: bool = Field(True, description="Whether a file that has not changed undoes later edits and retirements.")
    correction: Correction = added(False)


class RuleChange(GivenRules):
    """A change that is only being thought about."""

    drafts: list[RuleId] = Field([], description="The rules whose open drafts would be approved.")
    retire: list[RuleId] = []


class NewDraft(Model):
    rule: Rule
    comment: Annotated[str, Field(max_length=2000)] = ""


class DraftId(Model):
    rule_id: RuleId
    revision: int | None = Field(None, description="The revision that you read. If another has replaced it: 409.")
    correction: Correction = added(False)


class RuleIds(Model):
    rule_ids: list[RuleId] = Field(min_length=1)
    revision: int | None = added(None, description="End only this one, or call it off if it has not begun.")


class RulesChanged(Model):
    version: str
    published: bool
    warnings: list[str] = added([], description="What was left out of the files, and what lint found.")
    scheduled: list[str] = added([], description="Revised rules that keep a scheduled revision which was not given.")
    confirmed: list[str] = added([])
    followed: list[str] = added([], description="Rules whose source clause was found, reworded or removed.")
    added: list[str] = []
    revised: list[str] = []
    drafted: list[str] = []
    rejected: list[str] = []
    retired: list[str] = []
    left: list[str] = Field([], description="No longer in the files that they came from, and still in force.")
    ends_demo: bool = False

    def summary(self) -> str:
        labels = {
            field: field.capitalize() for field in ("added", "revised", "drafted", "rejected", "retired", "confirmed")
        }
        changed = any(getattr(self, field) for field in labels)
        labels["scheduled"] = "An earlier revision is still scheduled"
        labels["left"] = "No longer in the file, but in force until you retire them"
        lines = [
            f"{label}: {', '.join(ids) if len(ids) <= NAMES_SHOWN else f'{len(ids):,} rules'}"
            for field, label in labels.items()
            if (ids := getattr(self, field))
        ]
        warnings = [f"Warning: {each}." for each in self.warnings]
        outcome = "Recorded" if self.published else "Valid, and not loaded" if changed else "Nothing changed"
        return "\n".join(
            (*lines, *warnings, *[DEMO_ENDS] * self.ends_demo, f"{outcome}: rules version {self.version[:12]}.")
        )


class RuleQuery(Model):
    q: Text | None = Field(None, description="Each must occur, or else a synonym or a declared alias of it.")
    status: Standing | Literal["any"] | None = Field(None, description="If omitted: draft, approved or effective.")
    kind: RuleKind | None = None
    modality: Modality | None = None
    severity: Severity | None = None
    scope: Text | None = Field(None, description="key=value, or a domain.")
    tag: Text | None = None
    as_of: Day | None = Field(None, description="Only the revisions in force on this day.")
    start: Annotated[int, Field(ge=0)] = Field(0, description="The `next` of the page before.")
    limit: Annotated[int, Field(ge=1, le=1000)] = 100


class ListedRule(Model):
    rule: Rule
    revision: int
    status: Standing
    first_day: date | None
    last_day: date | None
    days: list[Days] = Field(description="Each span in which it counts. One that never counts has none.")
    written: Act
    approved: Act | None
    ended: Act | None
    comment: str
    open_draft: int | None


class RulePage(Model):
    demo: bool
    total: int
    rules: list[ListedRule]
    next: int | None


class RuleName(Model):
    rule_id: RuleId


class RuleHistory(Model):
    revisions: list[ListedRule] = Field(description="Newest first.")
    today: date
    timeline: list[Period]
    proposed: list[Period] | None = Field(description="The timeline if the open draft were approved today.")
    corrected: list[Period] | None = Field(description="The same, if it were approved as a correction.")


class Confirmation(Model):
    rule_ids: list[RuleId] = Field(min_length=1)


class RuleClause(Model):
    file: str | None = Field(None, description="Null if the source names no loaded document.")
    nearly: str | None = Field(None, description="If it names none: a loaded file whose name or title is close.")
    passages: list[Passage] = Field([], description="The clause today, or on `unconfirmed_from` if that is later.")
    earlier: list[Passage] = Field([], description="While it is unconfirmed: the clause that the rule was tied to.")
    unconfirmed_from: date | None = None
    same_clause: list[str] = Field([], description="The other rules that carry it out.")
    same_facts: dict[str, list[str]] = Field({}, description="By fact, the other rules in force that read it.")


class Trial(Model):
    rule: Rule = Field(description="It need not be saved.")
    data: Data
    as_of: Day | None = None


class FailedExample(Model):
    rule_id: str
    example: str
    problem: str


class TestReport(Model):
    rules: int
    examples: int
    failures: list[FailedExample]


class Finding(Model):
    rule_id: str
    check: Literal["overlap", "gap", "type", "name", "source"]
    message: str
    blocks: bool = added(False, description="A draft cannot be approved with it.")


class LintReport(Model):
    rules: int
    findings: list[Finding]


class FactQuery(Model):
    scope: Text | None = Field(None, description="key=value, or a domain.")
    ever: bool = Field(False, description="Also those of rules that have ended, or have not begun.")


class FactList(Model):
    facts: dict[str, Kind | None] = Field(description="Each with its type, where the rules imply just one.")
    choices: dict[str, list[str]] = added({}, description="By fact, the values that rules and declarations name.")


class TypedFacts(Model):
    rule: Rule = Field(description="It need not be saved.")
    cells: dict[str, Annotated[str, Field(max_length=10_000)]] = Field({}, description="Facts as a person types them.")


class ReadFacts(FactList):
    data: Data = Field(description="The cells, read as those of a spreadsheet are.")
    findings: list[Finding] = added([], description="What lint finds in the rule, gaps aside.")


class NewValue(Model):
    """It is added to the fact's declaration, which is made if there is none."""

    fact: Word
    value: Word
    same_as: Word | None = Field(None, description="A value that is named already. The new one is then its alias.")
    scope: Scope | None = Field(None, description="That of the check in which the value came up.")


PATH = "/api/v1/rules"

SEARCH_RULES = Operation("search_rules", "GET", PATH, READERS, RuleQuery, RulePage, "List or search the rules")
RULE_HISTORY = Operation(
    "rule_history", "GET", f"{PATH}/history", READERS, RuleName, RuleHistory, "Read every revision of a rule"
)
LIST_FACTS = Operation(
    "list_facts", "GET", f"{PATH}/facts", READERS, FactQuery, FactList, "List the facts that the rules in force read"
)
LOAD_RULES = Operation(
    "load_rules",
    "POST",
    f"{PATH}/load",
    ("edit",),
    RuleLoad,
    RulesChanged,
    "Load rules as approved",
    background=True,
    max_bytes=MAX_LOAD_BYTES,
)
DRAFT_RULE = Operation(
    "draft_rule", "POST", f"{PATH}/drafts", ("edit",), NewDraft, RulesChanged, "Save a draft", max_bytes=MAX_RULE_BYTES
)
APPROVE_RULE = Operation("approve_rule", "POST", f"{PATH}/approve", ("edit",), DraftId, RulesChanged, "Approve a draft")
REJECT_RULE = Operation("reject_rule", "POST", f"{PATH}/reject", ("edit",), DraftId, RulesChanged, "Reject a draft")
RETIRE_RULES = Operation("retire_rules", "POST", f"{PATH}/retire", ("edit",), RuleIds, RulesChanged, "Retire rules")
NAME_VALUE = Operation(
    "name_value", "POST", f"{PATH}/values", ("edit",), NewValue, RulesChanged, "Declare one more value of a fact"
)
CONFIRM_RULES = Operation(
    "confirm_rules",
    "POST",
    f"{PATH}/confirm",
    ("edit",),
    Confirmation,
    RulesChanged,
    "Accept their clauses' new wording",
)
RULE_CLAUSE = Operation(
    "rule_clause",
    "GET",
    f"{PATH}/clause",
    READERS,
    RuleName,
    RuleClause,
    "Read a rule's clause, and find related rules",
)
TRY_RULE = Operation(
    "try_rule", "POST", f"{PATH}/try", ("edit",), Trial, RuleResult, "Try a case on one rule", max_bytes=MAX_RULE_BYTES
)
READ_CASE = Operation(
    "read_case",
    "POST",
    f"{PATH}/case",
    ("edit",),
    TypedFacts,
    ReadFacts,
    "List the facts that a rule reads, and read typed text as those facts",
    max_bytes=MAX_RULE_BYTES,
)
TEST_RULES = Operation(
    "test_rules",
    "POST",
    f"{PATH}/test",
    ("edit",),
    GivenRules,
    TestReport,
    "Run the examples of the given rules, or else of the stored ones",
    background=True,
    max_bytes=MAX_LOAD_BYTES,
)
LINT_RULES = Operation(
    "lint_rules",
    "POST",
    f"{PATH}/lint",
    ("edit",),
    GivenRules,
    LintReport,
    "Find likely slips in tables and formulas, and source clauses that have changed",
    background=True,
    max_bytes=MAX_LOAD_BYTES,
)
