"""Changing the rules. Each change, a draft included, is an edition in the audit chain under its author's name."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from datetime import date
from itertools import islice
from typing import TYPE_CHECKING

from konkyo.audit.register import Edition, Register
from konkyo.base import clock
from konkyo.base.errors import BadInput, Conflict
from konkyo.contract.audiences import AUDITOR, Audience, Reader
from konkyo.contract.rule_definition import Rule
from konkyo.contract.rule_standing import Act
from konkyo.contract.rules import DraftId, NewDraft, NewValue, RuleChange, RuleLoad, RulesChanged
from konkyo.contract.timeline import Period
from konkyo.ingest.tables import refuse_all
from konkyo.knowledge.versions import KnowledgeVersions, changed_files
from konkyo.rules.audiences import put_back, restricted, restricted_with_their_clauses, set_aside
from konkyo.rules.compiled import Compiled
from konkyo.rules.editing import Editing
from konkyo.rules.examples import failures
from konkyo.rules.files import Loaded, read_rules
from konkyo.rules.ledger import Ledger, Revision, open_draft, timeline
from konkyo.rules.ledgers import Ledgers
from konkyo.rules.lint import slips
from konkyo.rules.naming import with_value
from konkyo.rules.ruleset import RuleIndex
from konkyo.rules.versions import RuleVersions
from konkyo.storage.contents import address

if TYPE_CHECKING:
    from konkyo.rules.anchors import Anchors

MAX_WARNINGS = 20


class Rulebook:
    def __init__(
        self, versions: RuleVersions, register: Register, knowledge_register: Register, knowledge: KnowledgeVersions
    ) -> None:
        self._versions = versions
        self._register = register
        self._knowledge_register = knowledge_register
        self._knowledge = knowledge
        self.ledgers = Ledgers(versions)
        self._editor = AUDITOR

    def of(self, editor: Reader) -> "Rulebook":
        """One that changes only the rules which this editor may read."""
        theirs = copy(self)
        theirs._editor = editor
        return theirs

    def ledger(self, edition: Edition | None = None) -> Ledger:
        edition = edition or self._register.current()
        return self.ledgers.get(edition.notes) if edition else Ledger()

    def load(self, load: RuleLoad, author: str, *, demo: bool = False) -> RulesChanged:
        if not (loaded := read_rules(load.files, load.rules)):
            raise BadInput("Give files or rules.")
        if load.draft:
            return _warning(
                self._draft([each.compiled.rule for each in loaded], "", author, publish=not load.validate_only), loaded
            )
        _examples_must_pass(loaded, self._register.today())

        def edit(editing: Editing) -> None:
            editing.leave_demo()
            editing.demo = demo
            given = [(each.compiled.rule, each.file) for each in loaded]
            editing.load(given, restore=load.restore, correction=load.correction)

        return _warning(self._change(author, edit, publish=not load.validate_only), loaded)

    def draft(self, draft: NewDraft, author: str) -> RulesChanged:
        """It must compile, but its examples need not pass until it is approved."""
        loaded = read_rules((), [draft.rule])
        return _warning(self._draft([loaded[0].compiled.rule], draft.comment, author), loaded)

    def approve(self, wanted: DraftId, author: str) -> RulesChanged:
        def edit(editing: Editing) -> None:
            compiled, place = Compiled(editing.draft_of(wanted.rule_id, wanted.revision).rule), f"rule {wanted.rule_id}"
            _examples_must_pass([Loaded(compiled, place=place)], self._register.today())
            if faults := list(islice((each for each in slips(compiled) if each.blocks), MAX_WARNINGS)):
                raise refuse_all([f"{place}: {each.message}." for each in faults])
            editing.approve(wanted.rule_id, wanted.revision, correction=wanted.correction)

        return self._change(author, edit)

    def name_value(self, new: NewValue, author: str) -> RulesChanged:
        def edit(editing: Editing) -> None:
            scope = RuleIndex(editing.ledger().rule_set()).select(new.scope, today := self._register.today())
            rule = with_value(scope, new)
            # The index keeps no notes or tags.
            held = next((each.rule for each in editing.rules.get(rule.id, ()) if each.in_force(today)), rule)
            editing.load([(Compiled(held.model_copy(update={"declares": rule.declares})).rule, "")])

        return self._change(author, edit)

    def reject(self, wanted: DraftId, author: str) -> RulesChanged:
        return self._change(author, lambda editing: editing.reject(wanted.rule_id, wanted.revision))

    def retire(self, rule_ids: Iterable[str], author: str, revision: int | None = None) -> RulesChanged:
        return self._change(author, lambda editing: editing.retire(rule_ids, revision))

    def confirm(self, rule_ids: Iterable[str], author: str) -> RulesChanged:
        """Accept every wording that their clauses have now, or are scheduled to have."""

        def edit(editing: Editing) -> None:
            anchors = self._anchors(self._knowledge_register.current())
            for rule_id in dict.fromkeys(rule_ids):
                revisions, today = editing.revisions(rule_id), self._register.today()
                if not any(each.unconfirmed_from(today) for each in revisions):
                    raise Conflict(f"The clause of {rule_id} has not changed, so there is nothing to confirm.")
                editing.rules[rule_id] = tuple(
                    anchors.confirmed(each) if each.is_live(today) else each for each in revisions
                )
                editing.changed["confirmed"].append(rule_id)

        return self._change(author, edit)

    def follow(self, since: Edition | None, author: str) -> None:
        """Record what the knowledge has done to the rules' clauses since an edition of it."""

        def edit(editing: Editing) -> None:
            ledger, now = editing.ledger(), self._knowledge_register.current()
            if not any(each.rule.source for revisions in ledger.rules.values() for each in revisions):
                return
            anchors, before = self._anchors(now), self._anchors(since).texts
            was, files = (self._knowledge.origins(each).files for each in (since, now))
            reread = {name for name, origin in files.items() if name in was and origin.is_rereading_of(was[name])}
            changed = changed_files(before.files, anchors.texts.files)
            editing.rules = anchors.followed(ledger, changed, before, reread).rules
            editing.rules |= restricted_with_their_clauses(editing.rules, before, anchors.texts, self._register.today())
            if moved := [rule_id for rule_id, revisions in editing.rules.items() if revisions != ledger.rules[rule_id]]:
                editing.changed["followed"] = moved

        self._change(author, edit)

    def restrict(self, audiences: Mapping[str, Audience], author: str) -> None:
        """Narrow these rules where they stand, as a restore must."""

        def edit(editing: Editing) -> None:
            for rule_id in audiences.keys() & editing.rules.keys():
                editing.rules[rule_id] = restricted(editing.rules[rule_id], audiences[rule_id])
                editing.changed["revised"].append(rule_id)

        self._change(author, edit)

    def drop_demo(self) -> None:
        self._change("demo", Editing.empty_demo)

    def stage(self, change: RuleChange) -> str:
        """Store the version that a change would give, without publishing it. What it changes counts on past days."""
        before, act = self.ledger(), Act(by="", time=clock.now())
        editing = Editing(set_aside(before, self._editor), act, self._register.today(), 0, backdate=True)
        loaded = read_rules(change.files, change.rules)
        if change.files:
            editing.leave_demo()
        for rule_id in change.drafts:
            editing.approve(rule_id, None)
        editing.load([(each.compiled.rule, each.file) for each in loaded])
        editing.retire(change.retire)
        return self._versions.put(put_back(before, editing.ledger(), self._editor).rule_set())

    def if_approved(self, revisions: tuple[Revision, ...], *, correction: bool) -> list[Period] | None:
        """The timeline that a rule's open draft would give."""
        if (draft := open_draft(revisions)) is None:
            return None
        ledger = Ledger(rules={draft.rule.id: revisions})
        editing = Editing(ledger, Act(by="", time=clock.now()), self._register.today(), 0)
        editing.approve(draft.rule.id, None, correction=correction)
        return timeline(editing.revisions(draft.rule.id))

    def _draft(self, rules: list[Rule], comment: str, author: str, *, publish: bool = True) -> RulesChanged:
        if len({rule.id for rule in rules}) < len(rules):
            raise BadInput("A rule has one open draft at a time. Give each id once.")
        return self._change(author, lambda editing: editing.draft(rules, comment), publish=publish)

    def _anchors(self, knowledge: Edition | None) -> "Anchors":
        from konkyo.rules.anchors import Anchors, texts_of

        texts = texts_of(self._knowledge, knowledge.version if knowledge else "")
        return Anchors(self._knowledge, self._knowledge_register, texts)

    def _anchor(self, editing: Editing, knowledge: Edition | None) -> None:
        """Tie the revisions that have just been approved to their clauses."""
        cited = [(rule.id, number) for rule, number in editing.approved if rule.source]
        if cited and knowledge:
            anchors = self._anchors(knowledge)
            for rule_id, number in cited:
                revisions = editing.rules[rule_id]
                editing.rules[rule_id] = tuple(
                    anchors.cast(r, revisions) if r.number == number else r for r in revisions
                )

    def _change(self, author: str, edit: Callable[[Editing], None], *, publish: bool = True) -> RulesChanged:
        def attempt(edition: Edition | None) -> RulesChanged:
            knowledge = self._knowledge_register.current()
            before = self.ledger(edition) if edition else Ledger()
            editing = Editing(
                set_aside(before, self._editor),
                Act(by=author, time=clock.now()),
                self._register.today(),
                knowledge.number if knowledge else 0,
            )
            edit(editing)
            if publish:
                self._anchor(editing, knowledge)
            ledger, publishing = put_back(before, editing.ledger(), self._editor), publish and bool(editing.changed)
            if edition and not editing.changed and ledger.rules == before.rules:
                # As after most changes to documents, each of which comes here to follow the clauses.
                version = edition.version
            else:
                version = (self._versions.put if publishing else address)(ledger.rule_set())
            fields = {**editing.changed, "left": editing.left, "version": version, "published": publishing}
            change = RulesChanged.model_validate(fields | {"ends_demo": before.holds_demo and not ledger.demo})
            if publishing:
                self._register.publish(edition, version, author, change, self.ledgers.put(ledger, before))
                if knowledge != self._knowledge_register.current():
                    self.of(AUDITOR).follow(knowledge, author)
            return change

        return self._register.edit(attempt)


def _warning(change: RulesChanged, loaded: list[Loaded]) -> RulesChanged:
    left_out = dict.fromkeys(note for each in loaded for note in each.left_out)
    found = (f"{slip.rule_id}: {slip.message}" for each in loaded for slip in slips(each.compiled))
    return change.model_copy(update={"warnings": [*left_out, *islice(found, MAX_WARNINGS)]})


def _examples_must_pass(loaded: Iterable[Loaded], today: date) -> None:
    failed = ((each.place, failure) for each in loaded for failure in failures(each.compiled, today))
    if problems := [f"{place}: example {failure.example} fails: {failure.problem}" for place, failure in failed]:
        raise refuse_all(problems)
