"""The service object, and what a handler is given."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any

from konkyo.contract.audiences import Reader
from konkyo.contract.operation import LOCAL, Caller, Operation, Progress, Q, R, quietly
from konkyo.knowledge.reach import ReadersShelf
from konkyo.knowledge.versions import Access
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.runner import Runner, Watcher
from konkyo.rules.ledger import Ledger

if TYPE_CHECKING:
    from konkyo.knowledge.library import Library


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

    @property
    def reader(self) -> Reader:
        return Reader.of(self.caller)

    @cached_property
    def access(self) -> Access:
        return self.engine.shelf.origins(self.engine.register("knowledge").current()).access

    @cached_property
    def shelf(self) -> ReadersShelf:
        """The documents that the caller may read."""
        return ReadersShelf(self.engine.store.blobs, self.access, self.reader)

    @property
    def library(self) -> "Library":
        """The documents that the caller may change."""
        return self.engine.library.of(self.caller)

    def ledger(self) -> Ledger:
        """The rules that the caller may read."""
        return self.engine.rulebook.ledger()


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
