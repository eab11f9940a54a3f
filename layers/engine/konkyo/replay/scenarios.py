"""A request is run twice, the second time with a fault, and the two runs are handed to the diagnosis."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pydantic import JsonValue

from konkyo.base.errors import BadInput, KonkyoError
from konkyo.base.model import Model
from konkyo.contract.replay import ReplayResult
from konkyo.contract.traces import Input
from konkyo.knowledge.search import Fetched, Found
from konkyo.models.pairs import Scores
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.state import State, need
from konkyo.replay.diagnosis import diagnose
from konkyo.replay.layers import OUTSIDE, SOURCES, Blame
from konkyo.replay.rig import FEW_TIES, HELD_TWICE, LIFT, MANY_TIES, NOT_HELD, PLAIN, Fault, Rig, run_twice
from konkyo.replay.runs import Run
from konkyo.sources.tools.calls import Pages


class Scenario(NamedTuple):
    given: Input
    fault: Fault | None = None
    shows: Blame | None = None
    """What a sound engine reports. None: the runs agree."""
    web: bool = False

    def runs(self, engine: Engine) -> tuple[Run, Run]:
        return run_twice(engine, self.given, Rig(self.web), Rig(self.web, self.fault))

    def play(self, engine: Engine) -> ReplayResult:
        left, right = self.runs(engine)
        if left.failure:
            raise KonkyoError(f"The run without the fault failed: {left.failure.message}")
        return diagnose(left, right)

    def expects(self, result: ReplayResult) -> bool:
        return (result.layer, result.cause) == (self.shows or (None, None))


def _reverse(name: str) -> Callable[[Model], Model]:
    def alter(value: Model) -> Model:
        items = getattr(value, name)
        return value.model_copy(update={name: items[::-1]})

    return alter


def _in_each(field: str, alter: Callable[[Model], Model]) -> Callable[[State], None]:
    return lambda state: setattr(state, field, tuple(map(alter, getattr(state, field))))


def _reverse_sources(state: State) -> None:
    state.judged = need(state.judged)[::-1]


def _reverse_ties(found: Found) -> Found:
    hits = sorted(found.keyword, key=lambda hit: (hit.score, hit.id), reverse=True)
    return found.model_copy(update={"keyword": tuple(hits)})


def _rewrite(fetched: Fetched) -> Fetched:
    first, *rest = fetched.passages
    return Fetched(passages=(first.model_copy(update={"content": first.content.replace(":00", ":30")}), *rest))


def _shift(by: float) -> Callable[[Scores], Scores]:
    return lambda scores: Scores(logits=tuple(logit + by for logit in scores.logits))


def _reverse_maps(state: State) -> None:
    def reversed_maps(value: Any) -> JsonValue:
        if isinstance(value, dict):
            return {name: reversed_maps(value[name]) for name in sorted(value, reverse=True)}
        return [reversed_maps(item) for item in value] if isinstance(value, list | tuple) else value

    for name, value in state:
        if isinstance(value, Model):
            setattr(state, name, value.model_validate(reversed_maps(value.model_dump())))


_EXTERNAL = Blame(OUTSIDE.layer, OUTSIDE.changed)
_MEMORY, _MODEL = (Blame(SOURCES[name].layer, SOURCES[name].changed) for name in ("passages", "rerank"))

SCENARIOS = {
    "normal": Scenario(PLAIN),
    "normal-ties": Scenario(MANY_TIES),
    "normal-outside": Scenario(NOT_HELD, web=True),
    "normal-rules": Scenario(LIFT),
    "break-memory-order": Scenario(FEW_TIES, Fault("passages", _reverse("passages"))),
    "break-memory-content": Scenario(FEW_TIES, Fault("passages", _rewrite), _MEMORY),
    "break-search-tie": Scenario(FEW_TIES, Fault("search", _reverse_ties)),
    "break-candidate-cutoff": Scenario(MANY_TIES, Fault("search", _reverse_ties)),
    "break-hash-order": Scenario(LIFT, Fault("*", _reverse_maps)),
    "break-state-order": Scenario(FEW_TIES, Fault("S8", _in_each("pools", _reverse("candidates")))),
    "break-merge-order": Scenario(HELD_TWICE, Fault("S9", _reverse_sources)),
    "break-response-order": Scenario(FEW_TIES, Fault("S12", _in_each("merged", _reverse("conflicts")))),
    "break-knowledge-order": Scenario(NOT_HELD, Fault("web", _reverse("pages")), _EXTERNAL, web=True),
    "break-knowledge-results": Scenario(
        NOT_HELD, Fault("web", lambda found: Pages(pages=found.pages[1:])), _EXTERNAL, web=True
    ),
    "break-model-noise": Scenario(PLAIN, Fault("rerank", _shift(0.05))),
    "break-model-scores": Scenario(PLAIN, Fault("rerank", _shift(-4.0)), _MODEL),
}


def named(name: str) -> dict[str, Scenario]:
    if name == "all":
        return SCENARIOS
    if name not in SCENARIOS:
        raise BadInput(f"There is no scenario {name}. Choose all, or one of: {', '.join(SCENARIOS)}.")
    return {name: SCENARIOS[name]}
