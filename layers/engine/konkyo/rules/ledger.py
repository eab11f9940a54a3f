"""Every revision of every rule, with who wrote and approved it. Nothing is ever taken out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import compress
from typing import Literal

from konkyo.base.model import Model, added
from konkyo.base.timeline import Claim, day_after, day_before, periods, spans
from konkyo.contract.audiences import Audience, narrowed
from konkyo.contract.rule_definition import Rule
from konkyo.contract.rule_standing import Act, Standing
from konkyo.contract.timeline import Period
from konkyo.rules.ruleset import RuleSet, Term


class Anchor(Model):
    """Ties a revision to a clause. It holds none of the document's text, which may have to be purged."""

    file: str
    address: str
    day: date
    """The source named the clause in the document at that address, as it read on this day."""
    since: date
    """Earlier days had other text, which is no concern of this revision."""
    accepted: tuple[str, ...]
    """The digests of the wordings that an owner has seen."""
    doubted: tuple[tuple[date, date], ...] = ()
    """The days on which the clause has another wording, or is gone."""

    def accepting(self, wordings: Iterable[str]) -> "Anchor":
        return self.model_copy(update={"accepted": tuple(dict.fromkeys((*self.accepted, *wordings)))})


class Revision(Model):
    rule: Rule
    number: int
    state: Literal["draft", "approved", "superseded", "retired", "rejected", "replaced"]
    written: Act
    approved: Act | None = None
    ended: Act | None = None
    first_day: date | None = None
    last_day: date | None = None
    """With `first_day` and `pauses`, what the claims of all the rule's revisions leave to this one."""
    file: str = ""
    """Where it was loaded from, if from a file."""
    comment: str = ""
    knowledge_edition: int = 0
    """The knowledge as it stood on approval, for a source that could not be tied to its clause then."""
    claim: Claim | None = added(None)
    """None unless it was approved, and once it has been called off, amended or corrected."""
    corrects: int = added(0)
    """The revision whose place it has among the claims."""
    pauses: tuple[tuple[date, date], ...] = added(())
    """Its last day before each interruption, and its first day after it."""
    anchor: Anchor | None = added(None)

    def days(self) -> list[tuple[date, date]]:
        if not self.approved or self.last_day == date.min:
            return []
        ends = [self.first_day or date.min, *(day for pause in self.pauses for day in pause), self.last_day or date.max]
        return [(first, last) for first, last in zip(ends[::2], ends[1::2], strict=True) if first <= last]

    def spans(self) -> list[tuple[date, date, bool]]:
        """Its days, and whether its clause is unconfirmed on them."""
        days, doubted = self.days(), self.anchor.doubted if self.anchor else ()
        if not doubted:
            return [(first, last, False) for first, last in days]
        cut = ((first, last) for first, last in periods((*days, *doubted)) if self.in_force(first))
        return [(first, last, any(start <= first <= end for start, end in doubted)) for first, last in cut]

    def unconfirmed_from(self, today: date) -> date | None:
        """Unless all such days have passed. For a clause that was corrected on every day, the day of the revision."""
        first = next((first for first, last, doubted in self.spans() if doubted and last >= today), None)
        return self.written.time.date() if first == date.min else first

    def in_force(self, day: date) -> bool:
        return any(first <= day <= last for first, last in self.days())

    def standing(self, today: date) -> Standing:
        if self.state in ("draft", "rejected", "replaced", "retired"):
            return self.state
        if all(last < today for _, last in self.days()):
            return "superseded" if self.state == "superseded" else "expired"
        return "effective" if self.in_force(today) else "approved"

    def is_live(self, today: date) -> bool:
        return self.standing(today) in ("effective", "approved")


class Ledger(Model):
    format: Literal[1] = 1
    demo: bool = False
    rules: dict[str, tuple[Revision, ...]] = {}

    @property
    def holds_demo(self) -> bool:
        """The flag outlives the demo's rules when a document of one's own removes them."""
        return self.demo and any(each.approved for revisions in self.rules.values() for each in revisions)

    def unconfirmed(self, today: date) -> dict[str, tuple[Revision, date]]:
        """For each rule whose clause has changed, its first revision that is affected, and from when."""
        anchored = (each for revisions in self.rules.values() for each in reversed(revisions) if each.anchor)
        return {each.rule.id: (each, day) for each in anchored if (day := each.unconfirmed_from(today))}

    def rule_set(self) -> RuleSet:
        """Without authors, examples and notes, so that equal rules have an equal version in any store."""
        return RuleSet(terms=[term for _, revisions in sorted(self.rules.items()) for term in _terms(revisions)])


