"""Taking the files of an upload into a draft: naming, reading and dating each, and retiring those that have left."""

from functools import partial
from pathlib import PurePosixPath

from konkyo.base.canonical import digest
from konkyo.base.errors import BadInput, Conflict, NoText
from konkyo.contract.entries import Entry
from konkyo.contract.knowledge import File, Retirement, Upload
from konkyo.contract.operation import Progress
from konkyo.ingest.readers import read_file, reader_edition, reading_of
from konkyo.ingest.tables import refuse_all
from konkyo.knowledge import revisions
from konkyo.knowledge.confirming import with_confirmations
from konkyo.knowledge.dating import Arrival, redates
from konkyo.knowledge.draft import MAX_PROBLEMS, Draft
from konkyo.knowledge.edits import retire
from konkyo.knowledge.ids import apart
from konkyo.knowledge.likeness import alike, names_an_edition
from konkyo.knowledge.originals import original_of
from konkyo.knowledge.renames import look_alikes, renames
from konkyo.knowledge.restrictions import is_within, with_audiences_of
from konkyo.knowledge.versions import Origin, is_answer
from konkyo.storage.contents import address

_REASONS_A_FILE = 5


def take_in(draft: Draft, upload: Upload, progress: Progress) -> None:
    draft.restrictions.give_folders(upload)
    names = {origin.path: name for name, origin in draft.origin_of.items() if origin.path}
    sent = {file.path for file in upload.files}
    inside = {name for path, name in names.items() if is_within(path, upload) and draft.is_current(name)}
    taken = {names[path] for path in sent if path in names}
    left = {name for path, name in names.items() if path not in sent and is_within(path, upload)}
    formers = renames(upload, _current(draft), left & inside, partial(_text, draft))
    lost = left & inside - set(formers.values())
    if upload.source and not upload.allow_loss and 2 * len(lost) > len(inside):
        raise Conflict(
            f"{len(lost):,} of the {len(inside):,} files that were synced from here are gone, so nothing was "
            "changed. If they are meant to be retired, sync once with --allow-loss."
        )
    draft.source = upload.source
    retire(draft, Retirement.model_construct(names=sorted(lost)))
    overtaken = {copy: name for name, origin in draft.origin_of.items() for copy in origin.overtaken.items()}
    problems = []
    for done, file in enumerate(upload.files):
        progress("Reading files", done, len(upload.files))
        if overtaken and not upload.restore and (newer := overtaken.get((file.path, digest(file.data)))):
            draft.remarks.append(f"{newer}: a later revision was loaded from another place, so this one is not.")
            continue
        try:
            former = formers.get((file.name, file.path))
            name = names.get(file.path) or _name(draft, file, taken)
            taken.add(name)
            _read(draft, name, file, upload, former or file.replaces or name)
        except BadInput as error:
            if upload.skip_bad or (isinstance(error, NoText) and _in_folder(file, upload)):
                _skip(draft, names.get(file.path, file.name), error)
            else:
                problems += error.message.splitlines()
    for name in left:
        if not draft.is_current(name):
            draft.restrictions.leave(name, draft.origin_of.pop(name).path)
    for name in draft.restrictions.give_departed(upload):
        _regroup(draft, name)
    if len(draft.skipped) == len(upload.files):
        problems += draft.reasons
    if problems := problems or (draft.clashes() if draft.unsaved else []):
        raise refuse_all(problems, MAX_PROBLEMS)
    if upload.based_on is not None:
        draft.check_unchanged_since(upload.based_on)
    added = (name for name in draft.loaded if name not in draft.before and name not in draft.renamed)
    new = {name: draft.loaded[name] for name in added if not is_answer(name)}
    draft.similar = look_alikes(new, list(filter(draft.is_current, draft.before)), partial(_text, draft))


def _current(draft: Draft) -> dict[str, str]:
    """The path of each file that has not been retired."""
    names = filter(draft.is_current, draft.documents)
    return {name: draft.origin_of[name].path if name in draft.origin_of else "" for name in names}


def _text(draft: Draft, name: str) -> list[Entry]:
    return draft.document(name).current()


def _skip(draft: Draft, name: str, error: BadInput) -> None:
    """The reason may quote the file, and notes go into the audit log, so it is kept apart."""
    draft.skipped.append(name)
    draft.reasons += error.message.splitlines()[:_REASONS_A_FILE]
    cause = "has no text" if isinstance(error, NoText) else "cannot be read"
    kept = " What was loaded under this name before still answers." * draft.is_current(name)
    draft.remarks.append(f"{name}: not loaded, as it {cause}.{kept}")


