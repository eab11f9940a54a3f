"""S13: make the record durable. Only then may the result be released."""

from konkyo.pipeline.bookkeeping import append_booked
from konkyo.pipeline.context import Context
from konkyo.pipeline.recording import event_of
from konkyo.pipeline.state import State


def run(state: State, context: Context) -> None:
    engine = context.engine
    state.released = append_booked(event_of(state), state, engine.chain, engine.store.catalog)
