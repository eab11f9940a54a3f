"""CSV and its relatives."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from konkyo.base.errors import TooLarge
from konkyo.ingest.tables.limits import MAX_CELL_CHARS, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, over
from konkyo.ingest.tables.table import HEADER_WITHIN, Aliases, Row, Table, build_table, count_known, find_header, refuse
from konkyo.ingest.tables.text import decode

_SEPARATORS = "\t,;|"
_SAMPLE_CHARS = 100_000
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)


def read_delimited(name: str, data: bytes, aliases: Aliases) -> Table:
    rows, separator = read_rows(name, data, aliases)
    return replace(build_table(name, rows, aliases), separator=separator)


def read_rows(name: str, data: bytes, aliases: Aliases) -> tuple[list[Row], str]:
    """Those that hold something, and the separator."""
    text = decode(name, data)
    if declared := _SEP_LINE.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text[:_SAMPLE_CHARS], candidate, aliases))
    return list(_rows(name, text, separator)), separator


def _fit(sample: str, separator: str, aliases: Aliases) -> tuple[int, bool, float, int, int, bool]:
    """How well a separator explains the top of a file. csv.Sniffer is misled by titles and by prose."""
    rows = list(islice(_rows("", sample, separator, strict=False), HEADER_WITHIN))
    if not rows:
        return 0, False, 0, 0, 0, separator == ","
    # Commas in figures can make even rows too, but only by taking the real header for a title.
    rows = rows[(above := find_header(rows, aliases)) :]
    width = len(rows[0].cells)
    even = sum(len(row.cells) == width for row in rows) / len(rows)
    return count_known(rows[0].cells, aliases), width > 1, even, -above, width, separator == ","


def _rows(name: str, text: str, separator: str, *, strict: bool = True) -> Iterator[Row]:
    csv.field_size_limit(MAX_CELL_CHARS)
    # StringIO would copy the text, at four bytes a character.
    lines = (line[0] for line in re.finditer(".*\n|.+", text))
    # Strict, because a quote left open would otherwise swallow the rows after it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=strict)
    number = kept = width = 0
    try:
        for number, record in enumerate(reader, 1):
            if strict and len(record) > MAX_COLUMNS and any(record[MAX_COLUMNS:]):
                raise TooLarge(f"{name}, row {number}: more than {MAX_COLUMNS} columns.")
            if any(cells := tuple(cell.strip() for cell in record[:MAX_COLUMNS])):
                if kept > MAX_ROWS:
                    raise over(name, f"more than {MAX_ROWS:,} rows")
                kept += 1
                # Short rows are filled up to the header's width.
                if kept * (width := max(width, len(cells))) > MAX_CELLS:
                    raise over(name, f"more than {MAX_CELLS:,} cells")
                yield Row(number, cells)
    except csv.Error as error:
        if "field limit" in str(error):
            problem = f"a cell is longer than {MAX_CELL_CHARS:,} characters, or a quote is left open."
            raise TooLarge(f"{name}, row {number + 1}: {problem}") from None
        problem = 'a quote is left open, or text follows it. Quote the whole cell, and write a quote inside it as "".'
        raise refuse(name, [f"row {number + 1}: {problem}"]) from None
