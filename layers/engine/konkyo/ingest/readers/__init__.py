"""Files to entries. A format is one module with `read(name, data, report)`, and a line in `_READERS`."""

from collections.abc import Callable
from importlib import import_module
from pathlib import PurePosixPath

from konkyo.base.errors import BadInput, NoText
from konkyo.contract.entries import Entry
from konkyo.ingest.report import Reading, Report

# Modules are named, not imported, so that listing a folder loads no parser.
_READERS = {
    ".csv": "delimited",
    ".docx": "docx",
    ".htm": "html",
    ".html": "html",
    ".json": "json_list",
    ".jsonl": "json_lines",
    ".markdown": "markdown",
    ".md": "markdown",
    ".ndjson": "json_lines",
    ".pdf": "pdf",
    ".pptx": "pptx",
    ".tsv": "delimited",
    ".txt": "text",
    ".xlsm": "workbook",
    ".xlsx": "workbook",
}

SUFFIXES = frozenset(_READERS)
"""In lower case, with the dot."""

_EDITIONS = {"delimited": 2, "docx": 2, "html": 2, "markdown": 1, "pdf": 2, "pptx": 1, "workbook": 2}
"""Raise a reader's number when it makes other entries of the same bytes. Files that it read before are read again."""


def reader_edition(name: str) -> int:
    return _EDITIONS.get(_READERS.get(PurePosixPath(name).suffix.lower(), ""), 0)


def reading_of(name: str, data: bytes) -> Reading:
    """Of the file at the relative posix path `name`. BadInput lists every problem with its place."""
    module = _READERS.get(PurePosixPath(name).suffix.lower())
    if module is None:
        raise BadInput(f"{name}: Konkyo does not read this kind of file. It reads {', '.join(sorted(SUFFIXES))}.")
    read: Callable[[str, bytes, Report], list[Entry]] = import_module(f"{__name__}.{module}").read
    report = Report()
    if entries := read(name, data, report):
        return Reading(entries, report)
    raise NoText("\n".join(f"{name}: {line}" for line in ("the file has no text to load.", *report.notes())))


def read_file(name: str, data: bytes) -> list[Entry]:
    return reading_of(name, data).entries
