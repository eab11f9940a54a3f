"""S3: find a message's questions, and what each leans on."""

from konkyo.base.errors import BadInput
from konkyo.contract.asking import Answer, Question
from konkyo.language.question import Asked, Understood, understand
from konkyo.pipeline.context import Context
from konkyo.pipeline.observations import Observer
from konkyo.pipeline.recording import MAX_TURNS, Recording
from konkyo.pipeline.state import State


def run(state: State, context: Context) -> None:
    if isinstance(given := state.request.input, Question):
        state.questions = _questions(given, context.observer, state.request.caller, context, MAX_TURNS)


def _questions(given: Question, observer: Observer, caller: str, context: Context, turns: int) -> tuple[Asked, ...]:
    """An earlier turn is read from its own trace, since an observation here would be a copy of its text."""
    understood = observer.observe(
        "understanding",
        None,
        Understood,
        lambda: understand(given.text, context.policy.glossary, context.policy.shipped.words),
    )
    if not (given.previous_trace_id and turns):
        return understood.following()
    recording = Recording.find(context.engine.store.log, given.previous_trace_id, caller)
    earlier = recording.exchange()
    if not isinstance(earlier.input, Question):
        raise BadInput("previous_trace_id names a rule check. Only a question can be followed up.")
    if not isinstance(earlier.reply, Answer) or (decision := earlier.reply.decision.decision_type) == "refuse":
        return understood.following()
    before = _questions(earlier.input, Observer(recording.observations()), caller, context, turns - 1)
    return understood.following(before[-1], replying=decision == "ask")
