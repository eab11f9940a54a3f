"""S7: search for candidates, and call a tool if one fits; or evaluate each rule by its kind."""

from konkyo.answers.gather import gather
from konkyo.answers.llm.widening import widened
from konkyo.contract.evaluating import Subject
from konkyo.pipeline import checks, outside
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State, need


def run(state: State, context: Context) -> None:
    if isinstance(state.request.input, Subject):
        checks.invoke(state, context)
    else:
        state.gathered = gather(need(state.intent), need(state.plan), context.sources)
        if "intent" in context.providers and not state.borrowed:
            from konkyo.pipeline.counsel import suggest_keywords

            state.suggested = suggest_keywords(state, context)
        if state.suggested:
            state.gathered = widened(
                state.gathered, state.suggested, need(state.intent), need(state.plan), context.sources
            )
        outside.consult(state, context)
