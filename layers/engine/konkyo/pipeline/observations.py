"""The one boundary through which anything that can vary reaches a stage.

An observation is keyed by its source and request, never by call order, and is made once a trace. Start a run with
none and it is live; with all of a trace's, a replay; with some, a what-if.
"""

from collections.abc import Callable
from typing import TypeVar, cast

from pydantic import JsonValue

from konkyo.base.canonical import fingerprint
from konkyo.base.model import Model

M = TypeVar("M", bound=Model)


def key_of(source: str, request: Model | None) -> str:
    return source if request is None else f"{source}:{fingerprint(request.model_dump(mode='json'))[:16]}"


class Observer:
    def __init__(self, seen: dict[str, JsonValue]) -> None:
        self._seen = seen
        self._read: dict[str, Model] = {}

    def observe(self, source: str, request: Model | None, kind: type[M], fetch: Callable[[], Model]) -> M:
        key = key_of(source, request)
        if key not in self._seen:
            self._seen[key] = fetch().model_dump(mode="json")
        if key not in self._read:
            # A live run reads the recorded form too, so it sees exactly what a replay will.
            self._read[key] = kind.model_validate(self._seen[key])
        return cast(M, self._read[key])
