"""Changes to a ledger, and the days on which each revision counts as a result."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from difflib import SequenceMatcher
from pathlib import PurePosixPath

from konkyo.base.errors import Conflict, NotFound
from konkyo.base.timeline import Claim, amends, counting, published_claim, stated_claim
from konkyo.contract.rule_definition import Rule
from konkyo.contract.rule_standing import Act
from konkyo.rules.compiled import Compiled
from konkyo.rules.ledger import Ledger, Revision, claiming, laid_out, open_draft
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
    def __init__(
        self, ledger: Ledger, act: Act, today: date, knowledge_edition: int, *, backdate: bool = False
    ) -> None:
        """With `backdate`, a change counts on past days too: that is how its impact on past requests is found."""
        self.rules = dict(ledger.rules)
        self.demo = ledger.demo
        self.changed: dict[str, list[str]] = defaultdict(list)
        self.left: list[str] = []
        self.approved: list[tuple[Rule, int]] = []
        self._act = act
        self._today = today
        self._knowledge_edition = knowledge_edition
        self._backdate = backdate

    def ledger(self) -> Ledger:
        return Ledger(demo=self.demo, rules=self.rules)

    def leave_demo(self) -> None:
        if self.demo:
            self.rules, self.demo = self._own(), False

    def empty_demo(self) -> None:
        if self.demo and len(own := self._own()) < len(self.rules):
            self.changed["retired"], self.rules = [rule_id for rule_id in self.rules if rule_id not in own], own

    def _own(self) -> dict[str, tuple[Revision, ...]]:
        """Beside the demo's rules, one's own are only ever drafts: approving one ends the demo."""
        return {rule_id: each for rule_id, each in self.rules.items() if not any(one.approved for one in each)}

    def load(self, loaded: Iterable[tuple[Rule, str]], *, restore: bool = True, correction: bool = False) -> None:
        """Approve rules as they come. Without `restore`, what a file said last time does not undo later changes."""
        groups: dict[str, list[tuple[Rule, str]]] = defaultdict(list)
        for rule, file in sorted(loaded, key=lambda pair: pair[0].valid_from or date.min):
            groups[rule.id].append((rule, file))
        for rule_id, group in groups.items():
            known = [each for each in self.rules.get(rule_id, ()) if each.approved and (restore or each.file)]
            if restore and known and known[-1].state == "retired":
                known = list(filter(self._live, known))
            wanted, held = [rule for rule, _ in group], [each.rule for each in known]
            same = next((count for count in range(len(wanted), 0, -1) if wanted[:count] == held[-count:]), 0)
            for rule, file in group[same:]:
                self._refuse_namesake(rule, file)
                self._approve(self._new(rule, file=file), correction=correction)
            others = (each for each in self.rules[rule_id] if group[same:] and each.rule not in wanted)
            if any(each.is_live(self._today) and (each.first_day or date.min) > self._today for each in others):
                self.changed["scheduled"].append(rule_id)
        files = {file for group in groups.values() for _, file in group if file}
        self.left = [
            rule_id
            for rule_id, revisions in self.rules.items()
            if rule_id not in groups and any(each.file in files and self._live(each) for each in revisions)
        ]

    def draft(self, rules: Sequence[Rule], comment: str) -> None:
        """A rule has one open draft: a newer one takes its place."""
        for rule in rules:
            self._close_draft(rule.id)
            self.rules[rule.id] = (*self.rules.get(rule.id, ()), self._new(rule, comment=comment))
            self.changed["drafted"].append(rule.id)

    def approve(self, rule_id: str, number: int | None, *, correction: bool = False) -> None:
        if self.demo and rule_id in self._own():
            self.leave_demo()
        self._approve(self.draft_of(rule_id, number), correction=correction)

    def reject(self, rule_id: str, number: int | None) -> None:
        self.draft_of(rule_id, number)
        self._close_draft(rule_id, "rejected")
        self.changed["rejected"].append(rule_id)

    def retire(self, rule_ids: Iterable[str], number: int | None = None) -> None:
        """With a number only that revision ends, and the days of the others stay theirs."""
        for rule_id in dict.fromkeys(rule_ids):
            revisions = self.revisions(rule_id)
            ending = {each.number for each in revisions if number in (None, each.number)}
            if not any(self._live(each) for each in revisions if each.number in ending):
                what = f"Revision {number} of {rule_id}" if number else rule_id
                raise Conflict(f"{what} is not in force, so there is nothing to retire.")
            ended = tuple(self._ended(each) if each.number in ending else each for each in revisions)
            self.rules[rule_id] = laid_out(ended, self._act)
            self.changed["retired"].append(rule_id)

    def _ended(self, revision: Revision) -> Revision:
        claim = None
        if revision.claim and revision.claim.first <= self._today and not self._backdate:
            claim = revision.claim.ended_before(self._today)
        retired = {"state": "retired", "ended": self._act} if self._live(revision) else {}
        return revision.model_copy(update={"claim": claim, **retired})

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
        return revision.is_live(self._today)

    def _new(self, rule: Rule, file: str = "", comment: str = "") -> Revision:
        number = len(self.rules.get(rule.id, ())) + 1
        return Revision(rule=rule, number=number, state="draft", written=self._act, file=file, comment=comment)

    def _close_draft(self, rule_id: str, state: str = "replaced") -> None:
        closed = {"state": state, "ended": self._act}
        if revisions := self.rules.get(rule_id):
            self.rules[rule_id] = tuple(r.model_copy(update=closed) if r.state == "draft" else r for r in revisions)

    def _approve(self, revision: Revision, *, correction: bool) -> None:
        rule = revision.rule
        # A draft that was written against an earlier revision would undo this one unseen.
        self._close_draft(rule.id)
        others = tuple(each for each in self.rules.get(rule.id, ()) if each.number != revision.number)
        corrected = self._corrected(rule, others) if correction else None
        claim = self._claim(rule, others, corrected)

        def gives_way(each: Revision, theirs: Claim) -> bool:
            if theirs.first > self._today and _undated(each.rule) == _undated(rule):
                # A scheduled revision is being put off, or brought forward.
                return not (theirs.temporary or claim.temporary)
            rewritten = self._backdate and not claim.temporary and claim.first <= theirs.first <= self._today
            return rewritten or amends(claim, theirs)

        gone = {each.number for each, theirs in claiming(others) if each is corrected or gives_way(each, theirs)}
        kept = (each.model_copy(update={"claim": None}) if each.number in gone else each for each in others)
        approved = {
            "state": "approved",
            "approved": self._act,
            "claim": claim,
            "corrects": corrected.corrects or corrected.number if corrected else 0,
            "knowledge_edition": self._knowledge_edition,
        }
        self.rules[rule.id] = laid_out((*kept, revision.model_copy(update=approved)), self._act)
        self.approved.append((rule, revision.number))
        self.changed["revised" if any(each.approved for each in others) else "added"].append(rule.id)

    def _corrected(self, rule: Rule, others: tuple[Revision, ...]) -> Revision | None:
        """The revision with the same first day; or else the one in force; or else the last."""
        claims = claiming(others)
        same = [each for each, _ in claims if rule.valid_from and each.rule.valid_from == rule.valid_from]
        at = counting([claim for _, claim in claims], self._today)
        return same[-1] if same else claims[-1 if at is None else at][0] if claims else None

    def _claim(self, rule: Rule, others: tuple[Revision, ...], corrected: Revision | None) -> Claim:
        first, last = rule.valid_from, rule.valid_until
        if corrected and corrected.claim and first in (None, corrected.rule.valid_from):
            temporary = corrected.claim.temporary and last is not None
            return corrected.claim.model_copy(update={"last": last or date.max, "temporary": temporary})
        earlier = [each for each in others if each.approved]
        edited = [each for each in (*earlier[-1:], *filter(self._live, earlier)) if each.rule.valid_from == first]
        if first and (first >= self._today or self._backdate or not edited):
            return stated_claim([claim for each, claim in claiming(others) if each is not corrected], first, last)
        if not earlier or self._backdate:
            return Claim(last=last or date.max)
        # The owner named no new day, so the past stays as it was.
        temporary = bool(first and last) and any(each.claim and each.claim.temporary for each in edited)
        return published_claim(self._today, last).model_copy(update={"temporary": temporary})


def _undated(rule: Rule) -> Rule:
    return rule.model_copy(update={"valid_from": None, "valid_until": None})