def _name(draft: Draft, file: File, taken: set[str]) -> str:
    """A namesake from another place is a different file, unless it shows itself to be a revision."""
    name = file.name
    folders = list(PurePosixPath(file.path.removesuffix(name)).parts[1:])
    while name in taken or (folders and draft.is_current(name) and not _revises(draft, name, file)):
        if not folders:
            raise BadInput(f"{file.name}: two files have this name.")
        name = f"{folders.pop()}/{name}"
    if name != file.name and file.name in draft.before and name not in draft.before:
        draft.remarks.append(f"{name}: {file.name} is kept as another document. Retire it if this replaces it.")
    return name


def _revises(draft: Draft, name: str, file: File) -> bool:
    """Likeness is not enough: tokyo/hours.md and osaka/hours.md may differ in one figure."""
    if file.replaces == name:
        return True
    known = draft.origin_of[name]
    if known.digest == digest(file.data):
        return True
    is_edition = not known.path or names_an_edition(known.path, file.path)
    return is_edition and alike(_text(draft, name), read_file(name, file.data))


def _read(draft: Draft, name: str, file: File, upload: Upload, former: str) -> None:
    if former != name:
        if not draft.is_current(former):
            raise BadInput(f"{name}: no file is loaded as {former}, so there is none to replace.")
        if draft.is_current(name):
            raise BadInput(f"{name}: it is loaded already, beside {former}. Retire one of the two.")
        draft.restrictions.rename(former, name)
    touch = draft.documents[name].touch if name in draft.documents else None
    if touch and touch.first <= (upload.valid_from or draft.today):
        draft.amend(name, touch=None)
    known, content = draft.origin_of.get(name), digest(file.data)
    same = known if known and known.digest == content and former == name else None
    regrouped = draft.restrictions.give_file(name, file.path, content, upload)
    redated = same is not None and redates(upload, same) and (upload.restore or draft.is_current(name))
    if same and regrouped and not (upload.restore or redated or draft.is_as_read(name, same)):
        # Reading it again would undo its retirement, rollback or purge.
        _regroup(draft, name)
        regrouped = False
    if same and not (regrouped or redated or _reads_again(draft, name, same, restore=upload.restore)):
        draft.origin_of[name] = same.model_copy(update={"path": file.path or same.path})
        return
    reading = reading_of(name, file.data)
    entries = apart(name, reading.entries, former, draft.documents, draft.entries)
    entries = draft.restrictions.apply(name, entries, upload, is_new=not same)
    entries = with_confirmations(entries, draft.histories(former))
    is_as_read = same is not None and draft.is_as_read(name, same)
    arrival = Arrival(upload, entries, draft.origin_of.get(former), same is not None, is_as_read, draft.today)
    histories, load = arrival.place_among(draft.histories(former))
    histories = revisions.revised(name, histories, entries, load)
    if former != name:
        draft.rename(former, name)
    if same and load.corrects and not redated:
        draft.reread.add(name)
    draft.reports[name], draft.loaded[name] = reading.report, entries
    draft.set_histories(name, with_audiences_of(histories, {entry.id: entry for entry in entries}))
    overtaken = {**known.overtaken, known.path: known.digest} if known and upload.restore else {}
    draft.origin_of[name] = Origin(
        path=file.path,
        digest=content,
        valid_from=load.first,
        valid_until=load.last,
        loaded=load.corrects or draft.today,
        reading=draft.reading(name),
        reader=reader_edition(name),
        original=_keep(draft, name, file.data),
        overtaken={path: held for path, held in overtaken.items() if path not in ("", file.path)},
    )


def _regroup(draft: Draft, name: str) -> None:
    draft.set_histories(name, draft.restrictions.put_on(name, draft.histories(name)))


def _keep(draft: Draft, name: str, data: bytes) -> str:
    """An owner's answer never was a file."""
    if is_answer(name) or name not in draft.documents:
        return ""
    conceals = draft.reports[name].conceals
    draft.originals.append(
        original_of(name, data, draft.documents[name].address, draft.loaded[name], conceals=conceals)
    )
    return address(draft.originals[-1].original)


def _reads_again(draft: Draft, name: str, known: Origin, *, restore: bool) -> bool:
    """Whether bytes that have not changed are read again: to bring back what was retired, or by a better reader."""
    is_outdated = known.reader != reader_edition(name) or not (known.original or is_answer(name))
    return is_outdated if draft.is_as_read(name, known) else restore


def _in_folder(file: File, upload: Upload) -> bool:
    return "/" in file.name or is_within(file.path, upload)
