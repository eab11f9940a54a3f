"""The one table reader: a file as people save it becomes a header and numbered rows of text."""

from konkyo.ingest.tables.reading import TABLE_SUFFIXES, UNREAD_SHEETS, read_table, refuse_unread_sheet
from konkyo.ingest.tables.table import (
    Aliases,
    Row,
    Table,
    fold_header,
    match_columns,
    refuse,
    refuse_all,
    with_settled_days,
)
from konkyo.ingest.tables.text import decode

__all__ = [
    "TABLE_SUFFIXES",
    "UNREAD_SHEETS",
    "Aliases",
    "Row",
    "Table",
    "decode",
    "fold_header",
    "match_columns",
    "read_table",
    "refuse",
    "refuse_all",
    "refuse_unread_sheet",
    "with_settled_days",
]
