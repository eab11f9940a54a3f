"""What waits for an owner, and what they do about it."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from konkyo.base.model import Model, added
from konkyo.contract.audiences import Audience, Groups
from konkyo.contract.entries import Passage
from konkyo.contract.evaluating import Subject
from konkyo.contract.fields import Day, Id
from konkyo.contract.knowledge import Change
from konkyo.contract.marks import Mark
from konkyo.contract.operation import Nothing, Operation

MAX_GROUPED = 2000
MAX_BYTES = 256 * 1024

Wording = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
AnswerId = Annotated[str, Field(pattern="^answer-[0-9a-f]{12}$")]


class QueueQuery(Model):
    since: Day | None = Field(None, description="If omitted, 29 days ago. At most 366 days are covered.")
    grouped: int = Field(200, ge=1, le=MAX_GROUPED, description="How many of the latest deferred questions to group.")


class Asked(Model):
    text: str
    count: int
    trace_id: str = Field(description="The latest.")
    follows: tuple[str, ...] = added((), description="The earlier questions that it leans on, oldest first.")


class Nearest(Model):
    """The file or rule that an answer rests on, or that came nearest to answering."""

    name: str
    audience: Audience = ()


class Group(Model):
    """Deferred questions that seem to ask the same thing."""

    count: int
    callers: int
    last_asked: str
    wordings: list[Asked] = Field(description="The five most frequent.")
    trace_ids: list[str]
    nearest: Nearest | None = added(None)


class Report(Model):
    """An answer or a Defer whose newest mark says that it is wrong."""

    question: str
    follows: tuple[str, ...] = added((), description="The earlier questions that it leans on, oldest first.")
    response: str
    decision: str
    confidence: float
    source_uri: str
    mark: Mark = Field(description="The reporter's. Without the audit role, `by` is empty if it is the asker.")
    nearest: Nearest | None = added(None)


class Unconfirmed(Model):
    """A check that ended in NEEDS_CONFIRMATION, and has not been overridden."""

    trace_id: str
    time: str
    caller: str = Field(description="Empty without the audit role, unless it is you.")
    subject: Subject
    reason: str
    missing: tuple[str, ...]
    unnamed: dict[str, str] = added({}, description="By fact, a value that no rule or declaration names.")


class HeldAnswer(Model):
    """An owner's answer, as it stands in the knowledge."""

    entry_id: str
    file: str
    question: str
    rewordings: list[str]
    answer: str
    source_uri: str
    audience: Audience
    unconfirmed_from: date | None = Field(description="From this day it is hedged, until it is confirmed or edited.")
    changed_files: tuple[str, ...]


class OutdatedRule(Model):
    """A rule whose source clause has been reworded or removed."""

    rule_id: str
    statement: str
    source: str
    unconfirmed_from: date


class AnswerQuery(Model):
    q: Wording | None = Field(None, description="Words that must all occur.")
    start: int = Field(0, ge=0, description="The `next` of the page before.")


class HeldAnswers(Model):
    answers: list[HeldAnswer]
    next: int | None


class AnswerIds(Model):
    entry_ids: list[AnswerId] = Field(min_length=1)


class Queue(Model):
    groups: list[Group] = Field(description="The 50 largest.")
    more_groups: int
    more_questions: bool = Field(description="Older deferred questions are waiting, and were not grouped.")
    reports: list[Report] = Field(description="The latest 50.")
    more_reports: bool
    cases: list[Unconfirmed] = Field(description="The latest 50.")
    more_cases: bool
    withheld: int = Field(description="Items that are for other owners are only counted.")
    recheck: str = added("", description="The knowledge's version, if a listed question was deferred under another.")
    outdated_answers: list[HeldAnswer] = Field([], description="The first 200.")
    outdated_rules: list[OutdatedRule] = Field([], description="The first 200.")


class Closing(Model):
    trace_ids: list[Id] = Field(min_length=1, max_length=MAX_GROUPED)


