"""Markdown to blocks."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from konkyo.base.errors import BadInput
from konkyo.ingest.passages.blocks import Block, Line, Marker
from konkyo.ingest.passages.footnotes import with_footnotes, without_definitions
from konkyo.ingest.passages.grids import Cell, Grid, GridRow
from konkyo.ingest.passages.html import markdown_parts
from konkyo.ingest.passages.inline import MARKED, inline_lines, inline_text, with_tick
from konkyo.ingest.passages.lines import LineReader
from konkyo.ingest.passages.unseen import live_text
from konkyo.ingest.tables.limits import MAX_NESTING
from konkyo.language.sentences import ends_sentence

# A list and its item are a level each. Past its own limit the parser drops text, so ours comes first.
_DEEPEST = 2 * MAX_NESTING
_LINK_TARGET = re.compile(r"[a-z]+:|[#/.]|\S*\.[a-z]{2,4}(?:[#/?]|$)|[\w-]+/[a-z]")
_DIRECTIVE = re.compile(r"\s*(?:\[\[?_?toc_?\]\]?|\{:toc\}|\[!\w+\]|:::+ ?\w*|!!! \w+)\s*", re.IGNORECASE)
_TABLE_TAG = re.compile(r"<(/?)table\b", re.IGNORECASE)


@cache
def _parser() -> MarkdownIt:
    # In a handbook, deep indentation is a sloppy list or table far more often than it is code.
    options = {"maxNesting": _DEEPEST + 10, "inline_definitions": True}
    return MarkdownIt("commonmark", options).enable("table").disable("code")


def markdown_blocks(text: str) -> list[Block]:
    text, numbers = live_text(re.sub("\r\n?", "\n", text).replace("\0", "\ufffd"))
    text, notes = without_definitions(text, _unmarked)
    blocks = with_footnotes(_Walk(text, numbers).run(), notes)
    for block in blocks:
        for part in (block, *block.children):
            part.first, part.last = (numbers[min(line, len(numbers) - 1)] for line in (part.first, part.last))
    return blocks


def _unmarked(text: str) -> str:
    return inline_text(_parser().parseInline(text.strip())[0].children or [])


def _unmark(text: str) -> str:
    return _unmarked(text) if MARKED.search(text) else text.strip()


class _Walk:
    """One pass over the parser's tokens. Lines are counted from 0, in the text without what is not live."""

    def __init__(self, text: str, numbers: list[int]) -> None:
        self._lines = text.split("\n")
        self._numbers = numbers
        self._tokens = iter(_parser().parse(text))
        self._reader = LineReader()
        self._counts: list[int] = []
        self._item: Marker | None = None
        self._read_until = 0

    def run(self) -> list[Block]:
        for token in self._tokens:
            first, end = token.map or (0, 0)
            if token.level > _DEEPEST:
                raise BadInput(f"line {self._numbers[first]}: lists or quotations are nested over {MAX_NESTING} deep.")
            if token.type.endswith("_list_open"):
                self._counts.append(int(token.attrs.get("start", 1)))
            elif token.type.endswith("_list_close"):
                self._counts.pop()
                self._item = None
            elif token.type == "list_item_open":
                self._open_item(token)
            elif end > self._read_until:
                self._leaf(token, first, end)
        return self._reader.blocks

    def _open_item(self, token: Token) -> None:
        if token.info:
            # An author who writes "1." on every item leaves the counting to the renderer.
            number = int(token.info) if int(token.info) > 1 else self._counts[-1]
            self._counts[-1] = number + 1
            self._item = Marker(f"digit{token.markup}", number, f"{number}{token.markup} ")
        else:
            self._item = Marker("bullet", 0, "- ")

    def _leaf(self, token: Token, first: int, end: int) -> None:
        depth = len(self._counts)
        match token.type:
            case "heading_open":
                inline = next(self._tokens).children or []
                text = inline_text(inline)
                # A rule typed straight under a paragraph makes it a heading, which its author did not mean.
                if token.markup in "-=" and (end - first > 2 or ends_sentence(text)):
                    self._paragraph(inline_lines(inline, first))
                else:
                    self._heading(re.sub(r" ?\{#[\w-]+\}$", "", text), int(token.tag[1]), first)
            case "inline":
                lines = inline_lines(token.children or [], first)
                self._paragraph([line for line in lines if line.number >= self._read_until])
            case "fence" if token.content.strip():
                self._reader.blocks.append(Block(token.content.strip(), first, end - 1, depth))
            case "definition" if token.meta["label"].startswith("^") or not _LINK_TARGET.match(token.meta["url"]):
                # A footnote of one word, as any Japanese one is, has the shape of a link definition.
                self._paragraph([Line(self._lines[at], at) for at in range(first, end)])
            case "table_open":
                self._table(Grid(list(self._pipe_rows())))
            case "html_block":
                for part in markdown_parts(*self._html(token, first, end), _unmark):
                    if isinstance(part, Grid):
                        self._table(part)
                    elif part.level:
                        self._heading(part.text, part.level, part.lines[0].number if part.lines else first)
                    else:
                        self._reader.paragraph(part.lines, depth + part.depth, part.item)

    def _heading(self, text: str, level: int, line: int) -> None:
        if text:
            self._reader.heading(text, level, line)
        elif level > 1:  # It was struck out, or a slide has no title. What follows is not of the section above.
            self._reader.blocks.append(Block("", line, line, level=level))

    def _table(self, grid: Grid) -> None:
        if block := grid.block(len(self._counts)):
            self._reader.blocks.append(block)

    def _paragraph(self, lines: list[Line]) -> None:
        lines = [line for line in lines if not _DIRECTIVE.fullmatch(line.text)]
        if self._item and lines:
            lines[0] = lines[0]._replace(text=with_tick(lines[0].text))
        self._reader.paragraph(lines, len(self._counts), self._item)
        self._item = None

    def _pipe_rows(self) -> Iterator[GridRow]:
        row, header = GridRow(0, []), True
        while (token := next(self._tokens)).type != "table_close":
            if token.type == "tr_open" and token.map:
                row = GridRow(token.map[0], [])
            elif token.type == "inline":
                is_label = not row.cells and token.content.startswith("**") and token.content.endswith("**")
                row.cells.append(Cell(inline_text(token.children or []), header or is_label))
            elif token.type == "tr_close":
                # The parser drops the cells that a row has beyond its header.
                written = escapedSplit(self._lines[row.line].lstrip("> \t").removeprefix("|"))
                row.cells.extend(Cell(_unmark(text)) for text in written[len(row.cells) :] if not header)
                header = False
                yield row

    def _html(self, token: Token, first: int, end: int) -> tuple[str, int]:
        """The block's source and first line. A blank line ends an HTML block, but not the table in it."""
        skipped = max(0, self._read_until - first)
        source = token.content.split("\n", skipped)[-1]
        unclosed = _open_tables(source)
        stop = end
        while unclosed > 0 and stop < len(self._lines) and not self._lines[stop].startswith("#"):
            unclosed += _open_tables(self._lines[stop])
            stop += 1
        self._read_until = stop
        return source + "\n".join(self._lines[end:stop]), first + skipped


def _open_tables(source: str) -> int:
    return sum(-1 if closing else 1 for closing in _TABLE_TAG.findall(source))
