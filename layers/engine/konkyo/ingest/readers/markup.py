"""Text to the Markdown that shows it as it is."""

import html
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from konkyo.ingest.passages.lines import could_be_heading

SECTION_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})*\.?(?=\s|$)")
_INLINE = re.compile(r"[\\*`\[<]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_OPENING = re.compile(r"^(?:\d+(?=[.)](?:\s|$))|(?=[#>+=|~:-]))")


class Cell(NamedTuple):
    text: str
    header: bool = False
    rows: int = 1
    columns: int = 1


def escape(text: str) -> str:
    return _OPENING.sub(r"\g<0>\\", _inline(text))


def heading(text: str, level: int) -> str:
    return f"{'#' * min(level, 6)} {escape(text)}"


def bold(text: str) -> str:
    """A short bold line with a section's number is that section's heading."""
    if (number := SECTION_NUMBER.match(text)) and "." in number[0] and could_be_heading(text):
        return heading(text, section_level(number[0]))
    return f"<b>{_inline(text)}</b>"


def section_level(number: str) -> int:
    return 2 + number.removesuffix(".").removesuffix(".0").count(".")


def table_row(cells: Iterable[Cell]) -> str:
    return f"<tr>{''.join(map(_cell, cells))}</tr>"


def table(rows: Sequence[Iterable[Cell]]) -> str:
    """In HTML, which can say that a cell is merged or that there is no header."""
    return "\n".join(("<table>", *map(table_row, rows), "</table>"))


def _inline(text: str) -> str:
    return _INLINE.sub(r"\\\g<0>", text)


def _cell(cell: Cell) -> str:
    tag = "th" if cell.header else "td"
    spans = "".join(
        f' {name}="{count}"' for name, count in (("rowspan", cell.rows), ("colspan", cell.columns)) if count > 1
    )
    # A cell is read as Markdown only if it has one of these signs.
    text = _inline(cell.text) if re.search(r"[*_`\[]", cell.text) else cell.text
    return f"<{tag}{spans}>{html.escape(text, quote=False)}</{tag}>"
