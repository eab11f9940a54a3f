"""Loading, listing, retiring and exporting knowledge."""

from datetime import date
from typing import Annotated, Self

from pydantic import Field, model_validator

from konkyo.base import model
from konkyo.base.model import Model, added
from konkyo.base.text import counted
from konkyo.contract.audiences import Audience, Groups
from konkyo.contract.entries import Entry
from konkyo.contract.fields import Day
from konkyo.contract.operation import Nothing, Operation

MAX_UPLOAD_BYTES = 256 * 1024 * 1024
DEMO_ENDS = "This removes the demo's documents and rules, which never mix with your own."

Name = Annotated[str, Field(min_length=1, max_length=1024)]
Version = Annotated[
    str, Field(pattern=r"^([0-9a-f]{64}|[0-9]{1,10})$", description="A version, or its number in the history.")
]


class File(Model):
    name: Name = Field(description="The file's name, or its path within the folder that was loaded.")
    data: bytes = Field(description="The file's bytes, in base64.")
    path: str = Field("", max_length=4096, description="Where the sender keeps it. This tells namesakes apart.")
    replaces: Name | None = added(None, description="A loaded file of another name, of which this is a revision.")


class Provenance(Model):
    """Where a sync took its files from."""

    uri: str = Field(max_length=4096)
    commit: str | None = Field(None, max_length=64)
    objects: dict[Name, Name] = Field({}, description="By file, the version of its object, or else its ETag.")


class Upload(Model):
    files: list[File] = Field(min_length=1)
    folders: list[str] = Field([], description="Paths of folders sent whole: files that have left them are retired.")
    restore: bool = Field(True, description="Whether a file that has not changed brings back its retired entries.")
    skip_bad: bool = added(False, description="Whether to go on without the files that cannot be read, naming them.")
    valid_from: Day | None = Field(None, description="The first day in force of entries that state none.")
    valid_until: Day | None = Field(None, description="The last day in force of entries that state none.")
    audience: Groups | None = added(None, description="Who may read entries that state none. If omitted, as before.")
    applies_to: Groups | None = added(None, description="For whom they are the answer. If omitted, as before.")
    owners: Groups | None = added(None, description="The groups whose editors review the questions near these files.")
    correction: bool = added(False, description="Replace the text in force on all its days, past ones too.")
    source: Provenance | None = added(None, description="With it, a folder that lost most of its files is refused.")
    allow_loss: bool = added(False, description="Whether `source` has really lost them.")
    based_on: str | None = Field(
        None,
        pattern=r"^([0-9a-f]{64})?$",
        description="The version that the sender last saw. The load is refused if one of its files has changed since.",
    )

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.valid_from and self.valid_until and self.valid_until < self.valid_from:
            raise ValueError("valid_until is before valid_from")
        return self


class Change(Model):
    version: str
    added: list[str] = []
    replaced: list[str] = []
    retired: list[str] = []
    renamed: dict[str, str] = model.added({}, description="By its new name, each file that had another.")
    similar: dict[str, str] = model.added({}, description="By added file, a loaded one that it may be a revision of.")
    source: Provenance | None = model.added(None)
    unconfirmed_answers: list[str] = model.added([], description="The files of the owners' answers that it touches.")
    unconfirmed_rules: list[str] = model.added([], description="The rules whose clauses it rewords or removes.")
    confirmed: list[str] = model.added([], description="The files of the answers that no longer wait for that.")
    skipped: list[str] = model.added([], description="Files that were passed over.")
    problems: list[str] = model.added([], description="Why they were. These may quote them, and are not recorded.")
    entries: int
    published: bool = False
    notes: list[str] = Field([], description="What the sender should know, such as what was left out of a file.")

    def summary(self) -> str:
        groups = (("Added", self.added), ("Replaced", self.replaced), ("Retired", self.retired))
        lines = [f"{label}: {name}" for label, names in groups for name in names]
        lines += [f"Renamed: {old} to {new}" for new, old in self.renamed.items()]
        lines += [f"Confirmed: {name}" for name in self.confirmed]
        waiting = (*self.unconfirmed_answers, *(f"rule {rule_id}" for rule_id in self.unconfirmed_rules))
        lines += [f"To confirm in the review queue: {name}" for name in waiting]
        outcome = "Published" if self.published else "Valid, and not published" if lines else "Nothing changed"
        entries = counted(self.entries, "entry", "entries")
        return "\n".join((*lines, *self.problems, *self.notes, f"{outcome}: version {self.version[:12]}, {entries}."))


class Retirement(Model):
    names: list[Name] = Field(min_length=1, description="File names or entry ids.")
    correction: bool = added(False, description="Take them away for every day, and not only from today.")
    starting: Day | None = added(None, description="Only call off the files' revisions that were given this first day.")


class Rollback(Model):
    version: Version | None = Field(None, description="If omitted, the last one in which each file was not retired.")
    names: list[Name] = Field([], description="Only these files. If omitted, all of them.")
    correction: bool = Field(False, description="For every day, and not only from today.")

    @model_validator(mode="after")
    def _says_what(self) -> Self:
        if self.version is None and not self.names:
            raise ValueError("give a version, or the names of retired files")
        return self


class LoadedFile(Model):
    name: str
    entries: int
    older_reader: bool = added(False, description="An older reader read it. Load it again to have it read better.")
    audiences: tuple[Audience, ...] = added((), description="Each that it has, if it is restricted. [] is everyone.")
    owners: Audience = added(())
    unconfirmed_pages: tuple[int, ...] = added((), description="Pages that were read by OCR, and are hedged.")


class Holdings(Model):
    version: str
    demo: bool
    files: list[LoadedFile]
    retired: list[str] = Field([], description="Files that can be brought back.")
    today: date | None = None
    time_zone: str = ""


class ExportQuery(Model):
    version: Version | None = Field(None, description="The current one if omitted.")
    as_of: Day | None = Field(None, description="Only what is in force on this day, earlier and retired text included.")
    start: int = Field(0, ge=0, description="The `next` of the page before.")


class ExportPage(Model):
    version: str
    entries: list[Entry]
    next: int | None


ADD_KNOWLEDGE = Operation(
    "add_knowledge",
    "POST",
    "/api/v1/knowledge",
    ("edit",),
    Upload,
    Change,
    "Load files as a new version",
    background=True,
    max_bytes=MAX_UPLOAD_BYTES,
)
RETIRE_KNOWLEDGE = Operation(
    "retire_knowledge",
    "POST",
    "/api/v1/knowledge/retire",
    ("edit",),
    Retirement,
    Change,
    "Stop answering from files or entries",
    background=True,
)
ROLL_BACK_KNOWLEDGE = Operation(
    "roll_back_knowledge",
    "POST",
    "/api/v1/knowledge/rollback",
    ("edit",),
    Rollback,
    Change,
    "Bring back an earlier version, or retired files, as a new version",
    background=True,
)
LIST_KNOWLEDGE = Operation(
    "list_knowledge", "GET", "/api/v1/knowledge", ("edit", "audit"), Nothing, Holdings, "List the loaded files"
)
EXPORT_KNOWLEDGE = Operation(
    "export_knowledge", "GET", "/api/v1/knowledge/export", ("edit", "audit"), ExportQuery, ExportPage, "Read entries"
)
