"""S6: choose the sources and the judge; or every rule that is in force and in scope."""

from konkyo.answers.plan import Plan
from konkyo.contract.asking import Origin
from konkyo.contract.evaluating import Subject
from konkyo.pipeline import checks
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State, need
from konkyo.sources.candidate import Errand


def run(state: State, context: Context) -> None:
    if isinstance(state.request.input, Subject):
        checks.plan(state, context)
        return
    versions, effort = need(state.frozen).versions, context.policy.shipped.effort
    offered: dict[Origin, object] = {
        "knowledge": True,
        "rule": versions.rules,
        "tool": context.setup.servers and need(state.received).is_about_today,
    }
    numbers = range(len(need(state.questions)))
    errands = [Errand(origin=origin, question=number) for number in numbers for origin in offered if offered[origin]]
    errands += [Errand(origin="web", question=number) for number in state.further or ()]
    state.plan = Plan(errands=tuple(errands), effort=effort if versions.models else effort.without_models())
