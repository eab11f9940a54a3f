"""A question in two steps, for an agent that wants to read or adjust the intent before it is answered."""

from typing import Annotated, Literal

from pydantic import Field

from konkyo.base.model import Model, added
from konkyo.contract.asking import Answer, Question
from konkyo.contract.delegates import OnBehalfOf
from konkyo.contract.fields import Day, Id
from konkyo.contract.operation import Operation

TRANSLATION = "translation"
MAX_KEYWORDS = 64

Words = Annotated[str, Field(min_length=1, pattern=r"\S")]


class Utterance(Model):
    text: Annotated[str, Question.model_fields["text"]]


class Envelope(Model):
    goal: Words
    keywords: list[Words] = Field([], max_length=MAX_KEYWORDS, description="Any that the goal lacks are added to it.")
    task_type: Literal["qa"] = "qa"
    refused_by: str | None = Field(None, description="From translate: the taboo rule that matched. Run checks anew.")
    record_id: Id | None = Field(None, description="From translate: its audit record, which is erased with the run.")


class Errand(Model):
    envelope: Envelope
    as_of: Day | None = None
    on_behalf_of: OnBehalfOf | None = added(None)


TRANSLATE = Operation(
    "translate", "POST", "/api/v1/translate", ("ask",), Utterance, Envelope, "Turn a question into an intent envelope"
)
RUN = Operation("run", "POST", "/api/v1/run", ("ask",), Errand, Answer, "Answer an intent envelope", idempotent=True)
