"""Whoever is turned away leaves a record. It holds nothing that they sent."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from konkyo.audit.chain import Chain, Event
from konkyo.audit.checks import open_parts
from konkyo.base import clock
from konkyo.base.canonical import fingerprint
from konkyo.base.errors import Forbidden, KonkyoError, Unauthenticated, Unavailable
from konkyo.base.model import Model
from konkyo.contract.people import DENIAL, Refusal
from konkyo.storage.protocols import AuditLog

STRANGER = "(unknown)"
"""No key can have this name."""


class _Denial(Model):
    format: Literal[1] = 1
    message: str
    operation: str = ""


class Refusals:
    def __init__(self, log: AuditLog, chain: Chain) -> None:
        self._log, self._chain = log, chain

    def record(self, caller: str, error: KonkyoError, operation: str = "") -> None:
        """Once a minute for each caller and reason, so that nobody can fill a log that cannot be emptied."""
        denial = _Denial(message=error.message, operation=operation).model_dump_json()
        marker = fingerprint([DENIAL, caller, denial, int(clock.now().timestamp() // 60)])
        if not self._log.marked(marker):
            self._chain.append(Event(DENIAL, caller, {DENIAL: denial.encode()}, marker=marker))

    @contextmanager
    def recorded(self, caller: str = STRANGER, operation: str = "") -> Iterator[None]:
        try:
            yield
        except (Unauthenticated, Forbidden, Unavailable) as error:
            self.record(error.caller or caller, error, operation)
            raise

    def recent(self, before: str | None = None) -> Iterator[Refusal]:
        for stored in self._log.recent([DENIAL], before=before):
            if stored.payload and stored.payload.body:
                denial = _Denial.model_validate_json(open_parts(stored)[DENIAL])
                yield Refusal(
                    record_id=stored.record.id,
                    time=stored.record.time,
                    caller=stored.payload.caller,
                    operation=denial.operation,
                    message=denial.message,
                )
