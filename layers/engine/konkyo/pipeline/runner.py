"""What the service needs of a runner, and the one that runs every stage in this process."""

from collections.abc import Callable
from typing import Protocol

from konkyo.contract.traces import Reply, Step
from konkyo.pipeline.context import Context
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.state import Request, State
from konkyo.pipeline.step import advance
from konkyo.pipeline.table import FIRST, Stage

Watcher = Callable[[Step], None]


class Runner(Protocol):
    seconds: float
    """How long a request may take."""

    def run(self, request: Request, watch: Watcher | None = None) -> Reply | None:
        """The reply, once its record is durable. None when the outcome has to be read from the log."""


class InProcessRunner:
    seconds = 60.0

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def run(self, request: Request, watch: Watcher | None = None) -> Reply | None:
        state = State(request=request)
        context = Context(self._engine, state)
        stage: Stage | None = FIRST
        while stage:
            stage = advance(stage, state, context)
            if watch:
                watch(state.steps[-1])
        return state.reply if state.released else None
