"""A stage as a Lambda function."""

import os
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, cast

from aws_lambda_powertools.utilities.typing import LambdaContext

from konkyo.aws import progress, telemetry
from konkyo.aws.envelope import Caught, Envelope, Outcome, discard, enclose, fits, state_in
from konkyo.aws.machine import WARM_ONLY
from konkyo.aws.root import prepared, root
from konkyo.aws.telemetry import Event, Handler
from konkyo.base.errors import KonkyoError, Unavailable
from konkyo.contract.model_calls import outside_calls
from konkyo.contract.traces import Failure
from konkyo.pipeline.context import Context
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.state import State, need
from konkyo.pipeline.step import advance
from konkyo.pipeline.table import STAGES, Stage
from konkyo.storage.protocols import Blobs

TIMED_OUT = ("States.Timeout", "Sandbox.Timedout")


class _NeverBuilding:
    """Blobs for which a missing index is an error. Building one is the worker's job, and outlasts any request."""

    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs

    def folder(self, prefix: str) -> Path:
        return prepared(self._blobs, prefix)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._blobs, name)


@cache
def _engine() -> Engine:
    store = root().store
    return root().engine_over(store._replace(blobs=cast(Blobs, _NeverBuilding(store.blobs))))


def handler_for(name: str) -> Handler:
    [stage] = (each for each in STAGES if each.name == name)
    import_module(f"konkyo.pipeline.stages.{name}")
    if os.environ.get("AWS_LAMBDA_INITIALIZATION_TYPE") == "provisioned-concurrency":
        # On the first deployment this runs before the models are uploaded.
        with suppress(Unavailable):
            _warm(stage, _engine())

    @telemetry.observed
    def handler(event: Event, _: LambdaContext) -> Event:
        if event == WARM_ONLY:
            _warm(stage, _engine())
            return {}
        return _run(stage, Envelope.model_validate(event), _engine())

    return handler


def _run(stage: Stage, envelope: Envelope, engine: Engine) -> Event:
    telemetry.correlate(envelope.trace_id)
    telemetry.annotate(envelope.trace_id)
    blobs, stored = engine.store.blobs, envelope.state is None
    state = state_in(envelope, blobs)
    if envelope.caught:
        state.failure = _crash(envelope.next, envelope.caught)
    following = advance(stage, state, Context(engine, state))
    status = state.failure.status if state.failure else 200
    telemetry.logger.info("stage", stage=stage.id, ms=state.steps[-1].ms, status=status)
    if following:
        if envelope.watched:
            progress.report(engine.store.catalog, state)
        onward = enclose(state, following, blobs, stored=stored)
        return onward.model_copy(update={"watched": envelope.watched}).model_dump(mode="json")
    if stored or envelope.caught:
        discard(envelope.trace_id, blobs)
    if state.released:
        telemetry.measure("Requests")
        telemetry.measure("Failures", int(status >= 500))
        for called in outside_calls(state.observations.values()):
            telemetry.measure("ModelFaults", int(called.fault is not None))
    return {"outcome": _outcome(state)}


def _crash(stage: str, caught: Caught) -> Failure:
    if caught.Error in TIMED_OUT:
        return Failure(stage=stage, status=504, message=f"Stage {stage} ran out of time.")
    status = 503 if caught.Error.startswith("Lambda.") else 500
    return Failure(stage=stage, status=status, message=f"Stage {stage} failed ({caught.Error}).")


def _outcome(state: State) -> str:
    """A reply that is too large to carry is read from the log instead."""
    whole = Outcome(steps=state.steps, reply=state.reply if state.released else None).model_dump_json()
    return whole if fits(whole) else Outcome(steps=state.steps).model_dump_json()


def _warm(stage: Stage, engine: Engine) -> None:
    State.model_rebuild()
    if stage.name in ("invoke", "check") and engine.providers.endpoints():
        # A key that cannot be read is each request's fault to record.
        with suppress(KonkyoError):
            engine.reasoner.prepare()
    if stage.name == "invoke":
        need(engine.outside).warm()
        index = engine.indexes.open(engine.register("knowledge").version())
        engine.models.warm(index.languages, ["embedder"])
    elif stage.name == "check":
        engine.models.warm(roles=["reranker", "assessor"])
    elif stage.name in ("receive", "freeze", "end"):
        root().clients("dynamodb")
    elif stage.retries:
        root().clients("s3")
