"""The vector half of an index: one mapped matrix for the embedder of each language."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from konkyo.base.text import Language

if TYPE_CHECKING:
    from konkyo.models.local import Embedder

_CHUNK = 64


class Vectors:
    def __init__(self, folder: Path, language: Language) -> None:
        self.matrix: NDArray[np.float32] = np.load(folder / f"{language}.vectors.npy", mmap_mode="r")
        self.digests: NDArray[np.void] = np.load(folder / f"{language}.digests.npy", mmap_mode="r")

    def similarities(self, vector: NDArray[np.float32], first: int, end: int) -> NDArray[np.float32]:
        # Not a matrix product: BLAS would start threads that spin against the models' own.
        scores: NDArray[np.float32] = np.vecdot(self.matrix[first:end], vector)
        return scores


def write_vectors(
    texts: Sequence[str],
    language: Language,
    folder: Path,
    embedder: "Embedder",
    previous: Vectors | None,
    advance: Callable[[int], None],
) -> int:
    """Returns how many texts had to be embedded."""
    digests = [hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts]
    known = {digest: row for row, digest in enumerate(previous.digests.tolist())} if previous else {}
    matrix = None
    embedded = 0
    for start in range(0, len(texts), _CHUNK):
        rows = range(start, min(start + _CHUNK, len(texts)))
        vectors = {row: previous.matrix[known[digests[row]]] for row in rows if previous and digests[row] in known}
        if new := [row for row in rows if row not in vectors]:
            vectors |= zip(new, embedder.passages(language, [texts[row] for row in new]), strict=True)
        if matrix is None:
            matrix = np.empty((len(texts), len(vectors[start])), np.float32)
        matrix[rows.start : rows.stop] = [vectors[row] for row in rows]
        embedded += len(new)
        advance(len(rows))
    if matrix is not None:
        np.save(folder / f"{language}.vectors.npy", matrix)
        np.save(folder / f"{language}.digests.npy", np.array(digests, "V16"))
    return embedded
