"""However a file is saved, what it restricts is restricted, or the file is refused."""

import json

import pytest
from pydantic_core import to_json

from konkyo.base.errors import BadInput
from konkyo.contract.knowledge import ADD_KNOWLEDGE, EXPORT_KNOWLEDGE, RETIRE_KNOWLEDGE, File, Upload
from tests.audiences.support import EDITOR, HR_EDITOR, PAY, do
from tests.files_support import xlsx


def files(label):
    table = [["Grade", "Salary", label], ["Junior", "4,000,000", ""], ["Senior", "9,000,000", "hr"]]
    record = {"content": "A senior earns 9,000,000 yen."}
    return {
        "windows.md": f"\ufeff---\r\n{label}: hr\r\n---\r\n{PAY}".encode(),
        "block.md": f"---\ntitle: Pay: bands\n{label}:\n  - hr\n  - legal\n---\n{PAY}".encode(),
        "notes.txt": f"---\n{label}: hr\n---\n{PAY}".encode(),
        "list.json": json.dumps([record | {label: ["hr"]}]).encode(),
        "lines.jsonl": json.dumps(record | {label: "hr"}).encode(),
        "grades.tsv": "\n".join(map("\t".join, table)).encode("utf-16"),
        "grades.xlsx": xlsx({"Pay": table}),
        "titled.xlsx": xlsx({"Pay": [["Pay bands 2027"], [], *table, [], ["Note: reviewed every April."]]}),
        "two tables.xlsx": xlsx({"Pay": [["Site", "Opens"], ["Tokyo", "9:00"], ["Osaka", "8:30"], [], *table]}),
    }


def send(service, name, data):
    service.call(ADD_KNOWLEDGE, Upload(files=[File(name=name, data=data)]))


def readers(service):
    return [
        each.name
        for each in (EDITOR, HR_EDITOR)
        if "9,000,000" in do(service, EXPORT_KNOWLEDGE, each).model_dump_json()
    ]


@pytest.mark.parametrize("name", files(""))
def test_a_stated_audience_is_read_and_a_look_alike_refused(service, name):
    with pytest.raises(BadInput, match="`audience`"):
        send(service, name, files("Visibility")[name])
    send(service, name, files("Audience")[name])
    assert readers(service) == [HR_EDITOR.name]


def test_an_export_keeps_its_audiences_when_it_is_loaded_again(service):
    send(service, "pay.md", files("audience")["block.md"])
    exported = to_json(do(service, EXPORT_KNOWLEDGE).entries)
    do(service, RETIRE_KNOWLEDGE, names=["pay.md"])
    send(service, "export.json", exported)
    assert readers(service) == [HR_EDITOR.name]
