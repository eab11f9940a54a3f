"""One run of the stages that is neither recorded nor released. What it starts out having observed decides its kind."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from pydantic import JsonValue

from konkyo.base.errors import Gone, KonkyoError, PastDeadline, Unavailable, error_for
from konkyo.base.model import Model
from konkyo.contract.asking import Question
from konkyo.contract.audiences import AUDITOR, Reader
from konkyo.contract.decisions import Versions
from konkyo.contract.evaluating import Verdict
from konkyo.contract.impact import Outcome
from konkyo.contract.traces import Failure, Reply
from konkyo.models.pairs import Scorers
from konkyo.pipeline.context import Context
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.observations import M, Observer, key_of
from konkyo.pipeline.recording import Recording, outputs_of
from konkyo.pipeline.stages import freeze
from konkyo.pipeline.state import Request, State, need
from konkyo.pipeline.step import advance
from konkyo.pipeline.table import BY_ID, FIRST, LAST, Stage

Observations = Mapping[str, JsonValue]


@dataclass
class Run:
    observations: Observations
    outputs: dict[str, dict[str, JsonValue]] = field(default_factory=dict)
    """What each stage that finished wrote, in the order run."""
    asked: dict[str, list[str]] = field(default_factory=dict)
    """The observations that each stage was the first to ask for. A record does not say."""
    reply: Reply | None = None
    failure: Failure | None = None
    unanswered: str | None = None
    """The observation for want of which a run stopped, when it could not make any."""
    went_round: bool = False

    @property
    def interrupted(self) -> bool:
        """It ended in an outage or a time-out, which come from outside the stages."""
        return self.failure is not None and self.failure.status in (Unavailable.status, PastDeadline.status)

    @property
    def outcome(self) -> Outcome:
        return (
            outcome_of(self.reply) if self.reply else Outcome(decision="failure", response=need(self.failure).message)
        )

    def check_reached(self, trace_id: str) -> None:
        """A rerun that cannot reach what it needs shows nothing, and must not pass for a difference."""
        if (failure := self.failure) and failure.status in (Gone.status, Unavailable.status):
            message = f"The request cannot be run again past {failure.stage}. {failure.message}"
            raise error_for(failure.status, message, trace_id=trace_id)

    @property
    def pinned(self) -> Observations:
        """Even a live rerun keeps these: with others it would be another request."""
        kept = ("clock", "versions", "setup", "totals")
        return {key: self.observations[key] for key in kept if key in self.observations}


class Conditions:
    """The places where a scenario reaches into a run. As it stands it changes nothing."""

    def scorers(self, context: Context) -> Scorers:
        return context.scorers

    def answer(self, source: str, answer: Model) -> Model:
        return answer

    def before(self, stage: Stage, state: State) -> None:
        """The state is on its way to this stage."""


UNDISTURBED = Conditions()


class _Tap(Observer):
    def __init__(self, seen: dict[str, JsonValue], conditions: Conditions, *, live: bool) -> None:
        super().__init__(seen)
        self._conditions = conditions
        self._live = live
        self.asked: dict[str, None] = {}
        self.unanswered: str | None = None

    def observe(self, source: str, request: Model | None, kind: type[M], fetch: Callable[[], Model]) -> M:
        key = key_of(source, request)
        self.asked[key] = None

        def tapped() -> Model:
            if not self._live:
                self.unanswered = key
                raise KonkyoError(f"The stage asked `{source}` something that the record holds no answer to.")
            return self._conditions.answer(source, fetch())

        return super().observe(source, request, kind, tapped)


def outcome_of(reply: Reply) -> Outcome:
    """Confidence, leads and the place of a quotation in its file move with every edit, and are left out."""
    if isinstance(reply, Verdict):
        terms = reply.model_dump(include={"may_proceed", "missing", "warnings"})
        return Outcome(decision=reply.verdict, response=reply.reason, **terms)
    return Outcome(decision=reply.decision.decision_type, response=reply.generated_response)


def request_of(recording: Recording, limit: Reader = AUDITOR) -> Request:
    reader = recording.working().reader.limited_to(limit)
    return Request(
        trace_id=recording.record.id,
        caller=recording.caller,
        groups=reader.groups,
        reads_all=reader.everything,
        deadline=math.inf,
        input=recording.exchange().input,
    )


def versions_now(engine: Engine) -> Versions:
    """What a request arriving now would pin."""
    state = State(request=Request(trace_id="", caller="", deadline=math.inf, input=Question(text="?")))
    freeze.run(state, Context(engine, state))
    return need(state.frozen).versions


def run(
    engine: Engine, request: Request, known: Observations, *, live: bool, conditions: Conditions = UNDISTURBED
) -> Run:
    """Only a live run may observe more than is `known`."""
    state = State(request=request, observations=dict(known))
    tap = _Tap(state.observations, conditions, live=live)
    context = Context(engine, state, tap)
    context.scorers = conditions.scorers(context)
    done = Run(state.observations)
    stage: Stage | None = FIRST
    while stage and stage is not LAST:
        conditions.before(stage, state)
        earlier = len(tap.asked)
        ran, stage = stage, advance(stage, state, context)
        done.asked.setdefault(ran.id, []).extend(list(tap.asked)[earlier:])
        done.went_round |= bool(state.further)
        if state.failure is None:
            done.outputs[ran.id] = _written(ran, outputs_of(state, ran.writes) | _given(state.reply))
    done.reply, done.failure, done.unanswered = state.reply, state.failure, tap.unanswered
    return done


def recorded(recording: Recording) -> Run:
    exchange, working = recording.exchange(), recording.working()
    done = Run(recording.observations(), reply=exchange.reply, failure=exchange.failure)
    done.went_round = len({step.stage for step in working.steps}) < len(working.steps)
    kept = working.outputs | _given(exchange.reply)
    for step in working.steps:
        if step.stage in BY_ID and not (exchange.failure and exchange.failure.stage == step.stage):
            done.outputs[step.stage] = _written(BY_ID[step.stage], kept)
    return done


def _given(reply: Reply | None) -> dict[str, JsonValue]:
    """A record keeps the reply apart from the other outputs. The graph is compared as part of it."""
    return {"reply": reply.model_dump(mode="json")} if reply else {}


def _written(stage: Stage, outputs: dict[str, JsonValue]) -> dict[str, JsonValue]:
    return {name: outputs[name] for name in stage.writes if name in outputs}
