"""Changing the knowledge. A version becomes current only once it is stored and indexed."""

from collections.abc import Collection

from konkyo.audit.register import Edition, Register
from konkyo.base.errors import Conflict, NotFound
from konkyo.contract.knowledge import DEMO_ENDS, Change, Retirement, Rollback, Upload
from konkyo.contract.operation import LOCAL, Caller, Progress
from konkyo.contract.originals import Confirmation
from konkyo.knowledge import edits
from konkyo.knowledge.answers import mark_brought_back, mark_touched
from konkyo.knowledge.draft import Draft
from konkyo.knowledge.first_loads import with_first_loads
from konkyo.knowledge.indexes import Indexes
from konkyo.knowledge.intake import take_in
from konkyo.knowledge.safeguarding import Later
from konkyo.knowledge.versions import Access, KnowledgeVersions, Origins

INDEXES_KEPT = 3
"""Questions in flight may still be reading the versions just before the current one."""


class Library:
    def __init__(
        self, knowledge: KnowledgeVersions, register: Register, indexes: Indexes, editor: Caller = LOCAL
    ) -> None:
        self._knowledge = knowledge
        self._register = register
        self._indexes = indexes
        self._editor = editor

    def of(self, editor: Caller) -> "Library":
        """One that reaches only the files which this editor may read."""
        return Library(self._knowledge, self._register, self._indexes, editor)

    def add(self, upload: Upload, author: str, progress: Progress, *, demo: bool = False) -> Change:
        def attempt(edition: Edition | None) -> Change:
            return self._publish(edition, self.draft(edition, upload, progress), author, progress, demo)

        return self._register.edit(attempt)

    def retire(self, order: Retirement, author: str, progress: Progress) -> Change:
        def attempt(edition: Edition | None) -> Change:
            draft = self._copy_of(edition)
            edits.retire(draft, order)
            mark_touched(draft)
            return self._publish(edition, draft, author, progress, self._knowledge.origins(edition).demo)

        return self._register.edit(attempt)

    def confirm(self, names: list[str], author: str, progress: Progress) -> Change:
        def attempt(edition: Edition | None) -> Change:
            draft = self._copy_of(edition)
            edits.confirm(draft, names)
            return self._publish(edition, draft, author, progress, self._knowledge.origins(edition).demo)

        return self._register.edit(attempt)

    def roll_back(
        self, order: Rollback, version: str | None, withdrawn: Collection[str], author: str, progress: Progress
    ) -> Change:
        """`version` is the one that the order names. `withdrawn` are documents whose purge waits for a hold."""

        def attempt(edition: Edition | None) -> Change:
            draft, editions = self._copy_of(edition), list(self._register.history())[::-1]
            wanted = [[name] for name in order.names] if version is None else [order.names]
            for names in wanted:
                then = self._last_holding(editions, names[0]) if version is None else version
                origins = self._knowledge.origins(next((each for each in editions if each.version == then), None))
                if origins.demo and not self._knowledge.origins(edition).demo:
                    raise Conflict("That version is the demo, which never mixes with your own documents.")
                manifest = with_first_loads(self._knowledge, self._register, then)
                edits.roll_back(draft, manifest, origins, names, withdrawn, correction=order.correction)
                mark_brought_back(draft, self._knowledge, manifest, names)
            # With the whole version, the editor's answers come back as they stood beside those documents.
            mark_touched(draft, only_for_others=not order.names)
            return self._publish(edition, draft, author, progress, self._knowledge.origins(edition).demo)

        return self._register.edit(attempt)

    def confirm_pages(self, order: Confirmation, author: str, progress: Progress) -> Change:
        def attempt(edition: Edition | None) -> Change:
            draft = self._copy_of(edition)
            edits.confirm_pages(draft, order)
            return self._publish(edition, draft, author, progress, self._knowledge.origins(edition).demo)

        return self._register.edit(attempt)

    def restrict(self, later: Later, author: str, progress: Progress) -> Change:
        def attempt(edition: Edition | None) -> Change:
            draft = self._copy_of(edition)
            edits.restrict(draft, later)
            return self._publish(edition, draft, author, progress, self._knowledge.origins(edition).demo)

        return self._register.edit(attempt)

    def draft(self, edition: Edition | None, upload: Upload, progress: Progress) -> Draft:
        """What a load would make of an edition."""
        draft = self._copy_of(edition)
        if self._knowledge.origins(edition).demo:
            ends_demo, draft = bool(draft.before), self._copy_of(None)
            draft.remarks += [DEMO_ENDS] * ends_demo
        take_in(draft, upload, progress)
        mark_touched(draft)
        return draft

    def stage(self, draft: Draft, progress: Progress) -> str:
        """Store and index a draft without making it current."""
        for document in draft.unsaved.values():
            self._knowledge.put(document)
        version = self._knowledge.put(draft.manifest())
        self._indexes.ensure(version, progress)
        return version

    def _copy_of(self, edition: Edition | None) -> Draft:
        manifest = with_first_loads(self._knowledge, self._register, edition.version if edition else "")
        return Draft(self._knowledge, manifest, self._knowledge.origins(edition), self._editor, self._register.today())

    def _last_holding(self, editions: list[Edition], name: str) -> str:
        for edition in editions:
            if name in self._knowledge.manifest(edition.version).current():
                return edition.version
        raise NotFound(f"No version holds a file named {name}.")

    def _publish(self, edition: Edition | None, draft: Draft, author: str, progress: Progress, demo: bool) -> Change:
        change = draft.change()
        origins = draft.origins(demo=demo)
        # A folder that has only moved is recorded too, or a file that later left it would go on answering.
        if edition and draft.after == draft.before and _places(self._knowledge.origins(edition)) == _places(origins):
            self._indexes.ensure(edition.version, progress)
            return _with_reasons(change.model_copy(update={"version": edition.version}), draft)
        self.stage(draft, progress)
        for original in draft.originals:
            self._knowledge.originals.put(original)
        change = change.model_copy(update={"published": True})
        notes = self._knowledge.put(origins)
        self._prune(self._register.publish(edition, change.version, author, change, notes).number)
        return _with_reasons(change, draft)

    def _prune(self, number: int) -> None:
        oldest, *kept = map(self._register.edition, range(number - INDEXES_KEPT, number + 1))
        if oldest and oldest.version not in {edition.version for edition in kept if edition}:
            self._indexes.drop(oldest.version)


def _with_reasons(change: Change, draft: Draft) -> Change:
    return change.model_copy(update={"problems": draft.reasons})


def _places(origins: Origins) -> tuple[bool, Access, dict[str, tuple[str, int, str, str]]]:
    # `latest` follows from the documents, except that an earlier release's lack their first days.
    return (
        origins.demo,
        origins.access.model_copy(update={"latest": {}}),
        {name: (origin.path, origin.reader, origin.digest, origin.original) for name, origin in origins.files.items()},
    )
