"""S7: have each source yield its candidates; or evaluate each rule by its kind."""

from konkyo.contract.evaluating import Subject
from konkyo.pipeline import checks
from konkyo.pipeline.context import Context
from konkyo.pipeline.errands import Trip
from konkyo.pipeline.state import State, need


def run(state: State, context: Context) -> None:
    if isinstance(state.request.input, Subject):
        checks.invoke(state, context)
    else:
        state.pools = tuple(Trip(errand, state, context).pool() for errand in need(state.plan).errands)
