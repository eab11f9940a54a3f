"""S9: join the sources' judgements on each question, and detect conflict; or combine the rules' verdicts."""

from functools import partial

from konkyo.answers.decide import kind_of
from konkyo.answers.judgement import Judgement
from konkyo.answers.merge import merge
from konkyo.answers.other_days import for_today_only
from konkyo.answers.whole import in_full
from konkyo.contract.evaluating import Subject
from konkyo.pipeline import checks
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State, need
from konkyo.sources.candidate import Candidate
from konkyo.sources.verbatim import EntryName, Whole, read_whole


def run(state: State, context: Context) -> None:
    if isinstance(state.request.input, Subject):
        checks.merge(state, context)
        return
    found = [_merged(number, state, context) for number in range(len(need(state.questions)))]
    state.merged = tuple(judgement for judgement, _ in found)
    state.whole = tuple(each for _, whole in found for each in whole) or None


def _merged(number: int, state: State, context: Context) -> tuple[Judgement, list[Candidate]]:
    def read(name: EntryName) -> Whole:
        fetch = partial(read_whole, context.engine.knowledge, need(state.frozen).versions.knowledge, name)
        return context.observer.observe("whole", name, Whole, fetch)

    judged = {each.origin: each.judgement for each in need(state.judged) if each.question == number}
    merged = merge(judged, state.candidates, context.confidence)
    if not state.request.input.as_of:
        merged = for_today_only(merged, need(state.questions)[number].text, state.candidates)
    if context.setup.verbatim and kind_of(merged, context.confidence) in ("assert", "hedge"):
        return in_full(merged, state.candidates, context.setup.verbatim, read)
    return merged, []
