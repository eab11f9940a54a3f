"""Typed decisions from an LLM, which states a probability for each option."""

from collections.abc import Mapping
from typing import Any

from konkyo.contract.model_calls import Fault
from konkyo.contract.typed_questions import Decisions, Inquiry, TypedAnswer, answer_from, as_text
from konkyo.models.llm.client import Llm
from konkyo.models.llm.prompts import Prompt
from konkyo.models.typed.validation import distribution, exactly

MAX_PROBABILITIES = 240
"""About what 2,048 tokens of reply can hold."""

TASK = """
You are a calibrated classifier. Answer each of the `questions` about the `state`, each one by itself and from the
state alone. A question's `asks` and `options` say what is to be judged. Give every option the probability that it
is the right one. The probabilities of one question add up to 1.
"""


class LlmDecider:
    def __init__(self, llm: Llm) -> None:
        self._llm = llm

    def __call__(self, inquiry: Inquiry, deadline: float) -> Decisions:
        # The caller's names stay out of the schema, which providers cache and which models read as instructions.
        asked = {f"q{number}": pair for number, pair in enumerate(inquiry.questions.items(), 1)}
        options = {
            key: {f"o{number}": name for number, name in enumerate(question.options, 1)}
            for key, (_, question) in asked.items()
        }
        if sum(map(len, options.values())) > MAX_PROBABILITIES:
            fault = Fault(kind="too_large", detail=f"an LLM is asked about at most {MAX_PROBABILITIES} options at once")
            return Decisions(model=self._llm.endpoint.id, fault=fault)
        shown = {
            key: {
                "asks": as_text(question.instructions),
                "options": {
                    short: f"{name}: {as_text(question.options[name])}".removesuffix(": ")
                    for short, name in options[key].items()
                },
            }
            for key, (_, question) in asked.items()
        }
        schema = _object({key: _object({short: {"type": "number"} for short in each}) for key, each in options.items()})

        def read(reply: Any) -> dict[str, TypedAnswer]:
            odds = {key: distribution(given, options[key]) for key, given in exactly(reply, asked).items()}
            return {
                name: answer_from(question, {options[key][short]: share for short, share in odds[key].items()})
                for key, (name, question) in asked.items()
            }

        data = {"state": inquiry.model_dump(mode="json")["state"], "questions": shown}
        answers, called = self._llm.generate(Prompt.about(TASK, data, schema), deadline, read)
        return Decisions(**dict(called), answers=answers or {})


def _object(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
