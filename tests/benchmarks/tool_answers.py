"""How often a tool's answer is right, on model-labelled questions to the plant's server and a lending library's.

python -m tests.benchmarks.tool_answers [FILE]

A right response holds the row's `says`. Where that is empty, the tools cannot answer.
"""

import csv
import sys
import tempfile
from pathlib import Path

from konkyo.contract.shares import Share
from konkyo.pipeline.config import Config
from tests.sources.support import LENDING, PLANT, ask, configured, kind
from tests.support import observed


def marks(path):
    """For each question: its row, the decision, and whether the response is right."""
    for row, answer, _ in answers(path):
        yield row, kind(answer), bool(row["says"]) and row["says"] in answer.generated_response


def answers(path):
    """For each question: its row, the answer, and the judgements behind it."""
    plant = Config.read(PLANT / "konkyo.yaml")
    config = {"mcp_servers": {**plant.mcp_servers, "library": LENDING}, "glossary": plant.glossary}
    with tempfile.TemporaryDirectory() as data, configured(Path(data), **config) as service:
        service.engine.warm()
        for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t"):
            answer = ask(service, row["question"])
            yield row, answer, observed(service, answer, "judgement")


if __name__ == "__main__":
    found = list(marks(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_suffix(".tsv")))
    for row, decision, right in found:
        if decision == "assert" and not right:
            print("Wrongly asserted:", row["question"])
    print("Asserted, of the answerable:", Share.among([d == "assert" and ok for row, d, ok in found if row["says"]]))
    for wanted in ("assert", "hedge"):
        print(f"Right, of each {wanted}:", Share.among([right for _, decision, right in found if decision == wanted]))
