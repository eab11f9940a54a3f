"""How the stages tell a stream that they have run: a catalog row each, which holds no text and soon expires."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from konkyo.base import clock
from konkyo.base.errors import Unavailable
from konkyo.contract.traces import Step
from konkyo.pipeline.state import State
from konkyo.storage.protocols import Catalog, Item, Rejected

SPACE = "progress/{}"
"""A partition for each run, so that streams do not share one's limit on writes."""
KEPT = timedelta(minutes=5)


def report(catalog: Catalog, state: State) -> None:
    """Progress is never worth a failure. A step that has no row still comes with the outcome."""
    item = Item(SPACE.format(state.request.trace_id), _key(len(state.steps)), state.steps[-1].model_dump_json())
    with suppress(Rejected, Unavailable):
        catalog.put(item, clock.now() + KEPT)


def steps_after(catalog: Catalog, trace_id: str, count: int) -> Iterator[Step]:
    """Those that follow the first `count`, up to any gap."""
    with suppress(Unavailable):
        for number, item in enumerate(catalog.scan(SPACE.format(trace_id), _key(count)), count + 1):
            if item.key != _key(number):
                return
            yield Step.model_validate_json(item.value)


def _key(number: int) -> str:
    return f"{number:02}"
