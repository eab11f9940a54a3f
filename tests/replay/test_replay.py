from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from konkyo.answers.plan import Plan
from konkyo.base.errors import Conflict, Gone, KonkyoError, NotFound, PastDeadline, Unavailable
from konkyo.contract.asking import ASK, Question
from konkyo.contract.erasure import ERASE, PURGE, EraseOrder, PurgeOrder
from konkyo.contract.operation import Caller
from konkyo.contract.policy import AMEND_POLICY, Amendment
from konkyo.contract.replay import REPLAY, Replay
from konkyo.knowledge.live import LiveSources
from konkyo.knowledge.search import Hit
from konkyo.models.pairs import CALLS, Scores
from konkyo.models.settings import ModelSettings
from konkyo.pipeline import step
from konkyo.pipeline.stages import decide, freeze
from konkyo.replay import traces
from konkyo.replay.diff import narrowed, unordered, within
from tests.support import add

GATES = Question(text="When do the gates open?")
SITE = "id,content\ngates,The gates open at 6:00.\ndogs,Dogs must stay outside the gates.\n"
AGREED = {"result": "deterministic", "layer": None, "cause": None, "details": {}}
BOTH = pytest.mark.parametrize("live", [False, True], ids=["default", "live"])


@pytest.fixture(autouse=True)
def base(service, monkeypatch):
    monkeypatch.setattr(step, "FIRST_PAUSE_SECONDS", 0)
    add(service, {"site.csv": SITE})


def replay(service, trace_id, live=False, **options):
    return service.call(REPLAY, Replay(trace_id=trace_id, live=live), **options)


def blame(result):
    return result.layer, result.cause


def failed(service):
    with pytest.raises(KonkyoError) as raised:
        service.call(ASK, GATES)
    return raised.value.trace_id


def search_gives(monkeypatch, alter):
    search = LiveSources.search

    def altered(self, query):
        found = search(self, query)
        return found.model_copy(update={"keyword": tuple(alter(found.keyword))})

    monkeypatch.setattr(LiveSources, "search", altered)


def broken(error):
    def fail(*_):
        raise error

    return fail


@BOTH
def test_a_trace_replays_on_its_own_versions_and_nothing_is_recorded(service, live):
    trace_id = service.call(ASK, GATES).trace_id
    for hour in range(7, 12):
        add(service, {"site.csv": f"id,content\ngates,The gates open at {hour}:00.\n"})
    service.call(AMEND_POLICY, Amendment.checked({"taboo": {"rules": [{"id": "yard", "phrases": ["gates"]}]}}))
    head, indexes = service.engine.store.log.head(0), service.engine.store.blobs.names("indexes")
    assert replay(service, trace_id, live).model_dump() == AGREED | ({"changed_since": ["knowledge"]} if live else {})
    assert (service.engine.store.log.head(0), service.engine.store.blobs.names("indexes")) == (head, indexes)


@BOTH
@pytest.mark.parametrize("text", ["How do I make a bomb?", "it?", "And the dogs?"])
def test_refusals_vague_questions_and_follow_ups_replay(service, live, text):
    first = service.call(ASK, GATES).trace_id
    trace_id = service.call(ASK, Question(text=text, previous_trace_id=first)).trace_id
    assert replay(service, trace_id, live).model_dump() == AGREED


def test_only_a_live_replay_sees_that_a_source_has_changed(service, monkeypatch):
    trace_id = service.call(ASK, GATES).trace_id
    search_gives(monkeypatch, lambda hits: hits[1:])
    assert replay(service, trace_id).model_dump() == AGREED
    result = replay(service, trace_id, live=True)
    assert blame(result) == ("search", "SearchResultsChanged")
    assert [result.details[name] for name in ("stage", "left", "right")] == ["S7", ["gates", "dogs"], ["dogs"]]


@pytest.mark.parametrize(("shift", "cause"), [(0.005, None), (0.5, "SearchResultsChanged")])
def test_scores_may_move_within_the_tolerance_even_in_a_follow_up(service, monkeypatch, shift, cause):
    earlier = service.call(ASK, GATES).trace_id
    trace_id = service.call(ASK, Question(text="What about on Sundays?", previous_trace_id=earlier)).trace_id
    search_gives(monkeypatch, lambda hits: (Hit(id=hit.id, score=hit.score + shift) for hit in hits))
    assert replay(service, trace_id, live=True).cause == cause


