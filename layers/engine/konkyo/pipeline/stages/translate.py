"""S3: turn a question into an intent, in the light of what came before; or a subject into typed facts."""

from konkyo.answers.intent import Intent, Turn, translate
from konkyo.base.errors import BadInput
from konkyo.contract.asking import Answer, Question
from konkyo.contract.evaluating import Subject
from konkyo.pipeline.context import Context
from konkyo.pipeline.recording import Recording
from konkyo.pipeline.state import State
from konkyo.rules.values import KINDS, typed

MAX_TURNS = 5


def run(state: State, context: Context) -> None:
    if isinstance(given := state.request.input, Subject):
        state.typed = {name: KINDS.get(type(value)) for name, value in typed(given.data).items()}
    else:
        intent = _intent(given, state.request.caller, context, MAX_TURNS)
        if given.previous_trace_id and intent != _intent(given, state.request.caller, context, turns=0):
            state.borrowed = True
        state.intent = intent


def _intent(question: Question, caller: str, context: Context, turns: int) -> Intent:
    """Earlier turns are read from the log and not observed, since an observation would be a copy of their text."""
    turn = None
    if question.previous_trace_id and turns:
        earlier = Recording.find(context.engine.store.log, question.previous_trace_id, caller).exchange()
        if not isinstance(earlier.input, Question):
            raise BadInput("previous_trace_id names a rule check. Only a question can be followed up.")
        if isinstance(earlier.reply, Answer) and (decision := earlier.reply.decision).decision_type != "refuse":
            turn = Turn(
                question=_intent(earlier.input, caller, context, turns - 1).question,
                decision=decision.decision_type,
                missing=decision.missing,
            )
    return translate(question.text, turn, context.policy.glossary)
