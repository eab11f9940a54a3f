"""The passages of an index, by row and by id."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from konkyo.contract.entries import Passage
from konkyo.knowledge.index_keywords import digests, mapped


def write_passages(passages: Sequence[Passage], folder: Path) -> None:
    ids = [passage.id for passage in passages]
    _write_texts(ids, folder / "ids")
    _write_texts((passage.model_dump_json(exclude_defaults=True) for passage in passages), folder / "passages")
    found = digests(ids)
    order = found.argsort()
    np.save(folder / "ids.digests.npy", found[order])
    np.save(folder / "ids.rows.npy", order.astype(np.int32))


class Passages:
    def __init__(self, folder: Path) -> None:
        self._ids, self._passages = _Texts(folder / "ids"), _Texts(folder / "passages")
        self._digests, self._rows = mapped(folder / "ids.digests.npy"), mapped(folder / "ids.rows.npy")

    def id(self, row: int) -> str:
        return self._ids.at(row).decode()

    def passage(self, row: int) -> Passage:
        return Passage.model_validate_json(self._passages.at(row))

    def rows(self, ids: Sequence[str]) -> list[int]:
        """Those of the ids that are there."""
        found = digests(ids)
        spans = map(slice, self._digests.searchsorted(found, "left"), self._digests.searchsorted(found, "right"))
        return [
            row for id, span in zip(ids, spans, strict=True) for row in self._rows[span].tolist() if self.id(row) == id
        ]


def _write_texts(texts: Iterable[str], stem: Path) -> None:
    encoded = [text.encode() for text in texts]
    np.save(stem.with_suffix(".npy"), np.frombuffer(b"".join(encoded), np.uint8))
    np.save(stem.with_suffix(".starts.npy"), np.cumsum([0, *map(len, encoded)]))


class _Texts:
    def __init__(self, stem: Path) -> None:
        self._bytes, self._starts = mapped(stem.with_suffix(".npy")), mapped(stem.with_suffix(".starts.npy"))

    def at(self, row: int) -> bytes:
        return self._bytes[self._starts[row] : self._starts[row + 1]].tobytes()
