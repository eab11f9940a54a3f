"""Which tier reviews an answer. It goes by what code has measured, so no words in a request can choose it."""

from typing import cast

from konkyo.answers.llm.outcome import Destination
from konkyo.answers.merge import Merged
from konkyo.base.model import Model
from konkyo.contract.asking import Decision
from konkyo.contract.typed_questions import INSUFFICIENT, Choice, Decide, Decisions, Inquiry
from konkyo.models.llm.settings import Providers

PLAIN_FROM = 0.5
TIER = Choice(
    instructions="These figures describe the best passage that a search found. Which model should check it?",
    criteria={
        "small": "A small model: the passage is a fair match, and few doubts were found.",
        "large": "A large model: the match is weak or doubtful, and needs careful reading.",
        INSUFFICIENT: "The figures do not say.",
    },
)


class Difficulty(Model):
    decision: str
    confidence: float
    passages: int
    doubts: tuple[str, ...]
    rivals: bool


class Route(Model):
    tier: Destination
    difficulty: Difficulty
    decisions: Decisions | None = None
    """If a decision model was asked."""


def difficulty_of(merged: Merged, decision: Decision, candidates: int) -> Difficulty:
    return Difficulty(
        decision=decision.decision_type,
        confidence=decision.confidence,
        passages=candidates,
        doubts=merged.mismatches,
        rivals=any(each.rival for each in merged.ranked),
    )


def route(difficulty: Difficulty, providers: Providers, decide: Decide) -> Route:
    """Code settles the clear cases. Between the two LLMs, a TypeSafe model chooses if there is one."""
    llm = providers.llm
    sure = llm and difficulty.decision == "assert" and difficulty.confidence >= llm.local_from
    # No model may settle a conflict, or guess a fact that only the asker has.
    if sure or not difficulty.passages or (difficulty.rivals and difficulty.decision != "defer"):
        return Route(tier="local", difficulty=difficulty)
    if not (llm and llm.large):
        return Route(tier="small", difficulty=difficulty)
    tier: Destination = "small" if difficulty.confidence >= PLAIN_FROM else "large"
    # An LLM would spend a third generating call on this, and the local model reads sentences, not figures.
    if providers.decisions.backend != "typesafe":
        return Route(tier=tier, difficulty=difficulty)
    decisions = decide(Inquiry(state=difficulty.model_dump(mode="json"), questions={"tier": TIER}))
    odds = {} if decisions.fault else decisions.answers["tier"].probabilities
    chosen = next((name for name, share in odds.items() if share > 0.5 and name != INSUFFICIENT), tier)
    return Route(tier=cast(Destination, chosen), difficulty=difficulty, decisions=decisions)
