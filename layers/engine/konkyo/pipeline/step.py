"""Running one stage: its deadline, retries and failure route. Both runners do it through `advance`."""

import time
from functools import cache
from importlib import import_module
from types import ModuleType

from konkyo.base.errors import KonkyoError, PastDeadline, Unavailable
from konkyo.base.logs import log_safely
from konkyo.contract.traces import Failure, Step
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State
from konkyo.pipeline.table import BY_ID, FOLLOWING, LAST, ON_FAILURE, Stage

FIRST_PAUSE_SECONDS = 0.05


def advance(stage: Stage, state: State, context: Context) -> Stage | None:
    """Run a stage and return the next. Only the last one raises, since nothing is left to record its failure."""
    start = time.perf_counter()
    try:
        _attempt(stage, state, context)
    except Exception as error:
        state.failure = failure_of(error, stage.id, state.request.trace_id)
        if stage is LAST:
            raise
    state.steps.append(Step(stage=stage.id, name=stage.name, ms=round(1000 * (time.perf_counter() - start), 3)))
    if stage is LAST:
        return None
    if state.failure:
        return ON_FAILURE
    if stage.shortcut and any(getattr(state, field) is not None for field in stage.writes):
        return BY_ID[stage.shortcut]
    return BY_ID[stage.again] if stage.again and state.further else FOLLOWING[stage]


def failure_of(error: Exception, stage: str, trace_id: str) -> Failure:
    if isinstance(error, KonkyoError):
        return Failure(stage=stage, status=error.status, message=error.message)
    log_safely(error, f"stage {stage} of trace {trace_id}")
    return Failure(stage=stage, status=500, message=f"Stage {stage} failed ({type(error).__name__}).")


@cache
def _module_of(name: str) -> ModuleType:
    return import_module(f"konkyo.pipeline.stages.{name}")


def _attempt(stage: Stage, state: State, context: Context) -> None:
    run = _module_of(stage.name).run
    for attempt in range(stage.retries + 1):
        if stage is not LAST and time.time() > state.request.deadline:
            raise PastDeadline("The request ran out of time.")
        try:
            run(state, context)
        except Exception as error:
            lasting = isinstance(error, KonkyoError) and not isinstance(error, Unavailable)
            if lasting or attempt == stage.retries:
                raise
            time.sleep(FIRST_PAUSE_SECONDS * 2**attempt)
        else:
            return
