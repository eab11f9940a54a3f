"""Sets of files: bad ones among them, workbooks that count from 1, and those that an older reader read."""

import pytest

from konkyo.base.errors import BadInput
from konkyo.contract.knowledge import ADD_KNOWLEDGE, EXPORT_KNOWLEDGE, LIST_KNOWLEDGE, ExportQuery, File, Upload
from konkyo.contract.operation import Nothing
from konkyo.ingest import readers
from konkyo.ingest.readers import html
from konkyo.ingest.readers.documents import converted_entries
from tests.files_support import xlsx
from tests.support import add


def stored(service):
    return {entry.id: entry.content for entry in service.call(EXPORT_KNOWLEDGE, ExportQuery()).entries}


def test_a_bad_file_stops_a_load_unless_it_is_skipped(service):
    files = {"gates.md": "Gates open at six.", "cars.docx": "Not Word.", "site/dogs.md": ""}
    with pytest.raises(BadInput, match=r"^cars\.docx: the file is damaged[^\n]*$"):
        add(service, files)
    change = add(service, files, skip_bad=True)
    assert (change.added, change.skipped) == (["gates.md"], ["cars.docx", "site/dogs.md"])


def test_an_unchanged_file_is_read_again_by_a_newer_reader_for_all_its_days(service, calendar, monkeypatch):
    page = {"fees.html": "<p>The fee is <s>4</s>5 euros."}
    calendar("2025-01-10")
    with monkeypatch.context() as older:
        older.setitem(readers._EDITIONS, "html", 0)
        older.setattr(html, "read", lambda name, *_: converted_entries(name, "The fee is 45 euros."))
        add(service, page)
    calendar("2025-06-10")
    assert [file.older_reader for file in service.call(LIST_KNOWLEDGE, Nothing()).files] == [True]
    assert add(service, page, restore=False).replaced == ["fees.html"]
    assert stored(service) == {"fees.html": "The fee is 5 euros."}
    assert [file.older_reader for file in service.call(LIST_KNOWLEDGE, Nothing()).files] == [False]


def load_book(service, name, *answers):
    data = xlsx({"S": [["id", "content"], *enumerate(answers, 1)]})
    return service.call(ADD_KNOWLEDGE, Upload(files=[File(name=name, data=data)]))


def test_each_workbook_may_count_its_ids_from_one_but_a_new_edition_is_not_loaded_beside_the_old(service):
    load_book(service, "gates.xlsx", "Gates open at six.")
    load_book(service, "cars.xlsx", "Cars park behind the lodge.")
    load_book(service, "cars.xlsx", "Cars park behind the lodge.", "Vans do not.")
    assert list(stored(service)) == ["cars.xlsx:1", "cars.xlsx:2", "1"]
    with pytest.raises(BadInput, match="The id 1 is used more than once"):
        load_book(service, "gates v2.xlsx", "Gates open at six.", "They shut at ten.")
