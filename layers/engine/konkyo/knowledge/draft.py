"""The next version of the knowledge, while files are being added to it or retired from it."""

from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import PurePosixPath

from konkyo.base.canonical import digest
from konkyo.base.errors import BadInput, Conflict, NoText, NotFound
from konkyo.base.version import __version__
from konkyo.contract.entries import Entry
from konkyo.contract.knowledge import Change, File, Upload
from konkyo.contract.operation import Caller, Progress
from konkyo.ingest.readers import read_file, reader_edition, reading_of
from konkyo.ingest.report import Report
from konkyo.ingest.tables import refuse_all
from konkyo.ingest.validity import with_dates
from konkyo.knowledge.ids import clashes
from konkyo.knowledge.likeness import alike, names_an_edition
from konkyo.knowledge.restrictions import Restrictions, audience_note, with_latest_audiences
from konkyo.knowledge.revisions import revised, without
from konkyo.knowledge.safeguarding import Later
from konkyo.knowledge.versions import Document, Manifest, Origin, Origins, Shelf
from konkyo.storage.contents import address

MAX_PROBLEMS = 2000
_REASONS_A_FILE = 5


class Draft:
    def __init__(self, shelf: Shelf, manifest: Manifest, origins: Origins, editor: Caller) -> None:
        """Files that are not wholly for the editor are set aside, and come through unchanged."""
        self._shelf = shelf
        self._restrictions = Restrictions(origins, editor)
        shut = self._restrictions.shut
        self._shut_documents = {name: held for name, held in manifest.documents.items() if name in shut}
        self._shut_origins = {name: origin for name, origin in origins.files.items() if name in shut}
        self.before = {name: held for name, held in manifest.documents.items() if name not in shut}
        self._documents = dict(self.before)
        self._origins = {name: origin for name, origin in origins.files.items() if name not in shut}
        self.unsaved: dict[str, Document] = {}
        self.remarks: list[str] = []
        self.reports: dict[str, Report] = {}
        self._skipped: list[str] = []
        self.reasons: list[str] = []

    def add(self, upload: Upload, progress: Progress) -> None:
        self._restrictions.give_folders(upload)
        names = {origin.path: name for name, origin in self._origins.items() if origin.path}
        sent = {file.path for file in upload.files}
        for path, name in names.items():
            if path not in sent and any(map(PurePosixPath(path).is_relative_to, upload.folders)):
                self._documents.pop(name, None)
                del self._origins[name]
        taken = {names[path] for path in sent if path in names}
        overtaken = {copy: name for name, origin in self._origins.items() for copy in origin.overtaken.items()}
        problems = []
        for done, file in enumerate(upload.files):
            progress("Reading files", done, len(upload.files))
            if overtaken and not upload.restore and (newer := overtaken.get((file.path, digest(file.data)))):
                self.remarks.append(f"{newer}: a later revision was loaded from another place, so this one is not.")
                continue
            try:
                name = names.get(file.path) or self._name(file, taken)
                taken.add(name)
                self._read(name, file, upload)
            except BadInput as error:
                if upload.skip_bad or (isinstance(error, NoText) and _in_folder(file, upload)):
                    self._skip(names.get(file.path, file.name), error)
                else:
                    problems += error.message.splitlines()
        if len(self._skipped) == len(upload.files):
            problems += self.reasons
        if problems := problems or (self._clashes() if self.unsaved else []):
            raise refuse_all(problems, MAX_PROBLEMS)
        if upload.based_on is not None:
            self._check_unchanged_since(upload.based_on)

    def retire(self, names: Sequence[str]) -> None:
        wanted = set(names)
        unknown = wanted - set(self._documents)
        for name, held in list(self._documents.items()):
            if not held.whole and (found := wanted.intersection(entry.id for entry in self._entries(name))):
                unknown -= found
                self._set(name, without(self._document(name), found))
            if name in wanted or not self._documents[name].entries:
                del self._documents[name]
                self.unsaved.pop(name, None)
        if unknown:
            raise NotFound(f"No file or entry is loaded as {', '.join(sorted(unknown))}.")

    def restrict(self, later: Later) -> None:
        self._restrictions.give_again(later.last("folder"), later.last("given"))
        for name in self._documents:
            self._set(name, later.put_on(name, self._document(name)))

    def manifest(self) -> Manifest:
        return Manifest(documents=dict(sorted((self._shut_documents | self._documents).items())))

    def origins(self, *, demo: bool) -> Origins:
        access = self._restrictions.access(self.before, self._documents)
        return Origins(files=self._shut_origins | self._origins, demo=demo, access=access)

    def change(self) -> Change:
        documents = dict(sorted(self._documents.items()))
        audiences = ((name, audience_note(self.before.get(name), documents[name])) for name in self.unsaved)
        return Change(
            version=address(self.manifest()),
            added=[name for name in documents if name not in self.before],
            replaced=[name for name, held in documents.items() if self.before.get(name, held) != held],
            retired=[name for name in self.before if name not in documents],
            skipped=self._skipped,
            entries=sum(held.entries for held in documents.values()),
            notes=self.remarks
            + [f"{name}: {note}" for name, note in audiences if note]
            + [f"{name}: {note}" for name, report in self.reports.items() for note in report.notes()]
            + [f"{name}: {note}" for name, document in self.unsaved.items() for note in _notes(document)],
        )

    def _clashes(self) -> list[str]:
        """Ids are shared by all audiences, but the files of others go unnamed."""
        if (problems := clashes(self._documents, self._entries)) or not self._shut_documents:
            return problems
        if clashes(self.manifest().documents, self._entries):
            return ["An id in these files belongs to a file that is for others. Give yours a prefix of their own."]
        return []

    def _skip(self, name: str, error: BadInput) -> None:
        """The reason may quote the file, and notes go into the audit log, so it is kept apart."""
        self._skipped.append(name)
        self.reasons += error.message.splitlines()[:_REASONS_A_FILE]
        cause = "has no text" if isinstance(error, NoText) else "cannot be read"
        kept = " What was loaded under this name before still answers." * (name in self._documents)
        self.remarks.append(f"{name}: not loaded, as it {cause}.{kept}")

    def _name(self, file: File, taken: set[str]) -> str:
        """A namesake from another place is a different file, unless it shows itself to be a revision."""
        name = file.name
        folders = list(PurePosixPath(file.path.removesuffix(name)).parts[1:])
        while name in taken or (folders and name in self._documents and not self._revises(name, file)):
            if not folders:
                raise BadInput(f"{file.name}: two files have this name.")
            name = f"{folders.pop()}/{name}"
        if name != file.name and file.name in self.before and name not in self.before:
            self.remarks.append(f"{name}: {file.name} is kept as another document. Retire it if this replaces it.")
        return name

    def _revises(self, name: str, file: File) -> bool:
        """Likeness is not enough: tokyo/hours.md and osaka/hours.md may differ in one figure."""
        known = self._origins[name]
        if known.digest == digest(file.data):
            return True
        is_edition = not known.path or names_an_edition(known.path, file.path)
        return is_edition and alike(self._entries(name), read_file(name, file.data))

    def _read(self, name: str, file: File, upload: Upload) -> None:
        known = self._origins.get(name)
        content = digest(file.data)
        unchanged = known is not None and known.digest == content
        # A restart leaves a retired file's dates alone too, or the file would look changed and come back.
        first, last = _dates(upload, known if name in self._documents or (unchanged and not upload.restore) else None)
        regrouped = self._restrictions.give_file(name, file.path, content, upload)
        same = known and unchanged and not regrouped and (known.valid_from, known.valid_until) == (first, last)
        if known and same and not self._reads_again(name, known, restore=upload.restore):
            self._origins[name] = known.model_copy(update={"path": file.path or known.path})
            return
        reading = reading_of(name, file.data)
        entries = self._restrictions.apply(name, reading.entries, upload, is_new=not unchanged)
        entries = with_dates(name, entries, first, last)
        self.reports[name] = reading.report
        dated = name in self._documents and any(entry.valid_from for entry in entries)
        self._set(name, revised(self._document(name) if dated else None, entries))
        overtaken = {**known.overtaken, known.path: known.digest} if known and upload.restore else {}
        self._origins[name] = Origin(
            path=file.path,
            digest=content,
            valid_from=first,
            valid_until=last,
            reading=self._reading(name),
            reader=reader_edition(name),
            overtaken={path: held for path, held in overtaken.items() if path not in ("", file.path)},
        )

    def _reads_again(self, name: str, known: Origin, *, restore: bool) -> bool:
        """Whether bytes that have not changed are read again: to bring back what was retired, or by a better reader."""
        if known.reading.partition(" ")[2] != self._reading(name).partition(" ")[2]:
            return restore
        return known.reader != reader_edition(name)

    def _reading(self, name: str) -> str:
        return f"{__version__} {self._documents[name].address if name in self._documents else ''}"

    def _set(self, name: str, document: Document) -> None:
        document = with_latest_audiences(document)
        self._documents[name] = document.held(name)
        if self._documents[name] != self.before.get(name):
            self.unsaved[name] = document

    def _document(self, name: str) -> Document:
        return self.unsaved.get(name) or self._shelf.document(self._documents.get(name) or self._shut_documents[name])

    def _entries(self, name: str) -> list[Entry]:
        return self._document(name).entries

    def _check_unchanged_since(self, version: str) -> None:
        seen = self._shelf.named(version).documents
        touched = (name for name, held in self.before.items() if self._documents.get(name) != held)
        if changed := [name for name in touched if seen.get(name) != self.before[name]]:
            raise Conflict(f"Someone has changed {', '.join(changed)} meanwhile. Look at their change, and load again.")


def _in_folder(file: File, upload: Upload) -> bool:
    return "/" in file.name or any(map(PurePosixPath(file.path).is_relative_to, upload.folders))


def _dates(upload: Upload, known: Origin | None) -> tuple[date | None, date | None]:
    """A file that is corrected, or given a last day, must not come into force on days before its first."""
    if upload.valid_from or not known:
        return upload.valid_from, upload.valid_until
    return known.valid_from, upload.valid_until or known.valid_until


def _notes(document: Document) -> Iterator[str]:
    """They go into the audit log with the change, so they quote nothing."""
    if days := [entry.valid_until for entry in document.entries if entry.id in document.superseded]:
        yield f"earlier text is kept, and answers for days up to {max(filter(None, days))}."
