"""The groups that come with a load rather than in its files. They stay with a file or folder until others are given."""

from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from konkyo.base.errors import BadInput, Forbidden
from konkyo.contract.audiences import Audience, Reader, audiences_named, narrowed
from konkyo.contract.entries import Entry
from konkyo.contract.knowledge import Upload
from konkyo.contract.operation import Caller
from konkyo.ingest.audiences import AUDIENCE_FIELDS, UnclearEntry
from konkyo.knowledge.histories import Histories, History
from konkyo.knowledge.versions import Access, Given, Held, Origins, Terms

BEYOND = "{}: it would have an audience that you are not in."


class Restrictions:
    """The next `Access`, while an editor changes the knowledge."""

    def __init__(self, origins: Origins, editor: Caller) -> None:
        self._before = access = origins.access
        self._editor = editor
        self._reader = Reader.of(editor)
        self._folders = dict(access.folders)
        self._files = dict(access.files)
        self.shut = {name for name, held in access.latest.items() if not self._reader.may_read_all(held.audiences)}
        """The files that this editor may not change, as some or all of each is for others."""
        self.remarks: list[str] = []
        self._by_digest = {
            origin.digest: access.files[name]
            for name, origin in origins.files.items()
            if name in access.latest and name in access.files and name not in self.shut
        }

    def give_folders(self, upload: Upload) -> None:
        for folder in upload.folders if _given(upload) else ():
            if not self._reader.may_read(self._inherited(folder).get("audience", ())):
                raise Forbidden(f"{folder}: this folder has an audience that you are not in.")
            if upload.audience:
                # An opening that was made earlier must not survive as a hole in this restriction.
                self._folders = {
                    path: _without_opening(given) if PurePosixPath(path).is_relative_to(folder) else given
                    for path, given in self._folders.items()
                }
            self._folders[folder] = self._folders.get(folder, {}) | _given(upload)

    def give_file(self, name: str, path: str, digest: str, upload: Upload) -> bool:
        """Gives whether anything has changed. What was given for a file alone outranks its folders, nearest first."""
        if name in self.shut:
            raise Forbidden(f"{name}: this name belongs to a file that is for others. Give yours another name.")
        before, given = self._files.get(name, Terms()), _given(upload)
        if not is_within(path, upload):
            own = before.own | given
        else:
            own = _without_opening(before.own) if upload.audience else before.own
        # A file that was only moved or renamed is still the same file.
        earlier = before if name in self._files else self._by_digest.get(digest, before)
        kept = {field: groups for field, groups in earlier.applied.items() if groups and field not in given}
        applied = self._inherited(path) | kept | own
        self._files[name] = before.model_copy(update={"own": own, "applied": applied, "left": ""})
        return any(applied.get(field, ()) != before.applied.get(field, ()) for field in AUDIENCE_FIELDS)

    def leave(self, name: str, path: str) -> None:
        self._files[name] = self._files.get(name, Terms()).model_copy(update={"left": path})

    def give_departed(self, upload: Upload) -> Iterator[str]:
        """A folder's groups are also those of the files that have left it. Gives each whose groups have changed."""
        for name, terms in list(self._files.items()) if _given(upload) else ():
            if name not in self.shut and terms.left and is_within(terms.left, upload):
                regrouped = self.give_file(name, terms.left, "", upload)
                self.leave(name, terms.left)
                if regrouped:
                    yield name

    def give_again(self, folders: Mapping[str, Audience], files: Mapping[str, Audience]) -> None:
        """After a restore, so that loading these again does not open them."""
        for path, audience in folders.items():
            self._folders[path] = self._folders.get(path, {}) | {"audience": audience}
        for name, audience in files.items():
            terms = self._files.get(name, Terms())
            own = {field: groups for field, groups in terms.own.items() if field != "audience"}
            self._files[name] = terms.model_copy(update={"own": own, "applied": terms.applied | {"audience": audience}})

    def rename(self, old: str, new: str) -> None:
        if old in self._files:
            self._files[new] = self._files[old]

    def apply(self, name: str, entries: list[Entry], upload: Upload, *, is_new: bool) -> list[Entry]:
        """The entries, with the file's groups wherever they state none."""
        terms = self._files[name]
        label = next((entry.label for entry in entries if isinstance(entry, UnclearEntry)), None)
        if label and not (terms.applied.get("audience") or terms.settled):
            if upload.audience is None and is_new:
                raise BadInput(
                    f'{name}: "{label[:100]}" looks like a restriction, and Konkyo does not read it as one. '
                    "Name the groups that may read it under `audience`, or load it with --audience GROUP "
                    "or --audience everyone."
                )
            self._files[name] = terms.model_copy(update={"settled": True})
            if upload.audience is None:
                self.remarks.append(f"{name}: it looks restricted, and everyone may read it. Give it an `audience`.")
        groups = {field: terms.applied.get(field, ()) for field in AUDIENCE_FIELDS}
        if label or any(groups.values()):
            entries = [_with_groups(entry, groups) for entry in entries]
        if not self._reader.may_read_all(entry.audience for entry in entries):
            raise Forbidden(BEYOND.format(name))
        return entries

    def put_on(self, name: str, histories: Histories) -> Histories:
        """The file's groups, on text that is not read again. It may have stated its own, so none is opened."""
        groups = {field: self._files[name].applied.get(field, ()) for field in AUDIENCE_FIELDS}
        if not self._reader.may_read(groups["audience"]):
            raise Forbidden(BEYOND.format(name))

        def put(history: History) -> History:
            filled = [each._replace(entry=each.entry and _with_groups(each.entry, groups)) for each in history]
            return shut_to(filled, groups["audience"])

        return {id: put(history) for id, history in histories.items()}

    def access(self, before: Mapping[str, Held], after: Mapping[str, Held]) -> Access:
        files = dict(self._files)
        for name in () if self._reader.everything else after.keys() - before.keys():
            files[name] = files.get(name, Terms()).model_copy(update={"loader": self._editor.name})
        former = {name: held for held in after.values() for name in held.formerly}
        return Access(
            folders=self._folders,
            files={name: terms for name, terms in sorted(files.items()) if terms != Terms()},
            latest={
                name: held for name, held in (self._before.latest | former | dict(after)).items() if held.audiences
            },
        )

    def _inherited(self, path: str) -> Given:
        places = (*reversed(PurePosixPath(path).parents), PurePosixPath(path))
        return {field: groups for place in places for field, groups in self._folders.get(str(place), {}).items()}


