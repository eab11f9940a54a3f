"""Models whose outputs are kept on disk, so that a second fit pays only for new text."""

import hashlib
import pickle
import sqlite3
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from konkyo.base.text import Language
from konkyo.models.local import LocalModels
from konkyo.models.prepare import cache_folder, prepare
from konkyo.models.settings import ModelSettings, Role

Output = TypeVar("Output")


class RememberingModels(LocalModels):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings, prepare(settings).joinpath)
        (folder := cache_folder() / "fitting").mkdir(parents=True, exist_ok=True)
        self._kept = sqlite3.connect(
            folder / "outputs.sqlite", isolation_level=None, timeout=60, check_same_thread=False
        )
        self._kept.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF;"
            "CREATE TABLE IF NOT EXISTS outputs (key PRIMARY KEY, value)"
        )

    def embed(self, language: Language, texts: Sequence[str], *, query: bool) -> NDArray[np.float32]:
        run = partial(super().embed, language, query=query)
        return np.stack(self._remembered(language, "embedder", str(query), texts, lambda new: list(run(new))))

    def rerank(self, language: Language, question: str, texts: Sequence[str]) -> list[float]:
        return self._remembered(language, "reranker", question, texts, partial(super().rerank, language, question))

    def assess(self, language: Language, question: str, texts: Sequence[str]) -> list[float]:
        return self._remembered(language, "assessor", question, texts, partial(super().assess, language, question))

    def _remembered(
        self,
        language: Language,
        role: Role,
        question: str,
        texts: Sequence[str],
        run: Callable[[list[str]], list[Output]],
    ) -> list[Output]:
        model = self._checkpoint(language, role).name
        keys = {text: hashlib.sha256(repr((model, question, text)).encode()).digest()[:16] for text in texts}
        rows = {
            text: self._kept.execute("SELECT value FROM outputs WHERE key = ?", [keys[text]]).fetchone()
            for text in keys
        }
        outputs: dict[str, Output] = {text: pickle.loads(row[0]) for text, row in rows.items() if row}
        if new := [text for text in keys if text not in outputs]:
            outputs |= zip(new, run(new), strict=True)
            fresh = [(keys[text], pickle.dumps(outputs[text])) for text in new]
            self._kept.executemany("INSERT OR REPLACE INTO outputs VALUES (?, ?)", fresh)
        return [outputs[text] for text in texts]
