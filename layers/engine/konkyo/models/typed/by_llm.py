"""Typed decisions from an LLM, which states a probability for each option."""

from typing import Any

from konkyo.base.model import Model
from konkyo.contract.model_calls import Fault, Faulted
from konkyo.contract.typed_questions import Decisions, Inquiry, TypedAnswer, answer_from, as_text
from konkyo.models.llm.client import Llm, shaped
from konkyo.models.llm.prompts import Prompt
from konkyo.models.typed.validation import distribution

MAX_PROBABILITIES = 240
"""About what 2,048 tokens of reply can hold."""

TASK = """
You are a calibrated classifier. Answer each of the `questions` about the `state`, each one by itself and from the
state alone. A question's `asks` and `options` say what is to be judged. For each question give its `id`, and the
`probabilities` of its options in their order: one number an option, the probability that it is the right one. They
add up to 1.
"""


class Odds(Model):
    id: str
    probabilities: list[float]


class Classified(Model):
    answers: list[Odds]


class LlmDecider:
    def __init__(self, llm: Llm) -> None:
        self._llm = llm

    def __call__(self, inquiry: Inquiry, deadline: float) -> Decisions:
        # The caller's names for the questions are left out, since a model would read them as instructions.
        asked = {f"q{number}": pair for number, pair in enumerate(inquiry.questions.items(), 1)}
        if sum(len(question.options) for question in inquiry.questions.values()) > MAX_PROBABILITIES:
            fault = Fault(kind="too_large", detail=f"an LLM is asked about at most {MAX_PROBABILITIES} options at once")
            return Decisions(model=self._llm.endpoint.id, fault=fault)
        shown = {
            key: {
                "asks": as_text(question.instructions),
                "options": [f"{name}: {as_text(text)}".removesuffix(": ") for name, text in question.options.items()],
            }
            for key, (_, question) in asked.items()
        }

        def read(reply: Any) -> dict[str, TypedAnswer]:
            given = sorted((each.id, each.probabilities) for each in shaped(Classified)(reply).answers)
            wanted = sorted((key, len(question.options)) for key, (_, question) in asked.items())
            if [(key, len(shares)) for key, shares in given] != wanted:
                raise Faulted("invalid", "the reply does not have one probability for each option that was offered")
            odds = {key: dict(zip(asked[key][1].options, shares, strict=True)) for key, shares in given}
            return {
                name: answer_from(question, distribution(odds[key], question.options))
                for key, (name, question) in asked.items()
            }

        data = {"state": inquiry.model_dump(mode="json")["state"], "questions": shown}
        answers, called = self._llm.generate(Prompt.about(TASK, data, Classified.model_json_schema()), deadline, read)
        return Decisions(**dict(called), answers=answers or {})
