"""Where the stages call on an outside model. Each call is an observation, made only if the trace pins that model."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from konkyo.answers.llm.outcome import Review
from konkyo.answers.llm.reading import Brief, Reading, read
from konkyo.answers.llm.review import Reviewer
from konkyo.answers.llm.routing import Route, difficulty_of, route
from konkyo.answers.llm.searching import Asked, Suggestion, suggest
from konkyo.contract.model_calls import Called
from konkyo.contract.typed_questions import Decisions, Inquiry, stance
from konkyo.models.llm.settings import Tier
from konkyo.models.reasoner import NO_LLM, BackEnd
from konkyo.pipeline import documents
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State, need
from konkyo.rules import norms
from konkyo.rules.judging import Judgements, PosedSubject

if TYPE_CHECKING:
    from konkyo.models.llm.client import Llm

INTENT_SHARE = 0.25
"""Of the time that is left. The review matters more."""
ENTAILED_FROM = 0.9


def suggest_keywords(state: State, context: Context) -> tuple[str, ...] | None:
    """S7, which a question that S4 or S5 stopped never reaches."""
    asked = Asked(question=need(state.intent).question)
    call = _on("small", context, lambda llm: suggest(llm, asked, _share_of_time(context)))
    return context.observer.observe("intent", asked, Suggestion, call).keywords


def review_answer(state: State, context: Context) -> None:
    """S8. The local judgement comes first: it shows how hard the question is, and is what a failure falls back on."""
    intent, gathered, judged = need(state.intent), need(state.gathered), need(state.judged)
    policy, sources, observe = context.confidence, context.sources, context.observer.observe
    local, decision = documents.foreseen(state, context)
    difficulty = difficulty_of(local, decision, len(gathered.candidates))

    def quickly(inquiry: Inquiry) -> Decisions:
        return context.engine.reasoner.decide(inquiry, _share_of_time(context))

    tier = observe("route", difficulty, Route, lambda: route(difficulty, context.engine.providers, quickly)).tier
    if tier == "local":
        state.review = Review(tier=tier, outcome="not_needed")
        return
    reviewer = Reviewer(intent, need(state.plan), gathered, judged, policy, sources)
    brief = Brief(
        tier=tier,
        language=intent.language,
        question=intent.question,
        passages=reviewer.shown,
        borrowed=bool(state.borrowed),
    )

    def entails(premise: str, hypothesis: str) -> bool:
        inquiry = Inquiry(state=premise, questions={"wording": stance(hypothesis)})
        found = observe(
            "entail",
            inquiry,
            Decisions,
            lambda: context.engine.reasoner.decide(inquiry, state.request.deadline, "local"),
        )
        return not found.fault and found.answers["wording"].probabilities["supported"] >= ENTAILED_FROM

    reading = observe("review", brief, Reading, _on(tier, context, lambda llm: read(llm, brief, context.deadline)))
    state.review, state.judged = reviewer.weigh(tier, reading, local, entails)


def judge_norms(case: PosedSubject, context: Context) -> Judgements:
    """S7. Never by the local model, which is not precise enough to allow or deny anything."""
    reasoner = context.engine.reasoner
    back_end: BackEnd = "typesafe" if reasoner.providers.decisions.endpoint else "llm"
    return norms.judge(case, lambda inquiry, until: reasoner.decide(inquiry, until, back_end), context.deadline)


def _on(tier: Tier, context: Context, call: Callable[["Llm"], Called]) -> Callable[[], Called]:
    """A live replay may pin a model that the config no longer names."""
    return lambda: call(llm) if (llm := context.engine.reasoner.llm(tier)) else Called(model=tier, fault=NO_LLM)


def _share_of_time(context: Context) -> float:
    now = time.time()
    return now + INTENT_SHARE * (context.deadline - now)
