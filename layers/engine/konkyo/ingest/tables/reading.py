"""A file that holds one table, in whichever format."""

from konkyo.base.errors import BadInput
from konkyo.ingest.tables.delimited import read_delimited
from konkyo.ingest.tables.table import Aliases, Table

WORKBOOKS = (".xlsx", ".xlsm")
TABLE_SUFFIXES = (".csv", ".tsv", *WORKBOOKS)
UNREAD_SHEETS = (".xls", ".xlsb", ".ods", ".numbers")


def refuse_unread_sheet(name: str) -> None:
    if name.lower().endswith(UNREAD_SHEETS):
        raise BadInput(f"{name}: this kind of sheet is not read. Save it as .xlsx or .csv instead.")


def read_table(name: str, data: bytes, aliases: Aliases | None = None) -> Table:
    """`name` gives the format, and is for messages; `aliases` names the columns that the caller looks for.

    Raises BadInput if the file as a whole cannot be read. A ragged row is returned, with its `problem`.
    """
    refuse_unread_sheet(name)
    if name.lower().endswith(WORKBOOKS):
        from konkyo.ingest.tables.workbook import one_table

        return one_table(name, data, aliases or {})
    return read_delimited(name, data, aliases or {})
