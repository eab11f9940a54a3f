"""Embed, rerank and assess with prepared models, each loaded on first use."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from konkyo.base.errors import Unavailable
from konkyo.base.text import LANGUAGES, Language
from konkyo.models.pairs import for_assessor
from konkyo.models.settings import ROLES, Checkpoint, ModelSettings, Role

if TYPE_CHECKING:
    from konkyo.models.encoder import Encoder


class LocalModels:
    def __init__(self, settings: ModelSettings, locate: Callable[[str], Path]) -> None:
        self.settings = settings
        self._locate = locate
        self._encoders: dict[str, Encoder] = {}
        self._loading = {name: threading.Lock() for name in settings.names()}
        self._cores = ThreadPoolExecutor(min(os.cpu_count() or 1, 8), "model")

    @property
    def embedder(self) -> "Embedder | None":
        return Embedder(self) if self.settings.enabled else None

    def warm(self, languages: Iterable[Language] = LANGUAGES, roles: Sequence[Role] = ROLES) -> None:
        wanted = [
            each for language in languages for role in roles if (each := self.settings.checkpoint(language, role))
        ]
        list(self._cores.map(lambda checkpoint: self._encoder(checkpoint).run("warm", "up"), wanted))

    def embed(self, language: Language, texts: Sequence[str], *, query: bool) -> NDArray[np.float32]:
        """One unit vector for each text."""
        checkpoint = self._checkpoint(language, "embedder")
        encoder = self._encoder(checkpoint)
        prefix = checkpoint.query_prefix if query else checkpoint.passage_prefix
        vectors = np.stack(list(self._cores.map(lambda text: encoder.run(prefix + text), texts)))
        unit: NDArray[np.float32] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit

    def rerank(self, language: Language, question: str, texts: Sequence[str]) -> list[float]:
        return self._logits(self._checkpoint(language, "reranker"), [(question, text) for text in texts])

    def assess(self, language: Language, question: str, texts: Sequence[str]) -> list[float]:
        """The log-odds that each text answers the question."""
        checkpoint = self._checkpoint(language, "assessor")
        return self._logits(checkpoint, [for_assessor(checkpoint, question, text) for text in texts])

    def entail(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float] | None]:
        """The log-odds that each premise entails, and that it contradicts, its claim. None if it would be cut short."""
        if (checkpoint := self._checkpoint("ja", "assessor")).question_first:
            raise Unavailable("The Japanese assessor is a reader, and only an entailment model can judge a claim.")
        encoder = self._encoder(checkpoint)

        def judge(pair: tuple[str, str]) -> tuple[float, float] | None:
            if not encoder.fits(*pair):
                return None
            entails, contradicts = encoder.run(*pair, tuned=False).tolist()
            return round(entails, 3), round(contradicts, 3)

        return list(self._cores.map(judge, pairs))

    def _logits(self, checkpoint: Checkpoint, inputs: Sequence[tuple[str, str]]) -> list[float]:
        encoder = self._encoder(checkpoint)
        return list(self._cores.map(lambda texts: round(float(encoder.run(*texts).flat[0]), 3), inputs))

    def _checkpoint(self, language: Language, role: Role) -> Checkpoint:
        checkpoint = self.settings.checkpoint(language, role)
        if checkpoint is None:
            raise Unavailable(f"No {role} is set for the language {language}.")
        return checkpoint

    def _encoder(self, checkpoint: Checkpoint) -> "Encoder":
        from konkyo.models.encoder import Encoder

        with self._loading[checkpoint.name]:
            if checkpoint.name not in self._encoders:
                self._encoders[checkpoint.name] = Encoder(self._locate(checkpoint.name))
            return self._encoders[checkpoint.name]


class Embedder:
    """What an index needs of the models."""

    def __init__(self, models: LocalModels) -> None:
        self.id = models.settings.embedding_id()
        self.passages = partial(models.embed, query=False)
        self.queries = partial(models.embed, query=True)
