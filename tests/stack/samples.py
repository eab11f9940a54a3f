"""`make events` writes events/. A stage's sample is what the stage before it gave in a real run on the demo."""

import json
import re
import tempfile
from pathlib import Path

from konkyo.aws.envelope import enclose
from konkyo.aws.runner import DEADLINE_SECONDS
from konkyo.contract.asking import Question
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import Request, State
from konkyo.pipeline.step import advance
from konkyo.pipeline.table import FIRST
from konkyo.sdk.demo import load_demo
from konkyo.sdk.embedded import open_service
from tests.support import ROOT

EVENTS = ROOT / "events"
TRACE_ID = "019b76da-a800-7000-8000-000000000001"
NEVER = 4_102_444_800


def stage_events(engine):
    question = Question(text="What is the capital of Canada?")
    state = State(request=Request(trace_id=TRACE_ID, caller="sample", deadline=NEVER, input=question))
    pinned = re.compile("|".join(engine.register(subject).version() for subject in ("knowledge", "rules")))
    stage = FIRST
    while stage:
        envelope = enclose(state, stage, engine.store.blobs)
        # Pinned to the empty versions, which a new deployment has. Later stages find the passages in the state.
        changes = {"seconds": DEADLINE_SECONDS, "state": pinned.sub("", envelope.state)}
        yield stage.name, envelope.model_copy(update=changes).model_dump(mode="json")
        stage = advance(stage, state, Context(engine, state))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data, open_service(Path(data)) as service:
        load_demo(service.engine)
        for name, event in stage_events(service.engine):
            (EVENTS / f"{name}.json").write_text(json.dumps(event, indent=2, ensure_ascii=False) + "\n")
