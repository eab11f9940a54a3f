"""Past requests, as they were recorded."""

from typing import Annotated, Self

from pydantic import AwareDatetime, Field, JsonValue

from konkyo.base.model import Model, added
from konkyo.base.record import Record
from konkyo.contract.asking import Answer, Question
from konkyo.contract.delegates import OnBehalfOf
from konkyo.contract.evaluating import Subject, Verdict
from konkyo.contract.fields import Day, Id
from konkyo.contract.operation import Operation

Input = Question | Subject
Reply = Answer | Verdict

ON_BEHALF_OF = "on_behalf_of"
"""The part of a payload that names whom a delegate asked for. Like the caller, a receipt leaves it shut."""
TRACE_TYPES = ("answer", "verdict", "failure")


class Failure(Model):
    stage: str
    status: int
    message: str


class Exchange(Model):
    """What was put in and what was given out: the part of a payload that a receipt opens."""

    input: Input
    reply: Reply | None = None
    failure: Failure | None = None


class Step(Model):
    stage: str
    name: str
    ms: float


class TracedStep(Step):
    output: dict[str, JsonValue]


class Override(Model):
    verdict: str
    reason: str
    by: str
    time: str


class TraceSummary(Model):
    trace_id: str
    time: str
    type: str
    outcome: str = Field(description="The decision or verdict; or failure, erased, or altered.")
    caller: str = ""
    on_behalf_of: str | None = added(None, description="The id that a delegate gave.")
    text: str = ""
    follows: tuple[str, ...] = added((), description="The earlier questions that it leans on, oldest first.")
    response: str = added("", description="The response or the verdict's reason, cut at 3,000 characters.")
    source: str = added("", description="What an Assert or a Hedge rests on.")
    confidence: float | None = None
    override: Override | None = Field(None, description="The newest, if a person has overridden the verdict.")


class TraceQuery(Model):
    limit: Annotated[int, Field(ge=1, le=200)] = 50
    before: Id | None = Field(None, description="The `next` of the page before.")
    caller: Annotated[str, Field(min_length=1, max_length=64)] | None = None
    outcome: Annotated[str, Field(max_length=64)] | None = Field(None, description="Such as defer or DENY.")
    q: Annotated[str, Field(max_length=500)] | None = Field(
        None, description="Words that must all be in the request, the questions that it follows, or its response."
    )
    start: AwareDatetime | Day | None = Field(None, description="A moment, or a day in the store's time zone.")
    end: AwareDatetime | Day | None = Field(None, description="The first moment after the period, or its last day.")


class TracePage(Model):
    traces: list[TraceSummary]
    next: str | None = Field(description="With a filter, a page may be short or empty and still have a next.")


class TraceId(Model):
    trace_id: Id


class Link(Model):
    """The fields of a record that its hash covers."""

    format: int
    shard: int
    seq: int
    prev: str
    time: str
    type: str
    id: str
    commitment: str

    @classmethod
    def of(cls, record: Record) -> Self:
        return cls.model_validate(record._asdict(), extra="ignore")

    def as_record(self) -> Record:
        return Record(**self.model_dump(exclude={"hash"}), hash="")


class ChainPlace(Link):
    hash: str


class Trace(Exchange):
    trace_id: str
    caller: str
    on_behalf_of: OnBehalfOf | None = added(None)
    record: ChainPlace
    stages: list[TracedStep]
    observations: dict[str, JsonValue]
    withheld: bool = added(False, description="Outputs and observations are left out: some of them are for others.")


LIST_TRACES = Operation(
    "list_traces", "GET", "/api/v1/traces", ("ask", "audit"), TraceQuery, TracePage, "List traces, newest first"
)
GET_TRACE = Operation(
    "get_trace", "GET", "/api/v1/traces/{trace_id}", ("ask", "audit"), TraceId, Trace, "Read one trace in full"
)
