"""Comparing two runs stage by stage. It is given the runs, and nothing about how either came to be."""

from typing import NamedTuple

from pydantic import JsonValue

from konkyo.contract.decisions import Versions
from konkyo.contract.replay import ReplayResult
from konkyo.pipeline.table import ROUND, STAGES
from konkyo.replay import layers
from konkyo.replay.diff import Diff, listed, narrowed, unordered, within
from konkyo.replay.layers import Blame, Source, source_of
from konkyo.replay.runs import Run

AGREED = ReplayResult(result="deterministic", layer=None, cause=None, details={})
OTHER_BUILD = (
    "The recorded outcome stands, and its receipt can still be checked. To run it again, install the build that wrote "
    "it, {build}, from the commit that CHANGELOG.md gives for it, and replay it on a backup made before the upgrade."
)


class Divergence(NamedTuple):
    blame: Blame
    stage: str
    diff: Diff
    source: Source | None = None


def diagnose(left: Run, right: Run, then: Versions | None = None, now: Versions | None = None) -> ReplayResult:
    """`then` and `now` are the engine and models that really made each run, where those may differ."""
    found = _Comparison(left, right).first_difference()
    if found is None:
        return AGREED
    blame, diff = found.blame, found.diff
    details: dict[str, JsonValue] = {"left": diff.left, "right": diff.right, "stage": found.stage, "path": diff.path}
    if then and now:
        if then.models != now.models and found.source and found.source.modelled:
            blame, details["models"] = layers.MODELS, {"left": dict(then.models), "right": dict(now.models)}
        elif then.providers != now.providers and found.source and found.source.layer in ("llm", "model"):
            blame, details["models"] = layers.MODELS, {"left": dict(then.providers), "right": dict(now.providers)}
        elif then.engine != now.engine and (found.source is None or found.source.ours):
            blame, details["engine"] = layers.ENGINE, {"left": then.engine, "right": now.engine}
            details["advice"] = OTHER_BUILD.format(build=then.engine)
    details["outcome"] = {
        side: each.outcome.model_dump(mode="json", exclude_defaults=True)
        for side, each in (("left", left), ("right", right))
    }
    return ReplayResult(result="nondeterministic", layer=blame.layer, cause=blame.cause, details=details)


class _Comparison:
    def __init__(self, left: Run, right: Run) -> None:
        self._left, self._right = left, right
        # Harmless so far. Each is to blame only if something further on differs.
        self._reordered: Divergence | None = None
        self._noise: Divergence | None = None

    def first_difference(self) -> Divergence | None:
        for stage in (stage.id for stage in STAGES):
            for at, key in self._observed_by(stage):
                if found := self._in_observation(at, key):
                    return found
            if self._left.failure and self._left.failure.stage == stage:
                return self._in_failure(stage)
            # Noise shows in every output after it, so from there on only the outcome counts.
            if self._noise is None and (diff := self._in_stage(stage)):
                return self._blamed(stage, diff)
        return self._noise if self._left.outcome.differs_from(self._right.outcome) else None

    def _observed_by(self, stage: str) -> list[tuple[str, str]]:
        """A second round's outputs replace the first's, so they depend on all that was observed in the round."""
        again = stage in ROUND and (self._left.went_round or self._right.went_round)
        return [(at, key) for at in (ROUND if again else [stage]) for key in self._right.asked.get(at, ())]

    def _in_observation(self, stage: str, key: str) -> Divergence | None:
        if key not in self._left.observations or key not in self._right.observations:
            return None
        left, right, source = self._left.observations[key], self._right.observations[key], source_of(key)
        if left == right or source.derived:
            return None

        def finding(cause: str) -> Divergence:
            return Divergence(Blame(source.layer, cause), stage, narrowed(key.partition(":")[0], left, right), source)

        if source.reordered and unordered(left) == unordered(right):
            self._reordered = self._reordered or finding(source.reordered)
        elif source.tolerance and within(source.tolerance, left, right):
            self._noise = self._noise or finding(layers.NOISE)
        else:
            return finding(source.changed)
        return None

    def _in_failure(self, stage: str) -> Divergence | None:
        """The first run ended here. A rerun with only its observations cannot get past a source that gave none."""
        left, right = self._left.failure, self._right.failure
        if right and right.stage == stage and (right == left or self._right.unanswered):
            return None
        diff = Diff("outputs", _result(self._left, stage), _result(self._right, stage))
        return Divergence(layers.FAILURE, stage, diff, layers.OUTSIDE if self._left.interrupted else None)

    def _in_stage(self, stage: str) -> Diff | None:
        left, right = _result(self._left, stage), _result(self._right, stage)
        if left != right:
            failed = self._right.failure and self._right.failure.stage == stage
            return Diff("outputs", left, right) if failed else narrowed("outputs", left, right)
        for key in self._right.asked.get(stage, ()):
            if key not in self._left.observations:
                source = key.partition(":")[0]
                return Diff("requests", [each for each in self._left.observations if each.startswith(source)], [key])
        return None

    def _blamed(self, stage: str, diff: Diff) -> Divergence:
        left, right = (listed(_result(each, stage)) for each in (self._left, self._right))
        if (found := self._reordered) and found.source:
            if found.source.cut and found.stage == stage and set(left) != set(right):
                return Divergence(Blame(found.source.layer, found.source.cut), stage, diff, found.source)
            return found
        if left and right and left != right:
            return Divergence(layers.STAGES.get(stage, layers.STATE_ORDER), stage, diff)
        return Divergence(layers.STATE, stage, diff)


def _result(run: Run, stage: str) -> JsonValue:
    if run.failure and run.failure.stage == stage:
        return {"failure": run.failure.message}
    return run.outputs.get(stage)
