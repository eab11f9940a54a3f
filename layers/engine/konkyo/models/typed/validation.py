"""What a reply must be before anything is done with it. One flaw spoils the whole reply."""

from collections.abc import Collection
from typing import Any

from konkyo.contract.model_calls import Faulted
from konkyo.contract.typed_questions import (
    Choice,
    Inquiry,
    Noul,
    NoulAnswer,
    Score,
    TypedAnswer,
    answer_from,
    expected_level,
)

SUM_TOLERANCE = 0.02
_ROUNDING = 1e-9


def distribution(given: object, keys: Collection[str]) -> dict[str, float]:
    odds = {key: _probability(value) for key, value in exactly(given, keys).items()}
    if abs(sum(odds.values()) - 1) > SUM_TOLERANCE + _ROUNDING:
        raise Faulted("invalid", f"the probabilities {[odds[key] for key in keys]} do not add up to 1")
    return odds


def exactly(given: object, keys: Collection[str]) -> dict[str, Any]:
    if not isinstance(given, dict) or given.keys() != set(keys):
        raise Faulted("invalid", "the reply does not have exactly the keys that were offered")
    return given


def answers(inquiry: Inquiry, given: object) -> dict[str, TypedAnswer]:
    """From the `answers` of a reply in TypeSafe's format."""
    named = exactly(given, inquiry.questions)
    return {name: _answer(question, named[name]) for name, question in inquiry.questions.items()}


def _answer(question: Noul | Choice | Score, given: object) -> TypedAnswer:
    if not isinstance(given, dict) or given.get("type") != question.type:
        raise Faulted("invalid", f"a {question.type} question got another type of answer")
    if isinstance(question, Noul):
        return NoulAnswer(noul=_probability(given.get("noul")))
    odds = distribution(given.get("probabilities"), question.options)
    kept: dict[str, object] = {"confidence": _probability(given.get("confidence"))}
    if isinstance(question, Choice):
        kept["choice"] = choice = given.get("choice")
        if not isinstance(choice, str) or odds.get(choice) != max(odds.values()):
            raise Faulted("invalid", f"the choice is not the most probable of {list(odds.values())}")
    else:
        expected, slack = expected_level(odds), SUM_TOLERANCE * len(odds)
        if not expected - slack <= _number(given.get("score")) <= expected + slack:
            raise Faulted("invalid", f"the score is not the expected level of {list(odds.values())}")
    return answer_from(question, odds).model_copy(update=kept)


def _probability(value: object) -> float:
    if not 0 <= (number := _number(value)) <= 1:
        raise Faulted("invalid", f"the probability {number!s:.20} is not between 0 and 1")
    return float(number)


def _number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise Faulted("invalid", "the reply has something else in place of a number")
    return value
