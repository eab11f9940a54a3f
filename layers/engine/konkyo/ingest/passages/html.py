"""HTML inside Markdown to blocks."""

import re
from collections.abc import Callable
from html.parser import HTMLParser

from konkyo.ingest.passages.blocks import Line, Marker
from konkyo.ingest.passages.grids import Cell, Grid, GridRow
from konkyo.ingest.passages.inline import HTML_TAGS, TAG_TEXT
from konkyo.ingest.passages.lines import LineReader

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {*_HEADINGS, "p", "div", "li", "ul", "ol", "dt", "dd", "summary", "details", "blockquote", "pre", "caption"}
_TABLE_PARTS = {"table", "tr", "td", "th"}


def read_html(source: str, first: int, depth: int, reader: LineReader, unmark: Callable[[str], str]) -> None:
    """Adds the blocks of `source`, which starts on line `first`. `unmark` removes the Markdown mixed into it."""
    parser = _Parser(first, depth, reader, unmark)
    # HTMLParser searches to the end for each "<" that is never closed, and fails on "<![".
    parser.feed(re.sub(r"<(?!/?[a-zA-Z][^<>]*>|!DOCTYPE)", "&lt;", source))
    parser.close()
    parser.flush()
    parser.end_table()


class _Parser(HTMLParser):
    def __init__(self, first: int, depth: int, reader: LineReader, unmark: Callable[[str], str]) -> None:
        super().__init__()
        self._first, self._depth, self._reader, self._unmark = first, depth, reader, unmark
        self._text: list[str] = []
        self._start = first
        self._level = 0
        self._lists: list[Marker] = []
        self._item: Marker | None = None
        self._tables = 0
        self._grid = Grid()
        self._cell: Cell | None = None
        self._in_head = self._hidden = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._tables += tag == "table"
        self._boundary(tag, self.get_starttag_text() or "", closing=False)
        if tag == "tr" and self._tables == 1:
            self._grid.rows.append(GridRow(self._line(), []))
        elif tag in ("td", "th") and self._tables == 1:
            self._cell = Cell("", tag == "th" or self._in_head, _count(attrs, "rowspan"), _count(attrs, "colspan"))
            self._grid.rows = self._grid.rows or [GridRow(self._line(), [])]
            self._grid.rows[-1].cells.append(self._cell)
        elif tag in ("ul", "ol"):
            self._lists.append(Marker(tag, _count(attrs, "start") - 1))
        elif tag == "li" and self._lists and not self._cell:
            style, number, _ = self._lists[-1]
            self._lists[-1] = Marker(style, number + 1)
            self._item = Marker(style, number + 1, f"{number + 1}. ") if style == "ol" else Marker(style, 0, "- ")
        elif tag in _HEADINGS and not self._cell:
            self._level = _HEADINGS[tag]

    def handle_endtag(self, tag: str) -> None:
        self._boundary(tag, f"</{tag}>", closing=True)
        if tag in ("ul", "ol"):
            del self._lists[-1:]
        elif tag == "table" and self._tables:
            self._tables -= 1
            if not self._tables:
                self.end_table()

    def handle_data(self, data: str) -> None:
        if not self._hidden and (self._text or data.strip()):
            if not self._text:
                self._start = self._line() + data[: len(data) - len(data.lstrip())].count("\n")
            self._text.append(data)

    def flush(self) -> None:
        rows = "".join(self._text).split("\n")
        lines = [Line(text, number) for number, row in enumerate(rows, self._start) if (text := self._unmark(row))]
        whole = " ".join(line.text for line in lines)
        if self._cell:
            self._cell.text, self._cell = whole, None
        elif lines and self._level:
            self._reader.heading(whole, self._level, self._start)
        elif lines:
            self._reader.paragraph(lines, self._depth + len(self._lists), self._item)
            self._item = None
        self._text, self._level = [], 0

    def end_table(self) -> None:
        if block := self._grid.block(self._depth):
            self._reader.blocks.append(block)
        self._grid = Grid()

    def _boundary(self, tag: str, source: str, *, closing: bool) -> None:
        if tag in ("script", "style"):
            self._hidden = not closing
        elif tag in ("thead", "tbody"):
            self._in_head = tag == "thead" and not closing
        elif (tag in _TABLE_PARTS and self._tables <= 1) or (tag in _BLOCKS and not self._cell):
            self.flush()
        elif tag in _TABLE_PARTS or tag in _BLOCKS or tag == "br":
            self.handle_data(" ")
        else:
            self.handle_data(TAG_TEXT.get(tag, ("", ""))[closing] if tag in HTML_TAGS else source)

    def _line(self) -> int:
        return self._first + self.getpos()[0] - 1


def _count(attrs: list[tuple[str, str | None]], name: str) -> int:
    value = (dict(attrs).get(name) or "").strip()
    return int(value) if value.isdecimal() and len(value) < 6 else 1
