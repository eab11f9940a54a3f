"""Markdown's inline markup to plain lines."""

import re
from collections.abc import Sequence

from markdown_it.token import Token

from konkyo.ingest.passages.blocks import TICKED, UNTICKED, Line
from konkyo.ingest.passages.numbering import has_figure
from konkyo.ingest.passages.styles import HTML_TAGS

# NUL cannot occur in parsed Markdown, so it can mark places until the text is cut into lines.
_BOLD, _BREAK, _JUMP, _JUMP_END = "\0b", "\0r", "\0j", "\0e"
_MARKS = re.compile("\0.")
_WHOLLY_BOLD = re.compile(r"\s*\0b[^\0]+\0b\s*(?:\0r)?")
_ONLY_JUMPS = re.compile(r"[^\w\0]*[\d. ]{0,12}(?:\0j[^\0]*\0e[^\w\0]*)+(?:\0r)?")
# CommonMark leaves the stars of **「this」**は in place, because Japanese has no space after them.
_UNPARSED_BOLD = re.compile(r"\*\*(?=\S)([^*\n]{1,500})\*\*")
_TAG = re.compile(r"</?([a-zA-Z][a-zA-Z0-9]*)")
MARKED = re.compile(r"[*_`\[]|<del>|[\\~]~")
"""Text inside HTML is read as Markdown only if it has one of these signs."""
_TASK = re.compile(r"\[([ xX])\](?= )")
# Without its mark, 10<sup>3</sup> would read as 103.
TAG_TEXT = {"sup": ("^", ""), "rt": ("(", ")")}
_INLINE_TAG_TEXT = {
    **TAG_TEXT,
    **dict.fromkeys(("td", "th", "tr", "li", "p", "div"), (" ", " ")),
    **dict.fromkeys(("b", "strong"), (_BOLD, _BOLD)),
}


def is_signpost(link: str) -> bool:
    """Whether a link within the document only names a place, and states nothing."""
    return not has_figure(link) and "。" not in link and not link.rstrip().endswith(".")


def with_tick(item: str) -> str:
    """The box of a task list, as it is shown."""
    return (UNTICKED if found[1] == " " else TICKED) + item[3:] if (found := _TASK.match(item)) else item


def inline_lines(tokens: Sequence[Token], first: int) -> list[Line]:
    """The text, without empty lines and without lines that only link to places in the same document."""
    lines = []
    for number, marked in enumerate(_marked(tokens).split("\n"), first):
        if _JUMP in marked and _ONLY_JUMPS.fullmatch(marked.replace(_BOLD, "")) and is_signpost(_MARKS.sub("", marked)):
            continue
        for part in marked.replace(_BREAK, _BREAK + "\n").split("\n"):
            if (text := re.sub("  +", " ", _MARKS.sub("", part))).strip():
                lines.append(Line(text, number, _WHOLLY_BOLD.fullmatch(part) is not None, part.endswith(_BREAK)))
    return lines


def inline_text(tokens: Sequence[Token]) -> str:
    return re.sub("[ \n]+", " ", _MARKS.sub("", _marked(tokens).replace(_BREAK, " "))).strip()


def _marked(tokens: Sequence[Token]) -> str:
    parts: list[str] = []
    closers: list[str] = []
    for index, token in enumerate(tokens):
        match token.type:
            case "text":
                parts.append(_UNPARSED_BOLD.sub(lambda found: _BOLD + found[1] + _BOLD, token.content))
            case "code_inline":
                parts.append(token.content)
            case "softbreak":
                parts.append("\n")
            case "hardbreak":
                parts.append(_BREAK + "\n")
            case "strong_open" | "strong_close":
                parts.append(_BOLD)
            case "em_open":
                # The stars of 2*3*4 and 単価*時間*1.25 multiply.
                after = tokens[index + 1].content[:1]
                before = parts[-1][-1:] if parts and not parts[-1].endswith(_BOLD) else ""
                times = before.isalnum() and after.isalnum() and not "ぁ" <= before <= "ん"
                closers.append(token.markup * times)
                parts.append(closers[-1])
            case "link_open":
                jumps = str(token.attrs["href"]).startswith("#")
                closers.append(_JUMP_END * jumps)
                parts.append(_JUMP * jumps)
            case "em_close" | "link_close":
                parts.append(closers.pop())
            case "html_inline":
                parts.append(_tag_text(token.content))
    return "".join(parts)


def _tag_text(source: str) -> str:
    tag = found[1].lower() if (found := _TAG.match(source)) else ""
    if tag not in HTML_TAGS:
        return source
    if tag == "input" and re.search("checkbox|radio", source):
        return f"{TICKED if ' checked' in source else UNTICKED} "
    return _BREAK if tag == "br" else _INLINE_TAG_TEXT.get(tag, ("", ""))[source.startswith("</")]
