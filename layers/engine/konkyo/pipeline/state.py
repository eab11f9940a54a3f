"""What travels from stage to stage. It is plain JSON, so the stages can run in different processes."""

from datetime import date, datetime
from typing import TypeVar

from pydantic import ConfigDict, JsonValue

from konkyo.answers.judgement import Judgement
from konkyo.answers.plan import Judged, Plan
from konkyo.base.canonical import fingerprint
from konkyo.base.model import Model, added
from konkyo.contract.asking import Decision
from konkyo.contract.audiences import Reader
from konkyo.contract.decisions import Genealogy, Versions
from konkyo.contract.delegates import OnBehalfOf
from konkyo.contract.traces import Failure, Input, Reply, Step
from konkyo.language.question import Asked
from konkyo.rules.judging import Findings
from konkyo.rules.verdicts import Ruling, Tally
from konkyo.sources.candidate import Candidate, Pool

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

    @property
    def is_about_today(self) -> bool:
        """Tools and the web say what holds now, not what held on the day of an `as_of`."""
        return self.day == self.time.date()


class Frozen(Model):
    input_hash: str
    versions: Versions


class Refusal(Model):
    rule_id: str
    description: str
    advice: str = added("")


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
    questions: tuple[Asked, ...] | None = None
    refusal: Refusal | None = None
    objection: str | None = None
    plan: Plan | None = None
    pools: tuple[Pool, ...] | None = None
    judged: tuple[Judged, ...] | None = None
    further: tuple[int, ...] | None = None
    """The questions that go round again, to the web."""
    merged: tuple[Judgement, ...] | None = None
    """One for each question."""
    whole: tuple[Candidate, ...] | None = None
    """Verbatim documents, each in place of the passage that was cited from it."""
    decision: Decision | None = None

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

    @property
    def candidates(self) -> dict[str, Candidate]:
        found = (*(each for pool in self.pools or () for each in pool.every), *(self.whole or ()))
        return {each.id: each for each in found}


def need(value: T | None) -> T:
    """The output of an earlier stage."""
    if value is None:
        raise RuntimeError("a stage ran before the one that it depends on")
    return value


def input_hash(given: Input) -> str:
    return fingerprint(given.model_dump(mode="json", exclude_none=True))
