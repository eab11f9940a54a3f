"""The harm done by a poor LLM, which sits the qualifying exam and then the others. Both models here are scripted.

python -m tests.benchmarks.agreeable [none|local]
"""

import sys

from konkyo.contract.qualifying import CHECK_LLM, LlmCheck
from tests.benchmarks.stored_replies import SCORER, ask, opened
from tests.llm.readers import agreeable, reading, word_matching
from tests.support import shared


def sit(exam, model):
    """Whether the model qualified, and each question's mark."""
    with opened(exam, model, models=sys.argv[1:] == ["local"]) as service:
        standings = service.call(CHECK_LLM, LlmCheck(only_if_due=True)).models
        questions = SCORER["read_questions"](shared(f"exams/{exam}"))
        marks = [SCORER["mark"](each, ask(service, each).model_dump(mode="json"), 0) for each in questions]
    return any(each.qualified for each in standings), marks


def wrong(marks, decision):
    return {each.id for each in marks if each.decision == decision and not each.right}


if __name__ == "__main__":
    for exam in ("handbook_en", "handbook_ja", "office"):
        alone = sit(exam, None)[1]
        print(
            f"{exam}, no LLM: {len(wrong(alone, 'assert'))} wrong assertions, {len(wrong(alone, 'hedge'))} wrong hedges"
        )
        for model in (agreeable, word_matching):
            qualified, marks = sit(exam, reading(model))
            added = len(wrong(marks, "assert") - wrong(alone, "assert"))
            print(
                model.__name__,
                f"{qualified=}, {added} more wrong assertions, {len(wrong(marks, 'hedge'))} wrong hedges",
            )