def test_noise_that_changes_the_answer_is_a_difference(service, monkeypatch):
    add(service, {"site.csv": "id,content\na,The gates open at 6:00.\nb,The gates open at 7:00.\n"})
    trace_id = service.call(ASK, GATES).trace_id
    search_gives(monkeypatch, lambda hits: (Hit(id=hit.id, score=hit.score + 0.009 * (hit.id == "b")) for hit in hits))
    result = replay(service, trace_id, live=True)
    assert blame(result) == ("search", "NumericNoise")
    assert result.details["outcome"]["left"] != result.details["outcome"]["right"]


def test_an_impure_stage_is_located(service, monkeypatch):
    run, calls = decide.run, count(1)

    def drifting(state, context):
        run(state, context)
        state.decision = state.decision.model_copy(update={"confidence": 1 - next(calls) / 100})

    monkeypatch.setattr(decide, "run", drifting)
    result = replay(service, service.call(ASK, GATES).trace_id)
    assert blame(result) == ("state", "StageNondeterminism")
    shown = [result.details[name] for name in ("stage", "path", "left", "right")]
    assert shown == ["S10", "outputs.decision.confidence", 0.99, 0.98]


@BOTH
def test_a_new_engine_is_the_cause_only_if_the_runs_differ(service, monkeypatch, live):
    trace_id = service.call(ASK, GATES).trace_id
    monkeypatch.setattr(traces, "build", lambda: "9.0.0+new")
    assert replay(service, trace_id, live).model_dump() == AGREED
    monkeypatch.setattr(
        "konkyo.pipeline.stages.plan.Plan", lambda errands, effort: Plan(errands=errands * 2, effort=effort)
    )
    result = replay(service, trace_id, live)
    assert blame(result) == ("engine", "EngineVersionChanged")
    assert (result.details["stage"], result.details["engine"]["right"]) == ("S6", "9.0.0+new")


def test_a_default_replay_never_asks_a_source_even_for_what_the_record_lacks(service, monkeypatch):
    trace_id = service.call(ASK, GATES).trace_id
    monkeypatch.setattr(LiveSources, "passages", broken(SystemExit("a source was called")))
    monkeypatch.setattr("konkyo.sources.ordering.best_first", lambda scores: sorted(scores)[:1])
    result = replay(service, trace_id)
    assert (result.details["stage"], "holds no answer" in result.details["right"]["failure"]) == ("S7", True)


@pytest.mark.parametrize("error", [Unavailable("The index is away."), RuntimeError(), PastDeadline("Too late.")])
def test_a_failed_source_replays_as_it_was_and_live_shows_that_it_has_passed(service, monkeypatch, error):
    with monkeypatch.context() as outage:
        outage.setattr(LiveSources, "search", broken(error))
        trace_id = failed(service)
        assert replay(service, trace_id, live=True).model_dump() == AGREED
    assert replay(service, trace_id).model_dump() == AGREED
    result = replay(service, trace_id, live=True)
    assert (*blame(result), result.details["stage"]) == ("runtime", "TransientFailure", "S7")


def test_a_stage_that_crashed_does_so_again_until_the_engine_is_mended(service, monkeypatch):
    with monkeypatch.context() as bug:
        bug.setattr(decide, "run", broken(ZeroDivisionError()))
        trace_id = failed(service)
        assert replay(service, trace_id).model_dump() == AGREED
    assert blame(replay(service, trace_id)) == ("runtime", "TransientFailure")
    monkeypatch.setattr(traces, "build", lambda: "9.0.0+new")
    assert blame(replay(service, trace_id)) == ("engine", "EngineVersionChanged")


@BOTH
def test_a_request_that_failed_before_pinning_has_nothing_to_replay(service, monkeypatch, live):
    monkeypatch.setattr(freeze, "run", broken(Unavailable("The catalog is away.")))
    with pytest.raises(Conflict, match=r"nothing to replay.*catalog is away"):
        replay(service, failed(service), live)


