"""Holding the catalog against the log, both ways: no row that a record wrote is lost, and no other is there."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

from pydantic_core import from_json

from konkyo.audit import early_rows, records
from konkyo.audit.checks import erasure_in, payload_problem
from konkyo.audit.rows import ERASED_ROWS, MARKER, ROWS, Written
from konkyo.storage.protocols import Item, Store, Stored

WORKING = ("work", "progress", "jobs", "unscrubbed", "audit", "upkeep")
"""Spaces in which work notes how far it has got."""


def is_working(item: Item) -> bool:
    return item.space.partition("/")[0] in WORKING or (item.space, item.key) == ("retention", "reached")


class CatalogCheck:
    """Each check gives the problem in words, or None."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._taken_over = lru_cache(256)(self._read_taken_over)
        self._rows_by_id = lru_cache(16)(lambda record_id: set(self.rows_of(store.log.find(record_id))))

    def rows_of(self, stored: Stored | None) -> list[Written]:
        """Those that were written with a record, as far as an intact payload says."""
        if stored is None or (payload := stored.payload) is None:
            return []
        if payload.erased_by:
            return [Written(*each) for each in self._taken_over(payload.erased_by).get(stored.record.id, ())]
        if f"\n{ROWS} ".encode() not in payload.body and stored.record.type not in early_rows.TYPES:
            return []
        if payload_problem(*stored):
            return []
        if ROWS in (parts := records.unpack(payload.body)):
            return [Written(*each) for each in from_json(parts[ROWS])]
        return early_rows.rows_of(self._store.log, stored.record, parts)

    def standing_rows(self, erased: Iterable[Stored], rewritten: Iterable[Item]) -> dict[str, list[Written]]:
        """By record. One that has been written again is left out, as its digest could give an erased amount away."""
        places = {(item.space, item.key) for item in rewritten}

        def stands(row: Written) -> bool:
            item = self._store.catalog.get(row.space, row.key)
            return (row.space, row.key) not in places and (item is None or item.revision <= row.revision)

        return {each.record.id: rows for each in erased if (rows := list(filter(stands, self.rows_of(each))))}

    def record_problem(self, stored: Stored) -> str | None:
        """For a record that is intact."""
        body = stored.payload.body if stored.payload else b""
        marker = f"\n{MARKER} ".encode() in body and from_json(records.unpack(body)[MARKER])
        if marker and self._store.log.marked(marker) != stored.record.id:
            return "the marker of its Idempotency-Key was changed or removed"
        for row in self.rows_of(stored):
            item = self._store.catalog.get(row.space, row.key)
            if item is None:
                return f"its catalog row {row.space}/{row.key} is missing"
            if not isinstance(item.revision, int) or (item.revision <= row.revision and _written(item) != row):
                return f"its catalog row {row.space}/{row.key} was altered"
        return None

    def row_problem(self, item: Item) -> str | None:
        if is_working(item):
            return None
        record_id = item.record or early_rows.record_of(item)
        if not record_id:
            vouched = _written(item) in self._early_unnamed
        elif not (vouched := _written(item) in self._rows_by_id(record_id)):
            # Its record may only just have become visible.
            stored = self._store.log.find(record_id)
            vouched = _written(item) in (rows := self.rows_of(stored)) or (not rows and _erased_early(item, stored))
        # An erasure may have written it again since it was read.
        if vouched or self._store.catalog.get(item.space, item.key) not in (item, None):
            return None
        return f"the catalog row {item.space}/{item.key} is not what any record wrote"

    @cached_property
    def _early_unnamed(self) -> set[Written]:
        return {row for stored in self._store.log.recent(early_rows.UNNAMED) for row in self.rows_of(stored)}

    def _read_taken_over(self, erasure_id: str) -> dict[str, list[tuple[str, str, int, str]]]:
        stored = self._store.log.find(erasure_id)
        if stored and stored.payload and erasure_in(stored):
            return dict(from_json(records.unpack(stored.payload.body).get(ERASED_ROWS, b"{}")))
        return {}


def _written(item: Item) -> Written:
    item = item._replace(value=str(item.value))
    return Written.of(item) if item.record else early_rows.written(item)


def _erased_early(item: Item, stored: Stored | None) -> bool:
    """Nothing is left to hold such a row against."""
    attachment = stored and stored.record.type in early_rows.ATTACHMENTS and stored.payload and stored.payload.erased_by
    return bool(attachment) and not item.record and early_rows.is_attachment(item)
