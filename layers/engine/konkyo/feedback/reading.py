"""Traces as review reads them: one that was erased, altered or lost in a restore is passed over."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from konkyo.base.errors import KonkyoError
from konkyo.pipeline.recording import Recording
from konkyo.storage.protocols import Stored


def readable(records: Iterable[Stored | None]) -> Iterator[Recording]:
    for stored in filter(None, records):
        with suppress(KonkyoError):
            yield Recording(stored)
