"""An index as it is stored: an immutable folder of flat files, opened by mapping. It knows nothing of readers."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from konkyo.base.errors import Unavailable
from konkyo.base.model import Model
from konkyo.base.text import Language
from konkyo.contract.audiences import Audience
from konkyo.knowledge.index_keywords import Postings, mapped
from konkyo.knowledge.index_passages import Passages
from konkyo.knowledge.index_vectors import Vectors

RECIPE = "6"
"""Changes whenever the layout, the analyser or the way entries are split does."""

MULTILINGUAL: Language = "ja"
"""The language whose embedder reads both. It embeds every row, and the other only the English ones, which are first."""


class IndexManifest(Model):
    recipe: str
    embedding: str | None
    rows: dict[Language, tuple[int, int]]
    """The first row of each language, and the row after its last. Within a language, rows are in order of id."""
    dated: bool
    audiences: list[Audience]
    """Each row holds its place in this list."""


class IndexFiles:
    def __init__(self, folder: Path) -> None:
        self.manifest = manifest = IndexManifest.model_validate_json((folder / "manifest.json").read_bytes())
        if manifest.recipe != RECIPE:
            raise Unavailable(f"The index in {folder} was built by another version of Konkyo and must be rebuilt.")
        self.passages = Passages(folder)
        self.postings = Postings(folder)
        self.validity = mapped(folder / "validity.npy")
        self.audiences = mapped(folder / "audiences.npy")
        embedded = {*manifest.rows, MULTILINGUAL} if manifest.embedding and manifest.rows else set()
        self.vectors = {language: Vectors(folder, language) for language in embedded}
        self.parts: NDArray[np.bytes_] | None = mapped(path) if (path := folder / "parts.npy").exists() else None
        """The digest of each row's part. An earlier release kept none."""
