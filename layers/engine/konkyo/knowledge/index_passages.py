"""The passages of an index, by row and by id."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from konkyo.contract.entries import Passage
from konkyo.knowledge.index_keywords import digests, mapped
from konkyo.knowledge.index_layout import Layout


def write_passages(
    layout: Layout, ids: Sequence[bytes], stored: Sequence[bytes], previous: "Passages | None", folder: Path
) -> None:
    """Takes the id and the JSON of each added row."""
    _write_texts(layout, ids, previous._ids if previous else None, folder / "ids")
    _write_texts(layout, stored, previous._passages if previous else None, folder / "passages")
    by_row = previous._digests[previous._rows.argsort()] if previous else None
    found = layout.column(by_row, digests(id.decode() for id in ids))
    order = found.argsort()
    np.save(folder / "ids.digests.npy", found[order])
    np.save(folder / "ids.rows.npy", order.astype(np.int32))


class Passages:
    def __init__(self, folder: Path) -> None:
        self._ids, self._passages = _Texts(folder / "ids"), _Texts(folder / "passages")
        self._digests, self._rows = mapped(folder / "ids.digests.npy"), mapped(folder / "ids.rows.npy")

    def id(self, row: int) -> str:
        return self._ids.at(row).decode()

    def ids(self) -> list[bytes]:
        return self._ids.every()

    def passage(self, row: int) -> Passage:
        return Passage.model_validate_json(self._passages.at(row))

    def rows(self, ids: Sequence[str]) -> list[int]:
        """Those of the ids that are there."""
        found = digests(ids)
        spans = map(slice, self._digests.searchsorted(found, "left"), self._digests.searchsorted(found, "right"))
        return [
            row for id, span in zip(ids, spans, strict=True) for row in self._rows[span].tolist() if self.id(row) == id
        ]


class _Texts:
    def __init__(self, stem: Path) -> None:
        self.data, self.starts = mapped(stem.with_suffix(".npy")), mapped(stem.with_suffix(".starts.npy"))

    def at(self, row: int) -> bytes:
        return self.data[self.starts[row] : self.starts[row + 1]].tobytes()

    def every(self) -> list[bytes]:
        data = self.data.tobytes()
        return [data[start:end] for start, end in pairwise(self.starts.tolist())]


def _write_texts(layout: Layout, added: Sequence[bytes], previous: _Texts | None, stem: Path) -> None:
    sizes = layout.column(np.diff(previous.starts) if previous else None, np.fromiter(map(len, added), np.int64))
    starts = np.concatenate([[0], sizes.cumsum()])
    data = np.empty(starts[-1], np.uint8)
    for row, text in zip(layout.added.tolist(), added, strict=True):
        data.data[starts[row] : starts[row + 1]] = text
    if previous:
        for first, end, source in layout.runs():
            data[starts[first] : starts[end]] = previous.data[previous.starts[source] :][: starts[end] - starts[first]]
    np.save(stem.with_suffix(".npy"), data)
    np.save(stem.with_suffix(".starts.npy"), starts)
