"""Every revision of every rule, with who wrote and approved it. Nothing is ever taken out."""

from datetime import date, timedelta
from typing import Literal

from konkyo.base.model import Model
from konkyo.contract.rule_definition import Rule
from konkyo.contract.rule_standing import Act, Standing
from konkyo.rules.ruleset import RuleSet, Term


class Revision(Model):
    rule: Rule
    number: int
    state: Literal["draft", "approved", "superseded", "retired", "rejected"]
    written: Act
    approved: Act | None = None
    ended: Act | None = None
    first_day: date | None = None
    last_day: date | None = None
    file: str = ""
    """Where it was loaded from, if from a file."""
    comment: str = ""
    knowledge_edition: int = 0
    """The knowledge as it stood on approval, against which its source clause is checked later."""

    def in_force(self, day: date) -> bool:
        return bool(self.approved) and (self.first_day or date.min) <= day <= (self.last_day or date.max)

    def standing(self, today: date) -> Standing:
        if self.state in ("draft", "rejected", "retired"):
            return self.state
        if (self.last_day or date.max) < max(today, self.first_day or date.min):
            return "superseded" if self.state == "superseded" else "expired"
        return "approved" if today < (self.first_day or date.min) else "effective"

    def ending_before(self, day: date, state: Literal["superseded", "retired"], act: Act) -> "Revision":
        last_day = min(self.last_day or date.max, day - timedelta(day > date.min))
        return self.model_copy(update={"last_day": last_day, "state": state, "ended": act})


class Ledger(Model):
    format: Literal[1] = 1
    demo: bool = False
    rules: dict[str, tuple[Revision, ...]] = {}

    def rule_set(self) -> RuleSet:
        """Without authors, examples and notes, so that equal rules have an equal version in any store."""
        terms = [
            Term(
                rule=each.rule.model_copy(update={"examples": [], "notes": "", "tags": ()}),
                revision=each.number,
                first_day=each.first_day or date.min,
                last_day=each.last_day or date.max,
            )
            for _, revisions in sorted(self.rules.items())
            for each in revisions
            if each.approved
        ]
        return RuleSet(terms=terms)


def open_draft(revisions: tuple[Revision, ...]) -> Revision | None:
    return next((each for each in revisions if each.state == "draft"), None)


def foremost(revisions: tuple[Revision, ...], today: date) -> Revision:
    """The one in force; or else the last that was approved; or else the last."""
    return max(revisions, key=lambda each: (each.standing(today) == "effective", bool(each.approved), each.number))
