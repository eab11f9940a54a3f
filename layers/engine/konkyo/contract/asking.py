"""A question and its answer."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue

from konkyo.base.errors import BadInput
from konkyo.base.model import Model, added
from konkyo.base.text import tidy
from konkyo.contract.decisions import Decided
from konkyo.contract.delegates import OnBehalfOf
from konkyo.contract.fields import Day, Id
from konkyo.contract.operation import Operation

MAX_QUESTION_CHARS = 2000

DecisionType = Literal["assert", "hedge", "ask", "refuse", "defer"]
Origin = Literal["knowledge", "rule", "tool", "web"]


def check_length(text: str) -> None:
    """One character can stand for as many as eighteen. This is no validator, as recorded questions must still open."""
    if len(tidy(text)) > MAX_QUESTION_CHARS:
        raise BadInput(f"text: it has over {MAX_QUESTION_CHARS:,} characters once its ligatures are spelt out")


class Question(Model):
    text: Annotated[str, Field(min_length=1, max_length=MAX_QUESTION_CHARS, pattern=r"\S")]
    as_of: Day | None = Field(None, description="Answer from the entries that are valid on this day.")
    previous_trace_id: Id | None = Field(None, description="The answer that this text replies to or follows up.")
    on_behalf_of: OnBehalfOf | None = added(None)


class Decision(Model):
    decision_type: DecisionType
    confidence: float = Field(description="The estimated probability that the response rightly answers the question.")
    missing: str | None = Field(None, description="On Ask: the fact that the answer depends on.")
    choices: tuple[str, ...] = added((), description="On Ask: the replies that it expects, if it knows them.")
    rule_id: str | None = Field(None, description="On Refuse: the taboo rule that matched.")
    calibration: Literal["default", "own", "stale"] = Field(
        "default",
        description="Whose labels the confidence was fitted to. Stale: for other models, so nothing is asserted.",
    )

    @property
    def percent(self) -> int:
        """Rounded down, so that 0.996 does not read as certainty, nor 0.799 as enough to assert."""
        return int(round(self.confidence * 100, 6))


class Evidence(Model):
    id: str
    source: Origin = "knowledge"
    score: float
    content: str
    source_uri: str
    headings: tuple[str, ...]
    position: str


class ToolCall(Model):
    server: str
    tool: str
    arguments: dict[str, JsonValue]
    result: JsonValue
    error: str | None


class Answer(Decided):
    decision: Decision
    generated_response: str
    quotation: str | None = Field(
        None,
        exclude_if=lambda text: text is None,
        description="If an LLM worded the response: the verbatim text behind it.",
    )
    warnings: tuple[str, ...] = added((), description="That the configured LLM failed, or has not qualified.")
    understood: tuple[str, ...] = added((), description="The questions in the message, as they were taken.")
    follows: str | None = added(None, description="The trace whose question they were taken to follow up, if any.")
    evidence: list[Evidence] = Field(description="The first item is the one the response rests on. On Defer: leads.")
    tool_calls: list[ToolCall] = Field([], description="Exactly the calls that this question caused, in order.")
    verbatim: bool = Field(False, description="The response is content that may only be shown whole and unchanged.")


ASK = Operation("ask", "POST", "/api/v1/ask", ("ask",), Question, Answer, "Answer a question", idempotent=True)
