"""Where each row of a new index comes from: a row of the previous index, or a passage that is added."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

ADDED = -1


class Layout:
    def __init__(self, sources: NDArray[np.intp]) -> None:
        """`sources` holds each row's previous row, or ADDED. Rows that are carried over keep their order."""
        self.sources = sources
        self.added = np.flatnonzero(sources == ADDED)
        self.carried = np.flatnonzero(sources != ADDED)

    def __len__(self) -> int:
        return len(self.sources)

    def column(self, previous: NDArray[Any] | None, added: NDArray[Any]) -> NDArray[Any]:
        """A value for each row, from one for each previous row and one for each added row."""
        column = np.empty((len(self), *added.shape[1:]), added.dtype)
        column[self.added] = added
        if previous is not None:
            column[self.carried] = previous[self.sources[self.carried]]
        return column

    def runs(self) -> Iterator[tuple[int, int, int]]:
        """Each stretch that is carried over unbroken: its first row, the row after its last, and where it began."""
        sources = self.sources[self.carried]
        breaks = np.flatnonzero((np.diff(sources) != 1) | (np.diff(self.carried) != 1)) + 1
        for rows in np.split(self.carried, breaks) if len(sources) else ():
            yield int(rows[0]), int(rows[-1]) + 1, int(self.sources[rows[0]])
