"""S6: choose the sources and models; or every rule that is in force and in scope."""

from konkyo.answers.plan import plan
from konkyo.contract.evaluating import Subject
from konkyo.pipeline import checks
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State, need


def run(state: State, context: Context) -> None:
    if isinstance(state.request.input, Subject):
        checks.plan(state, context)
    else:
        state.plan = plan(need(state.intent), need(state.received).day, bool(need(state.frozen).versions.models))