class Closed(Model):
    closed: int
    closure_id: str = added("", description="Give it to `review/reopen` to undo this.")


class Reopening(Model):
    closure_id: Id


class Reopened(Model):
    reopened: int


class NowAnswered(Model):
    """A deferred question that has left the queue, as today's knowledge asserts an answer."""

    text: str
    trace_ids: list[str]
    response: str
    source_uri: str
    closure_id: str


class Rechecked(Model):
    answered: list[NowAnswered]


class OwnersAnswer(Model):
    """Its text becomes knowledge: anyone in its audience can be shown it, and erasing a trace does not reach it."""

    question: Wording = Field(description="An earlier answer to the same question is replaced.")
    rewordings: list[Wording] = Field([], max_length=5, description="Other ways in which people ask it.")
    answer: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
    trace_ids: list[Id] = Field([], max_length=MAX_GROUPED, description="Those now asserted from it leave the queue.")
    audience: Groups | None = added(None, description="If omitted, that of the documents nearest to the traces.")
    replaces: AnswerId | Literal[""] | None = added(
        None, description='The answer that this revises, or "" for none. If omitted, one that the traces quote.'
    )
    correction: bool = added(False, description="For past days too, as it always is for one that the traces quote.")
    valid_from: Day | None = added(None)


class Retried(Model):
    text: str
    decision: str
    answered: bool = Field(description="It is asserted, from this answer.")


class Answered(Closed):
    entry_id: str
    change: Change
    retried: list[Retried] = Field(description="Up to 30 wordings, asked again without leaving traces.")
    contradicts: list[Passage] = Field([], description="What documents say otherwise. Revise them, or the answer.")


class LateAnswer(Model):
    """What an owner has answered to a question that was deferred."""

    trace_id: str
    on_behalf_of: str | None = Field(description="The id that a delegate gave.")
    question: str
    answer: str = Field(description="While it is unconfirmed, its last line says so.")
    source_uri: str
    time: str


class LateAnswers(Model):
    answers: list[LateAnswer] = Field(description="Those of the last 30 days, newest first.")


PATH = "/api/v1/review"

MY_ANSWERED = Operation(
    "answered",
    "GET",
    f"{PATH}/answered",
    ("ask",),
    Nothing,
    LateAnswers,
    "List your deferred questions that are answered",
)
REVIEW_QUEUE = Operation(
    "review_queue",
    "POST",
    f"{PATH}/queue",
    ("edit", "audit"),
    QueueQuery,
    Queue,
    "List deferred questions, reported answers and cases that need confirmation",
    background=True,
)
CLOSE_REVIEW = Operation(
    "close_review",
    "POST",
    f"{PATH}/close",
    ("edit",),
    Closing,
    Closed,
    "Take traces out of the review queue",
    background=True,
    max_bytes=MAX_BYTES,
)
REOPEN_REVIEW = Operation(
    "reopen_review", "POST", f"{PATH}/reopen", ("edit",), Reopening, Reopened, "Undo a closing", background=True
)
RECHECK_REVIEW = Operation(
    "recheck_review",
    "POST",
    f"{PATH}/recheck",
    ("edit",),
    QueueQuery,
    Rechecked,
    "Ask the listed deferred questions again, and close those that are now asserted",
    background=True,
)
LIST_ANSWERS = Operation(
    "list_answers",
    "GET",
    f"{PATH}/answers",
    ("edit", "audit"),
    AnswerQuery,
    HeldAnswers,
    "List or search owners' answers",
)
CONFIRM_ANSWERS = Operation(
    "confirm_answers",
    "POST",
    f"{PATH}/answers/confirm",
    ("edit",),
    AnswerIds,
    Change,
    "Say that answers still hold, though documents have changed",
    background=True,
)
ANSWER_QUESTION = Operation(
    "answer_question",
    "POST",
    f"{PATH}/answers",
    ("edit",),
    OwnersAnswer,
    Answered,
    "Publish your answer to a question as knowledge",
    background=True,
    max_bytes=MAX_BYTES,
)
