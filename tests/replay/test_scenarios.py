import json

import pytest

from konkyo.base import canonical
from konkyo.models import pairs
from konkyo.pipeline.config import Config
from konkyo.replay import rig
from konkyo.replay.layers import SOURCES
from konkyo.replay.scenarios import SCENARIOS
from konkyo.sdk.embedded import open_service
from konkyo.sources import ordering, searching


def in_asked_order(found):
    return dict(zip(sorted(each.id for each in found), found, strict=True))


TAKEN_AWAY = {
    "order_hits": (ordering, "order_hits", list),
    # Trusts the store to return passages in the order in which they were asked for.
    "by_id": (ordering, "by_id", lambda found: in_asked_order(list(found))),
    "tie_break": (ordering, "best_first", lambda scores: sorted(scores, key=lambda id: -scores[id])),
    "best_first": (ordering, "best_first", list),
    "own_first": (ordering, "own_first", list),
    "canonical": (canonical, "canonical", lambda value: json.dumps(value).encode()),
}
CURED = {
    "break-memory-order": ("by_id", "memory", "RetrievalInstability"),
    "break-search-tie": ("order_hits", "search", "SearchOrderingBug"),
    "break-candidate-cutoff": ("order_hits", "search", "UnstableCutoff"),
    "break-hash-order": ("canonical", "state", "StageNondeterminism"),
    "break-state-order": ("tie_break", "state", "StateOrderingBug"),
    "break-merge-order": ("own_first", "merge", "MergeOrderingBug"),
    "break-response-order": ("best_first", "response", "ResponseOrderingBug"),
}
REPORTED = {
    "break-knowledge-order": ("knowledge", "ExternalNondeterminism"),
    "break-knowledge-results": ("knowledge", "ExternalNondeterminism"),
    "break-memory-content": ("memory", "RetrievalInstability"),
    "break-model-scores": ("model", "ModelNondeterminism"),
}


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with open_service(tmp_path_factory.mktemp("rig"), Config.checked({"models": "none"})) as service:
        rig.load(service.engine)
        yield service.engine


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_sound_engine_reports_only_the_faults_that_no_ordering_can_cure(engine, name):
    result = SCENARIOS[name].play(engine)
    assert (result.layer, result.cause) == REPORTED.get(name, (None, None))
    assert result.details["left"] != result.details["right"] if name in REPORTED else result.details == {}
    assert SCENARIOS[name].expects(result)


@pytest.mark.parametrize("name", CURED)
def test_without_its_ordering_a_cured_fault_is_caught_and_attributed(engine, monkeypatch, name):
    cure, layer, cause = CURED[name]
    monkeypatch.setattr(*TAKEN_AWAY[cure])
    result = SCENARIOS[name].play(engine)
    assert (result.result, result.layer, result.cause) == ("nondeterministic", layer, cause)
    assert result.details["left"] != result.details["right"]
    assert SCENARIOS[name]._replace(fault=None).play(engine).result == "deterministic"


def test_an_outside_ranking_reaches_the_stages_unsorted(engine):
    left, right = SCENARIOS["break-knowledge-order"].runs(engine)
    assert left.reply.evidence[0].source_uri != right.reply.evidence[0].source_uri


def test_model_noise_moves_the_stages_and_is_still_not_a_difference(engine):
    left, right = SCENARIOS["break-model-noise"].runs(engine)
    assert left.outputs["S8"] != right.outputs["S8"]


def test_the_order_of_maps_does_not_reach_a_question_either(engine):
    assert SCENARIOS["break-hash-order"]._replace(given=rig.FEW_TIES).play(engine).result == "deterministic"


def test_every_source_of_an_answer_has_a_layer():
    assert {*pairs.CALLS, *searching.CALLS} <= set(SOURCES)
