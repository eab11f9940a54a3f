"""What a release brings to answering. A store keeps its own copy, which traces pin, so an upgrade changes no replay."""

from functools import cache
from importlib.resources import files

from konkyo.base.model import Model
from konkyo.contract.taboo import TabooRule, Taboos
from konkyo.language.vocabulary import shipped_words
from konkyo.policy.confidence import Policy


class Effort(Model):
    """How much is looked at."""

    models: bool = True
    depth: int = 24
    """How many hits to take from each kind of search."""
    candidates: int = 20
    """How many passages to judge."""
    across: int = 12
    """How many in the other language. Words cannot sift these, so all may be reranked."""
    reranked: int = 8
    """How many of those to rerank, at most."""
    finalists: int = 4
    """How many of those to compare with one another."""
    assessed: int = 2
    """How many of those the slowest model reads. The answer is one of them."""

    def without_models(self) -> "Effort":
        return self.model_copy(update={"models": False, "reranked": self.candidates, "assessed": self.finalists})


class Shipped(Model):
    confidence: Policy
    effort: Effort
    words: str
    taboo: tuple[TabooRule, ...]


@cache
def shipped() -> Shipped:
    folder = files(__package__)
    return Shipped(
        confidence=Policy.model_validate_json((folder / "confidence.json").read_bytes()),
        effort=Effort(),
        words=shipped_words(),
        taboo=tuple(Taboos.model_validate_json((folder / "taboo.json").read_bytes()).rules),
    )
