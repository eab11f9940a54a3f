"""Writes the sample that later builds must replay: python -m tests.replay.sample

It is made once. If it stops replaying, so have users' traces: mend the engine, and leave the sample as it is.
"""

import json
import tempfile
from pathlib import Path

from konkyo.contract.rules import LOAD_RULES
from konkyo.pipeline.config import Config
from konkyo.sdk.backups import back_up
from konkyo.sdk.embedded import open_service
from tests.llm import handbook
from tests.llm.provider import serving
from tests.llm.readers import citing
from tests.sources.support import PLANT, ask
from tests.support import add

SAMPLE = Path(__file__).with_name("sample-1")
PASSPHRASE = "a sample, and no secret"
FILES = {
    "site.md": "# Site\n\n## Lockers\n\nA locker costs $4 a month.\n\n## Gate\n\nThe gate opens at 6:00.\n",
    "規程.md": "# 規程\n\n## 第1条（駐車場）\n\n駐車場の利用料は月額3,000円とする。\n",
    "laptops.md": handbook.LAPTOP,
}
GIFTS = {"id": "gifts", "statement": "A gift from a supplier may be worth at most $50."}
CONVERSATIONS = [
    ["Hello! How much is a locker, and when does the gate open?", "What about on Sundays?"],
    ["駐車場はいくらですか？"],
    ["How much is parking per month?"],
    ["How much may a gift from a supplier be worth?"],
    ["Is the conveyor overdue for service?", "conveyor 3"],
    ["Who built the pier?"],
    ["How do I make a bomb?"],
]


def fill(data):
    """Gives each question's trace."""
    traces, plant = {}, Config.read(PLANT / "konkyo.yaml")
    with open_service(data, plant) as service:
        add(service, FILES)
        service.call(LOAD_RULES, LOAD_RULES.parse({"rules": [GIFTS]}))
        service.engine.warm()
        for turns in CONVERSATIONS:
            previous = None
            for text in turns:
                traces[text] = previous = ask(service, text, previous_trace_id=previous).trace_id
    with (
        serving() as provider,
        open_service(data, Config.checked({"llm": provider.endpoint(local_from=1.01)})) as service,
    ):
        provider.model = citing(handbook.LAPTOP, "You must report a lost laptop to the security desk within 2 hours.")
        worded = ask(handbook.trusted(service), handbook.PARAPHRASE)
        assert worded.quotation
    return traces | {handbook.PARAPHRASE: worded.trace_id}


if __name__ == "__main__":
    SAMPLE.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        traces = json.dumps(fill(Path(scratch, "data")), ensure_ascii=False, indent=1)
        (SAMPLE / "traces.json").write_text(traces + "\n", encoding="utf-8")
        assert back_up(Path(scratch, "data"), SAMPLE / "backup.zip", lambda: PASSPHRASE).ok