def _terms(revisions: tuple[Revision, ...]) -> Iterator[Term]:
    """A revision that counts on no day is left out, unless nothing else shows that its scope has been used."""
    approved = [each for each in revisions if each.approved]
    counted = [each.spans() for each in approved]
    scopes = [each.rule.scope for each in compress(approved, counted)]
    for each, days, audience in zip(approved, counted, audiences_of(approved), strict=True):
        if not days:
            if each.rule.scope in scopes:
                continue
            scopes.append(each.rule.scope)
        rule = each.rule.model_copy(update={"examples": [], "notes": "", "tags": (), "audience": audience})
        for first, last, doubted in days or [(date.max, date.min, False)]:
            yield Term(rule=rule, revision=each.number, first_day=first, last_day=last, unconfirmed=doubted)


def audiences_of(revisions: Sequence[Revision]) -> list[Audience]:
    """Who may read each. An approved audience holds at once for earlier revisions, and a draft opens nothing."""
    audiences: list[Audience] = []
    latest: Audience = ()
    for each in revisions:
        if each.approved:
            if each.rule.audience != latest:
                latest = each.rule.audience
                audiences = [narrowed(earlier, latest) for earlier in audiences]
            audiences.append(latest)
        else:
            audiences.append(narrowed(each.rule.audience, latest))
    return audiences


def timeline(revisions: tuple[Revision, ...]) -> list[Period]:
    counted = sorted((*span, each.number) for each in revisions for span in each.spans())
    return [Period.of(first, last, revision=number, unconfirmed=doubted) for first, last, doubted, number in counted]


def claiming(revisions: tuple[Revision, ...]) -> list[tuple[Revision, Claim]]:
    claims = [(each, each.claim) for each in revisions if each.claim]
    return sorted(claims, key=lambda pair: pair[0].corrects or pair[0].number)


def laid_out(revisions: tuple[Revision, ...], act: Act) -> tuple[Revision, ...]:
    """With the days that their claims give them now. `act` is what ends those that lose their last days."""
    claims = claiming(revisions)
    days: defaultdict[int, list[date]] = defaultdict(list)
    for span in spans([claim for _, claim in claims]):
        days[claims[span.at][0].number] += (span.first, span.last)

    def with_days(each: Revision) -> Revision:
        first, *inner, last = days[each.number] or (each.first_day or date.min, date.min)
        update: dict[str, object] = {
            "first_day": None if first == date.min else first,
            "last_day": None if last == date.max else last,
            "pauses": tuple(zip(inner[::2], inner[1::2], strict=True)),
        }
        if each.state != "retired":
            own = each.rule.valid_until or date.max
            whole = each.claim and own in (last, day_before(each.claim.first))
            update |= {"state": "approved" if whole else "superseded", "ended": None if whole else each.ended or act}
        return each if all(getattr(each, name) == to for name, to in update.items()) else each.model_copy(update=update)

    return tuple(with_days(each) if each.approved else each for each in revisions)


def upgraded(ledger: Ledger) -> Ledger:
    """Release 0.1.0 stored days and no claims, and called a draft rejected when it was only saved again."""
    return ledger.model_copy(update={"rules": {rule_id: _upgraded(each) for rule_id, each in ledger.rules.items()}})


def _upgraded(revisions: tuple[Revision, ...]) -> tuple[Revision, ...]:
    starts, writings = {each.first_day for each in revisions if each.days()}, {each.written for each in revisions}

    def upgrade(each: Revision) -> Revision:
        if each.state == "rejected" and each.ended in writings and each is not revisions[-1]:
            return each.model_copy(update={"state": "replaced"})
        if each.claim or not (days := each.days()):
            return each
        first, last = days[0]
        if each.state == "superseded" and day_after(last) in starts:
            last = each.rule.valid_until or date.max
        return each.model_copy(update={"claim": Claim(first=first, last=last, stated=first == each.rule.valid_from)})

    return tuple(map(upgrade, revisions))


def open_draft(revisions: tuple[Revision, ...]) -> Revision | None:
    return next((each for each in revisions if each.state == "draft"), None)


def foremost(revisions: tuple[Revision, ...], today: date) -> Revision:
    """The one in force; or else the last that was approved; or else the last."""
    return max(revisions, key=lambda each: (each.standing(today) == "effective", bool(each.approved), each.number))
