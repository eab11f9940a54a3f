"""Rule files: YAML, JSON and tables. A load is read whole, and every problem in it is reported at once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from konkyo.base.errors import BadInput, TooLarge
from konkyo.contract.knowledge import File
from konkyo.contract.rule_definition import Rule
from konkyo.ingest.tables import TABLE_SUFFIXES, refuse_all, refuse_unread_sheet
from konkyo.ingest.uploads import visible_files
from konkyo.rules import packs
from konkyo.rules.asides import Aside
from konkyo.rules.compiled import Compiled
from konkyo.rules.entry import entered
from konkyo.rules.files.documents import json_entries, yaml_entries
from konkyo.rules.files.sheets import table_entries

PACK = "pack:"
MAX_BYTES = 20 * 2**20
READERS: dict[str, Callable[[str, bytes], Iterable[tuple[str, Any]]]] = {
    ".yaml": yaml_entries,
    ".yml": yaml_entries,
    ".json": json_entries,
    **dict.fromkeys(TABLE_SUFFIXES, table_entries),
}
"""Each gives a place, and there a rule's fields or the BadInput that stands for them, or an Aside."""


class Loaded(NamedTuple):
    compiled: Compiled
    file: str = ""
    place: str = ""
    left_out: tuple[str, ...] = ()
    """What its file holds that is not live."""


def collect(paths: Iterable[Path]) -> list[File]:
    """Files, folders, and names such as pack:hr."""
    files = []
    for path in paths:
        if str(path).startswith(PACK):
            files.append(File(name=f"{path}.yaml", data=packs.read(str(path).removeprefix(PACK), "rules.yaml")))
            continue
        found = [path] if path.is_file() else list(_rule_files(path))
        if not found:
            raise BadInput(f"{path}: there is no rule file here. These kinds are read: {', '.join(READERS)}.")
        if sum(each.stat().st_size for each in found) > MAX_BYTES:
            raise TooLarge(f"{path}: one load takes at most {MAX_BYTES >> 20} MiB of rules. Load them in parts.")
        files += [File(name=each.name, data=each.read_bytes(), path=each.resolve().as_posix()) for each in found]
    return files


def read_rules(files: Sequence[File], rules: Sequence[Rule] = ()) -> list[Loaded]:
    entries: list[tuple[str, str, Any, tuple[str, ...]]] = [("", "", rule, ()) for rule in rules]
    entries += [(file.path or file.name, *entry) for file in files for entry in _entries(file)]
    loaded: dict[tuple[str, object], Loaded] = {}
    problems: list[str] = []
    for file, place, fields, left_out in entries:
        name = fields.id if isinstance(fields, Rule) else fields.get("id") if isinstance(fields, dict) else None
        place = ", ".join(filter(None, (place, name and f"rule {name}")))
        try:
            if isinstance(fields, BadInput):
                raise fields
            rule = fields if isinstance(fields, Rule) else Rule.checked(fields)
            compiled = entered(rule)
            twin = loaded.setdefault((rule.id, rule.valid_from), Loaded(compiled, file, place, left_out))
            if twin.compiled.rule != compiled.rule:
                raise BadInput(f"its id is taken at {twin.place}. Give it another, or a later valid_from.")
        except BadInput as error:
            problems += [f"{place}: {line}" for line in error.message.splitlines()]
    if problems:
        raise refuse_all(problems)
    return list(loaded.values())


def _entries(file: File) -> list[tuple[str, Any, tuple[str, ...]]]:
    refuse_unread_sheet(file.name)
    if (reader := READERS.get(PurePosixPath(file.name).suffix.lower())) is None:
        raise BadInput(f"{file.name}: rules are read from {', '.join(READERS)} files.")
    found = list(reader(file.name, file.data))
    left_out = tuple(each.message for _, each in found if isinstance(each, Aside))
    entries = [(f"{file.name}, {place}", each, left_out) for place, each in found if not isinstance(each, Aside)]
    if not entries:
        raise BadInput("\n".join((f"{file.name}: it holds no rules.", *left_out)))
    return entries


def _rule_files(folder: Path) -> Iterator[Path]:
    """A rule that is passed over forbids nothing, so only what cannot hold rules is."""
    for path in visible_files(folder) if folder.is_dir() else ():
        if path.is_dir():
            raise BadInput(f"{path}: a linked folder is not read. Give the folder's own path, and move the link.")
        refuse_unread_sheet(str(path))
        if path.suffix.lower() in READERS:
            yield path
