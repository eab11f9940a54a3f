"""The days on which an entry is in force, as a table or front matter gives them."""

from collections.abc import Mapping
from datetime import date

from konkyo.base.dates import parse_date
from konkyo.base.errors import BadInput
from konkyo.contract.entries import Entry
from konkyo.ingest.tables import Aliases, refuse

# A bare 開始日 or 有効期限 is left out: in a table of contracts or licences it is the row's subject.
VALIDITY_FIELDS: Aliases = {
    "valid_from": ("effective_from", "effective_date", "有効開始日", "適用開始日", "施行日", "発効日"),
    "valid_until": ("valid_to", "effective_until", "effective_to", "有効終了日", "適用終了日", "失効日", "廃止日"),
}


def read_validity(fields: Mapping[str, str]) -> tuple[date | None, date | None]:
    """The first and the last day. Raises BadInput with one problem a line."""
    days: dict[str, date] = {}
    problems = []
    for field in VALIDITY_FIELDS:
        if fields.get(field):
            try:
                days[field] = parse_date(fields[field])
            except BadInput as error:
                problems.append(f"{field} {error.message}")
    first, last = days.get("valid_from"), days.get("valid_until")
    if first and last and last < first:
        problems.append(f"valid_until {last} is before valid_from {first}.")
    if problems:
        raise BadInput("\n".join(problems))
    return first, last


def with_dates(name: str, entries: list[Entry], first: date | None, last: date | None) -> list[Entry]:
    """The entries, with these days wherever they state none."""
    if not (first or last):
        return entries
    dated = [
        entry.model_copy(update={"valid_from": entry.valid_from or first, "valid_until": entry.valid_until or last})
        for entry in entries
    ]
    if problems := [
        f"{entry.place or 'front matter'}: with the dates given for the file, it would end before it starts."
        for entry in dated
        if (entry.valid_until or date.max) < (entry.valid_from or date.min)
    ]:
        raise refuse(name, problems)
    return dated