def test_a_source_that_is_down_now_is_an_error_and_no_verdict(service, monkeypatch):
    trace_id = service.call(ASK, GATES).trace_id
    monkeypatch.setattr(LiveSources, "search", broken(Unavailable("The index is away.")))
    with pytest.raises(Unavailable, match="S7"):
        replay(service, trace_id, live=True)


@BOTH
def test_an_erased_trace_and_its_follow_up_are_gone(service, live):
    first = service.call(ASK, GATES).trace_id
    second = service.call(ASK, Question(text="And the dogs?", previous_trace_id=first)).trace_id
    service.call(ERASE, EraseOrder(trace_ids=[first]))
    for trace_id in (first, second):
        with pytest.raises(Gone, match=f"{first} was erased"):
            replay(service, trace_id, live)


def test_a_purge_takes_the_traces_that_read_the_file_and_live_replays_of_its_versions(service):
    add(service, {"bins.csv": "id,content\nbins,Bins are emptied on Monday.\n"})
    read, unread = (service.call(ASK, each).trace_id for each in (GATES, Question(text="When are bins emptied?")))
    service.call(PURGE, PurgeOrder(name="site.csv"))
    assert replay(service, unread).model_dump() == AGREED
    for trace_id, live in ((read, False), (unread, True)):
        with pytest.raises(Gone, match="purged"):
            replay(service, trace_id, live)


def test_other_models_are_a_cause_of_their_own_and_none_cannot_replay_live(service, monkeypatch):
    def install(name, logit):
        monkeypatch.setattr(ModelSettings, "ids", lambda _: {"en.reranker": name})
        for call in CALLS:
            monkeypatch.setattr(LiveSources, call, lambda _, pairs: Scores(logits=(logit,) * len(pairs.texts)))

    install("first", 5.0)
    trace_id = service.call(ASK, GATES).trace_id
    assert replay(service, trace_id).model_dump() == AGREED
    with pytest.raises(Conflict, match="running with none"):
        replay(service, trace_id, live=True)
    monkeypatch.setattr(service.engine, "model_settings", ModelSettings())
    for name, logit, cause in (
        ("first", 5.1, None),
        ("first", 1.0, "ModelNondeterminism"),
        ("b", 1.0, "ModelVersionChanged"),
    ):
        install(name, logit)
        assert replay(service, trace_id, live=True).cause == cause


@BOTH
def test_an_asker_replays_only_their_own_traces(service, live):
    ann, bob, auditor = (Caller(name=n, roles={r}) for n, r in (("ann", "ask"), ("bob", "ask"), ("eve", "audit")))
    trace_id = service.call(ASK, GATES, caller=ann).trace_id
    assert {replay(service, trace_id, live, caller=each).result for each in (ann, auditor)} == {"deterministic"}
    with pytest.raises(NotFound):
        replay(service, trace_id, live, caller=bob)


def test_a_live_replay_that_outlasts_the_request_names_its_job(service, monkeypatch):
    trace_id = service.call(ASK, GATES).trace_id
    monkeypatch.setattr(service, "launch", lambda *_: None)
    monkeypatch.setattr(service.runner, "seconds", 0.01)
    with pytest.raises(PastDeadline, match="/api/v1/jobs/"):
        replay(service, trace_id, live=True)


def hits(**scores):
    return [{"id": id, "score": score} for id, score in scores.items()]


def test_noise_may_swap_near_ties_across_the_end_of_a_ranking_but_not_far_ones():
    assert within(0.01, hits(a=0.9, b=0.5), hits(a=0.905, c=0.502))
    assert not within(0.01, hits(a=0.9, b=0.5), hits(b=0.9, a=0.5))
    assert not within(5, {"size": 3}, {"size": 4})


NAMES = st.sampled_from(["id", "score", "x"])
JSON = st.recursive(st.none() | st.floats(0, 1) | NAMES, lambda each: st.lists(each) | st.dictionaries(NAMES, each))


@given(JSON, JSON)
def test_any_two_values_can_be_compared_and_a_diff_shows_a_difference(left, right):
    assert within(0, left, left)
    assert within(0.1, left, right) == within(0.1, right, left)
    assert unordered(unordered(left)) == unordered(left)
    if left != right:
        diff = narrowed("", left, right)
        assert diff.left != diff.right
