"""S5: stop at a question that is too vague to search for, or at a malformed subject."""

from konkyo.answers.vague import ask_back
from konkyo.contract.evaluating import Subject
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State, need
from konkyo.rules.values import clash


def run(state: State, context: Context) -> None:
    if isinstance(given := state.request.input, Subject):
        if name := clash(given.data):
            state.objection = f"The data gives {name} twice, in full-width and half-width characters. Give it once."
    else:
        state.objection = ask_back(need(state.intent))
