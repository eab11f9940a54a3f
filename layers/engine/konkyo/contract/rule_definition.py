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
from konkyo.base.model import Model, added
from konkyo.base.text import tidy
from konkyo.contract.audiences import Groups

Kind = Literal["number", "text", "boolean", "date", "duration", "list", "object"]
RuleKind = Literal["computational", "definitional", "procedural", "normative", "principle"]
Modality = Literal["MUST", "MUST_NOT", "SHOULD", "MAY", "INFO"]
Severity = Literal["CRITICAL", "HIGH", "MEDIUM", "LOW"]
VerdictName = Literal["DENY", "NEEDS_CONFIRMATION", "ALLOW", "NOT_APPLICABLE"]
Status = Literal[
    "met", "excepted", "broken", "unknown", "met_if_applicable", "unjudged", "unconfirmed", "outage", "not_applicable"
]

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


def _several(value: object) -> list[object] | tuple[object, ...]:
    return value if isinstance(value, list | tuple) else [value]


def _with_aliases(values: object) -> object:
    """From a list too, whose items are values or `value: aliases`."""
    named: dict[object, object] = {}
    for item in values if isinstance(values, list | tuple) else [values]:
        if isinstance(item, list):
            raise ValueError("write a value with its aliases as `value: [alias, alias]`")
        named |= item if isinstance(item, dict) else {item: ()}
    return {value: () if aliases is None else aliases for value, aliases in named.items()}


def _declaring(given: dict[str, Any]) -> dict[str, Any]:
    """A declaration is kept, dated and approved as a rule is, so it gets what every rule has."""
    declares, scope = given["declares"], given.get("scope")
    fact = declares.get("fact") if isinstance(declares, dict) else getattr(declares, "fact", None)
    places = (str(each) for values in scope.values() for each in _several(values)) if isinstance(scope, dict) else ()
    name = ":".join(("fact", *places, str(fact)))
    return {"id": name, "statement": str(fact), "kind": "definitional", "modality": "INFO"} | given


Word = Annotated[str, Field(min_length=1, max_length=200), BeforeValidator(_word)]
Words = Annotated[tuple[Word, ...], BeforeValidator(_several)]
Prose = Annotated[str, Field(max_length=10_000), BeforeValidator(_word)]
Expression = Annotated[str, Field(min_length=1), BeforeValidator(_source)]
Expressions = Annotated[tuple[Expression, ...], Field(max_length=10), BeforeValidator(_several)]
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


class Total(Model):
    """This claim together with the earlier ones that the rule applied to and that were allowed."""

    sum: Expression | None = Field(None, description="What each claim adds. If omitted, the claims are counted.")
    by: Expressions = Field((), description="What the claims have in common, such as the employee.")
    per: Literal["day", "week", "month", "quarter", "year"] | None = Field(None, description="If omitted: all time.")
    date: Expression | None = Field(None, description="The date that puts a claim in a period.")
    year_starts: int = Field(1, ge=1, le=12, description="The first month of the year, and so of its quarters.")
    claim: Expressions = Field(min_length=1, description="What identifies a claim. Checking it again replaces it.")

    @model_validator(mode="after")
    def _dated(self) -> Self:
        if (self.per is None) != (self.date is None):
            raise ValueError("give `per` and `date` together, as in per: month, date: spent_on")
        return self


class Declaration(Model):
    """What a fact may be."""

    fact: Word = Field(description="Its name. A field of an object, or of each item of a list, is trip.nights.")
    type: Literal["number", "text", "boolean", "date", "duration"] | None = None
    values: Annotated[dict[Word, Words], BeforeValidator(_with_aliases)] = Field(
        {}, max_length=5000, description="Each value, with its aliases."
    )
    open: StrictBool = Field(False, description="Any value will do, though nothing names it.")
    min: Word | None = Field(None, description="A number, a date, a duration, or today.")
    max: Word | None = None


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
    totals: dict[Name, Total] = added({}, max_length=10, description="Named sums and counts across claims.")
    declares: Declaration | None = added(None, description="If given, the rule checks nothing itself.")
    table: Lookup | None = None
    procedure: Procedure | None = None
    expression: Expression | None = Field(None, description="True when the subject complies, whatever the modality.")
    exception: Expression | None = None
    valid_from: RuleDay | None = None
    valid_until: RuleDay | None = None
    reversible: StrictBool = Field(False, description="Whether the action may go ahead while the judge is out.")
    source: Source | None = None
    audience: Annotated[Groups, BeforeValidator(_several)] = added(
        (), description="Only these groups may read it. It binds everyone."
    )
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
        if "declares" in given:
            given = _declaring(given)
        if isinstance(statement := given.get("statement"), str) and "id" not in given:
            given["id"] = f"R-{digest(exact.read(statement).strip().encode())[:8]}"
        kind = given.get("kind") or next((kind for body, kind in BODIES.items() if body in given), "normative")
        return given | {"kind": tidy(kind).strip().lower() if isinstance(kind, str) else kind}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.valid_from and self.valid_until and self.valid_until < self.valid_from:
            raise ValueError(f"valid_until {self.valid_until} is before valid_from {self.valid_from}")
        if self.declares:
            checking = (*BODIES, "applies_when", "exception", "let", "totals", "examples")
            if extra := next((field for field in checking if getattr(self, field)), None):
                raise ValueError(f"a declaration checks nothing: put `{extra}` in a rule of its own")
            if self.audience:
                raise ValueError("a declaration shows in the reasons of every rule, so it cannot have an audience")
            return self
        if self.totals and not self.expression:
            raise ValueError("a total alone checks nothing: add an `expression` on it")
        for body, kind in BODIES.items():
            if self.kind == kind and getattr(self, body) is None:
                raise ValueError(f"a {kind} rule needs `{body}`")
            if self.kind in JUDGED and getattr(self, body) is not None:
                raise ValueError(f"a {self.kind} rule is judged from its statement: remove `{body}`, or `kind`")
        if self.table and not (self.expression or self.procedure) and self.modality not in ("MAY", "INFO"):
            raise ValueError("a table alone checks nothing: add an `expression` on its outputs, or make it INFO")
        return self

    @property
    def binding(self) -> bool:
        return self.modality in BINDING
