"""A file past a limit is refused by a process that has too little memory to take it in."""

import resource
import subprocess
import sys
import zlib
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from tests.files_support import docx, paragraph, xlsx
from tests.pdf_support import pdf

CAP = 1024**3
READ = """
import sys
from pathlib import Path
from konkyo.base.errors import BadInput
from konkyo.ingest.readers import read_file
from konkyo.ingest.uploads import collect
try:
    for file in collect([Path(sys.argv[1])])[0].files:
        read_file(file.name, file.data)
except BadInput as error:
    print(error.message)
"""


def huge(path):
    with path.open("wb") as file:
        file.truncate(150 * 2**20)


def unpacking(path):
    path.write_bytes(docx(paragraph("One.")))
    with ZipFile(path, "a", ZIP_DEFLATED, compresslevel=1) as archive, archive.open("word/more.xml", "w") as part:
        for _ in range(257):
            part.write(bytes(2**20))


def inflating():
    deflate = zlib.compressobj()
    # After a full flush every block deflates alike, so a stream of 2 GiB is quick to make.
    first, block = (deflate.compress(b" " * 2**20) + deflate.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return pdf(first + block * 2048)


def cell(row, place):
    return f'<row r="1"><c r="A1"><v>1</v></c></row><row r="{row}"><c r="{place}{row}"><v>1</v></c></row>'


CASES = {
    "size.txt": (huge, "larger than 100 MiB"),
    "unpacked.docx": (unpacking, "unpacks to more than 256 MiB"),
    "unpacked.xlsx": (unpacking, "unpacks to more than 256 MiB"),
    "unpacked.pdf": (inflating, "reading it takes more than"),
    "rows.csv": (lambda: b"content\n" + b"x\n" * 5_000_000, "more than 500,000 rows"),
    "rows.jsonl": (lambda: b'{"content":"x"}\n' * 1_000_000, "more than 500,000 records"),
    "rows.xlsx": (lambda: xlsx({"S": cell(1_048_576, "B")}), "more than 500,000 rows"),
    "columns.csv": (lambda: b"x," * 2_000_000, "more than 500 columns"),
    "columns.xlsx": (lambda: xlsx({"S": cell(2, "XFD")}), "more than 500 columns"),
    "cells.csv": (lambda: b",".join(b"h%d" % n for n in range(400)) + b"\nx,y" * 400_000, "more than 10,000,000 cells"),
    "cells.xlsx": (lambda: xlsx({"S": cell(400_000, "SA")}), "more than 10,000,000 cells"),
    "values.json": (lambda: b"[" + b"{}," * 20_000_000 + b"{}]", "more than 10,000,000 values"),
    "nesting.json": (lambda: b"[" * 1_000_000, "nested more than 20 deep"),
    "nesting.md": (lambda: b"> " * 100 + b"x", "nested over 20 deep"),
    "nesting.html": (lambda: b"<div>" * 10_000 + b"x", "nested over 200 deep"),
    "pages.pdf": (lambda: pdf(*[""] * 5001), "more than 5,000 pages"),
    "length.md": (lambda: b"word " * 2_000_000, "longer than 5,000,000 characters"),
}


@pytest.mark.parametrize("name", CASES)
def test_a_file_past_a_limit_is_refused_by_name_under_a_memory_cap(name, tmp_path):
    (make, cause), path = CASES[name], tmp_path / name
    make(path) if make in (huge, unpacking) else path.write_bytes(make())
    done = subprocess.run(
        [sys.executable, "-c", READ, path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert done.stdout.startswith(name) and cause in done.stdout, done.stdout + done.stderr
