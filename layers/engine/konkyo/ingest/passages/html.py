"""The one walk over HTML, for web pages and for the HTML inside Markdown."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from konkyo.base.errors import TooLarge
from konkyo.ingest.passages.blocks import TICKED, UNTICKED, Line, Marker
from konkyo.ingest.passages.counters import counter_text
from konkyo.ingest.passages.inline import TAG_TEXT, is_signpost
from konkyo.ingest.passages.parts import Box, Paragraph, Part, fraction, grouped, tabulated, words
from konkyo.ingest.passages.styles import HTML_TAGS, VOID, declarations, shade
from konkyo.ingest.tables.limits import MAX_TAG_NESTING

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCK = re.compile(
    "address|article|aside|blockquote|caption|center|dd|details|div|dl|dt|fieldset|figcaption|figure|footer|form"
    "|header|hr|legend|li|main|p|pre|section|summary|td|th|tr"
)
_LABELS = ("dt", "summary", "legend")
NO_TEXT = ("script", "style", "template", "noscript", "rp", "annotation", "annotation-xml", "datalist")
_LIST_TYPES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_NO_VALUE = ("hidden", "password", "submit", "button", "reset", "image", "file", "search")
# A browser shows no space where the source wraps a line of Japanese.
_WRAP = re.compile(r"(?<=[　-ヿ一-鿿！-｠])[ \t]*+\n\s*+(?=[　-ヿ一-鿿！-｠])")
_BREAK = "\0"
_LINE = "data-source-line"
_OPENING = re.compile(r"<(?:(/?)([a-zA-Z][a-zA-Z0-9]*+)(?=[\s/>])(?=[^<>]*+>))?")
_MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1|\Z)|<(/?)([a-z][^\s/<>]*+)([^<>]*+)", re.I | re.S)
_SELF_ENDING = VOID | {"p", "li", "dt", "dd", "tr", "td", "th", "tbody", "option", "rt", "rp", "rb"}
_MOST_OPEN_TAGS = 25 * MAX_TAG_NESTING
_TOO_DEEP = f"its elements are nested over {MAX_TAG_NESTING} deep."


def parse(source: str) -> LexborHTMLParser:
    """The parser's time grows with the square of the depth, so open tags are counted first, with room for slips."""
    stack: list[str] = []
    counts: Counter[str] = Counter()
    for found in _MARKUP.finditer(source):
        if not found[3] or (tag := found[3].lower()) in _SELF_ENDING:
            continue
        if found[2]:
            while counts[tag]:
                counts[closed := stack.pop()] -= 1
                if closed == tag:
                    break
        elif not (found[4].endswith("/") and (counts["svg"] or counts["math"])):
            stack.append(tag)
            counts[tag] += 1
            if len(stack) > _MOST_OPEN_TAGS:
                raise TooLarge(_TOO_DEEP)
    return LexborHTMLParser(source)


def page_parts(root: LexborNode, unseen: Collection[int], instead: dict[int, str]) -> list[Part]:
    """By `mem_id`: the nodes to leave out, and the text to put in the place of others."""
    return _Walk(unseen, instead, None).parts(root)


def markdown_parts(source: str, first: int, unmark: Callable[[str], str]) -> list[Part]:
    """Of HTML that starts on line `first` of a Markdown document. `unmark` removes the Markdown mixed into it."""
    line, counted = first, 0

    def numbered(found: re.Match[str]) -> str:
        nonlocal line, counted
        if (found[2] or "").lower() not in HTML_TAGS:
            return "<" if source.startswith("!DOCTYPE", found.end()) else f"&lt;{found[0][1:]}"
        line, counted = line + source.count("\n", counted, found.start()), found.start()
        # Outside a table the parser drops the tags of cells, which would join their words.
        return found[0] if found[1] else " " * (found[2].lower() in ("td", "th")) + f"{found[0]} {_LINE}={line} "

    body = parse(_OPENING.sub(numbered, source)).body
    return _Walk((), {}, unmark, first).parts(body) if body else []


