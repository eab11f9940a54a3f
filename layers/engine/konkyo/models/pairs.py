"""What is asked of a reranker or an assessor, and what it returns."""

from typing import Protocol

from konkyo.base.model import Model
from konkyo.base.text import Language
from konkyo.models.settings import Checkpoint


class Pairs(Model):
    language: Language
    """Whose models to use."""
    question: str
    texts: tuple[str, ...]


class Scores(Model):
    logits: tuple[float, ...]


class Scorers(Protocol):
    def rerank(self, pairs: Pairs, /) -> Scores: ...

    def assess(self, pairs: Pairs, /) -> Scores: ...


CALLS: dict[str, type[Model]] = {"rerank": Scores, "assess": Scores}


def for_assessor(checkpoint: Checkpoint, question: str, text: str) -> tuple[str, str]:
    """A model that takes the question first was trained on neat ones."""
    return (
        (f"{question[:1].upper()}{question[1:].rstrip('?')}?", text) if checkpoint.question_first else (text, question)
    )
