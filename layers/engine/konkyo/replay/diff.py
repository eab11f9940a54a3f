"""How two JSON values differ. The order of an object's members is never a difference."""

import json
from operator import ne
from typing import NamedTuple

from pydantic import JsonValue


class Diff(NamedTuple):
    path: str
    left: JsonValue
    right: JsonValue


def narrowed(path: str, left: JsonValue, right: JsonValue) -> Diff:
    """The smallest part that shows the first difference. Lists of other things, or in other orders, show as ids."""
    if isinstance(left, dict) and isinstance(right, dict):
        for name in left | right:
            if left.get(name) != right.get(name):
                return narrowed(f"{path}.{name}", left.get(name), right.get(name))
    if isinstance(left, list) and isinstance(right, list):
        ours, theirs = _by_id(left), _by_id(right)
        if ours is not None and theirs is not None:
            if list(ours) != list(theirs):
                return Diff(f"{path}[].id", list(ours), list(theirs))
            return next(narrowed(f"{path}[{id}]", ours[id], theirs[id]) for id in ours if ours[id] != theirs[id])
        if len(left) == len(right) and all(isinstance(item, dict) for item in left):
            return next(
                narrowed(f"{path}[{at}]", *pair) for at, pair in enumerate(zip(left, right, strict=True)) if ne(*pair)
            )
    return Diff(path, left, right)


def unordered(value: JsonValue) -> JsonValue:
    """The value with every list of objects sorted. Lists of plain values are positional, and stay as they are."""
    if isinstance(value, dict):
        return {name: unordered(member) for name, member in value.items()}
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return sorted(map(unordered, value), key=lambda item: json.dumps(item, sort_keys=True))
    return value


def listed(value: JsonValue) -> list[str]:
    """The id of everything listed in the value, in order."""
    if isinstance(value, dict):
        return [id for name in sorted(value) for id in listed(value[name])]
    return list(_by_id(value) or (id for item in value for id in listed(item))) if isinstance(value, list) else []


def within(tolerance: float, left: JsonValue, right: JsonValue) -> bool:
    """Whether only scores differ, and none by more than the tolerance. Whole numbers are counts, and must be equal."""
    if isinstance(left, float) and isinstance(right, float):
        return abs(left - right) <= tolerance
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(within(tolerance, left[name], right[name]) for name in left)
    if isinstance(left, list) and isinstance(right, list) and len(left) == len(right):
        ours, theirs = _scores(left), _scores(right)
        if ours and theirs:
            # Noise swaps near ties, even across the end of a ranking: so compare by rank, and by id where both have it.
            by_rank = zip(sorted(ours.values()), sorted(theirs.values()), strict=True)
            by_id = ((ours[id], theirs[id]) for id in ours if id in theirs)
            return all(within(tolerance, *pair) for pair in (*by_rank, *by_id))
        return all(within(tolerance, *pair) for pair in zip(left, right, strict=True))
    return left == right


def _by_id(items: list[JsonValue]) -> dict[str, dict[str, JsonValue]] | None:
    found = {str(item["id"]): item for item in items if isinstance(item, dict) and "id" in item}
    return found if len(found) == len(items) else None


def _scores(items: list[JsonValue]) -> dict[str, float] | None:
    found = {id: score for id, item in (_by_id(items) or {}).items() if isinstance(score := item.get("score"), float)}
    return found if len(found) == len(items) else None
