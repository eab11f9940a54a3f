"""Typed decisions from the local entailment model: does the state bear out each option, deny it, or neither?"""

import math
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from konkyo.base.errors import KonkyoError
from konkyo.base.text import language_of
from konkyo.contract.model_calls import Fault, Faulted
from konkyo.contract.typed_questions import (
    INSUFFICIENT,
    NONE,
    STANCES,
    Choice,
    Decisions,
    Inquiry,
    Noul,
    Score,
    answer_from,
    as_text,
)

NAME = "local"
MAX_READINGS = 128
"""Each is one run of the model."""
STEP = 8
_ABOUT = {"en": "This is about {}.", "ja": "これは{}に関する内容です。"}
_LONGEST_LABEL = {"en": 24, "ja": 8}

Entail = Callable[[Sequence[tuple[str, str]]], list[tuple[float, float] | None]]
"""For each premise and hypothesis: the log-odds of entailment and contradiction, against neither. None if too long."""


class _Reading(NamedTuple):
    supported: float
    contradicted: float
    insufficient: float


class LocalDecider:
    def __init__(self, entail: Entail | None) -> None:
        self._entail = entail

    def __call__(self, inquiry: Inquiry, deadline: float) -> Decisions:
        try:
            claims = {name: _claims(question) for name, question in inquiry.questions.items()}
            wanted = list(dict.fromkeys(claim for each in claims.values() for claim in each.values()))
            readings = dict(zip(wanted, self._read(_prose(inquiry.state), wanted, deadline), strict=True))
        except Faulted as error:
            return Decisions(model=NAME, fault=error.fault)
        except KonkyoError as error:
            return Decisions(model=NAME, fault=Fault(kind="unavailable", detail=error.message))
        answers = {
            name: answer_from(question, _odds(question, {key: readings[claim] for key, claim in claims[name].items()}))
            for name, question in inquiry.questions.items()
        }
        return Decisions(model=NAME, answers=answers)

    def _read(self, state: str, claims: list[str], deadline: float) -> list[_Reading]:
        if self._entail is None:
            raise Faulted("unconfigured", "the engine is running without its local models")
        if len(claims) > MAX_READINGS:
            raise Faulted("too_large", f"the local model weighs at most {MAX_READINGS} options in one request")
        readings = []
        for start in range(0, len(claims), STEP):
            if time.time() > deadline:
                raise Faulted("too_large", "the local model could not weigh so many options in the time allowed")
            for logits in self._entail([(state, claim) for claim in claims[start : start + STEP]]):
                # What was cut off might say the opposite of the rest.
                if logits is None:
                    raise Faulted("too_large", "the state and one option are too long for the local model to read")
                weights = (*map(math.exp, logits), 1.0)
                readings.append(_Reading(*(weight / sum(weights) for weight in weights)))
        return readings


def _claims(question: Noul | Choice | Score) -> dict[str, str]:
    """The statements to test: one under "" if the question is about a single claim, or else one for each option."""
    instructions = as_text(question.instructions)
    if isinstance(question, Noul) or question.options.keys() == STANCES.keys():
        if not (claim := as_text(question.options.get("true")) or instructions).strip():
            raise Faulted("unsuitable", "the local model needs instructions that state what is to be judged")
        return {"": claim}
    return {
        name: _statement(as_text(description) or name.replace("_", " "))
        for name, description in question.options.items()
        if name not in (NONE, INSUFFICIENT) or len(question.options) == 1
    }


def _statement(option: str) -> str:
    language = language_of(option)
    return _ABOUT[language].format(option) if len(option) <= _LONGEST_LABEL[language] else option


def _odds(question: Noul | Choice | Score, readings: dict[str, _Reading]) -> dict[str, float]:
    if isinstance(question, Noul):
        # A state that says nothing either way gives one half, not a no.
        true = readings[""].supported + readings[""].insufficient / 2
        return {"true": true, "false": 1 - true}
    if "" in readings:
        return readings[""]._asdict()
    # Each option's odds of being borne out. The way out has even odds, so it wins unless another is likelier than not.
    weights = {name: each.supported / (each.contradicted + each.insufficient) for name, each in readings.items()}
    weights = dict.fromkeys(question.options, 1.0) | weights
    return {name: weight / sum(weights.values()) for name, weight in weights.items()}


def _prose(state: object) -> str:
    """The model was trained on sentences, and reads "name: value" better than JSON."""
    if isinstance(state, dict):
        return "\n".join(f"{name}: {_prose(value)}" for name, value in state.items())
    return " ".join(map(_prose, state)) if isinstance(state, list) else str(state)
