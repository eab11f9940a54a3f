"""S9: deduplicate and rank the candidates, and detect conflict; or combine the rules' verdicts."""

from konkyo.contract.evaluating import Subject
from konkyo.pipeline import checks, documents
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State


def run(state: State, context: Context) -> None:
    if isinstance(state.request.input, Subject):
        checks.merge(state, context)
    else:
        state.merged = documents.merged(state, context)
