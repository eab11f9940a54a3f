"""S8: judge which of each source's candidates answer this question; or validate a model's verdicts."""

from concurrent.futures import ThreadPoolExecutor

from konkyo.answers.plan import Judged
from konkyo.contract.evaluating import Subject
from konkyo.language.question import MOST_QUESTIONS
from konkyo.pipeline import checks
from konkyo.pipeline.context import Context
from konkyo.pipeline.errands import Trip
from konkyo.pipeline.state import State, need
from konkyo.sources.candidate import Pool
from konkyo.sources.tools.calls import MAX_QUERY_CHARS


def run(state: State, context: Context) -> None:
    if isinstance(state.request.input, Subject):
        checks.check(state, context)
        return

    def judged(pool: Pool) -> Judged:
        return Judged(origin=pool.origin, question=pool.question, judgement=Trip(pool, state, context).judgement(pool))

    # An LLM takes seconds over each of a message's questions, and they share one deadline.
    if "small" in context.providers and len(need(state.questions)) > 1:
        with ThreadPoolExecutor(MOST_QUESTIONS) as threads:
            state.judged = tuple(threads.map(judged, need(state.pools)))
    else:
        state.judged = tuple(map(judged, need(state.pools)))
    state.further = _for_the_web(state, context) or None


def _for_the_web(state: State, context: Context) -> tuple[int, ...]:
    """A question leaves the organisation only when none of its own sources has anything for it."""
    if not (context.setup.web and need(state.received).is_about_today):
        return ()
    kept = {
        each.question
        for each in need(state.judged)
        if each.origin == "web" or each.judgement.settles(context.confidence) or each.judgement.explains
    }
    questions = enumerate(need(state.questions))
    return tuple(at for at, asked in questions if at not in kept and len(asked.standing_alone) <= MAX_QUERY_CHARS)
