"""What every call to a model leaves behind, whether or not it succeeded."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import Literal, TypeVar

from pydantic import JsonValue

from konkyo.base.model import Model, added

T = TypeVar("T")

FaultKind = Literal[
    "outage",
    "busy",
    "rejected",
    "refused",
    "cut_off",
    "invalid",
    "too_large",
    "unsuitable",
    "unconfigured",
    "unavailable",
]


class Fault(Model):
    """Its words are ours. A provider's own message may quote the request or the key."""

    kind: FaultKind
    detail: str


class Faulted(Exception):
    def __init__(self, kind: FaultKind, detail: str, said: str = "") -> None:
        super().__init__(detail)
        self.fault = Fault(kind=kind, detail=detail)
        self.said = said
        """The provider's own message. It is shown only for a request that holds nobody's text, and never recorded."""


class Usage(Model):
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = added(0, description="Those of the input tokens that the provider read from its cache.")


class Called(Model):
    model: str
    usage: Usage = Usage()
    cost: float | None = None
    """By the prices in the config, if it gives any."""
    fault: Fault | None = None


def outside_calls(recorded: Iterable[JsonValue]) -> Iterator[Called]:
    """Among observations or outcomes, each of which may be a call or hold several."""
    for each in recorded:
        if not isinstance(each, dict):
            continue
        if {"model", "usage"} <= each.keys():
            called = Called.model_validate({name: each[name] for name in Called.model_fields.keys() & each.keys()})
            # Only an outside model's id names a provider.
            if ":" in called.model:
                yield called
        elif "model" in each and isinstance(calls := each.get("calls"), list):
            yield from outside_calls(calls)


def status_fault(status: int, said: str = "") -> Faulted:
    kind: FaultKind = "busy" if status == 429 else "outage" if status >= 500 else "rejected"
    return Faulted(kind, f"the provider answered {status}", said)


def within(seconds: float, work: Callable[[float], T]) -> T:
    """An HTTP client's time-out is for each read, so a reply that trickles in would outlast it."""
    if seconds <= 0:
        raise Faulted("unavailable", "the request had no time left for the call")
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work(seconds))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        return outcome.result(seconds)
    except TimeoutError:
        raise Faulted("outage", "no reply came in time") from None


def seconds_until(deadline: float, most: float) -> float:
    return min(deadline - time.time(), most)
