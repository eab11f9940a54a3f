"""Looking at knowledge: a load before it is made, past versions, their differences, and a passage in its source."""

from datetime import date, datetime
from typing import Literal

from pydantic import Field

from konkyo.base.model import Model
from konkyo.contract.entries import Passage
from konkyo.contract.fields import Day
from konkyo.contract.findings import Finding
from konkyo.contract.knowledge import MAX_UPLOAD_BYTES, Change, Name, Provenance, Upload, Version
from konkyo.contract.operation import Operation
from konkyo.contract.timeline import Period


class Difference(Model):
    """A passage that is new has no `before`, and one that was removed has no `after`."""

    before: Passage | None
    after: Passage | None


class FilePreview(Model):
    name: str
    entries: int
    passages: int
    differences: list[Difference] = Field(description="For a new file, its passages.")
    more: bool = Field(description="Whether differences were left out for length.")
    findings: list[Finding] = Field([], description="What the reader left out, or is not sure of.")
    notes: list[str] = Field([], description="Those of the load's notes that sum up these findings.")
    timeline: list[Period] = Field([], description="The one that would result.")
    changes_today: bool = Field(True, description="Whether today's answers would come from other words.")
    starts: date | None = Field(None, description="A first day that its text states. Send it as `valid_from`.")


class Preview(Change):
    based_on: str = Field(description="The current version. Send it with the load, to overwrite no one unseen.")
    today: date
    files: list[FilePreview] = Field(description="Those that would be added or replaced.")


class HistoryQuery(Model):
    before: int | None = Field(None, ge=1, description="The `next` of the page before.")
    limit: int = Field(20, ge=1, le=100)


class Release(Model):
    number: int
    version: str
    time: datetime
    author: str
    added: list[str]
    replaced: list[str]
    retired: list[str]
    entries: int
    source: Provenance | None = Field(None, description="Of a sync.")


class History(Model):
    versions: list[Release] = Field(description="Newest first.")
    next: int | None


class DiffQuery(Model):
    old: Version | None = Field(None, description="If omitted, the one before `new`. Number 0 holds nothing.")
    new: Version | None = Field(None, description="The current one if omitted.")
    file: Name | None = Field(None, description="The file whose passages to compare.")
    as_of: Day | None = Field(None, description="Compare only what each has in force on this day.")
    start: int = Field(0, ge=0, le=2**31, description="The `next` of the page before.")


class ChangedFile(Model):
    name: str
    status: Literal["added", "replaced", "retired"]


class Diff(Model):
    old: str
    new: str
    files: list[ChangedFile]
    differences: list[Difference] = Field(description="Those of `file`.")
    next: int | None


class TimelineQuery(Model):
    file: Name
    version: Version | None = Field(None, description="The current one if omitted.")


class Timeline(Model):
    today: date
    periods: list[Period]
    stated: list[date] = Field(description="The first days that revisions were given. Each can be called off.")


class SourceQuery(Model):
    id: str = Field(min_length=1, max_length=4096, description="A passage's id, as evidence gives it, or an entry's.")
    version: Version | None = Field(None, description="The one that the trace pins. The current one if omitted.")
    around: int = Field(5, ge=0, le=200, description="How many passages to give on each side.")


class Source(Model):
    version: str
    file: str
    passages: list[Passage] = Field(description="In reading order.")
    at: int = Field(description="The index in `passages` of the one asked for.")


_PATH = "/api/v1/knowledge"
_READERS: tuple[Literal["edit", "audit"], ...] = ("edit", "audit")

PREVIEW_KNOWLEDGE = Operation(
    "preview_knowledge",
    "POST",
    f"{_PATH}/preview",
    ("edit",),
    Upload,
    Preview,
    "Check files and show their passages, changing nothing",
    background=True,
    max_bytes=MAX_UPLOAD_BYTES,
)
KNOWLEDGE_HISTORY = Operation(
    "knowledge_history", "GET", f"{_PATH}/versions", _READERS, HistoryQuery, History, "List the versions"
)
DIFF_KNOWLEDGE = Operation("diff_knowledge", "GET", f"{_PATH}/diff", _READERS, DiffQuery, Diff, "Compare two versions")
KNOWLEDGE_TIMELINE = Operation(
    "knowledge_timeline", "GET", f"{_PATH}/timeline", _READERS, TimelineQuery, Timeline, "Show a file's days in force"
)
SHOW_SOURCE = Operation(
    "show_source",
    "GET",
    f"{_PATH}/source",
    ("ask", *_READERS),
    SourceQuery,
    Source,
    "Read a passage with those around it",
)
