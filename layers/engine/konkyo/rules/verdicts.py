"""From the findings on each rule to one verdict."""

from konkyo.base.model import Model
from konkyo.contract.rule_definition import VerdictName
from konkyo.rules import marks
from konkyo.rules.in_scope import InScope
from konkyo.rules.values import Facts

_OPEN = marks.UNKNOWN + marks.UNJUDGED + marks.OUTAGE + marks.REVERSIBLE_OUTAGE
_PASSED = marks.MET + marks.EXCEPTED

RANKS: tuple[tuple[str, VerdictName], ...] = (
    (marks.BROKEN, "DENY"),
    (_OPEN, "NEEDS_CONFIRMATION"),
    (_PASSED + (_PASSED + marks.BROKEN).lower(), "ALLOW"),
    # These cannot deny. But with nothing else to go on, they are no ground for ALLOW either.
    (_OPEN.lower() + marks.MET_IF_APPLICABLE + marks.MET_IF_APPLICABLE.lower(), "NEEDS_CONFIRMATION"),
)
"""The first row that has one of its marks among the findings gives the verdict."""

VERDICTS: dict[str, VerdictName] = {mark: verdict for group, verdict in RANKS for mark in group}
VERDICTS[marks.NOT_APPLICABLE] = "NOT_APPLICABLE"


class Tally(Model):
    verdict: VerdictName
    decisive: str
    """The marks of the rules that it rests on."""
    missing: tuple[str, ...] = ()


class Ruling(Model):
    verdict: VerdictName
    error_allowed: bool = False


def combine(found: str) -> tuple[VerdictName, str]:
    for group, verdict in RANKS:
        for mark in group:
            if mark in found:
                return verdict, group
    return "NOT_APPLICABLE", ""


def tally(scope: InScope, facts: Facts, found: str) -> Tally:
    verdict, group = combine(found)
    missing: dict[str, None] = {}
    if verdict == "NEEDS_CONFIRMATION":
        for rule, mark in zip(scope.rules, found, strict=True):
            if mark in group:
                missing |= dict.fromkeys(rule.doubts(facts, mark).facts)
    return Tally(verdict=verdict, decisive="".join(filter(found.__contains__, group)), missing=tuple(missing))


def rule_on(tally: Tally, scope_is_known: bool) -> Ruling:
    if tally.verdict == "ALLOW" and not scope_is_known:
        return Ruling(verdict="NOT_APPLICABLE")
    only_outage = set(tally.decisive.upper()) == {marks.REVERSIBLE_OUTAGE}
    return Ruling(verdict=tally.verdict, error_allowed=only_outage and scope_is_known)
