"""The harm done by a poor LLM that gets the made-up control cases right. Both models here are scripted.

python -m tests.benchmarks.agreeable [none|local]
"""

import runpy
import sys
import tempfile
from pathlib import Path

from tests.llm.agreeable import agreeable

from konkyo.contract.asking import ASK, Question
from konkyo.contract.knowledge import ADD_KNOWLEDGE
from konkyo.contract.shares import Share
from konkyo.ingest.uploads import collect
from konkyo.language.terms import terms
from konkyo.pipeline.config import Config
from konkyo.sdk.embedded import open_service
from tests.llm.provider import serving
from tests.support import shared

SCORER = runpy.run_path(str(shared("tools/score_exam.py")))


def first(case, passages):
    return passages[0]


def most_alike(case, passages):
    """The passage with the most of the question's terms, if that is a third of them."""
    asked = set(terms(case["question"]))
    count, text = max((len(asked.intersection(terms(text))), text) for text in passages)
    return text if 3 * count >= len(asked) else ""


def sit(exam, config):
    with tempfile.TemporaryDirectory() as data, open_service(Path(data), Config.checked(config)) as service:
        service.call(ADD_KNOWLEDGE, collect([exam / "knowledge"])[0])
        service.engine.warm()
        for question in SCORER["read_questions"](exam):
            answer = service.call(ASK, Question(text=question["text"]))
            yield SCORER["mark"](question, answer.model_dump(mode="json"), 0)


if __name__ == "__main__":
    models = {} if sys.argv[1:] == ["local"] else {"models": "none"}
    with serving() as provider:
        for name in ("handbook_en", "handbook_ja"):
            for label, choose in (("no LLM", None), ("agrees with any", first), ("goes by shared words", most_alike)):
                provider.model = agreeable(choose)
                marks = sit(shared(f"exams/{name}"), models | ({"llm": provider.endpoint()} if choose else {}))
                print(f"{name}, {label}: wrong", Share.among([not m.right for m in marks if m.decision == "assert"]))
