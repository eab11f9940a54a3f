"""From the findings on each rule to one verdict."""

from collections.abc import Iterable

from konkyo.base.model import Model, added
from konkyo.contract.rule_definition import VerdictName
from konkyo.rules.findings import ADVISING, BINDING, NOT_APPLICABLE, Finding, Found, Outcome
from konkyo.rules.in_scope import InScope
from konkyo.rules.values import Facts

_OPEN = (Outcome.UNKNOWN, Outcome.UNJUDGED, Outcome.UNCONFIRMED, Outcome.OUTAGE, Outcome.REVERSIBLE_OUTAGE)
_PASSED = (Outcome.MET, Outcome.EXCEPTED)


def _binding(*outcomes: Outcome) -> list[Finding]:
    return [BINDING[each] for each in outcomes]


def _advising(*outcomes: Outcome) -> list[Finding]:
    return [ADVISING[each] for each in outcomes]


RANKS: tuple[tuple[list[Finding], VerdictName], ...] = (
    (_binding(Outcome.BROKEN), "DENY"),
    (_binding(*_OPEN), "NEEDS_CONFIRMATION"),
    (_binding(*_PASSED) + _advising(*_PASSED, Outcome.BROKEN), "ALLOW"),
    # These cannot deny. But with nothing else to go on, they are no ground for ALLOW either.
    (
        _advising(*_OPEN) + _binding(Outcome.MET_IF_APPLICABLE) + _advising(Outcome.MET_IF_APPLICABLE),
        "NEEDS_CONFIRMATION",
    ),
)
"""The first row that holds one of the findings gives the verdict."""

VERDICTS: dict[Finding, VerdictName] = {finding: verdict for group, verdict in RANKS for finding in group}
VERDICTS[NOT_APPLICABLE] = "NOT_APPLICABLE"


class Tally(Model):
    verdict: VerdictName
    decisive: Found
    """The kinds of finding that it rests on."""
    missing: tuple[str, ...] = ()
    doubted: bool = added(False)
    """The subject has a value that nothing names, or repeats a claim. No finding can then let it proceed."""


class Ruling(Model):
    verdict: VerdictName
    error_allowed: bool = False


def combine(found: Iterable[Finding]) -> tuple[VerdictName, tuple[Finding, ...]]:
    present = set(found)
    for group, verdict in RANKS:
        if decisive := tuple(filter(present.__contains__, group)):
            return verdict, decisive
    return "NOT_APPLICABLE", ()


def tally(scope: InScope, facts: Facts, found: Found, unnamed: Iterable[str] = (), *, repeated: bool = False) -> Tally:
    verdict, decisive = combine(found)
    doubtful = dict.fromkeys(unnamed)
    doubted = repeated or bool(doubtful)
    if doubted and verdict == "ALLOW":
        verdict, decisive = "NEEDS_CONFIRMATION", ()
    missing: dict[str, None] = {}
    if verdict == "NEEDS_CONFIRMATION":
        for rule, finding in zip(scope.rules, found, strict=True):
            if finding in decisive:
                missing |= dict.fromkeys(rule.doubts(facts, finding).facts)
        missing |= doubtful
    return Tally(verdict=verdict, decisive=decisive, missing=tuple(missing), doubted=doubted)


def rule_on(tally: Tally, scope_is_known: bool) -> Ruling:
    if not scope_is_known and (tally.verdict == "ALLOW" or not tally.decisive):
        return Ruling(verdict="NOT_APPLICABLE")
    only_outage = {each.outcome for each in tally.decisive} == {Outcome.REVERSIBLE_OUTAGE}
    return Ruling(verdict=tally.verdict, error_allowed=only_outage and scope_is_known and not tally.doubted)
