"""A rule as its owner writes it."""

import json
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, model_validator

from konkyo.base import exact
from konkyo.base.canonical import digest
from konkyo.base.dates import parse_date
from konkyo.base.errors import BadInput
from konkyo.base.exact import Cells, Data
from konkyo.base.model import Model
from konkyo.base.text import tidy

Kind = Literal["number", "text", "boolean", "date", "duration", "list", "object"]
RuleKind = Literal["computational", "definitional", "procedural", "normative", "principle"]
Modality = Literal["MUST", "MUST_NOT", "SHOULD", "MAY", "INFO"]
Severity = Literal["CRITICAL", "HIGH", "MEDIUM", "LOW"]
VerdictName = Literal["DENY", "NEEDS_CONFIRMATION", "ALLOW", "NOT_APPLICABLE"]
Status = Literal["met", "excepted", "broken", "unknown", "met_if_applicable", "unjudged", "outage", "not_applicable"]

JUDGED: tuple[RuleKind, ...] = ("normative", "principle")
BINDING: tuple[Modality, ...] = ("MUST", "MUST_NOT")
BODIES: dict[str, RuleKind] = {"procedure": "procedural", "table": "definitional", "expression": "computational"}


def _upper(value: object) -> object:
    return "_".join(tidy(value).upper().replace("-", " ").split()) if isinstance(value, str) else value


def _word(value: object) -> object:
    """An id such as 42 is text too."""
    if isinstance(value, int | Decimal) and not isinstance(value, bool):
        return str(value)
    return value.strip() if isinstance(value, str) else value


def _source(value: object) -> object:
    """A bare number, truth value or list is an expression as well."""
    if isinstance(value, list):
        items = (json.dumps(item, ensure_ascii=False) if isinstance(item, str) else _source(item) for item in value)
        return f"[{', '.join(map(str, items))}]"
    return str(value).lower() if isinstance(value, int | float | Decimal) else _word(value)


def _day(value: object) -> object:
    try:
        return value if isinstance(value, date) else parse_date(str(value))
    except BadInput as error:
        raise ValueError(error.message) from None


def _several(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


Word = Annotated[str, Field(min_length=1, max_length=200), BeforeValidator(_word)]
Words = Annotated[tuple[Word, ...], BeforeValidator(_several)]
Prose = Annotated[str, Field(max_length=10_000), BeforeValidator(_word)]
Expression = Annotated[str, Field(min_length=1), BeforeValidator(_source)]
Name = Annotated[str, Field(max_length=100, pattern=r"^[^\W\d]\w*$"), AfterValidator(tidy)]
RuleId = Annotated[str, Field(min_length=1, max_length=100, pattern=r"^[^\x00-\x1f]+$"), BeforeValidator(_word)]
RuleDay = Annotated[date, BeforeValidator(_day)]
AnyCaseVerdict = Annotated[VerdictName, BeforeValidator(_upper)]


class Source(Model):
    """The clause that a rule carries out. Plain text, such as "就業規則 第38条", is read as `document`."""

    document: Prose
    clause: Prose = ""
    quote: Prose = ""

    @model_validator(mode="before")
    @classmethod
    def _plain(cls, value: Any) -> Any:
        return {"document": value} if isinstance(value, str) else value

    def __str__(self) -> str:
        return f"{self.document} {self.clause}".strip()


class Lookup(Model):
    inputs: list[Expression] = Field(min_length=1, max_length=20)
    outputs: list[Name] = Field(min_length=1, max_length=20)
    rows: list[Cells] = Field(min_length=1, max_length=2000, description="A test for each input, then each output.")
    otherwise: Cells | None = Field(None, description="The outputs when no row fits. Without it they are unknown.")


class Transition(Model):
    at: Words = Field(description="The states in which the event may happen.")
    event: Word
    to: Word
    when: Expression | None = None


class Procedure(Model):
    events: Expression = Field("events", description="The events so far, oldest first.")
    action: Expression | None = Field(None, description="The event that is now proposed, if it is not in that list.")
    start: Word
    transitions: list[Transition] = Field(min_length=1, max_length=500)
    must_reach: Words = Field((), description="If given, the last state must be one of these.")
    ignore: Words = Field((), description="Events that may happen at any time.")


class Example(Model):
    name: Prose = ""
    data: Data
    as_of: RuleDay | None = None
    verdict: AnyCaseVerdict
    status: Status | None = None
    missing: Words | None = None


class Rule(Model):
    id: RuleId = Field("", description="If omitted, it is made from the statement.")
    statement: Annotated[str, Field(min_length=1, max_length=10_000), BeforeValidator(_word)]
    kind: RuleKind = Field("normative", description="If omitted, it follows from the other fields.")
    modality: Annotated[Modality, BeforeValidator(_upper)] = "MUST"
    severity: Annotated[Severity, BeforeValidator(_upper)] = "MEDIUM"
    scope: dict[Word, Annotated[Words, Field(min_length=1)]] = {}
    applies_when: Expression | None = None
    let: dict[Name, Expression] = Field({}, description="Named values, which the other expressions may use.")
    table: Lookup | None = None
    procedure: Procedure | None = None
    expression: Expression | None = Field(None, description="True when the subject complies, whatever the modality.")
    exception: Expression | None = None
    valid_from: RuleDay | None = None
    valid_until: RuleDay | None = None
    reversible: StrictBool = Field(False, description="Whether the action may go ahead while the judge is out.")
    source: Source | None = None
    tags: Words = ()
    notes: Prose = ""
    examples: list[Example] = Field([], max_length=500)

    @model_validator(mode="before")
    @classmethod
    def _filled_in(cls, value: Any) -> Any:
        if isinstance(value, str):
            value = {"statement": value}
        if not isinstance(value, dict):
            return value
        given = {name: field for name, field in value.items() if field not in (None, "")}
        if isinstance(statement := given.get("statement"), str) and "id" not in given:
            given["id"] = f"R-{digest(exact.read(statement).strip().encode())[:8]}"
        kind = given.get("kind") or next((kind for body, kind in BODIES.items() if body in given), "normative")
        return given | {"kind": tidy(kind).strip().lower() if isinstance(kind, str) else kind}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for body, kind in BODIES.items():
            if self.kind == kind and getattr(self, body) is None:
                raise ValueError(f"a {kind} rule needs `{body}`")
            if self.kind in JUDGED and getattr(self, body) is not None:
                raise ValueError(f"a {self.kind} rule is judged from its statement: remove `{body}`, or `kind`")
        if self.table and not (self.expression or self.procedure) and self.modality not in ("MAY", "INFO"):
            raise ValueError("a table alone checks nothing: add an `expression` on its outputs, or make it INFO")
        if self.valid_from and self.valid_until and self.valid_until < self.valid_from:
            raise ValueError(f"valid_until {self.valid_until} is before valid_from {self.valid_from}")
        return self

    @property
    def binding(self) -> bool:
        return self.modality in BINDING
