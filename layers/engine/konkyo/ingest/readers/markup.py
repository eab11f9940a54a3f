"""Text to the Markdown that shows it as it is."""

import html
import re
from collections.abc import Iterable, Sequence

from konkyo.ingest.passages.grids import Cell as Cell
from konkyo.ingest.passages.grids import Grid
from konkyo.ingest.passages.inline import MARKED
from konkyo.ingest.passages.lines import could_be_heading
from konkyo.ingest.passages.parts import Part
from konkyo.ingest.tables.limits import MAX_NESTING

SECTION_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})*\.?(?=\s|$)")
_INLINE = re.compile(r"[\\*`\[<]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|~(?=~)|(?<=~)~")
_OPENING = re.compile(r"^(?:\d+(?=[.)](?:\s|$))|(?=[#>+=|~:-]))")


def document(parts: Iterable[Part]) -> str:
    blocks: list[str] = []
    items: list[int] = []
    """The width of each open list item's marker."""
    for part in parts:
        if isinstance(part, Grid):
            blocks.append(table([row.cells for row in part.rows]))
            items.clear()
        elif part.level:
            blocks.append(heading(part.text, part.level))
            items.clear()
        else:
            del items[min(part.depth, MAX_NESTING) - bool(part.item) :]
            indent, marker = " " * sum(items), part.item.prefix if part.item else ""
            items += [len(marker)] * bool(marker)
            # Within a list, bold is emphasis and never a heading.
            shown = bold if not items and all(line.bold for line in part.lines) else escape
            blocks.append(indent + marker + f"  \n{' ' * sum(items)}".join(shown(line.text) for line in part.lines))
    return "\n\n".join(blocks)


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
    return f"<{tag}{spans}>{_cell_text(cell.text)}{''.join(map(_nested, cell.tables))}</{tag}>"


def _nested(grid: Grid) -> str:
    rows = "".join(table_row(row.cells) for row in grid.rows)
    return f"<table><caption>{_cell_text(grid.caption)}</caption>{rows}</table>"


def _cell_text(text: str) -> str:
    return html.escape(_inline(text) if MARKED.search(text) else text, quote=False)
