"""The next version of the knowledge while it is being made, and what it would change. See intake and edits."""

from collections.abc import Iterator
from datetime import date

from konkyo.base.errors import Conflict
from konkyo.base.version import __version__
from konkyo.contract.audiences import Reader
from konkyo.contract.entries import Entry
from konkyo.contract.knowledge import Change, Provenance
from konkyo.contract.operation import Caller
from konkyo.ingest.report import Report
from konkyo.knowledge.histories import Histories, pack, unpack
from konkyo.knowledge.ids import clashes
from konkyo.knowledge.originals import Unsaved
from konkyo.knowledge.restrictions import Restrictions, audience_note
from konkyo.knowledge.versions import Document, Held, KnowledgeVersions, Manifest, Origin, Origins
from konkyo.storage.contents import address

MAX_PROBLEMS = 2000


class Draft:
    def __init__(
        self, knowledge: KnowledgeVersions, manifest: Manifest, origins: Origins, editor: Caller, today: date
    ) -> None:
        """Files that are not wholly for the editor are set aside, and come through unchanged."""
        self.knowledge = knowledge
        self.today = today
        self.reader = Reader.of(editor)
        self.latest = origins.access.latest
        self.restrictions = Restrictions(origins, editor)
        shut = self.restrictions.shut
        self._shut_documents = {name: held for name, held in manifest.documents.items() if name in shut}
        self._shut_origins = {name: origin for name, origin in origins.files.items() if name in shut}
        self.before = {name: held for name, held in manifest.documents.items() if name not in shut}
        self.documents = dict(self.before)
        self.origin_of = {name: origin for name, origin in origins.files.items() if name not in shut}
        self.unsaved: dict[str, Document] = {}
        self.remarks: list[str] = []
        self.reports: dict[str, Report] = {}
        self.loaded: dict[str, list[Entry]] = {}
        self.originals: list[Unsaved] = []
        self.skipped: list[str] = []
        self.reasons: list[str] = []
        self.reread: set[str] = set()
        self.touched: set[str] = set()
        """The owners' answers that now wait to be confirmed, of those that the editor may read."""
        self.renamed: dict[str, str] = {}
        self.similar: dict[str, str] = {}
        self.source: Provenance | None = None

    def amend(self, name: str, **fields: object) -> Held:
        """Change what is said of a file beside its text, whoever the file is for."""
        files = self.documents if name in self.documents else self._shut_documents
        files[name] = files[name].model_copy(update=fields)
        return files[name]

    @property
    def after(self) -> dict[str, Held]:
        return dict(sorted(self.documents.items()))

    def document(self, name: str) -> Document:
        return self.unsaved.get(name) or self.knowledge.document(self.documents.get(name) or self._shut_documents[name])

    def earlier(self, name: str) -> Document | None:
        """The file as it was before this draft, under whichever name."""
        held = self.before.get(self.renamed.get(name, name))
        return self.knowledge.document(held) if held else None

    def manifest(self) -> Manifest:
        return Manifest(documents=dict(sorted((self._shut_documents | self.documents).items())))

    def origins(self, *, demo: bool) -> Origins:
        access = self.restrictions.access(self.before, self.documents)
        return Origins(files=self._shut_origins | self.origin_of, demo=demo, access=access)

    def change(self) -> Change:
        before, after = (Manifest(documents=each).current() for each in (self.before, self.after))
        was = before | {new: before[old] for new, old in self.renamed.items() if old in before}
        unsaved = {name: document for name, document in self.unsaved.items() if name in after}
        audiences = ((name, audience_note(was.get(name), each.current())) for name, each in unsaved.items())
        return Change(
            version=address(self.manifest()),
            added=[name for name in after if name not in was],
            replaced=[name for name, held in after.items() if was.get(name, held).address != held.address],
            retired=[name for name in before if name not in after and name not in self.renamed.values()],
            renamed=self.renamed,
            similar=self.similar,
            source=self.source,
            unconfirmed_answers=sorted(self.touched),
            confirmed=[
                name for name, held in after.items() if name in before and before[name].touch and not held.touch
            ],
            skipped=self.skipped,
            entries=sum(held.entries for held in after.values()),
            notes=self.remarks
            + self.restrictions.remarks
            + [
                f"{new}: its text is mostly that of {old}, and both now answer. Retire that one if this replaces it."
                for new, old in self.similar.items()
            ]
            + [f"{name}: {note}" for name, note in audiences if note]
            + [f"{name}: {note}" for name, report in self.reports.items() for note in report.notes()]
            + [f"{name}: {note}" for name, each in unsaved.items() for note in _notes(each, self.today)],
        )

    def is_current(self, name: str) -> bool:
        return name in self.documents and self.documents[name].entries > 0

    def rename(self, old: str, new: str) -> None:
        held = self.documents.pop(old)
        self.documents[new] = held.model_copy(update={"formerly": tuple(sorted({*held.formerly, old} - {new}))})
        self.renamed[new] = old

    def clashes(self) -> list[str]:
        """Ids are shared by all audiences, but the files of others go unnamed."""
        if (problems := clashes(self.documents, self.entries)) or not self._shut_documents:
            return problems
        if clashes(self.manifest().documents, self.entries):
            return ["An id in these files belongs to a file that is for others. Give yours a prefix of their own."]
        return []

    def is_as_read(self, name: str, known: Origin) -> bool:
        return known.reading.partition(" ")[2] == self.reading(name).partition(" ")[2]

    def reading(self, name: str) -> str:
        return f"{__version__} {self.documents[name].address if name in self.documents else ''}"

    def set_histories(self, name: str, histories: Histories) -> None:
        document, before = pack(name, histories), self.documents.pop(name, None)
        self.unsaved.pop(name, None)
        if document.entries:
            held = document.held(name, before)
            self.documents[name] = held if before else held.model_copy(update={"since": self.today})
            if name not in self.before or held.address != self.before[name].address:
                self.unsaved[name] = document

    def histories(self, name: str) -> Histories:
        return unpack(self.document(name) if name in self.documents else None)

    def entries(self, name: str) -> list[Entry]:
        return self.document(name).entries

    def check_unchanged_since(self, version: str) -> None:
        seen = self.knowledge.named(version).documents
        touched = (name for name, held in self.before.items() if self.documents.get(name) != held)
        if changed := [name for name in touched if name not in seen or seen[name].address != self.before[name].address]:
            raise Conflict(f"Someone has changed {', '.join(changed)} meanwhile. Look at their change, and load again.")


def _notes(document: Document, today: date) -> Iterator[str]:
    """They go into the audit log with the change, so they quote nothing."""
    ends = {
        entry.valid_until
        for entry in document.entries
        if entry.valid_until and entry.id.endswith(f"@{entry.valid_until}")
    }
    if past := [day for day in ends if day < today]:
        yield f"earlier text is kept, and answers for days up to {max(past)}."
    if coming := sorted(
        {entry.valid_from for entry in document.entries if entry.valid_from and entry.valid_from > today}
    ):
        yield f"other text takes effect on {', '.join(map(str, coming[:3]))}."
