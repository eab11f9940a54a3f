"""S6: which sources to use, and how much of each."""

from datetime import date

from konkyo.answers.intent import Intent
from konkyo.base.model import Model


class Plan(Model):
    as_of: date
    models: bool
    depth: int
    """How many hits to take from each kind of search."""
    candidates: int
    """How many passages to judge."""
    reranked: int
    """How many of those to rerank, at most."""
    finalists: int
    """How many of those to compare with one another."""
    assessed: int
    """How many of those the slowest model reads. The answer is one of them."""


def plan(intent: Intent, as_of: date, models: bool) -> Plan:
    return Plan(
        as_of=as_of,
        models=models,
        depth=24,
        candidates=20,
        reranked=8 if models else 20,
        finalists=4,
        assessed=2 if models else 4,
    )
