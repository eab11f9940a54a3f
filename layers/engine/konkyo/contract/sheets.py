"""Checking many subjects at once, with a result that a clerk can read."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from konkyo.base.model import Model
from konkyo.base.text import Language
from konkyo.contract.corrections import Correction
from konkyo.contract.evaluating import Label, Scope
from konkyo.contract.fields import Day
from konkyo.contract.knowledge import File
from konkyo.contract.operation import Operation
from konkyo.contract.rule_definition import Status, VerdictName

MAX_SHEET_BYTES = 140 * 2**20

RowOutcome = VerdictName | Literal["ERROR", "SKIPPED"]
TypedCells = dict[str, Annotated[str, Field(max_length=10_000)]]


class SheetCheck(Model):
    file: File | None = Field(None, description="A table, a JSON list or JSON Lines.")
    cells: TypedCells | None = Field(None, description="In place of a file: one row, by fact, as a person types it.")
    kind: Label = Field("subject", description="For rows that give none.")
    scope: Scope | None = Field(None, description="Likewise.")
    as_of: Day | None = Field(None, description="Likewise.")
    language: Language | None = Field(None, description="Of the sentences. If omitted, that of the header.")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.file is None) == (self.cells is None):
            raise ValueError("give either file or cells")
        return self


class Wording(Model):
    """A rule as its owner wrote it."""

    statement: str
    source: str


class Problem(Model):
    rule_id: str
    status: Status
    warning: bool = Field(description="The rule is a SHOULD.")
    sentence: str


class CheckedRow(Model):
    row: int
    cells: tuple[str, ...]
    outcome: RowOutcome
    may_proceed: bool = False
    advisory: bool = False
    problems: list[Problem] = Field([], description="Every rule that is broken or unsettled.")
    notes: list[str] = Field([], description="What concerns no one rule. For ERROR and SKIPPED, the cause.")
    missing: tuple[str, ...] = ()
    unnamed: dict[str, str] = {}
    status: int | None = Field(None, description="Of an ERROR, as in HTTP.")
    trace_id: str | None = None
    override: Correction | None = Field(None, description="Yours to fill in, before you ask for a file.")

    @property
    def standing(self) -> RowOutcome:
        return self.override.verdict if self.override and self.override.overrides else self.outcome

    @property
    def needs_attention(self) -> bool:
        return self.standing == self.outcome != "SKIPPED" and (not self.may_proceed or bool(self.problems))


class CheckedSheet(Model):
    name: str
    time: datetime
    by: str
    language: Language
    rules_version: str
    header: tuple[str, ...]
    rules: dict[str, Wording] = Field(description="By id, those that a row has a problem with.")
    rows: list[CheckedRow]


class SheetOrder(Model):
    sheet: CheckedSheet
    suffix: Literal["xlsx", "csv"] = "xlsx"


CHECK_SHEET = Operation(
    "check_sheet",
    "POST",
    "/api/v1/sheets/check",
    ("ask",),
    SheetCheck,
    CheckedSheet,
    "Check and record every row of a file",
    background=True,
    max_bytes=MAX_SHEET_BYTES,
)
WRITE_SHEET = Operation(
    "write_sheet",
    "POST",
    "/api/v1/sheets/write",
    ("ask",),
    SheetOrder,
    File,
    "Write a checked sheet as an Excel workbook or as CSV",
    background=True,
    max_bytes=MAX_SHEET_BYTES,
)
