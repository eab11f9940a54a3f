"""Rules in a table, one a row."""

import re
from collections.abc import Iterator
from typing import Any

from konkyo.base.errors import BadInput
from konkyo.base.text import tidy
from konkyo.ingest.audiences import AUDIENCE_FIELDS
from konkyo.ingest.readers.records import FIELDS as ROW_FIELDS
from konkyo.ingest.report import Report
from konkyo.ingest.tables import Aliases, read_table
from konkyo.ingest.validity import VALIDITY_FIELDS
from konkyo.rules.asides import Aside
from konkyo.rules.cells import truth
from konkyo.rules.files.plain_yaml import read_yaml

NESTED = ("let", "totals", "declares", "table", "procedure", "examples")
FIELDS: Aliases = {
    "id": ("rule_id", "ルールID", "番号"),
    "statement": ("rule", "ルール", "規則", "内容", "本文"),
    "kind": ("種類", "種別"),
    "modality": ("拘束力",),
    "severity": ("重要度", "重大度"),
    "scope": ("適用範囲",),
    "domain": ("分野", "領域"),
    "applies_when": ("適用条件",),
    "expression": ("式", "判定式"),
    "exception": ("例外",),
    **VALIDITY_FIELDS,
    "source": ("出典", "根拠"),
    "clause": ("source_clause", "条項"),
    "tags": ("タグ",),
    "audience": AUDIENCE_FIELDS["audience"],
    "notes": ("note", "comment", "comments", "remarks", "備考", "メモ"),
    "running_number": ROW_FIELDS["running_number"],
    **dict.fromkeys(("reversible", *NESTED), ()),
}
SCOPE_COLUMN = re.compile(r"scope[._: ]{1,9}(.+)", re.IGNORECASE)


def table_entries(name: str, data: bytes) -> Iterator[tuple[str, Any]]:
    table = read_table(name, data, FIELDS)
    columns = dict(table.columns)
    if "statement" not in columns:
        raise BadInput(f"{name}: there is no column named statement.")
    for column, header in enumerate(table.header):
        if found := SCOPE_COLUMN.fullmatch(tidy(header)):
            columns[f"scope.{found[1]}"] = column
        elif column not in columns.values() and header[:1] != "#" and any(row.cells[column] for row in table.rows):
            # A misspelt "exception" must not quietly change every verdict.
            known = ", ".join(FIELDS)
            raise BadInput(f'{name}: the column "{header}" is none of {known}. Begin its name with # to skip it.')
    report = Report()
    for number, kind in table.left_out:
        report.add(kind, f"row {number}")
    yield from (("", Aside(f"{name}: {note.removesuffix('.')}")) for note in report.notes())
    for row in table.rows:
        try:
            if row.problem:
                raise BadInput(row.problem)
            if row.cells != table.header:
                yield f"row {row.number}", _fields({f: row.cells[at] for f, at in columns.items() if row.cells[at]})
        except BadInput as error:
            yield f"row {row.number}", error


def _fields(cells: dict[str, str]) -> dict[str, Any]:
    cells.pop("running_number", None)
    scope = read_scope(cells.pop("scope", ""))
    for column in [column for column in cells if column == "domain" or column.startswith("scope.")]:
        scope[column.removeprefix("scope.")] = _items(cells.pop(column))
    fields: dict[str, Any] = {**cells, "scope": scope}
    for field in cells.keys() & NESTED:
        fields[field] = _nested(field, cells[field])
    if "clause" in cells:
        fields["source"] = {"document": cells.get("source", ""), "clause": fields.pop("clause")}
    for field in cells.keys() & {"tags", "audience"}:
        fields[field] = _items(cells[field])
    if "reversible" in cells and (said := truth(cells["reversible"])) is not None:
        fields["reversible"] = said
    return fields


def read_scope(cell: str) -> Any:
    """`hr`, `domain=hr; site=tokyo|osaka`, or YAML."""
    cell = tidy(cell)
    if cell.startswith("{") and isinstance(scope := _nested("scope", cell), dict):
        return scope
    scope = {}
    for part in filter(None, map(str.strip, re.split(r"[;\n]|,(?=[^,;]*[=:])", cell))):
        *key, values = re.split("[=:]", part, maxsplit=1)
        scope.setdefault(key[0].strip() if key else "domain", []).extend(_items(values))
    return scope


def _nested(field: str, cell: str) -> Any:
    try:
        [value] = read_yaml(cell)
    except (BadInput, ValueError) as error:
        raise BadInput(f"{field}: write this cell in YAML or JSON ({error})") from None
    return value


def _items(cell: str) -> list[str]:
    return list(filter(None, map(str.strip, re.split("[,、;|]", tidy(cell)))))
