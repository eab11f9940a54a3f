"""How often a question about documents sets off a tool of the plant example, which can answer none of them.

python -m tests.benchmarks.tool_choice
"""

import json
import tempfile
from pathlib import Path

from konkyo.models.settings import ModelSettings
from konkyo.pipeline.config import Config
from konkyo.sdk.embedded import open_service
from tests.sources.support import PLANT, ask
from tests.support import shared

if __name__ == "__main__":
    config = Config.read(PLANT / "konkyo.yaml").model_copy(update={"models": ModelSettings.none()})
    with tempfile.TemporaryDirectory() as data, open_service(Path(data), config) as service:
        for exam in ("handbook_en", "handbook_ja"):
            lines = shared(f"exams/{exam}/questions.jsonl").read_text().splitlines()
            answers = [ask(service, json.loads(line)["text"]) for line in lines]
            called = sum(bool(answer.tool_calls) for answer in answers)
            answered = sum(answer.decision.decision_type in ("assert", "hedge") for answer in answers)
            print(f"{exam}: of {len(lines)} questions, {called} caused a call and {answered} got a tool's answer")
