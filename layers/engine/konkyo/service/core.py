"""The service object, and what a handler is given."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any

from konkyo.audit.holds import waiting_purges
from konkyo.contract.audiences import Reader
from konkyo.contract.operation import LOCAL, Caller, Operation, Progress, Q, R, quietly
from konkyo.identity.refusals import Refusals
from konkyo.knowledge.reach import ReadableKnowledge
from konkyo.knowledge.versions import Access
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.runner import Runner, Watcher
from konkyo.rules.audiences import seen_by
from konkyo.rules.ledger import Ledger
from konkyo.rules.ruleset import RuleIndex

if TYPE_CHECKING:
    from konkyo.knowledge.library import Library
    from konkyo.rules.rulebook import Rulebook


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
        return self.engine.knowledge.origins(self.engine.register("knowledge").current()).access

    @cached_property
    def knowledge(self) -> ReadableKnowledge:
        """The documents that the caller may read."""
        return ReadableKnowledge(self.engine.store.blobs, self.access, self.reader, self.withdrawn)

    @property
    def withdrawn(self) -> set[str]:
        """The addresses of the documents that only a legal hold keeps."""
        return {address for purge in waiting_purges(self.engine.store.catalog) for address in purge.documents}

    @property
    def library(self) -> "Library":
        """The documents that the caller may change."""
        return self.engine.library.of(self.caller)

    def ledger(self) -> Ledger:
        """The rules that the caller may read."""
        return seen_by(self.engine.rulebook.ledger(), self.reader)

    def rule_index(self) -> RuleIndex:
        """The same, arranged for use."""
        if (seen := self.ledger()) is self.engine.rulebook.ledger():
            return self.engine.rules.open(self.engine.register("rules").version())
        return RuleIndex(seen.rule_set())

    @property
    def rulebook(self) -> "Rulebook":
        """The rules that the caller may change."""
        return self.engine.rulebook.of(self.reader)

    @cached_property
    def hidden_rules(self) -> set[str]:
        """The ids of those whose text in force, or whose every revision, is for others."""
        seen, today = self.ledger().rules, self.engine.today()
        return {
            rule_id
            for rule_id, revisions in self.engine.rulebook.ledger().rules.items()
            if rule_id not in seen
            or (
                seen[rule_id] is not revisions
                and any(each.is_live(today) for each in revisions if each not in seen[rule_id])
            )
        }


Handler = Callable[[Call, Q], R]
_handlers: dict[Operation[Any, Any], Handler[Any, Any]] = {}


def handles(operation: Operation[Q, R]) -> Callable[[Handler[Q, R]], Handler[Q, R]]:
    def register(handler: Handler[Q, R]) -> Handler[Q, R]:
        _handlers[operation] = handler
        return handler

    return register


def operations() -> dict[str, Operation[Any, Any]]:
    """Those that a module of this package handles."""
    for name in _modules():
        import_module(f"{__package__}.{name}")
    return {operation.name: operation for operation in _handlers}


def _modules() -> list[str]:
    return [module.name for module in iter_modules([str(Path(__file__).parent)])]


def _handler_of(operation: Operation[Q, R]) -> Handler[Q, R]:
    """A command needs one or two, and most are in the namesake of the module that declares their shapes."""
    if operation not in _handlers:
        likely = {shape.__module__.rpartition(".")[2] for shape in (operation.request, operation.response)}
        for name in sorted(_modules(), key=lambda name: name not in likely):
            import_module(f"{__package__}.{name}")
            if operation in _handlers:
                break
    return _handlers[operation]


class Service:
    def __init__(
        self, engine: Engine, runner: Runner, launch: Callable[["Service", str], None], sheet_rows: int | None = None
    ) -> None:
        """`launch` has `jobs.work` run a job, by id, somewhere that outlasts the request."""
        self.engine = engine
        self.runner = runner
        self.launch = launch
        self.sheet_rows = sheet_rows
        """The most in one sheet, where a job's time and the size of its result are limited."""
        self.refusals = Refusals(engine.store.log, engine.chain)

    @cached_property
    def operations(self) -> dict[str, Operation[Any, Any]]:
        return operations()

    def authorise(self, operation: Operation[Any, Any], caller: Caller) -> None:
        with self.refusals.recorded(caller.name, operation.name):
            operation.authorise(caller)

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
        from konkyo.service import approvals

        self.authorise(operation, caller)
        call = Call(self, caller, request_id, progress, watch)
        return _handler_of(operation)(call, approvals.checked(call, operation, request))
