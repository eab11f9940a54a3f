"""Table rows and JSON objects as entries."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import starmap

from konkyo.base.errors import BadInput
from konkyo.contract.entries import Entry
from konkyo.ingest.audiences import AUDIENCE_FIELDS, with_groups
from konkyo.ingest.passages.grids import labelled
from konkyo.ingest.tables import Aliases, Table, refuse
from konkyo.ingest.validity import VALIDITY_FIELDS, read_validity

FIELDS: Aliases = {
    "id": ("識別子", "管理番号"),
    "content": (
        "contents",
        "answer",
        "text",
        "body",
        "本文",
        "回答",
        "回答内容",
        "答え",
        "内容",
        "コンテンツ",
        "テキスト",
    ),
    "title": ("question", "heading", "質問", "質問内容", "問い", "タイトル", "見出し", "題名", "表題", "件名"),
    "source_uri": (
        "source_url",
        "uri",
        "url",
        "link",
        "source",
        "出典",
        "出典URL",
        "出所",
        "参照元",
        "ソース",
        "リンク",
    ),
    **VALIDITY_FIELDS,
    **AUDIENCE_FIELDS,
    # Not an id: it changes when a row is inserted, and every file has a number 1.
    "running_number": ("no", "#", "項番", "連番", "通番"),
}


class Records:
    """Gathers one file's entries, and all of its problems."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._entries: dict[str, Entry] = {}
        self._places: dict[str, str] = {}
        self._problems: list[str] = []
        self._digests: Counter[str] = Counter()
        self.titles: Sequence[str] = ()
        """Headings for the records that follow, which leave their ids and own titles as they are."""
        self._prefix = ""
        self._restarts: Counter[str] = Counter()

    def begin(self, sheet: str, table: Table) -> None:
        """If a table of a workbook uses ids again, its own take the sheet's name."""
        ids = (row.cells[table.columns["id"]] for row in table.rows) if "id" in table.columns else ()
        self._prefix = ""
        if any(each in self._entries for each in ids):
            self._restarts[sheet] += 1
            self._prefix = f"{sheet}:" + f"{self._restarts[sheet]}:" * (self._restarts[sheet] > 1)

    def report(self, place: str, problem: str) -> None:
        self._problems += [f"{place}: {line}" for line in problem.splitlines()]

    def add(
        self,
        place: str,
        header: Sequence[str],
        cells: Sequence[str],
        columns: Mapping[str, int],
        above: Sequence[str] = (),
    ) -> None:
        """Adds a record. Cells that belong to no field follow the content, each with its header.

        `above` is what it stands under, outermost first. The innermost is its title if it has none of its own.
        """
        fields = {field: cells[column] for field, column in columns.items()}
        if fields.get("running_number", "").isdecimal():
            place += f" (No. {fields['running_number']})"
        else:
            fields.pop("running_number", None)
        taken = {columns[field] for field in fields}
        if "content" in fields:
            if not fields["content"]:
                self.report(place, f'"{header[columns["content"]]}" is empty. Fill it in, or remove the record.')
        elif any(cell for column, cell in enumerate(cells) if column not in taken):
            # In a list of products or people, these are facts like the rest.
            taken -= {columns.get("id"), columns.get("title")}
        else:
            self.report(place, 'there is no text. Put it under "content".')
        others = [
            (label, cell)
            for column, (label, cell) in enumerate(zip(header, cells, strict=True))
            # A merged cell is said once for each header that it stands under.
            if cell
            and column not in taken
            and not (column and cell == cells[column - 1] and label in ("", header[column - 1]))
        ]
        content = "\n".join(filter(None, [fields.get("content"), *starmap(labelled, others)]))
        if others and "content" in fields:
            others.insert(0, (header[columns["content"]], fields["content"]))
        try:
            valid_from, valid_until = read_validity(fields)
        except BadInput as error:
            self.report(place, error.message)
            valid_from = valid_until = None
        *headings, title = dict.fromkeys(filter(None, (*above, fields.get("title")))) or [""]
        entry = Entry(
            id=self._prefix + fields["id"] if fields.get("id") else self._new_id(f"{title}\n{content}\n{valid_from}"),
            content=content,
            source_uri=fields.get("source_uri") or self._name,
            title=title,
            valid_from=valid_from,
            valid_until=valid_until,
            place=place,
            cells=tuple(others),
            headings=(*self.titles, *headings),
        )
        try:
            self.keep(place, with_groups(entry, fields, zip(header, cells, strict=True)))
        except BadInput as error:
            self.report(place, error.message)

    def keep(self, place: str, entry: Entry) -> None:
        if entry.id in self._entries:
            self.report(place, f'duplicate id "{entry.id[:100]}", first used in {self._places[entry.id]}.')
        else:
            self._entries[entry.id], self._places[entry.id] = entry, place

    def entries(self) -> list[Entry]:
        if self._problems:
            raise refuse(self._name, self._problems)
        return list(self._entries.values())

    def _new_id(self, text: str) -> str:
        """Made from the record's own text, so that it survives the insertion of others."""
        digest = hashlib.sha256(text.encode()).hexdigest()[:12]
        self._digests[digest] += 1
        copy = self._digests[digest]
        return f"{self._name}:{digest}" + (f"-{copy}" if copy > 1 else "")
