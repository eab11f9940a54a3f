from datetime import timedelta

import pytest

from konkyo.base import clock
from konkyo.storage.protocols import Item, Rejected


def test_a_write_needs_the_revision_before_it(store):
    store.catalog.put(Item("s", "k", "one", 1))
    for revision in (1, 3):
        with pytest.raises(Rejected):
            store.catalog.put(Item("s", "k", "lost", revision))
    store.catalog.put(Item("s", "k", "二", 2))
    assert store.catalog.get("s", "k") == Item("s", "k", "二", 2)


def test_scan_gives_one_space_in_key_order(store):
    for space, key in (("s", "b"), ("t", "a"), ("s", "c"), ("s", "a")):
        store.catalog.put(Item(space, key, "v"))
    assert [item.key for item in store.catalog.scan("s")] == ["a", "b", "c"]
    assert [item.key for item in store.catalog.scan("s", after="a")] == ["b", "c"]


def test_an_expired_row_is_gone(store):
    store.catalog.put(Item("s", "live", "v"), clock.now() + timedelta(hours=1))
    store.catalog.put(Item("s", "old", "v"), clock.now() - timedelta(seconds=5))
    assert store.catalog.get("s", "old") is None
    assert [item.key for item in store.catalog.scan("s")] == ["live"]
