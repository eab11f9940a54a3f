"""What is asked of a reranker or an assessor, and what it returns."""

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


def for_assessor(checkpoint: Checkpoint, question: str, text: str) -> tuple[str, str]:
    """A reader was trained on neat questions."""
    return (
        (f"{question[:1].upper()}{question[1:].rstrip('?')}?", text) if checkpoint.question_first else (text, question)
    )
