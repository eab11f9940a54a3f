"""A header that takes several rows."""

from collections.abc import Container, Sequence

from konkyo.ingest.tables.shapes import is_second_tier, joined
from konkyo.ingest.tables.table import Aliases, Row, find_header

_MOST_TIERS = 4


def with_one_header(rows: Sequence[Row], aliases: Aliases, tall: Container[int] = ()) -> list[Row]:
    """`tall` has the number of each row that a merged cell joins to the next."""
    start = end = find_header(rows, aliases) if rows else 0
    labels = rows[start].cells if rows else ()
    while end + 2 < len(rows) and end - start + 1 < _MOST_TIERS:
        upper, lower = rows[end : end + 2]
        if lower.number > upper.number + 1 or not (upper.number in tall or is_second_tier(labels, lower.cells)):
            break
        labels, end = joined(labels, lower.cells), end + 1
    return [*rows[:start], rows[end]._replace(cells=labels), *rows[end + 1 :]] if rows else []
