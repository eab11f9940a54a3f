"""A tree of HTML to Markdown, keeping its words and its structure."""

import re
from collections.abc import Collection, Iterator

from selectolax.lexbor import LexborNode

from konkyo.base.errors import TooLarge
from konkyo.ingest.passages.inline import TAG_TEXT
from konkyo.ingest.readers import markup
from konkyo.ingest.readers.counters import counter_text
from konkyo.ingest.tables.limits import MAX_TAG_NESTING

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCK = re.compile(
    "address|article|aside|blockquote|caption|center|dd|details|div|dl|dt|fieldset|figcaption|figure|footer|form"
    "|header|hr|legend|li|main|p|section|summary|td|th|tr"
)
_LABELS = ("dt", "summary", "legend")
_LIST_TYPES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
# A browser shows no space where the source wraps a line of Japanese.
_WRAP = re.compile(r"(?<=[　-ヿ一-鿿！-｠])[ \t]*+\n\s*+(?=[　-ヿ一-鿿！-｠])")
_BREAK = "\0"


def to_markdown(name: str, root: LexborNode, unseen: Collection[int] = ()) -> str:
    """`unseen` has the `mem_id` of each element to leave out."""
    return "\n\n".join(_Writer(name, unseen, 0).blocks(root))


class _Writer:
    def __init__(self, name: str, unseen: Collection[int], depth: int, *, plain: bool = False) -> None:
        self._name, self._unseen, self._depth, self._plain = name, unseen, depth, plain
        self._blocks: list[str] = []
        self._text: list[str] = []
        self._all_bold = self._all_jumps = True

    def blocks(self, node: LexborNode) -> list[str]:
        self._inside(node, frozenset())
        self._flush()
        return self._blocks

    def _inner(self, *, plain: bool = False) -> "_Writer":
        return _Writer(self._name, self._unseen, self._depth, plain=plain or self._plain)

    def _words(self, node: LexborNode) -> str:
        return " ".join(self._inner(plain=True).blocks(node))

    def _children(self, node: LexborNode) -> Iterator[LexborNode]:
        return (child for child in node.iter(include_text=True) if child.mem_id not in self._unseen)

    def _inside(self, node: LexborNode, within: frozenset[str]) -> None:
        self._depth += 1
        if self._depth > MAX_TAG_NESTING:
            raise TooLarge(f"{self._name}: its elements are nested over {MAX_TAG_NESTING} deep.")
        for child in self._children(node):
            self._node(child, within)
        self._depth -= 1

    def _node(self, node: LexborNode, within: frozenset[str]) -> None:
        tag = node.tag or ""
        if tag == "-text":
            text = node.text_content or ""
            self._text.append(text.replace("\n", _BREAK) if "pre" in within else text)
            if text.strip():
                self._all_bold &= "bold" in within
                self._all_jumps &= "jump" in within
        elif tag == "br":
            self._text.append(_BREAK)
        elif tag in _HEADINGS:
            self._add(
                markup.heading(words, _HEADINGS[tag]) if (words := self._words(node).rstrip(" ¶#")) else "", words
            )
        elif tag == "pre":
            self._flush()
            self._inside(node, within | {"pre"})
            self._flush()
        elif tag in ("ul", "ol"):
            self._list(node)
        elif tag == "table" and not self._plain:
            self._table(node, within)
        elif _BLOCK.fullmatch(tag):
            self._flush()
            self._inside(node, within | {"bold"} if tag in _LABELS else within)
            self._flush()
        elif not tag.startswith("-"):
            if tag in ("b", "strong"):
                within |= {"bold"}
            elif tag == "a" and (node.attributes.get("href") or "").startswith("#"):
                within |= {"jump"}
            opening, closing = TAG_TEXT.get(tag, ("", ""))
            self._text.append(opening)
            self._inside(node, within)
            self._text.append(closing)

    def _add(self, block: str, words: str = "") -> None:
        self._flush()
        if block:
            self._blocks.append(words or block if self._plain else block)

    def _flush(self) -> None:
        text = re.sub(r"[ \t\n\r\f\xa0]+", " ", _WRAP.sub("", "".join(self._text).replace("\xad", "")))
        lines = [line.strip() for line in text.split(_BREAK) if line.strip()]
        if lines and self._plain:
            self._blocks.append(" ".join(lines))
        elif lines and not self._all_jumps:  # Links within the page, and nothing else, are its table of contents.
            self._blocks.append("  \n".join(map(markup.bold if self._all_bold else markup.escape, lines)))
        self._text, self._all_bold, self._all_jumps = [], True, True

    def _list(self, node: LexborNode) -> None:
        self._flush()
        number = _count(node, "start") - 1
        for item in self._children(node):
            if item.tag in ("ul", "ol") and not self._plain:
                inner = self._inner()
                inner._depth += 1
                inner._list(item)
                self._blocks += (_indented(block, "    ") for block in inner._blocks)
            elif not (item.tag or "-").startswith("-") and (blocks := self._inner().blocks(item)):
                number = _count(item, "value", number + 1)
                kind = _LIST_TYPES.get(node.attributes.get("type") or "")
                if kind:
                    self._blocks += (f"({counter_text(kind, number)}) {blocks[0]}", *blocks[1:])
                else:
                    marker = f"{number}. " if node.tag == "ol" else "- "
                    self._blocks.append(marker + _indented("\n\n".join(blocks), " " * len(marker)).lstrip(" "))

    def _table(self, node: LexborNode, within: frozenset[str]) -> None:
        parts = list(self._children(node))
        rows = [
            (part.tag == "thead", [cell for cell in self._children(row) if cell.tag in ("td", "th")])
            for part in parts
            for row in self._children(part)
            if row.tag == "tr"
        ]
        # A table that only frames or lays out text is no table.
        if (
            (len(rows) < 2 and len(node.text()) > 200)
            or all(len(cells) < 2 for _, cells in rows)
            or node.css_first("h1, h2, h3")
        ):
            return self._inside(node, within)
        for caption in (part for part in parts if part.tag == "caption"):
            self._add(markup.escape(self._words(caption)))
        headed = bool(rows[0][1]) and all(self._is_bold(cell) for cell in rows[0][1]) and len(rows) > 1
        grid = [
            [
                markup.Cell(
                    self._words(cell),
                    in_head or cell.tag == "th" or (headed and not index),
                    _count(cell, "rowspan"),
                    _count(cell, "colspan"),
                )
                for cell in cells
            ]
            for index, (in_head, cells) in enumerate(rows)
        ]
        return self._add(markup.table(grid))

    def _is_bold(self, cell: LexborNode) -> bool:
        return "".join(cell.text().split()) == "".join("".join(b.text() for b in cell.css("b, strong")).split())


def _indented(text: str, indent: str) -> str:
    return "\n".join(line and indent + line for line in text.split("\n"))


def _count(node: LexborNode, name: str, default: int = 1) -> int:
    value = (node.attributes.get(name) or "").strip()
    return int(value) if value.isdecimal() and len(value) < 6 else default
