"""The engine as a library."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Literal

from konkyo.base.errors import BadInput
from konkyo.contract.asking import ASK, Answer, Question
from konkyo.contract.intents import RUN
from konkyo.contract.operation import LOCAL, Caller, Operation, Progress, Q, R, quietly
from konkyo.contract.traces import Step
from konkyo.identity import keys
from konkyo.models.settings import ModelSettings
from konkyo.pipeline.config import Config
from konkyo.sdk.embedded import open_service
from konkyo.sdk.methods import Methods
from konkyo.service import upkeep


class Embedded(Methods):
    """Threads may share one. It seals its log every minute, and when it is closed."""

    def __init__(
        self,
        data: Path | str = ".konkyo",
        *,
        config: Config | Path | str | None = None,
        models: Literal["local", "none"] = "local",
        key: str | None = None,
        create: bool = True,
    ) -> None:
        """With one of the store's keys it has that key's name and roles. Without, it may do everything."""
        if models not in ("local", "none"):
            raise BadInput(f'models is "local" or "none", not {models!r}.')
        settings = Config.read(Path(config)) if isinstance(config, Path | str) else config or Config()
        if models == "none":
            settings = settings.model_copy(update={"models": ModelSettings.none()})
        self._key = key
        self._preparing = threading.Lock()
        self._prepared: int | None = None
        """The edition of the knowledge that questions were last made ready for."""
        with ExitStack() as stack:
            self._service = stack.enter_context(open_service(Path(data), settings, create=create))
            self._caller()
            stack.enter_context(upkeep.running(self._service))
            self._open = stack.pop_all()

    def close(self) -> None:
        self._open.close()

    def call(
        self, operation: Operation[Q, R], request: Q, *, request_id: str | None = None, progress: Progress = quietly
    ) -> R:
        caller = self._admit(operation)
        return self._service.call(operation, request, request_id=request_id, progress=progress, caller=caller)

    def _stream(self, question: Question, request_id: str | None) -> Iterator[Step | Answer]:
        caller, steps = self._admit(ASK), SimpleQueue[Step | None]()
        with ThreadPoolExecutor(1) as thread:
            run = thread.submit(
                lambda: self._service.call(ASK, question, request_id=request_id, caller=caller, watch=steps.put)
            )
            run.add_done_callback(lambda _: steps.put(None))
            while step := steps.get():
                yield step
        yield run.result()

    def _admit(self, operation: Operation[Any, Any]) -> Caller:
        caller = self._caller()
        if operation in (ASK, RUN):
            # Not at the start, so that a program which only checks rules fetches no model.
            self._prepare()
        return caller

    def _prepare(self) -> None:
        engine = self._service.engine
        edition = engine.register("knowledge").current()
        number = edition.number if edition else 0
        with self._preparing:
            if number != self._prepared:
                engine.prepare()
                self._prepared = number

    def _caller(self) -> Caller:
        return LOCAL if self._key is None else keys.holder(self._service.engine.store.catalog, self._key)
