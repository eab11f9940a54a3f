"""The three kinds of question, and their answers."""

import json
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, PlainSerializer

from konkyo.base import exact
from konkyo.base.model import Model
from konkyo.contract.model_calls import Called

MAX_QUESTIONS = 64
MAX_OPTIONS = 64

INSUFFICIENT = "insufficient"
NONE = "none_of_these"
STANCES = {
    "supported": "The state shows that it is true.",
    "contradicted": "The state shows that it is false.",
    INSUFFICIENT: "The state does not settle it.",
}

Content = Annotated[
    str | dict[str, Any] | list[Any], AfterValidator(exact.read), PlainSerializer(exact.write, when_used="json")
]
Name = Annotated[str, Field(min_length=1, max_length=200)]


class Sides(Model):
    true: Content | None = None
    false: Content | None = None


class Noul(Model):
    """Is it true?"""

    type: Literal["noul"] = "noul"
    instructions: Content | None = None
    criteria: Sides | None = None

    @property
    def options(self) -> dict[str, Content | None]:
        return dict(self.criteria or Sides())


class Choice(Model):
    """Which one?"""

    type: Literal["choice"] = "choice"
    instructions: Content | None = None
    criteria: dict[Name, Content | None] = Field(min_length=1, max_length=MAX_OPTIONS)

    @property
    def options(self) -> dict[str, Content | None]:
        return self.criteria


class Score(Model):
    """Which level, from 0 up?"""

    type: Literal["score"] = "score"
    instructions: Content | None = None
    criteria: list[Content] = Field(min_length=1, max_length=MAX_OPTIONS)

    @property
    def options(self) -> dict[str, Content | None]:
        return {str(level): text for level, text in enumerate(self.criteria)}


class NoulAnswer(Model):
    type: Literal["noul"] = "noul"
    noul: float

    @property
    def probabilities(self) -> dict[str, float]:
        return {"true": self.noul, "false": 1 - self.noul}


class ChoiceAnswer(Model):
    type: Literal["choice"] = "choice"
    choice: str
    confidence: float
    probabilities: dict[str, float]


class ScoreAnswer(Model):
    type: Literal["score"] = "score"
    score: float
    confidence: float
    legend: dict[str, Content | None]
    probabilities: dict[str, float]


TypedQuestion = Annotated[Noul | Choice | Score, Field(discriminator="type")]
TypedAnswer = Annotated[NoulAnswer | ChoiceAnswer | ScoreAnswer, Field(discriminator="type")]


class Inquiry(Model):
    state: Content
    questions: dict[Name, TypedQuestion] = Field(min_length=1, max_length=MAX_QUESTIONS)


class Decisions(Called):
    """Either every question has a sound answer, or there is a fault and none has."""

    answers: dict[str, TypedAnswer] = {}


Decide = Callable[[Inquiry], Decisions]
"""It does not raise: a failure is a `fault`, so that it can be recorded and replayed."""


def stance(claim: str) -> Choice:
    """Whether the state bears a claim out. Saying nothing of it is kept apart from contradicting it."""
    return Choice(instructions=claim, criteria=dict(STANCES))


def answer_from(question: Noul | Choice | Score, odds: Mapping[str, float]) -> NoulAnswer | ChoiceAnswer | ScoreAnswer:
    """The answer that a distribution over `question.options` stands for."""
    probabilities = {name: round(odds[name], 6) for name in question.options}
    best = max(probabilities, key=probabilities.__getitem__)
    if isinstance(question, Noul):
        return NoulAnswer(noul=probabilities["true"])
    if isinstance(question, Choice):
        return ChoiceAnswer(choice=best, confidence=probabilities[best], probabilities=probabilities)
    return ScoreAnswer(
        score=round(expected_level(probabilities), 6),
        confidence=probabilities[best],
        legend=question.options,
        probabilities=probabilities,
    )


def expected_level(probabilities: Mapping[str, float]) -> float:
    return sum(int(level) * share for level, share in probabilities.items()) / sum(probabilities.values())


def as_text(content: Content | None) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    return json.dumps(exact.write(content), ensure_ascii=False)
