"""Which of several revisions counts on each day. Documents, owners' answers and rules all follow this one model.

Each revision claims some days. The one loaded last wins them, except from a revision that was given a later first day.
"""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from konkyo.base.model import Model


class Claim(Model):
    first: date = date.min
    last: date = date.max
    """Nothing counts after it, unless the claim is temporary."""
    stated: bool = False
    """Its first day was named, and is not merely the day on which it was published."""
    temporary: bool = False
    """It interrupts an earlier revision, which counts again after its last day."""

    def ended_before(self, day: date) -> "Claim":
        return self.model_copy(update={"last": min(self.last, day_before(day))})


class Span(NamedTuple):
    at: int
    """The place of a claim in its list."""
    first: date
    last: date


def day_before(day: date) -> date:
    return day - timedelta(day > date.min)


def day_after(day: date) -> date:
    return day + timedelta(day < date.max)


def holder(claims: Sequence[Claim], day: date) -> int | None:
    """The claim that has the last word on a day, which may be after its last day. They are in the order of loading."""
    found, latest = None, date.min
    for at, claim in enumerate(claims):
        if claim.first <= day and not (claim.temporary and claim.last < day):
            if claim.temporary or claim.first >= latest:
                found = at
            if claim.stated:
                latest = max(latest, claim.first)
    return found


def counting(claims: Sequence[Claim], day: date) -> int | None:
    at = holder(claims, day)
    return at if at is not None and day <= claims[at].last else None


def periods(days: Iterable[tuple[date, date]]) -> list[tuple[date, date]]:
    """The calendar from the earliest first day on, cut wherever one of these begins or ends."""
    starts = sorted({day for first, last in days for day in (first, day_after(last))} - {date.max})
    return list(zip(starts, (*map(day_before, starts[1:]), date.max), strict=False))


def spans(claims: Sequence[Claim]) -> list[Span]:
    """In order, and without the days on which nothing counts."""
    found: list[Span] = []
    for first, last in periods((claim.first, claim.last) for claim in claims):
        if (at := counting(claims, first)) is not None:
            goes_on = found and found[-1].at == at and day_after(found[-1].last) == first
            found.append(Span(at, found.pop().first if goes_on else first, last))
    return found


def stated_claim(claims: Sequence[Claim], first: date, last: date | None) -> Claim:
    """That of a revision with a first day. With a last day too it is temporary, unless it is the only one."""
    amended = next((claim for claim in reversed(claims) if claim.stated and claim.first == first), None)
    interrupts = amended.temporary if amended else bool(claims)
    return Claim(first=first, last=last or date.max, stated=True, temporary=interrupts and last is not None)


def published_claim(today: date, last: date | None = None) -> Claim:
    """That of a revision with no first day. A last day that has passed still ends what came before."""
    return Claim(first=min(today, day_after(last or date.max)), last=last or date.max)


def amends(later: Claim, earlier: Claim) -> bool:
    """Whether the later revision takes the other's place, so that the other could never count again."""
    return (later.first, later.stated, later.temporary) == (earlier.first, earlier.stated, earlier.temporary)
