"""Whether an LLM may judge answers."""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import Field

from konkyo.base.model import Model
from konkyo.contract.model_calls import Usage
from konkyo.contract.operation import Nothing, Operation

RESIT_AFTER = timedelta(days=7)
"""The model behind an id can change."""
LAPSES_AFTER = timedelta(days=30)


class Miss(Model):
    kind: str
    question: str
    how: Literal["wrong", "held_back", "no_reply"]


class Qualification(Model):
    """The result of one sitting of the qualifying exam."""

    model: str
    setup: str = Field(description="A digest of the address, the settings and the prompt that it was sat with.")
    time: datetime
    qualified: bool
    cases: int = Field(description="How many were put. The exam stops once it cannot be passed.")
    asserted: int
    misses: tuple[Miss, ...]

    @property
    def confidence(self) -> float:
        """The most that an answer of this model's is given: its precision here, by Laplace's rule."""
        return round((self.asserted - sum(each.how == "wrong" for each in self.misses) + 1) / (self.asserted + 2), 4)


class Standing(Model):
    model: str
    qualified: bool = Field(description="Whether it judges answers now.")
    result: Qualification | None = Field(description="Its latest, with the present settings.")
    problem: str | None = Field(
        None, description="Why it could not sit the exam just now, with the provider's message."
    )
    usage: Usage = Field(Usage(), description="What this sitting took.")
    cost: float | None = None

    def summary(self) -> str:
        role = "It judges and words answers." if self.qualified else "It words no answer, and never causes an Assert."
        if self.problem:
            return f"{self.model} could not sit the qualifying exam: {self.problem}"
        if self.result is None or self.result.qualified != self.qualified:
            return f"{self.model} has yet to sit the qualifying exam. {role} Run `konkyo llm check`."
        outcome = "passed" if self.qualified else "failed"
        return f"{self.model} {outcome} the qualifying exam on {self.result.time:%Y-%m-%d}. {role}"


class Standings(Model):
    models: list[Standing]


class LlmCheck(Model):
    only_if_due: bool = Field(False, description="Leave a model that has sat the exam in the last week.")


CHECK_LLM = Operation(
    "check_llm",
    "POST",
    "/api/v1/llm/check",
    ("admin",),
    LlmCheck,
    Standings,
    "Have each configured LLM sit the qualifying exam",
    background=True,
)
GET_LLM = Operation(
    "get_llm", "GET", "/api/v1/llm", ("edit", "audit"), Nothing, Standings, "See which configured LLMs have qualified"
)
