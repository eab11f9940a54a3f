"""A stored sample, made with models, a tool and an LLM, replays exactly whatever a later build changes."""

import json
import shutil

import pytest
from pydantic import BaseModel

from konkyo.base.model import added
from konkyo.contract.asking import ASK, Question
from konkyo.contract.audit import VERIFY
from konkyo.contract.replay import REPLAY, Replay
from konkyo.knowledge.search import Query
from konkyo.language import concepts, vocabulary
from konkyo.pipeline.config import Config
from konkyo.policy import document
from konkyo.policy.shipped import shipped
from konkyo.sdk.backups import restore
from konkyo.sdk.embedded import open_service
from konkyo.sources import searching
from tests.replay.sample import PASSPHRASE, SAMPLE
from tests.support import add

NO_MODELS = Config.checked({"models": "none"})


def ship(monkeypatch, **changes):
    later = shipped().model_copy(update=changes)
    monkeypatch.setattr(document, "shipped", lambda: later)


def a_synonym(monkeypatch):
    words = vocabulary.shipped_words() + "\nlocker, cubby, gate\n駐車場, 駐輪場"
    monkeypatch.setattr(vocabulary, "shipped_words", lambda: words)
    ship(monkeypatch, words=words)


def a_bias(monkeypatch):
    moved = shipped().confidence.model_dump()
    for each in (*(profile["confidence"] for profile in moved["profiles"].values()), moved["tools"]):
        each["bias"] -= 0.01
    ship(monkeypatch, confidence=type(shipped().confidence).model_validate(moved))


def a_field(monkeypatch):
    class Later(Query):
        novelty: bool = added(False)

    monkeypatch.setattr(searching, "Query", Later)


def another_model(monkeypatch):
    model = {"repo": "later/assessor", "revision": "0" * 40}
    return Config.checked({"models": {"en": {"assessor": model}, "ja": {"assessor": model}}})


def nothing(monkeypatch):
    pass


@pytest.fixture(scope="module")
def restored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    restore(SAMPLE / "backup.zip", folder, NO_MODELS, lambda: PASSPHRASE, None, lost=True)
    return folder


@pytest.fixture(autouse=True)
def forgetful():
    caches = (vocabulary.thesaurus, concepts.concepts_of)
    [each.cache_clear() for each in caches]
    yield
    [each.cache_clear() for each in caches]


@pytest.mark.parametrize("change", [nothing, a_synonym, a_bias, a_field, another_model])
def test_every_trace_replays_exactly(restored, tmp_path, monkeypatch, change):
    traces = json.loads((SAMPLE / "traces.json").read_bytes())
    with open_service(shutil.copytree(restored, tmp_path / "data"), change(monkeypatch) or NO_MODELS) as service:
        service.engine.policies.adopt()
        results = {text: service.call(REPLAY, Replay(trace_id=id)).result for text, id in traces.items()}
    assert results == dict.fromkeys(traces, "deterministic")


def test_a_store_adopts_what_a_release_ships_once_and_on_the_record(service, monkeypatch):
    add(service, {"gate.md": "The gate opens at 6:00."})
    question = Question(text="When does the gate open?")
    before = service.call(ASK, question)
    a_bias(monkeypatch)
    after, again = service.call(ASK, question), service.call(ASK, question)
    assert before.versions.policy != after.versions.policy == again.versions.policy
    assert before.decision.confidence > after.decision.confidence
    assert [each.payload.caller for each in service.engine.store.log.recent(["policy"])] == [document.UPGRADE] * 2
    assert service.call(VERIFY, VERIFY.parse({})).ok
    assert service.call(REPLAY, Replay(trace_id=before.trace_id, live=True)).result == "deterministic"


def test_an_added_field_is_written_only_once_it_is_used():
    class Later(BaseModel):
        novelty: int = added(0)

    assert (Later().model_dump(), Later(novelty=1).model_dump()) == ({}, {"novelty": 1})
