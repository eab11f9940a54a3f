"""S5: stop at a question that names nothing to search for, or at a malformed subject."""

from konkyo.answers.sentences import say
from konkyo.contract.evaluating import Subject
from konkyo.pipeline import checks
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State, need


def run(state: State, context: Context) -> None:
    if isinstance(given := state.request.input, Subject):
        state.objection = checks.objection(given)
    elif not any(asked.concepts or asked.context for asked in need(state.questions)):
        state.objection = say("vague", need(state.questions)[0].language)