def is_within(path: str, upload: Upload) -> bool:
    return any(map(PurePosixPath(path).is_relative_to, upload.folders))


def with_audiences_of(histories: Histories, latest: Mapping[str, Entry]) -> Histories:
    """Other days' text is shut to whoever the latest text is shut to. Rows that have left follow the whole file."""
    audiences = {entry.audience for entry in latest.values()}
    if not any(audiences):
        return histories
    whole = tuple(sorted(set().union(*audiences))) if all(audiences) else ()
    return {id: shut_to(history, latest[id].audience if id in latest else whole) for id, history in histories.items()}


def shut_to(history: History, audience: Audience) -> History:
    return [
        each._replace(entry=entry.model_copy(update={"audience": narrowed(entry.audience, audience)}))
        if (entry := each.entry)
        else each
        for each in history
    ]


def audience_note(before: Held | None, entries: list[Entry]) -> str | None:
    """What the sender should know of who may read a file, if it is restricted or was until now."""
    if any(audiences := sorted({entry.audience for entry in entries})):
        who = audiences_named(audiences)
        return f"its rows have the audiences {who}." if audiences[1:] else f"only {who} may read it."
    return "everyone may now read it." if before and before.audiences else None


def _with_groups(entry: Entry, groups: Given) -> Entry:
    fields = {field: getattr(entry, field) for field in Entry.model_fields}
    return Entry(**fields | {field: fields[field] or groups[field] for field in groups})


def _given(upload: Upload) -> Given:
    given: dict[str, Audience | None] = {field: getattr(upload, field) for field in (*AUDIENCE_FIELDS, "owners")}
    return {field: groups for field, groups in given.items() if groups is not None}


def _without_opening(given: Given) -> Given:
    return {field: groups for field, groups in given.items() if groups or field != "audience"}
