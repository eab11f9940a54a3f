"""Many real traces to replay, and a change to the knowledge behind them."""

import json

from konkyo.contract.asking import ASK, Question
from konkyo.contract.knowledge import ADD_KNOWLEDGE, File, Upload
from konkyo.ingest.uploads import collect
from tests.support import ROOT

BASES = ROOT / "fitting/bases"
LOADED = ("agency_en", "startup_ja")


def record(service, count):
    """Load two handbooks and ask distinct questions, theirs first. Every tenth is a follow-up."""
    upload, _ = collect(BASES / name / "knowledge" for name in LOADED)
    service.call(ADD_KNOWLEDGE, upload)
    asked = {path.parent.name: path.read_text().splitlines() for path in sorted(BASES.glob("*/questions.jsonl"))}
    lines = [line for pair in zip(*map(asked.get, LOADED), strict=False) for line in pair]
    lines += [line for each in asked.values() for line in each]
    answers = []
    for number, text in enumerate(list(dict.fromkeys(json.loads(line)["text"] for line in lines))[:count]):
        previous = answers[-1].trace_id if number % 10 == 9 else None
        answers.append(service.call(ASK, Question(text=text, previous_trace_id=previous)))
    return upload, answers


def renumbered(upload):
    """The same files with every 1 turned into a 2."""
    return Upload(files=[File(**dict(file) | {"data": file.data.replace(b"1", b"2")}) for file in upload.files])
