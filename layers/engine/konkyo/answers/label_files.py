"""Read labelled questions from a table or from JSON Lines."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from konkyo.base.errors import BadInput
from konkyo.contract.labels import Label
from konkyo.ingest.tables import decode, fold_header, match_columns, read_table, refuse
from konkyo.rules.cells import truth

_FIELDS = {
    "text": ("question", "質問", "質問文"),
    "quotes": ("quote", "answer", "answers", "引用", "回答", "正解"),
    "entries": ("entry", "entry_id", "エントリ"),
    "value": ("値",),
    "answerable": ("回答可能",),
}


def read_labels(name: str, data: bytes) -> list[Label]:
    """Raises BadInput, listing every problem with its place."""
    labels, problems = [], []
    for place, record in (_lines if name.lower().endswith((".jsonl", ".ndjson")) else _rows)(name, data):
        try:
            if isinstance(record, str):
                raise BadInput(record)
            labels.append(_label(record))
        except BadInput as error:
            problems.append(f"{place}: {error.message}")
    if problems:
        raise refuse(name, problems)
    if not labels:
        raise BadInput(f"{name}: there are no labelled questions in it.")
    return labels


def _rows(name: str, data: bytes) -> Iterator[tuple[str, Mapping[str, Any] | str]]:
    """Each row's fields, or its problem."""
    table = read_table(name, data, _FIELDS)
    if "text" not in table.columns or not table.columns.keys() & {"quotes", "entries"}:
        raise BadInput(f"{name}: it needs a question column, and a quote or entry column.")
    for row in table.rows:
        yield f"row {row.number}", row.problem or {field: row.cells[at] for field, at in table.columns.items()}


def _lines(name: str, data: bytes) -> Iterator[tuple[str, Mapping[str, Any] | str]]:
    for number, line in enumerate(decode(name, data).split("\n"), 1):
        if line.strip():
            try:
                record = json.loads(line)
                values = list(record.values())
                yield (
                    f"line {number}",
                    {field: values[at] for field, at in match_columns(list(record), _FIELDS).items()},
                )
            except (ValueError, AttributeError, RecursionError):
                yield f"line {number}", 'expected an object, such as {"text": "...", "quotes": ["..."]}.'


def _label(record: Mapping[str, Any]) -> Label:
    if not record.keys() & {"quotes", "entries", "answerable"}:
        raise BadInput("give quotes or entries. An empty list says that the documents do not answer the question.")
    lists = {field: _several(record.get(field)) for field in ("quotes", "entries")}
    label = Label.checked({"text": record.get("text"), "value": record.get("value") or "", **lists})
    if label.value and not label.answerable:
        raise BadInput("a value needs a quote or an entry. With neither, the documents do not answer the question.")
    stated = "" if record.get("answerable") is None else fold_header(str(record["answerable"]))
    if stated and truth(stated) is not label.answerable:
        raise BadInput("answerable must be true with a quote or an entry, and false without.")
    return label


def _several(value: object) -> object:
    """A cell holds one to a line."""
    return [line.strip() for line in value.splitlines() if line.strip()] if isinstance(value, str) else value or []
