"""Each kind of table gives the same result, however a spreadsheet program has saved it."""

import csv
import io
from datetime import date

import pytest

from konkyo.answers.label_files import read_labels
from konkyo.base.errors import BadInput
from konkyo.contract.knowledge import File
from konkyo.contract.sheets import SheetCheck
from konkyo.ingest.readers import read_file
from konkyo.rules.batches import read_sheet
from konkyo.rules.files import read_rules

APRIL = date(2025, 4, 1)
FACTS = {"category": "text", "amount": "number", "spent_on": "date"}


def knowledge(name, data):
    return [(each.id, each.content, each.valid_from) for each in read_file(name, data)]


def rules(name, data):
    loaded = (each.compiled.rule for each in read_rules([File(name=name, data=data)]))
    return [(rule.id, rule.statement, rule.expression, rule.valid_from) for rule in loaded]


def batch(name, data):
    return [item.subject.data for item in read_sheet(SheetCheck(file=File(name=name, data=data)), FACTS).items]


def labels(name, data):
    return [(each.text, each.quotes) for each in read_labels(name, data)]


KNOWLEDGE = [("007", "日当は3,000円。\n髙橋さんへ", APRIL), ("k2", 'Ask IT; or "Help".', None)]
RULES = [("R1", "贈答は5,000円まで", 'kind in ["a", "b"]', APRIL), ("R2", "Be honest; always", None, None)]
TABLES = {
    knowledge: (("id", "content", "valid_from"), KNOWLEDGE, KNOWLEDGE),
    rules: (("id", "statement", "expression", "valid_from"), RULES, RULES),
    batch: (
        ("category", "data.amount", "spent_on"),
        [("タクシー", "1,234,567.5", APRIL), ("meal", 12, None)],
        [{"category": "タクシー", "amount": 1234567.5, "spent_on": "2025-04-01"}, {"category": "meal", "amount": 12}],
    ),
    labels: (
        ("question", "quote", "answerable"),
        [("日当は?", "3,000円\n日当", "TRUE"), ("Parking?", None, "FALSE")],
        [("日当は?", ("3,000円", "日当")), ("Parking?", ())],
    ),
}


def saved(header, rows, separator, day):
    """As LibreOffice writes a sheet that starts at B1, with a title, a header in capitals and empty rows."""
    lines = [["一覧 2025, April"], ["Exported:", APRIL], [], [name.upper() for name in header]]
    lines += [line for row in rows for line in ([], row)]
    cells = (
        ["", *(day if cell == APRIL else cell for cell in line), *[""] * (len(header) - len(line))] for line in lines
    )
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(cells)
    return text.getvalue()


@pytest.mark.parametrize("read", TABLES)
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("encoding", "day"),
    [
        ("utf-8", "Tuesday, April 1, 2025"),
        ("utf-8-sig", "2025/4/1"),
        ("utf-16", "2025年4月1日"),
        ("cp932", "令和7年4月1日"),
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(read, separator, encoding, day):
    header, rows, expected = TABLES[read]
    assert read("table.csv", saved(header, rows, separator, day).encode(encoding)) == expected


@pytest.mark.parametrize("read", [rules, batch, labels])
@pytest.mark.parametrize(("name", "start"), [("table.ods", b"PK\x03\x04"), ("TABLE.XLS", b"\xd0\xcf\x11\xe0")])
def test_a_sheet_of_another_kind_is_not_blamed_on_its_encoding(read, name, start):
    with pytest.raises(BadInput, match=r"this kind of sheet is not read. Save it as \.xlsx or \.csv"):
        read(name, start + bytes(range(256)))
