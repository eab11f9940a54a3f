"""What travels from stage to stage. It is plain JSON, so the stages can run in different processes."""

from datetime import date, datetime
from typing import TypeVar

from pydantic import ConfigDict, JsonValue

from konkyo.answers.gather import Gathered
from konkyo.answers.intent import Intent
from konkyo.answers.judge import Judged
from konkyo.answers.llm.outcome import Review
from konkyo.answers.merge import Merged
from konkyo.answers.plan import Plan
from konkyo.base.canonical import fingerprint
from konkyo.base.model import Model, added
from konkyo.contract.asking import Decision
from konkyo.contract.audiences import Reader
from konkyo.contract.decisions import Genealogy, Versions
from konkyo.contract.delegates import OnBehalfOf
from konkyo.contract.rule_definition import Kind
from konkyo.contract.traces import Failure, Input, Reply, Step
from konkyo.rules.judging import Findings
from konkyo.rules.verdicts import Ruling, Tally
from konkyo.sources.tools.consulting import Consulted
from konkyo.sources.tools.offers import Offer

T = TypeVar("T")


class Request(Model):
    """The trace id is made before the first stage, so that a run which never starts can still be recorded."""

    trace_id: str
    caller: str
    on_behalf_of: OnBehalfOf | None = added(None)
    groups: tuple[str, ...] = added(())
    """Those of whoever is asking, sorted."""
    reads_all: bool = added(False)
    """No audience shuts them out."""
    books: bool = added(False)
    """The caller's allowed checks count towards totals."""
    marker: str | None = None
    """Set when the caller named the request, so that a repeat finds the first outcome."""
    deadline: float
    """In seconds since the epoch."""
    input: Input

    @property
    def reader(self) -> Reader:
        return Reader(groups=self.groups, everything=self.reads_all)


class Received(Model):
    time: datetime
    day: date
    """The day whose entries and rules count."""


class Frozen(Model):
    input_hash: str
    versions: Versions


class Refusal(Model):
    rule_id: str
    description: str


class Selection(Model):
    """The rules themselves follow from the pinned version, the scope and the day, so they need not travel."""

    rules: int
    unused_scope: tuple[str, ...]


class State(Model):
    model_config = ConfigDict(frozen=False)

    request: Request
    steps: list[Step] = []
    observations: dict[str, JsonValue] = {}
    failure: Failure | None = None

    received: Received | None = None
    frozen: Frozen | None = None
    intent: Intent | None = None
    borrowed: bool | None = None
    """Set if the intent has words of an earlier question. Those must go when it is erased, so no record keeps them."""
    refusal: Refusal | None = None
    objection: str | None = None
    plan: Plan | None = None
    suggested: tuple[str, ...] | None = None
    """An LLM's keywords."""
    gathered: Gathered | None = None
    judged: Judged | None = None
    review: Review | None = None
    merged: Merged | None = None
    decision: Decision | None = None

    consulted: Consulted | None = None
    offer: Offer | None = None
    searched: bool | None = None
    taken: Offer | None = None

    typed: dict[str, Kind | None] | None = None
    selection: Selection | None = None
    findings: Findings | None = None
    validated: Findings | None = None
    tally: Tally | None = None
    ruling: Ruling | None = None

    genealogy: Genealogy | None = None
    reply: Reply | None = None
    released: bool | None = None
    """False if another delivery of the same request was recorded first: its outcome is the one to give.

    Also if a check lost a race for a total. Nothing is then recorded, and it is run again.
    """


def need(value: T | None) -> T:
    """The output of an earlier stage."""
    if value is None:
        raise RuntimeError("a stage ran before the one that it depends on")
    return value


def input_hash(given: Input) -> str:
    return fingerprint(given.model_dump(mode="json", exclude_none=True))
