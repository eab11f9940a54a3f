"""Canonical orders. They make an answer independent of the order in which its sources list things."""

from collections.abc import Iterable, Mapping
from typing import get_args

from konkyo.contract.asking import Origin
from konkyo.contract.entries import Passage
from konkyo.knowledge.search import Hit


def order_hits(hits: Iterable[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (-hit.score, hit.id))


def by_id(passages: Iterable[Passage]) -> dict[str, Passage]:
    return {passage.id: passage for passage in sorted(passages, key=lambda passage: passage.id)}


def best_first(scores: Mapping[str, float]) -> list[str]:
    return sorted(scores, key=lambda id: (-scores[id], id))


def own_first(origins: Iterable[Origin]) -> list[Origin]:
    return sorted(origins, key=get_args(Origin).index)
