"""Pages that are bounded by their size."""

from collections.abc import Iterable
from typing import TypeVar

from konkyo.base.model import Model

M = TypeVar("M", bound=Model)
PAGE_CHARS = 1_000_000
"""Keeps a page of Japanese under a Lambda response's 6 MB."""


def page(items: Iterable[M], room: int = PAGE_CHARS) -> tuple[list[M], bool]:
    """As many as it takes to fill `room` characters of JSON, and whether there are more."""
    taken: list[M] = []
    for item in items:
        if room <= 0:
            return taken, True
        taken.append(item)
        room -= len(item.model_dump_json())
    return taken, False
