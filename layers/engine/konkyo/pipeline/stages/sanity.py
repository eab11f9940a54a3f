"""S5: stop at a question that is too vague to search for, or at a malformed subject."""

from konkyo.answers.vague import ask_back
from konkyo.contract.evaluating import Subject
from konkyo.pipeline import checks
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State, need


def run(state: State, context: Context) -> None:
    if isinstance(given := state.request.input, Subject):
        state.objection = checks.objection(given)
    else:
        state.objection = ask_back(need(state.intent))
