"""The next version of the knowledge, while files are being added to it or retired from it."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date
from pathlib import PurePosixPath

from konkyo.base.canonical import digest
from konkyo.base.errors import BadInput, Conflict, Gone, NoText, NotFound
from konkyo.base.version import __version__
from konkyo.contract.audiences import Reader
from konkyo.contract.entries import Entry
from konkyo.contract.knowledge import Change, File, Provenance, Retirement, Upload
from konkyo.contract.operation import Caller, Progress
from konkyo.contract.originals import Confirmation
from konkyo.ingest.readers import read_file, reader_edition, reading_of
from konkyo.ingest.report import Report
from konkyo.ingest.tables import refuse_all
from konkyo.knowledge import revisions
from konkyo.knowledge.confirming import confirmed, with_confirmations
from konkyo.knowledge.dating import Arrival, redates
from konkyo.knowledge.histories import Histories, last_text, pack, text_on, unpack
from konkyo.knowledge.ids import apart, clashes
from konkyo.knowledge.likeness import alike, names_an_edition
from konkyo.knowledge.originals import Unsaved, original_of
from konkyo.knowledge.renames import look_alikes, renames
from konkyo.knowledge.restrictions import Restrictions, audience_note, is_within, with_audiences_of
from konkyo.knowledge.safeguarding import Later
from konkyo.knowledge.versions import Document, Held, KnowledgeVersions, Manifest, Origin, Origins, is_answer
from konkyo.storage.contents import address

MAX_PROBLEMS = 2000
_REASONS_A_FILE = 5


class Draft:
    def __init__(
        self, knowledge: KnowledgeVersions, manifest: Manifest, origins: Origins, editor: Caller, today: date
    ) -> None:
        """Files that are not wholly for the editor are set aside, and come through unchanged."""
        self._knowledge = knowledge
        self.today = today
        self._reader = Reader.of(editor)
        self._latest = origins.access.latest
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
        self.loaded: dict[str, list[Entry]] = {}
        self.originals: list[Unsaved] = []
        self._skipped: list[str] = []
        self.reasons: list[str] = []
        self.reread: set[str] = set()
        self.touched: set[str] = set()
        """The owners' answers that now wait to be confirmed, of those that the editor may read."""
        self.renamed: dict[str, str] = {}
        self._similar: dict[str, str] = {}
        self._source: Provenance | None = None

    def add(self, upload: Upload, progress: Progress) -> None:
        self._restrictions.give_folders(upload)
        names = {origin.path: name for name, origin in self._origins.items() if origin.path}
        sent = {file.path for file in upload.files}
        inside = {name for path, name in names.items() if is_within(path, upload) and self._is_current(name)}
        taken = {names[path] for path in sent if path in names}
        left = {name for path, name in names.items() if path not in sent and is_within(path, upload)}
        formers = renames(upload, self._current(), left & inside, self._text)
        lost = left & inside - set(formers.values())
        if upload.source and not upload.allow_loss and 2 * len(lost) > len(inside):
            raise Conflict(
                f"{len(lost):,} of the {len(inside):,} files that were synced from here are gone, so nothing was "
                "changed. If they are meant to be retired, sync once with --allow-loss."
            )
        self._source = upload.source
        self.retire(Retirement.model_construct(names=sorted(lost)))
        overtaken = {copy: name for name, origin in self._origins.items() for copy in origin.overtaken.items()}
        problems = []
        for done, file in enumerate(upload.files):
            progress("Reading files", done, len(upload.files))
            if overtaken and not upload.restore and (newer := overtaken.get((file.path, digest(file.data)))):
                self.remarks.append(f"{newer}: a later revision was loaded from another place, so this one is not.")
                continue
            try:
                former = formers.get((file.name, file.path))
                name = names.get(file.path) or self._name(file, taken)
                taken.add(name)
                self._read(name, file, upload, former or file.replaces or name)
            except BadInput as error:
                if upload.skip_bad or (isinstance(error, NoText) and _in_folder(file, upload)):
                    self._skip(names.get(file.path, file.name), error)
                else:
                    problems += error.message.splitlines()
        for name in left:
            if not self._is_current(name):
                self._restrictions.leave(name, self._origins.pop(name).path)
        for name in self._restrictions.give_departed(upload):
            self._regroup(name)
        if len(self._skipped) == len(upload.files):
            problems += self.reasons
        if problems := problems or (self._clashes() if self.unsaved else []):
            raise refuse_all(problems, MAX_PROBLEMS)
        if upload.based_on is not None:
            self._check_unchanged_since(upload.based_on)
        added = (name for name in self.loaded if name not in self.before and name not in self.renamed)
        new = {name: self.loaded[name] for name in added if not is_answer(name)}
        self._similar = look_alikes(new, list(filter(self._is_current, self.before)), self._text)

    def retire(self, order: Retirement) -> None:
        wanted = set(order.names)
        files = {name for name in wanted & self._documents.keys() if order.correction or self._is_current(name)}
        if order.starting:
            return self._call_off(wanted, order.starting)
        unknown = wanted - files
        for name, held in list(self._documents.items()):
            if name in files and order.correction:
                self._set(name, {})
            elif name in files or (unknown and held.entries and not held.whole):
                document = self.document(name)
                histories, named = unpack(document), wanted & {entry.id for entry in document.current()}
                if ids := histories.keys() if name in files else wanted & histories.keys():
                    kept = {id: each for id, each in histories.items() if not (order.correction and id in ids)}
                    self._set(name, revisions.retired(kept, ids, self.today, held.since or self.today))
                elif named:
                    self._set(name, unpack(document, without=named))
                unknown -= named | set(ids)
        if unknown:
            raise NotFound(f"No file or entry is loaded as {', '.join(sorted(unknown))}.")
        return None

    def roll_back(
        self, then: Manifest, origins: Origins, names: Collection[str], withdrawn: Collection[str], *, correction: bool
    ) -> None:
        """With no names, every file. The origins stay as they are, so that a restart or a sync does not undo it."""
        renamed = {former: name for name, held in self._documents.items() for former in held.formerly}
        wanted = set(names) or (self._documents.keys() | then.documents.keys()) - self._restrictions.shut
        if unknown := wanted - (self._documents.keys() | then.documents.keys() - self._restrictions.shut):
            raise NotFound(f"No version holds a file named {', '.join(sorted(unknown))}.")
        # Former names come first, so that a file which was renamed since takes its history back with it.
        for name in sorted(wanted, key=lambda name: (name in self._documents, name)):
            held = then.documents.get(name)
            if held == self._documents.get(name) or (held and not self._reader.may_read_all(held.audiences)):
                continue
            histories = None
            if not (held and held.address in withdrawn):
                with suppress(Gone):
                    histories = unpack(self._knowledge.document(held) if held else None)
            if histories is None:
                self.remarks.append(f"{name}: it was purged, so it does not come back.")
                continue
            if name not in self._documents and renamed.get(name) in self._documents.keys() - then.documents.keys():
                self._restrictions.rename(renamed[name], name)
                self._rename(renamed[name], name)
            self._bring_back(name, held, histories, correction=correction)
            if name in self._documents and name not in self._origins and name in origins.files:
                self._origins[name] = origins.files[name].model_copy(update={"path": ""})
        if problems := self._clashes():
            raise refuse_all(problems, MAX_PROBLEMS)

    def amend(self, name: str, **fields: object) -> Held:
        """Change what is said of a file beside its text, whoever the file is for."""
        files = self._documents if name in self._documents else self._shut_documents
        files[name] = files[name].model_copy(update=fields)
        return files[name]

    def confirm(self, names: Collection[str]) -> None:
        for name in names:
            if not (self._is_current(name) and self._documents[name].touch):
                raise NotFound(f"{name} is not an answer that waits to be confirmed.")
            self.amend(name, touch=None)

    def confirm_pages(self, order: Confirmation) -> None:
        name, known = order.name, self._origins.get(order.name)
        is_as_read = known is not None and self._is_as_read(name, known)
        self._set(name, confirmed(name, self._histories(name), self.document(name).current()[-1], order.pages))
        if known and is_as_read:
            self._origins[name] = known.model_copy(update={"reading": self._reading(name)})
        self.remarks.append(f"{name}: the recognised text was confirmed (page {', '.join(map(str, order.pages))}).")
        if order.based_on:
            self._check_unchanged_since(order.based_on)

    @property
    def after(self) -> dict[str, Held]:
        return dict(sorted(self._documents.items()))

    def document(self, name: str) -> Document:
        return self.unsaved.get(name) or self._knowledge.document(
            self._documents.get(name) or self._shut_documents[name]
        )

    def earlier(self, name: str) -> Document | None:
        """The file as it was before this draft, under whichever name."""
        held = self.before.get(self.renamed.get(name, name))
        return self._knowledge.document(held) if held else None

    def restrict(self, later: Later) -> None:
        self._restrictions.give_again(later.last("folder"), later.last("given"))
        for name in self.after:
            if (shut := later.put_on(name, histories := self._histories(name))) != histories:
                self._set(name, shut)

    def manifest(self) -> Manifest:
        return Manifest(documents=dict(sorted((self._shut_documents | self._documents).items())))

    def origins(self, *, demo: bool) -> Origins:
        access = self._restrictions.access(self.before, self._documents)
        return Origins(files=self._shut_origins | self._origins, demo=demo, access=access)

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
            similar=self._similar,
            source=self._source,
            unconfirmed_answers=sorted(self.touched),
            confirmed=[
                name for name, held in after.items() if name in before and before[name].touch and not held.touch
            ],
            skipped=self._skipped,
            entries=sum(held.entries for held in after.values()),
            notes=self.remarks
            + self._restrictions.remarks
            + [
                f"{new}: its text is mostly that of {old}, and both now answer. Retire that one if this replaces it."
                for new, old in self._similar.items()
            ]
            + [f"{name}: {note}" for name, note in audiences if note]
            + [f"{name}: {note}" for name, report in self.reports.items() for note in report.notes()]
            + [f"{name}: {note}" for name, each in unsaved.items() for note in _notes(each, self.today)],
        )

    def _is_current(self, name: str) -> bool:
        return name in self._documents and self._documents[name].entries > 0

    def _call_off(self, names: Collection[str], first: date) -> None:
        for name in names:
            histories = self._histories(name)
            if (kept := revisions.called_off(histories, first)) == histories:
                raise NotFound(f"{name} has no revision that was given the first day {first}.")
            self._set(name, kept)

    def _bring_back(self, name: str, held: Held | None, then: Histories, *, correction: bool) -> None:
        now, since = self._histories(name), self._documents.get(name, held)
        # A file that has gone altogether may have been restricted first.
        shut = self._latest.get(name) if not now else None
        latest = revisions.under_ids_of(name, unpack(self._knowledge.document(shut)) if shut else now, then, self.today)
        if not (correction or held or not since):
            then = revisions.retired(now, now.keys(), self.today, since.since or self.today)
        elif now and not correction:
            then = revisions.rolled_back(name, now, then, self.today)
        entries = {id: entry for id, each in latest.items() if (entry := text_on(each, self.today) or last_text(each))}
        if held:
            self._documents[name] = self._documents.get(name, held).model_copy(update={"touch": held.touch})
        self._set(name, with_audiences_of(then, entries))

    def _current(self) -> dict[str, str]:
        """The path of each file that has not been retired."""
        names = filter(self._is_current, self._documents)
        return {name: self._origins[name].path if name in self._origins else "" for name in names}

    def _text(self, name: str) -> list[Entry]:
        return self.document(name).current()

    def _rename(self, old: str, new: str) -> None:
        held = self._documents.pop(old)
        self._documents[new] = held.model_copy(update={"formerly": tuple(sorted({*held.formerly, old} - {new}))})
        self.renamed[new] = old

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
        kept = " What was loaded under this name before still answers." * self._is_current(name)
        self.remarks.append(f"{name}: not loaded, as it {cause}.{kept}")

    def _name(self, file: File, taken: set[str]) -> str:
        """A namesake from another place is a different file, unless it shows itself to be a revision."""
        name = file.name
        folders = list(PurePosixPath(file.path.removesuffix(name)).parts[1:])
        while name in taken or (folders and self._is_current(name) and not self._revises(name, file)):
            if not folders:
                raise BadInput(f"{file.name}: two files have this name.")
            name = f"{folders.pop()}/{name}"
        if name != file.name and file.name in self.before and name not in self.before:
            self.remarks.append(f"{name}: {file.name} is kept as another document. Retire it if this replaces it.")
        return name

    def _revises(self, name: str, file: File) -> bool:
        """Likeness is not enough: tokyo/hours.md and osaka/hours.md may differ in one figure."""
        if file.replaces == name:
            return True
        known = self._origins[name]
        if known.digest == digest(file.data):
            return True
        is_edition = not known.path or names_an_edition(known.path, file.path)
        return is_edition and alike(self._text(name), read_file(name, file.data))

    def _read(self, name: str, file: File, upload: Upload, former: str) -> None:
        if former != name:
            if not self._is_current(former):
                raise BadInput(f"{name}: no file is loaded as {former}, so there is none to replace.")
            if self._is_current(name):
                raise BadInput(f"{name}: it is loaded already, beside {former}. Retire one of the two.")
            self._restrictions.rename(former, name)
        touch = self._documents[name].touch if name in self._documents else None
        if touch and touch.first <= (upload.valid_from or self.today):
            self.amend(name, touch=None)
        known, content = self._origins.get(name), digest(file.data)
        same = known if known and known.digest == content and former == name else None
        regrouped = self._restrictions.give_file(name, file.path, content, upload)
        redated = same is not None and redates(upload, same) and (upload.restore or self._is_current(name))
        if same and regrouped and not (upload.restore or redated or self._is_as_read(name, same)):
            # Reading it again would undo its retirement, rollback or purge.
            self._regroup(name)
            regrouped = False
        if same and not (regrouped or redated or self._reads_again(name, same, restore=upload.restore)):
            self._origins[name] = same.model_copy(update={"path": file.path or same.path})
            return
        reading = reading_of(name, file.data)
        entries = apart(name, reading.entries, former, self._documents, self._entries)
        entries = self._restrictions.apply(name, entries, upload, is_new=not same)
        entries = with_confirmations(entries, self._histories(former))
        is_as_read = same is not None and self._is_as_read(name, same)
        arrival = Arrival(upload, entries, self._origins.get(former), same is not None, is_as_read, self.today)
        histories, load = arrival.place_among(self._histories(former))
        histories = revisions.revised(name, histories, entries, load)
        if former != name:
            self._rename(former, name)
        if same and load.corrects and not redated:
            self.reread.add(name)
        self.reports[name], self.loaded[name] = reading.report, entries
        self._set(name, with_audiences_of(histories, {entry.id: entry for entry in entries}))
        overtaken = {**known.overtaken, known.path: known.digest} if known and upload.restore else {}
        self._origins[name] = Origin(
            path=file.path,
            digest=content,
            valid_from=load.first,
            valid_until=load.last,
            loaded=load.corrects or self.today,
            reading=self._reading(name),
            reader=reader_edition(name),
            original=self._keep(name, file.data),
            overtaken={path: held for path, held in overtaken.items() if path not in ("", file.path)},
        )

    def _regroup(self, name: str) -> None:
        self._set(name, self._restrictions.put_on(name, self._histories(name)))

    def _keep(self, name: str, data: bytes) -> str:
        """An owner's answer never was a file."""
        if is_answer(name) or name not in self._documents:
            return ""
        conceals = self.reports[name].conceals
        self.originals.append(
            original_of(name, data, self._documents[name].address, self.loaded[name], conceals=conceals)
        )
        return address(self.originals[-1].original)

    def _reads_again(self, name: str, known: Origin, *, restore: bool) -> bool:
        """Whether bytes that have not changed are read again: to bring back what was retired, or by a better reader."""
        is_outdated = known.reader != reader_edition(name) or not (known.original or is_answer(name))
        return is_outdated if self._is_as_read(name, known) else restore

    def _is_as_read(self, name: str, known: Origin) -> bool:
        return known.reading.partition(" ")[2] == self._reading(name).partition(" ")[2]

    def _reading(self, name: str) -> str:
        return f"{__version__} {self._documents[name].address if name in self._documents else ''}"

    def _set(self, name: str, histories: Histories) -> None:
        document, before = pack(name, histories), self._documents.pop(name, None)
        self.unsaved.pop(name, None)
        if document.entries:
            held = document.held(name, before)
            self._documents[name] = held if before else held.model_copy(update={"since": self.today})
            if name not in self.before or held.address != self.before[name].address:
                self.unsaved[name] = document

    def _histories(self, name: str) -> Histories:
        return unpack(self.document(name) if name in self._documents else None)

    def _entries(self, name: str) -> list[Entry]:
        return self.document(name).entries

    def _check_unchanged_since(self, version: str) -> None:
        seen = self._knowledge.named(version).documents
        touched = (name for name, held in self.before.items() if self._documents.get(name) != held)
        if changed := [name for name in touched if name not in seen or seen[name].address != self.before[name].address]:
            raise Conflict(f"Someone has changed {', '.join(changed)} meanwhile. Look at their change, and load again.")


def _in_folder(file: File, upload: Upload) -> bool:
    return "/" in file.name or is_within(file.path, upload)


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
