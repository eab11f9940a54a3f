"""Who may read what. An audience is a list of groups, and an empty one is everyone."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Self

from pydantic import AfterValidator, Field

from konkyo.base.model import Model
from konkyo.base.text import fold
from konkyo.contract.operation import Caller

Audience = tuple[str, ...]
"""Sorted, and spelt as `group_name` spells them."""

EVERYONE = frozenset({"everyone", "全員"})
MAX_GROUPS = 100
MAX_GROUP_CHARS = 200


def group_name(written: str) -> str:
    """HR, hr and ＨＲ are one group."""
    return fold(written).strip()


def groups_of(written: Iterable[str]) -> Audience:
    """Raises ValueError for a list that could be taken two ways."""
    names = set(map(group_name, written))
    if "" in names:
        raise ValueError("a group's name is empty")
    if len(names) > MAX_GROUPS or any(len(name) > MAX_GROUP_CHARS for name in names):
        raise ValueError(f"name at most {MAX_GROUPS} groups, of at most {MAX_GROUP_CHARS} characters each")
    if names & EVERYONE and names - EVERYONE:
        raise ValueError("name either groups or everyone, not both")
    return tuple(sorted(names - EVERYONE))


Groups = Annotated[tuple[str, ...], AfterValidator(groups_of), Field(description="Names of groups, or `everyone`.")]


@lru_cache(256)
def _spelt(groups: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(group_name, groups))


class Reader(Model):
    """As it stands, someone in no group."""

    groups: tuple[str, ...] = ()
    everything: bool = False

    @classmethod
    def of(cls, caller: Caller) -> Self:
        return cls(groups=caller.groups, everything=caller.may("audit"))

    def may_read(self, audience: Audience) -> bool:
        return not audience or self.may_read_each([audience])[0]

    def may_read_each(self, audiences: Iterable[Audience]) -> list[bool]:
        groups = _spelt(self.groups)
        return [self.everything or not audience or not groups.isdisjoint(audience) for audience in audiences]

    def may_read_all(self, audiences: Iterable[Audience]) -> bool:
        return all(self.may_read_each(audiences))

    def limited_to(self, other: "Reader") -> "Reader":
        """Someone who reads nothing that either of the two may not."""
        if self.everything or other.everything:
            return other if self.everything else self
        return Reader(groups=tuple(sorted(_spelt(self.groups) & _spelt(other.groups))))


ANYONE = Reader()
AUDITOR = Reader(everything=True)


def within(narrow: Audience, wide: Audience) -> bool:
    """Whether all who are in the first audience are in the second."""
    return not wide or (bool(narrow) and set(narrow) <= set(wide))


def narrowed(earlier: Audience, latest: Audience) -> Audience:
    """Who may read earlier text. Opening a redacted edition must not open the one that it replaced."""
    return tuple(sorted(set(earlier) & set(latest))) or latest or earlier


def audiences_named(audiences: Iterable[Audience]) -> str:
    return "; ".join(", ".join(audience) or "everyone" for audience in audiences) or "everyone"
