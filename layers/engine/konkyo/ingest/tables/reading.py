"""A file that holds one table, in whichever format."""

from konkyo.ingest.tables.delimited import read_delimited
from konkyo.ingest.tables.table import Aliases, Table

WORKBOOKS = (".xlsx", ".xlsm")
TABLE_SUFFIXES = (".csv", ".tsv", *WORKBOOKS)


def read_table(name: str, data: bytes, aliases: Aliases | None = None) -> Table:
    """`name` gives the format, and is for messages; `aliases` names the columns that the caller looks for.

    Raises BadInput if the file as a whole cannot be read. A ragged row is returned, with its `problem`.
    """
    if name.lower().endswith(WORKBOOKS):
        from konkyo.ingest.tables.workbook import one_table

        return one_table(name, data, aliases or {})
    return read_delimited(name, data, aliases or {})
