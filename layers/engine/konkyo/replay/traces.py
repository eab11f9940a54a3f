"""Replaying a recorded trace, on what it observed or on what the sources say now."""

from konkyo.audit.register import Subject
from konkyo.base.errors import Conflict, Gone
from konkyo.base.version import build
from konkyo.contract.decisions import Versions
from konkyo.contract.operation import Progress
from konkyo.contract.replay import ReplayResult
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.recording import Recording
from konkyo.pipeline.state import need
from konkyo.replay.diagnosis import diagnose
from konkyo.replay.runs import Run, recorded, request_of, run
from konkyo.replay.scratch import scratch_engine


def replay(engine: Engine, recording: Recording) -> ReplayResult:
    left, then = _first_run(recording)
    right = run(engine, request_of(recording), left.observations, live=False)
    if left.interrupted and need(left.failure).stage in right.asked:
        # It is played back, as an observation would be.
        right.failure = left.failure
    if right.failure != left.failure:
        right.check_reached(recording.record.id)
    return diagnose(left, right, then, then.model_copy(update={"engine": build()}))


def replay_live(engine: Engine, recording: Recording, progress: Progress) -> ReplayResult:
    left, then = _first_run(recording)
    searched = any(key.startswith("search:") for key in left.observations)
    if searched and then.models and not engine.model_settings.enabled:
        raise Conflict("This answer used models, and the engine is running with none, so it cannot be replayed live.")
    if then.providers and not engine.providers.endpoints():
        raise Conflict("This request used an outside model, and the config names none, so it cannot be replayed live.")
    if "setup" in left.observations and not (engine.outside and engine.outside.version == then.tools):
        raise Conflict("This answer had other settings for tools and the web, so it cannot be replayed live.")
    # The index of an old version may have been dropped. It is built again for this run alone.
    with scratch_engine(engine, models=bool(then.models), providers=True) as trial:
        trial.outside = engine.outside
        if searched:
            try:
                trial.indexes.ensure(then.knowledge, progress)
            except Gone as error:
                message = f"A document of the version that this trace pins was purged or lost. {error.message}"
                raise Gone(message, trace_id=recording.record.id) from None
        right = run(trial, request_of(recording), left.pinned, live=True)
    if right.failure != left.failure:
        right.check_reached(recording.record.id)
    providers = trial.providers.provider_ids() if then.providers else {}
    now = then.model_copy(update={"engine": build(), "models": trial.model_settings.ids(), "providers": providers})
    subject: Subject = "rules" if recording.record.type == "verdict" else "knowledge"
    changed = [subject] * (getattr(then, subject) != engine.register(subject).version())
    return diagnose(left, right, then, now).model_copy(update={"changed_since": changed})


def _first_run(recording: Recording) -> tuple[Run, Versions]:
    left = recorded(recording)
    if "versions" not in left.observations:
        reason = left.failure.message if left.failure else ""
        raise Conflict(
            f"There is nothing to replay: the request failed, and no run with pinned versions was recorded. {reason}",
            trace_id=recording.record.id,
        )
    return left, Versions.model_validate(left.observations["versions"])
