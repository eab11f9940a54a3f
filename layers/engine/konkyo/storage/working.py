"""Catalog rows in which scheduled work notes how far it has got."""

from contextlib import suppress
from typing import Generic, TypeVar

from konkyo.base.model import Model
from konkyo.storage.protocols import Catalog, Item, Rejected

M = TypeVar("M", bound=Model)


class WorkingRow(Generic[M]):
    def __init__(self, catalog: Catalog, space: str, key: str, blank: M) -> None:
        self._catalog = catalog
        self._item = catalog.get(space, key) or Item(space, key, blank.model_dump_json(), 0)
        self.value = blank.model_validate_json(self._item.value)

    def save(self, value: M) -> None:
        """If another run has saved since this one read, what it saved is as good."""
        if value != self.value:
            with suppress(Rejected):
                self._catalog.put(self._item._replace(value=value.model_dump_json(), revision=self._item.revision + 1))
