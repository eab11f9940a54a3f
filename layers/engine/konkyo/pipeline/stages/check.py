"""S8: judge whether each candidate answers this question; or validate a model's verdicts."""

from konkyo.answers.judge import judge
from konkyo.answers.llm.widening import unwidened
from konkyo.contract.evaluating import Subject
from konkyo.pipeline import checks, outside
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State, need


def run(state: State, context: Context) -> None:
    if isinstance(state.request.input, Subject):
        checks.check(state, context)
    else:
        state.review = None  # An earlier attempt at this stage may have left one.
        gathered = unwidened(need(state.gathered))
        state.judged = judge(need(state.intent), need(state.plan), gathered, context.confidence, context.sources)
        outside.examine(state, context)
        if "small" in context.providers and not (state.offer and state.offer.kind == "assert"):
            from konkyo.pipeline.counsel import review_answer

            review_answer(state, context)
        outside.search_web(state, context)