class _Walk:
    def __init__(
        self, unseen: Collection[int], instead: dict[int, str], unmark: Callable[[str], str] | None, line: int = 0
    ) -> None:
        self._unseen, self._instead, self._unmark = unseen, instead, unmark
        self._line = self._start = line
        self._depth = 0
        self._parts: list[Part] = []
        self._text: list[str] = []
        self._all_bold = self._all_jumps = True

    def parts(self, node: LexborNode, within: frozenset[str] = frozenset()) -> list[Part]:
        """What is inside a node, apart from the text around it."""
        around = self._parts, self._text, self._start, self._all_bold, self._all_jumps
        self._parts, self._text, self._all_bold, self._all_jumps = [], [], True, True
        self._inside(node, within)
        self._flush()
        found = self._parts
        self._parts, self._text, self._start, self._all_bold, self._all_jumps = around
        return found

    def _children(self, node: LexborNode) -> Iterator[LexborNode]:
        for child in node.iter(include_text=True):
            if child.mem_id not in self._unseen and child.tag not in NO_TEXT:
                if self._unmark and child.is_element_node:
                    self._line = _count(child, _LINE, self._line)
                yield child

    def _inside(self, node: LexborNode, within: frozenset[str]) -> None:
        self._depth += 1
        if self._depth > MAX_TAG_NESTING:
            raise TooLarge(_TOO_DEEP)
        for child in self._children(node):
            self._node(child, within)
        self._depth -= 1

    def _node(self, node: LexborNode, within: frozenset[str]) -> None:
        tag = node.tag or "-"
        if node.mem_id in self._instead:
            self._text.append(self._instead[node.mem_id])
        elif tag == "-text":
            self._write(node.text_content or "", within)
        elif tag == "br":
            self._text.append(_BREAK)
        elif tag in _HEADINGS:
            self._flush()
            line, text = self._line, words(self.parts(node, within | {"label"})).rstrip(" ¶#")
            if text or node.text().strip():
                self._parts.append(Paragraph([Line(text, line)] * bool(text), level=_HEADINGS[tag]))
        elif tag in ("ul", "ol"):
            self._list(node, within)
        elif tag == "table":
            self._table(node, within)
        elif tag in ("input", "select", "mfrac", "msup", "msqrt"):
            self._write(self._value(node), within)
        elif _BLOCK.fullmatch(tag):
            self._flush()
            if node.attributes.get("role") == "tabpanel":
                self._write(node.attributes.get("aria-label") or "", frozenset({"bold"}))
                self._flush()
            self._inside(node, within | ({"bold"} if tag in _LABELS else {tag} & {"pre"}))
            self._flush()
        elif not tag.startswith("-"):
            if tag in ("b", "strong"):
                within |= {"bold"}
            elif tag == "a" and (node.attributes.get("href") or "").startswith("#"):
                within |= {"jump"}
            opening, closing = TAG_TEXT.get(tag, ("", ""))
            is_note = tag == "sup" and any(inner.mem_id in self._instead for inner in node.iter())
            self._text += [opening] * bool(opening and not is_note)
            self._inside(node, within)
            self._text += [closing] * bool(closing)

    def _value(self, node: LexborNode) -> str:
        """What a form's field, or a part of an equation, shows."""
        given = node.attributes
        if node.tag == "input":
            if (kind := (given.get("type") or "").lower()) in ("checkbox", "radio"):
                return f"{TICKED if 'checked' in given else UNTICKED} "
            return f" {given.get('value') or ''} " * (kind not in _NO_VALUE)
        if node.tag == "select":
            return f" {', '.join(option.text() for option in node.css('option[selected]'))} "
        terms = [words(self.parts(child)) for child in self._children(node) if child.is_element_node]
        if node.tag == "msqrt" or len(terms) != 2:
            return "√" * (node.tag == "msqrt") + grouped("".join(terms))
        return fraction(*terms) if node.tag == "mfrac" else "^".join(map(grouped, terms))

    def _write(self, text: str, within: frozenset[str]) -> None:
        if not self._text:
            self._start = self._line
        self._text.append(text.replace("\n", _BREAK) if "pre" in within and not self._unmark else text)
        self._line += text.count("\n")
        if text.strip():
            self._all_bold &= "bold" in within
            self._all_jumps &= "jump" in within and "label" not in within

    def _flush(self) -> None:
        if not self._text:
            return
        source = "".join(self._text).replace("\xad", "")
        lines = []
        # In Markdown, the lines of the source are the author's own.
        for number, row in enumerate(source.split("\n") if self._unmark else [_WRAP.sub("", source)], self._start):
            pieces = re.sub(r"[ \t\n\r\f\xa0]+", " ", row).split(_BREAK)
            for at, text in enumerate(map(self._unmark or str.strip, pieces), 1):
                lines += [Line(text, number, self._all_bold, at < len(pieces))] * bool(text)
        if lines and not (self._all_jumps and all(is_signpost(line.text) for line in lines)):
            self._parts.append(Paragraph(lines))
        self._text, self._all_bold, self._all_jumps = [], True, True

    def _list(self, node: LexborNode, within: frozenset[str]) -> None:
        self._flush()
        self._depth += 1
        number = _count(node, "start") - 1
        kind = _LIST_TYPES.get(node.attributes.get("type") or "")
        for item in self._children(node):
            if self._depth > MAX_TAG_NESTING:
                raise TooLarge(_TOO_DEEP)
            start = len(self._parts)
            self._node(item, within)
            self._flush()
            parts = self._parts[start:]
            number = _count(item, "value", number + 1) if item.tag == "li" else number
            if not parts or any(isinstance(part, Paragraph) and part.level for part in parts):
                continue
            if item.tag == "li" and isinstance(first := parts[0], Paragraph) and not first.item:
                if kind:
                    lead = first.lines[0]._replace(text=f"({counter_text(kind, number)}) {first.lines[0].text}")
                    self._parts[start] = first._replace(lines=[lead, *first.lines[1:]])
                    continue
                marker = Marker("ol", number, f"{number}. ") if node.tag == "ol" else Marker("ul", 0, "- ")
                parts[0] = first._replace(item=marker)
            self._parts[start:] = (p._replace(depth=p.depth + 1) if isinstance(p, Paragraph) else p for p in parts)
        self._depth -= 1

    def _table(self, node: LexborNode, within: frozenset[str]) -> None:
        self._flush()
        self._depth += 3
        rows, lines = [], []
        for part in self._children(node):
            if part.tag == "caption":
                self._parts += self.parts(part)
            for row in (row for row in self._children(part) if row.tag == "tr"):
                lines.append(self._line)
                cells = (cell for cell in self._children(row) if cell.tag in ("td", "th"))
                rows.append([self._box(cell, row, within, in_head=part.tag == "thead") for cell in cells])
        self._parts += tabulated(rows, lines)
        self._depth -= 3

    def _box(self, cell: LexborNode, row: LexborNode, within: frozenset[str], *, in_head: bool) -> Box:
        fills = (
            each.get("bgcolor") or shade(declarations(each.get("style") or ""))
            for each in (cell.attributes, row.attributes)
        )
        parts = self.parts(cell, within | {"label"})
        spans = _count(cell, "rowspan"), _count(cell, "colspan")
        return Box(parts, in_head or cell.tag == "th", *spans, next(filter(None, fills), ""))


def _count(node: LexborNode, name: str, default: int = 1) -> int:
    value = (node.attributes.get(name) or "").strip()
    return int(value) if value.isdecimal() and len(value) < 8 else default
