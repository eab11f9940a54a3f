"""Normative rules and principles: what a model is asked, and how far its reply is believed."""

from collections.abc import Callable
from typing import Literal

from pydantic import Field

from konkyo.base.exact import Data
from konkyo.base.model import Model
from konkyo.contract.rule_definition import Modality
from konkyo.contract.typed_questions import Decisions
from konkyo.models.typed.validation import SUM_TOLERANCE
from konkyo.rules.findings import ADVISING, BINDING, Found, Outcome
from konkyo.rules.in_scope import InScope
from konkyo.rules.packs import guidance
from konkyo.rules.values import KINDS, Facts

OUTCOMES = frozenset({"complies", "violates", "insufficient"})
CERTAIN_ENOUGH = 0.9
UNJUDGED = frozenset({BINDING[Outcome.UNJUDGED], ADVISING[Outcome.UNJUDGED]})


class Posed(Model):
    rule_id: str
    statement: str
    modality: Modality
    guidance: str
    """From the packs of the rule's domains."""


class PosedSubject(Model):
    kind: str
    data: Data
    rules: list[Posed]


class Judgement(Model):
    probabilities: dict[str, float]
    """One for each of OUTCOMES."""
    relied_on: tuple[str, ...] = ()
    """Names of the subject's facts."""


class Judgements(Model):
    model: str = ""
    outage: bool = False
    by_rule: dict[str, Judgement] = {}
    calls: list[Decisions] = Field([], exclude_if=lambda calls: not calls)
    """Every distribution, and what each call used."""


class Findings(Model):
    marks: Found
    """One for each rule in scope."""
    judgements: Judgements | None = None


def find(scope: InScope, facts: Facts, judge: Callable[[list[Posed]], Judgements]) -> Findings:
    """Code settles what it can. Only what is left goes to the judge."""
    found = scope.decide(facts)
    if UNJUDGED.isdisjoint(found):
        return Findings(marks=found)
    waiting = (each.rule for each, finding in zip(scope.rules, found, strict=True) if finding in UNJUDGED)
    posed = [
        Posed(rule_id=rule.id, statement=rule.statement, modality=rule.modality, guidance=guidance(rule.scope))
        for rule in waiting
    ]
    return Findings(marks=found, judgements=judge(posed))


def validate(scope: InScope, facts: Facts, findings: Findings) -> Findings:
    """The findings with each sound, confident judgement applied, and with only those."""
    if (given := findings.judgements) is None:
        return findings
    found, accepted = list(findings.marks), {}
    for at, each in enumerate(scope.rules):
        if found[at] not in UNJUDGED:
            continue
        judgement = given.by_rule.get(each.rule.id)
        if given.outage:
            outcome = Outcome.REVERSIBLE_OUTAGE if each.rule.reversible else Outcome.OUTAGE
        elif judgement and (said := _outcome(judgement, facts)):
            accepted[each.rule.id] = judgement
            unexcused = each.exception is None or each.exception.run(facts) is False
            outcome = Outcome.MET if said == "complies" else Outcome.BROKEN if unexcused else Outcome.UNKNOWN
        else:
            continue
        found[at] = each.findings[outcome]
    return Findings(marks=tuple(found), judgements=given.model_copy(update={"by_rule": accepted, "calls": []}))


def _outcome(judgement: Judgement, facts: Facts) -> Literal["complies", "violates"] | None:
    odds = judgement.probabilities
    sound = odds.keys() == OUTCOMES and all(0 <= each <= 1 for each in odds.values())
    grounded = judgement.relied_on and all(type(facts.get(name)) in KINDS for name in judgement.relied_on)
    if not sound or not grounded or abs(sum(odds.values()) - 1) > SUM_TOLERANCE:
        return None
    if odds["complies"] >= CERTAIN_ENOUGH:
        return "complies"
    return "violates" if odds["violates"] >= CERTAIN_ENOUGH else None
