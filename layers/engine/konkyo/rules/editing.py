"""Changes to a ledger, and the days on which each revision counts as a result."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from difflib import SequenceMatcher
from pathlib import PurePosixPath

from konkyo.base import clock
from konkyo.base.errors import Conflict, NotFound
from konkyo.contract.rule_definition import Rule
from konkyo.contract.rule_standing import Act
from konkyo.rules.compiled import Compiled
from konkyo.rules.ledger import Ledger, Revision, open_draft
from konkyo.rules.values import Text


def _set_apart(held: Rule, new: Rule) -> str | None:
    """What shows that `held` is another rule than `new`, and no earlier revision of it."""
    scope = {Text(key): set(map(Text, values)) for key, values in new.scope.items()}
    for key, values in held.scope.items():
        if Text(key) in scope and scope[Text(key)].isdisjoint(map(Text, values)):
            return f"for {', '.join(values)}"
    if SequenceMatcher(None, held.statement[:200], new.statement[:200], autojunk=False).ratio() > 0.5:
        return None
    # Unrelated rules often tell their cases apart by the same fact.
    ours, theirs = (Compiled(each.model_copy(update={"applies_when": None})).facts for each in (held, new))
    return "about something else" if ours.keys().isdisjoint(theirs) else None


class Editing:
    def __init__(self, ledger: Ledger, act: Act, knowledge_edition: int, *, backdate: bool = False) -> None:
        """With `backdate`, a change counts on past days too: that is how its impact on past requests is found."""
        self.rules = dict(ledger.rules)
        self.demo = ledger.demo
        self.changed: dict[str, list[str]] = defaultdict(list)
        self.left: list[str] = []
        self._act = act
        self._today = clock.day_of(act.time)
        self._knowledge_edition = knowledge_edition
        self._backdate = backdate

    def ledger(self) -> Ledger:
        return Ledger(demo=self.demo, rules=self.rules)

    def leave_demo(self) -> None:
        if self.demo:
            self.rules, self.demo = {}, False

    def empty_demo(self) -> None:
        if self.demo and self.rules:
            self.changed["retired"], self.rules = list(self.rules), {}

    def load(self, loaded: Iterable[tuple[Rule, str]], *, restore: bool = True) -> None:
        """Approve rules as they come. Without `restore`, what a file said last time does not undo later changes."""
        groups: dict[str, list[tuple[Rule, str]]] = defaultdict(list)
        for rule, file in sorted(loaded, key=lambda pair: pair[0].valid_from or date.min):
            groups[rule.id].append((rule, file))
        for rule_id, group in groups.items():
            known = [each for each in self.rules.get(rule_id, ()) if each.approved and (restore or each.file)]
            if restore and known and known[-1].state == "retired":
                known = []
            wanted, held = [rule for rule, _ in group], [each.rule for each in known]
            same = next((count for count in range(len(wanted), 0, -1) if wanted[:count] == held[-count:]), 0)
            for place, (rule, file) in enumerate(group[same:], same):
                self._refuse_namesake(rule, file)
                self._approve(self._new(rule, file=file), follows_on=place > 0)
        files = {file for group in groups.values() for _, file in group if file}
        self.left = [
            rule_id
            for rule_id, revisions in self.rules.items()
            if rule_id not in groups and any(each.file in files and self._live(each) for each in revisions)
        ]

    def draft(self, rules: Sequence[Rule], comment: str) -> None:
        """A rule has one open draft: a newer one takes its place."""
        if any(rule.id not in self.rules for rule in rules):
            self.leave_demo()
        for rule in rules:
            self._close_draft(rule.id)
            self.rules[rule.id] = (*self.rules.get(rule.id, ()), self._new(rule, comment=comment))
            self.changed["drafted"].append(rule.id)

    def approve(self, rule_id: str, number: int | None) -> None:
        self._approve(self.draft_of(rule_id, number))

    def reject(self, rule_id: str, number: int | None) -> None:
        self.draft_of(rule_id, number)
        self._close_draft(rule_id)
        self.changed["rejected"].append(rule_id)

    def retire(self, rule_ids: Iterable[str]) -> None:
        for rule_id in dict.fromkeys(rule_ids):
            self._retire(rule_id)

    def _retire(self, rule_id: str) -> None:
        revisions = self.revisions(rule_id)
        if not any(map(self._live, revisions)):
            raise Conflict(f"{rule_id} is not in force, so there is nothing to retire.")
        day = date.min if self._backdate else self._today
        self.rules[rule_id] = tuple(
            each.ending_before(day, "retired", self._act) if self._live(each) or self._backdate else each
            for each in revisions
        )
        self.changed["retired"].append(rule_id)

    def revisions(self, rule_id: str) -> tuple[Revision, ...]:
        if rule_id not in self.rules:
            raise NotFound(f"There is no rule {rule_id}.")
        return self.rules[rule_id]

    def draft_of(self, rule_id: str, number: int | None) -> Revision:
        draft = open_draft(self.revisions(rule_id))
        if draft is None:
            raise Conflict(f"{rule_id} has no open draft.")
        if number not in (None, draft.number):
            raise Conflict(f"The open draft of {rule_id} is now revision {draft.number}, not {number}. Read it first.")
        return draft

    def _refuse_namesake(self, rule: Rule, file: str) -> None:
        """Two departments may each number their rules from 1. Neither's may end the other's."""
        for each in filter(self._live, self.rules.get(rule.id, ())):
            if file and each.file not in ("", file) and (apart := _set_apart(each.rule, rule)):
                raise Conflict(
                    f"{PurePosixPath(file).name}: the id {rule.id} is that of a rule {apart}, from "
                    f"{PurePosixPath(each.file).name}. Give this one another id, or retire that one first."
                )

    def _live(self, revision: Revision) -> bool:
        return revision.standing(self._today) in ("effective", "approved")

    def _new(self, rule: Rule, file: str = "", comment: str = "") -> Revision:
        number = len(self.rules.get(rule.id, ())) + 1
        return Revision(rule=rule, number=number, state="draft", written=self._act, file=file, comment=comment)

    def _close_draft(self, rule_id: str) -> None:
        closed = {"state": "rejected", "ended": self._act}
        if revisions := self.rules.get(rule_id):
            self.rules[rule_id] = tuple(r.model_copy(update=closed) if r.state == "draft" else r for r in revisions)

    def _approve(self, revision: Revision, *, follows_on: bool = False) -> None:
        rule = revision.rule
        # A draft that was written against an earlier revision would undo this one unseen.
        self._close_draft(rule.id)
        others = [each for each in self.rules.get(rule.id, ()) if each.number != revision.number]
        earlier = [each for each in others if each.approved]
        first_day = rule.valid_from
        if earlier and not self._backdate and first_day in (None, earlier[-1].rule.valid_from):
            # The owner named no new day, so the past stays as it was.
            first_day = max(self._today, first_day or date.min)
        handover = first_day or date.min
        if rule.valid_until and rule.valid_until < handover:
            handover = date.fromordinal(rule.valid_until.toordinal() + 1)

        if not follows_on:
            others = self._call_off(others)

        def displaced(each: Revision) -> Revision:
            if not each.approved or (each.last_day or date.max) < handover:
                return each
            return each.ending_before(handover, "retired" if each.state == "retired" else "superseded", self._act)

        approved = {
            "state": "approved",
            "approved": self._act,
            "first_day": first_day,
            "last_day": rule.valid_until,
            "knowledge_edition": self._knowledge_edition,
        }
        self.rules[rule.id] = (*map(displaced, others), revision.model_copy(update=approved))
        self.changed["revised" if earlier else "added"].append(rule.id)

    def _call_off(self, revisions: list[Revision]) -> list[Revision]:
        """A revision that has not begun gives way to a newer one, and the one in force carries on until then."""

        def called_off(each: Revision) -> Revision:
            if each.standing(self._today) == "approved":
                return each.ending_before(date.min, "superseded", self._act)
            if each.standing(self._today) == "effective":
                return each.model_copy(update={"last_day": each.rule.valid_until, "state": "approved", "ended": None})
            return each

        return list(map(called_off, revisions))
