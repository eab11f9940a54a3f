"""S10: Assert, Hedge, Ask, Refuse or Defer; or the verdict."""

from konkyo.answers.decide import decide
from konkyo.contract.asking import Decision
from konkyo.contract.evaluating import Subject
from konkyo.pipeline import checks
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State, need


def run(state: State, context: Context) -> None:
    if isinstance(state.request.input, Subject):
        checks.decide(state)
    elif state.refusal:
        state.decision = Decision(decision_type="refuse", confidence=0, rule_id=state.refusal.rule_id)
    elif state.objection:
        state.decision = Decision(decision_type="ask", confidence=0)
    else:
        state.decision = decide(need(state.merged), context.confidence)
