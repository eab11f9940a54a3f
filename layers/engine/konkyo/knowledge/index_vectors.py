"""The vector half of an index: one mapped matrix for the embedder of each language."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from konkyo.base.text import Language
from konkyo.knowledge.index_keywords import mapped
from konkyo.knowledge.index_layout import ADDED, Layout

if TYPE_CHECKING:
    from konkyo.models.local import Embedder

_CHUNK = 64


class Vectors:
    def __init__(self, folder: Path, language: Language) -> None:
        self.matrix: NDArray[np.float32] = mapped(folder / f"{language}.vectors.npy")
        self.digests: NDArray[np.void] = mapped(folder / f"{language}.digests.npy")

    def similarities(self, vector: NDArray[np.float32], first: int, end: int) -> NDArray[np.float32]:
        # Not a matrix product: BLAS would start threads that spin against the models' own.
        scores: NDArray[np.float32] = np.vecdot(self.matrix[first:end], vector)
        return scores


def write_vectors(
    layout: Layout,
    text_of: Callable[[int], str],
    language: Language,
    folder: Path,
    embedder: "Embedder",
    previous: Vectors | None,
    advance: Callable[[int], None],
) -> int:
    """Returns how many texts had to be embedded. The matrix is written as it is made, and never held whole."""
    if not layout:
        return 0
    own = [hashlib.blake2b(text_of(row).encode(), digest_size=16).digest() for row in layout.added.tolist()]
    digests = layout.column(previous.digests if previous else None, np.array(own, "V16"))
    np.save(folder / f"{language}.digests.npy", digests)
    known = {digest: row for row, digest in enumerate(previous.digests.tolist())} if previous else {}
    sources = layout.sources.copy()
    sources[layout.added] = [known.get(digest, ADDED) for digest in own]
    with (folder / f"{language}.vectors.npy").open("wb") as file:
        for start in range(0, len(layout), _CHUNK):
            chunk = Layout(sources[start : start + _CHUNK])
            texts = [text_of(start + row) for row in chunk.added.tolist()]
            new = previous.matrix[:0] if previous and not texts else embedder.passages(language, texts)
            if not start:
                header = {"descr": "<f4", "fortran_order": False, "shape": (len(layout), new.shape[1])}
                np.lib.format.write_array_header_1_0(file, header)
            file.write(chunk.column(previous.matrix if previous else None, np.asarray(new, "<f4")).data)
            advance(len(chunk))
    return int(np.count_nonzero(sources == ADDED))
