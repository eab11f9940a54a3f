"""S13: make the record durable. Only then may the result be released."""

from konkyo.base.errors import Gone, Unavailable
from konkyo.pipeline.bookkeeping import append_booked
from konkyo.pipeline.context import Context
from konkyo.pipeline.recording import event_of
from konkyo.pipeline.state import State


def run(state: State, context: Context) -> None:
    engine = context.engine
    if _lost_its_knowledge(state, context):
        # With no record, it is run again.
        state.released = False
    else:
        state.released = append_booked(event_of(state), state, engine.chain, engine.store.catalog)


def _lost_its_knowledge(state: State, context: Context) -> bool:
    """Whether it failed on a version that has been replaced since, and so may have been purged."""
    if not (state.frozen and state.failure and state.failure.status in (Gone.status, Unavailable.status)):
        return False
    return state.frozen.versions.knowledge != context.engine.register("knowledge").version()
