"""Files to entries. A format is one module with `read(name, data) -> list[Entry]`, and a line in `_READERS`."""

from collections.abc import Callable
from importlib import import_module
from pathlib import PurePosixPath

from konkyo.base.errors import BadInput
from konkyo.contract.entries import Entry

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
    ".tsv": "delimited",
    ".txt": "text",
    ".xlsm": "workbook",
    ".xlsx": "workbook",
}

SUFFIXES = frozenset(_READERS)
"""In lower case, with the dot."""


def read_file(name: str, data: bytes) -> list[Entry]:
    """The entries of the file at the relative posix path `name`. BadInput lists every problem with its place."""
    module = _READERS.get(PurePosixPath(name).suffix.lower())
    if module is None:
        raise BadInput(f"{name}: Konkyo does not read this kind of file. It reads {', '.join(sorted(SUFFIXES))}.")
    read: Callable[[str, bytes], list[Entry]] = import_module(f"{__name__}.{module}").read
    if entries := read(name, data):
        return entries
    raise BadInput(f"{name}: the file has no text to load.")
