"""Subjects from a file. Every row comes out, as a subject or as the reason why it is none."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any, NamedTuple

from pydantic_core import to_json

from konkyo.base import exact
from konkyo.base.dates import parse_date
from konkyo.base.errors import BadInput
from konkyo.base.exact import parse_json
from konkyo.base.text import tidy
from konkyo.contract.evaluating import Subject
from konkyo.contract.rule_definition import Kind
from konkyo.contract.sheets import SheetCheck
from konkyo.ingest.report import NOTES
from konkyo.ingest.tables import (
    TABLE_SUFFIXES,
    UNREAD_SHEETS,
    Row,
    Table,
    decode,
    fold_header,
    read_table,
    with_settled_days,
)
from konkyo.rules.asides import CELLS_KEPT, Aside, Sums, refuse_scaled, units
from konkyo.rules.cells import currency, has_decimal_comma, read_cell
from konkyo.rules.files.sheets import SCOPE_COLUMN, read_scope

OWN_COLUMNS = ("kind", "scope", "domain", "as_of")
"""These describe the request, unless a rule reads a fact of that name."""
JSON_COLUMNS = 50
"""How many of the facts of a batch in JSON are shown beside its verdicts."""


class Item(NamedTuple):
    row: int
    subject: Subject | Aside | BadInput
    cells: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """What was left out of its row."""


class Sheet(NamedTuple):
    header: tuple[str, ...]
    items: list[Item]


def is_table(name: str) -> bool:
    return name.lower().endswith((*TABLE_SUFFIXES, *UNREAD_SHEETS, ".txt"))


def read_sheet(given: SheetCheck, facts: Mapping[str, Kind | None]) -> Sheet:
    defaults = {"kind": given.kind, "scope": given.scope, "as_of": given.as_of}
    if given.file is None:
        cells = {name: cell for name, cell in (given.cells or {}).items() if cell.strip()}
        subject = Subject.checked(
            defaults | {"data": data_of(cells, {name: facts.get(name, "text") for name in cells})}
        )
        return Sheet(tuple(cells), [Item(1, subject, tuple(cells.values()))])
    if is_table(given.file.name):
        return table_subjects(given.file.name, given.file.data, facts, defaults)
    found = json_subjects(given.file.name, given.file.data, defaults)
    items = [Item(1, found)] if isinstance(found, Subject) else list(found)
    data = [item.subject.data if isinstance(item.subject, Subject) else {} for item in items]
    header = tuple(dict.fromkeys(name for each in data for name in each))[:JSON_COLUMNS]
    shown = (tuple(_cell(each.get(name, "")) for name in header) for each in data)
    return Sheet(header, [item._replace(cells=cells) for item, cells in zip(items, shown, strict=True)])


def json_subjects(name: str, data: bytes, defaults: Mapping[str, Any]) -> Subject | Iterator[Item]:
    """One object is a single subject. A list, or JSON Lines, is a batch."""
    text = decode(name, data)
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not lines:
        raise BadInput(f"{name}: the file is empty.")
    by_line = name.lower().endswith((".jsonl", ".ndjson"))
    with suppress(BadInput):
        by_line = by_line or (len(lines) > 1 and isinstance(parse_json(lines[0][1], name), dict))
    if by_line:
        return (_item(number, line, defaults) for number, line in lines)
    value = parse_json(text, name)
    if value == []:
        raise BadInput(f"{name}: the list is empty.")
    if isinstance(value, list):
        return (_item(number, each, defaults) for number, each in enumerate(value, 1))
    return _subject(value, defaults)


def table_subjects(name: str, data: bytes, facts: Mapping[str, Kind | None], defaults: Mapping[str, Any]) -> Sheet:
    """`facts` are those that the rules read: they name the columns, and say how each is to be read."""
    table = read_table(name, data, dict.fromkeys((*facts, *OWN_COLUMNS), ()))
    if not table.rows:
        raise BadInput(f"{name}: there are no rows under the header.")
    names = _names(name, table, facts)
    if facts and facts.keys().isdisjoint(names):
        some = ", ".join(list(facts)[:10])
        raise BadInput(f"{name}: no column is a fact that a rule reads, such as {some}. Use one header row.")
    for at, fact in enumerate(names):
        if facts.get(fact, "date" if fact == "as_of" else "text") in ("date", None):
            table = with_settled_days(table, [at])
    numeric = [at for at, fact in enumerate(names) if facts.get(fact, "text") in ("number", None)]
    distinct = {at: {row.cells[at] for row in table.rows} for at in numeric}
    marks_vary = table.separator == ";" or any(has_decimal_comma(cell) for cells in distinct.values() for cell in cells)
    refuse_scaled(name, table, numeric)
    signs = {at: sorted(set(map(currency, cells)) - {""}) for at, cells in distinct.items()}
    sums = Sums(len(names))
    fact_of = lru_cache(CELLS_KEPT)(partial(_fact, marks_vary=marks_vary))

    def read(row: Row) -> Subject | Aside:
        if row.problem or row.cells == table.header:
            raise BadInput(row.problem or "this row repeats the header.")
        under_header = row is table.rows[0] and len(table.rows) > 1
        if aside := (units(row, numeric) if under_header else None) or sums.total(row):
            return aside
        for at, found in signs.items():
            if len(found) > 1 and row.cells[at]:
                raise BadInput(f"{names[at]}: the column mixes {' and '.join(found)}. Write it in the rules' currency.")
        cells = {fact: cell for fact, cell in zip(names, row.cells, strict=True) if cell}
        return Subject.checked(_fields(cells, facts, defaults, fact_of))

    def items() -> Iterator[Item]:
        left_out = {number: f"{NOTES[kind]}." for number, kind in table.left_out}
        for row in table.rows:
            notes = (left_out.pop(row.number),) if row.number in left_out else ()
            try:
                yield Item(row.number, read(row), row.cells, notes)
            except BadInput as error:
                yield Item(row.number, error, row.cells, notes)
        yield from (Item(number, Aside(note), ("",) * len(names)) for number, note in left_out.items())

    return Sheet(table.header, sorted(items(), key=lambda item: item.row))


def data_of(cells: Mapping[str, str], facts: Mapping[str, Kind | None]) -> dict[str, Any]:
    """The facts of one case that was typed into a form."""
    given = {name: text for name, cell in cells.items() if name in facts and (text := cell.strip())}
    marks_vary = any(has_decimal_comma(cell) for name, cell in given.items() if facts[name] in ("number", None))
    return dict(_fields(given, facts, {}, partial(_fact, marks_vary=marks_vary))["data"])


def _cell(value: Any) -> str:
    return str(value) if type(value) in (str, int, Decimal) else to_json(exact.write(value)).decode()


def _item(row: int, value: Any, defaults: Mapping[str, Any]) -> Item:
    try:
        return Item(row, _subject(parse_json(value, "It") if isinstance(value, str) else value, defaults))
    except BadInput as error:
        return Item(row, error)


def _subject(value: Any, defaults: Mapping[str, Any]) -> Subject:
    if not isinstance(value, dict) or "data" not in value:
        raise BadInput('A subject has its facts under "data", as in {"kind": "expense", "data": {"amount": 1200}}.')
    return Subject.checked({**defaults, **value})


def _names(name: str, table: Table, facts: Mapping[str, Kind | None]) -> list[str]:
    known = {fold_header(fact): fact for fact in (*OWN_COLUMNS, *facts)}
    names = []
    for number, header in enumerate(map(tidy, table.header), 1):
        plain = re.sub(r"(?i)^data\.", "", header)
        names.append(plain if plain in facts else known.get(fold_header(plain), plain or f"column {number}"))
    if twice := next((each for each in names if names.count(each) > 1), None):
        raise BadInput(f'{name}: the column "{twice}" is there twice. Rename or remove one.')
    return names


def _fields(
    cells: Mapping[str, str],
    facts: Mapping[str, Kind | None],
    defaults: Mapping[str, Any],
    fact_of: Callable[[str, Kind | None], Any],
) -> dict[str, Any]:
    fields = {**defaults, "data": {}, "scope": dict(defaults.get("scope") or {})}
    for name, cell in cells.items():
        try:
            if name in facts:
                _place(fields["data"], name, fact_of(cell, facts[name]))
            elif name == "kind":
                fields[name] = cell
            elif name == "as_of":
                fields[name] = parse_date(cell)
            elif name in OWN_COLUMNS:
                fields["scope"] |= one_scope(cell)
            elif found := SCOPE_COLUMN.fullmatch(name):
                fields["scope"][found[1]] = cell
            else:
                fields["data"][name] = cell
        except BadInput as error:
            raise BadInput(f"{name}: {error.message}") from None
    return fields


def one_scope(text: str) -> dict[str, str]:
    scope = {key: [value] if isinstance(value, str) else value for key, value in read_scope(text).items()}
    if any(not isinstance(values, list) or len(values) != 1 for values in scope.values()):
        raise BadInput("give one value for each key of a scope, as in domain=hr.")
    return {key: values[0] for key, values in scope.items()}


def _fact(cell: str, kind: Kind | None, marks_vary: bool) -> Any:
    if kind in ("list", None) and re.fullmatch(r"\[.*\]", cell, re.DOTALL):
        return parse_json(cell, "the cell")
    return read_cell(cell, kind, marks_vary=marks_vary)


def _place(data: dict[str, Any], path: str, value: Any) -> None:
    """A column such as trip.nights is a field of an object."""
    *owners, last = path.split(".")
    for owner in owners:
        if not isinstance(data := data.setdefault(owner, {}), dict):
            raise BadInput(f"another column gives {owner} as a value.")
    data[last] = value
