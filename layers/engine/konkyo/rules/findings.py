"""What was found of one rule."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from operator import attrgetter
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator

from konkyo.contract.rule_definition import Status


class Outcome(Enum):
    """Each has the letter under which it is recorded, and its status in a reply."""

    NOT_APPLICABLE = "N", "not_applicable"
    MET = "M", "met"
    EXCEPTED = "X", "excepted"
    BROKEN = "B", "broken"
    UNKNOWN = "U", "unknown"
    MET_IF_APPLICABLE = "H", "met_if_applicable"
    UNJUDGED = "J", "unjudged"
    UNCONFIRMED = "C", "unconfirmed"
    OUTAGE = "O", "outage"
    REVERSIBLE_OUTAGE = "R", "outage"


@dataclass(frozen=True, eq=False, slots=True)
class Finding:
    """There is one of each, so they compare by identity."""

    outcome: Outcome
    binds: bool
    """Whether the rule is a MUST or MUST_NOT."""
    status: Status
    letter: str


BINDING = {each: Finding(each, True, each.value[1], each.value[0]) for each in Outcome}
ADVISING = {each: Finding(each, False, each.value[1], each.value[0].lower()) for each in Outcome}
NOT_APPLICABLE = BINDING[Outcome.NOT_APPLICABLE]

_BY_LETTER = {each.letter: each for each in (*BINDING.values(), *ADVISING.values())}


def _read(found: str | Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(map(_BY_LETTER.__getitem__, found) if isinstance(found, str) else found)


def _write(found: Iterable[Finding]) -> str:
    return "".join(map(attrgetter("letter"), found))


Found = Annotated[tuple[Finding, ...], PlainValidator(_read), PlainSerializer(_write)]
"""In JSON it is a letter a rule, so that the findings on ten thousand rules are one short string."""
