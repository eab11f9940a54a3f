"""S6: choose the sources and models; or every rule that is in force and in scope."""

from konkyo.answers.plan import plan
from konkyo.contract.evaluating import Subject
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import Selection, State, need


def run(state: State, context: Context) -> None:
    if isinstance(state.request.input, Subject):
        state.selection = Selection(rules=len(context.in_scope.rules), unused_scope=context.in_scope.unused)
    else:
        state.plan = plan(need(state.intent), need(state.received).day, bool(need(state.frozen).versions.models))
