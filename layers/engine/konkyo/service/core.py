"""The service object, and what a handler is given."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from konkyo.contract.operation import Caller, Operation, Progress, Q, R, quietly
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.runner import Runner, Watcher

LOCAL = Caller(name="local", roles=frozenset({"admin"}))
"""Whoever can open the store's files, or reach a server on loopback that has no key."""


@dataclass(frozen=True)
class Call:
    service: "Service"
    caller: Caller
    request_id: str | None = None
    progress: Progress = quietly
    watch: Watcher | None = None
    """Told of each stage as it ends."""

    @property
    def engine(self) -> Engine:
        return self.service.engine

    @property
    def sees_only(self) -> str | None:
        """The caller whose traces may be read; None for everyone's."""
        return None if self.caller.may("audit") else self.caller.name


Handler = Callable[[Call, Q], R]
_handlers: dict[Operation[Any, Any], Handler[Any, Any]] = {}


def handles(operation: Operation[Q, R]) -> Callable[[Handler[Q, R]], Handler[Q, R]]:
    def register(handler: Handler[Q, R]) -> Handler[Q, R]:
        _handlers[operation] = handler
        return handler

    return register


def operations() -> dict[str, Operation[Any, Any]]:
    """Those that a module of this package handles."""
    for module in iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{module.name}")
    return {operation.name: operation for operation in _handlers}


class Service:
    def __init__(self, engine: Engine, runner: Runner, launch: Callable[["Service", str], None]) -> None:
        """`launch` has `jobs.work` run a job, by id, somewhere that outlasts the request."""
        self.engine = engine
        self.runner = runner
        self.launch = launch
        self.operations = operations()

    def call(
        self,
        operation: Operation[Q, R],
        request: Q,
        *,
        request_id: str | None = None,
        progress: Progress = quietly,
        caller: Caller = LOCAL,
        watch: Watcher | None = None,
    ) -> R:
        operation.authorise(caller)
        handler: Handler[Q, R] = _handlers[operation]
        return handler(Call(self, caller, request_id, progress, watch), request)
