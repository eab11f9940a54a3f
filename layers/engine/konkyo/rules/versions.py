"""Stored versions of the rules, each read and indexed once a process."""

from collections.abc import Callable
from functools import lru_cache

from konkyo.rules.ruleset import RuleIndex, RuleSet
from konkyo.storage.contents import Contents
from konkyo.storage.protocols import Blobs

VERSIONS_KEPT = 4


class RuleVersions(Contents):
    def __init__(self, blobs: Blobs) -> None:
        super().__init__(blobs, "rules")
        self.open: Callable[[str], RuleIndex] = lru_cache(VERSIONS_KEPT)(self._open)

    def _open(self, version: str) -> RuleIndex:
        return RuleIndex(self.get(version, RuleSet) if version else RuleSet())
