"""People's files on the deployed stack."""

import random

import pytest

from konkyo.base.errors import BadInput
from konkyo.contract.history import DIFF_KNOWLEDGE, KNOWLEDGE_HISTORY, PREVIEW_KNOWLEDGE, SHOW_SOURCE
from konkyo.contract.knowledge import File, Upload
from tests.files_support import docx, paragraph, xlsx
from tests.pdf_support import SCAN, line, pdf
from tests.stack.deployed import DEMO

LAMBDA_PAYLOAD = 6 * 2**20


def call(stack, operation, **fields):
    return stack.client.call(operation, operation.parse(fields))


def test_files_past_lambdas_payload_load_answer_and_leave_no_bytes_behind(stack, tmp_path):
    picture = random.Random(1).randbytes(LAMBDA_PAYLOAD + 1).hex()
    (tmp_path / "gates.pdf").write_bytes(
        pdf(line("Welcome.", 700), line("The north gate opens at six.", 700) + f"\n%{picture}\n")
    )
    (tmp_path / "dogs.docx").write_bytes(docx(paragraph("Dogs must stay outside the canteen.")))
    (tmp_path / "limits.xlsx").write_bytes(xlsx({"Hotels": [["City", "Limit"], ["Nara", 90]]}))
    (tmp_path / "cars.html").write_text("<p>Cars park behind the lodge.")
    assert (tmp_path / "gates.pdf").stat().st_size > LAMBDA_PAYLOAD
    try:
        loaded = stack.konkyo("knowledge", "add", tmp_path)
        assert loaded.returncode == 0, loaded.stderr
        cited = stack.http.post("/api/v1/ask", json={"text": "When does the north gate open?"}).json()["evidence"][0]
        assert (cited["source_uri"], cited["position"]) == ("gates.pdf", "page 2")
        assert [each.content for each in call(stack, SHOW_SOURCE, id=cited["id"]).passages] == [
            "Welcome.",
            cited["content"],
        ]
        assert call(stack, KNOWLEDGE_HISTORY).versions[0].added == [
            "cars.html",
            "dogs.docx",
            "gates.pdf",
            "limits.xlsx",
        ]
        assert call(stack, DIFF_KNOWLEDGE, file="limits.xlsx").differences[0].after.position == "sheet Hotels, row 2"
        blobs = stack.storage.open().blobs
        assert not any(blobs.names(f"jobs/{job}/request") for job in blobs.names("jobs"))
    finally:
        stack.load(DEMO)


def test_a_scan_is_refused_by_name(stack):
    with pytest.raises(BadInput, match=r"scan\.pdf: its pages are scans"):
        stack.client.call(PREVIEW_KNOWLEDGE, Upload(files=[File(name="scan.pdf", data=pdf(SCAN))]))
