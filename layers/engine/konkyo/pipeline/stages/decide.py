"""S10: Assert, Hedge, Ask, Refuse or Defer; or the verdict."""

from konkyo.answers.decide import decide
from konkyo.contract.asking import Decision
from konkyo.contract.evaluating import Subject
from konkyo.pipeline import outside
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State, need
from konkyo.rules.verdicts import Ruling, rule_on


def run(state: State, context: Context) -> None:
    if isinstance(state.request.input, Subject):
        state.ruling = _ruling(state)
    elif state.refusal:
        state.decision = Decision(decision_type="refuse", confidence=0, rule_id=state.refusal.rule_id)
    elif state.objection:
        state.decision = Decision(decision_type="ask", confidence=0)
    else:
        state.decision = decide(need(state.merged), context.confidence)
        outside.settle(state, context)


def _ruling(state: State) -> Ruling:
    if state.refusal:
        return Ruling(verdict="DENY")
    if state.objection:
        return Ruling(verdict="NEEDS_CONFIRMATION")
    return rule_on(need(state.tally), scope_is_known=not need(state.selection).unused_scope)
