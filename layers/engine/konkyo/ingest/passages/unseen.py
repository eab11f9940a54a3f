"""Takes what is not live text out of Markdown before it is parsed: a parser shows whatever spans blocks."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

from konkyo.base.errors import BadInput
from konkyo.contract.findings import FindingKind
from konkyo.ingest.passages.styles import HTML_TAGS, STRIKING, VOID, declarations, effect

_NEXT = re.compile(
    r"^[ \t>]*+(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+)|`[^`\n]+`|(?P<tildes>\\?~{2,}+)|\\[\\<`]|(?P<comment><!--)"
    r"|<(?P<tag>[a-zA-Z][a-zA-Z0-9]*+)(?P<attributes>\s[^<>]*+)?>",
    re.MULTILINE,
)
_ATTRIBUTE = re.compile(r"""([\w-]++)(?:\s*+=\s*+("[^"]*+"?|'[^']*+'?|\S*+))?""")
_CLOSERS = {2: re.compile(r"(?<!~)~~(?=~?(?!~))"), 4: re.compile(r"(?<!~)~~~~(?=~?(?!~))")}
_BLOCK_END = re.compile(r"\n[ \t>]*+(?:\n|[-*+] |\d++[.)] |#)|</td>")
_GAP = "<del></del>"
"""Stays in the place of what was struck, so that the list or table around it keeps its shape."""


class Unseen(NamedTuple):
    kind: FindingKind
    start: int
    end: int


def unseen(text: str) -> Iterator[Unseen]:
    at, ends = 0, cache(partial(_ends, text))
    while found := _NEXT.search(text, at):
        at, span = found.end(), None
        if fence := found["fence"]:
            close = re.compile(rf"^[ \t>]*{fence}{fence[0]}*[ \t]*$", re.MULTILINE).search(text, at)
            at = close.end() if close else len(text)
        elif found["comment"]:
            if (end := text.find("-->", at - 2)) < 0:
                line = text.count("\n", 0, at) + 1
                raise BadInput(f"line {line}: a comment is opened with <!-- and never closed with -->.")
            span = Unseen("aside", found.start(), end + 3)
        elif found["tildes"]:
            span = _between_tildes(text, found)
        elif found["tag"]:
            span = _element(text, found, ends)
        if span:
            yield span
            at = span.end


def _between_tildes(text: str, opening: re.Match[str]) -> Unseen | None:
    """Looser than GitHub, which wants spaces that Japanese lacks. Converted files were once stored with these marks."""
    closer = _CLOSERS.get(opening[0].count("~") // 2 * 2)
    if not closer or not (closing := closer.search(text, opening.end())):
        return None
    inside = text[opening.end() : closing.start()]
    # Marks on lines of their own strike the paragraphs between them.
    if _BLOCK_END.search(inside) and not (inside.startswith("\n") and inside.endswith(("\n", "\n\\"))):
        return None
    return Unseen("struck", opening.start() + opening[0].count("~") % 2, closing.end())


def _element(text: str, opening: re.Match[str], ends: Callable[[str], dict[int, int]]) -> Unseen | None:
    tag = opening["tag"].lower()
    given = {name.lower(): value.strip("\"'") for name, value in _ATTRIBUTE.findall(opening["attributes"] or "")}
    kind = "hidden" if "hidden" in given else effect(declarations(given.get("style", "")))
    if tag in VOID or tag not in HTML_TAGS or not (kind or tag in STRIKING):
        return None
    if (end := ends(tag).get(opening.end())) is None:
        end = found.start() if (found := _BLOCK_END.search(text, opening.end())) else len(text)
    return Unseen(kind or "struck", opening.end(), end)


def _ends(text: str, tag: str) -> dict[int, int]:
    """Where the content of each such element ends, by where it starts."""
    ends, starts = {}, []
    for found in re.finditer(rf"<(/?){tag}(?:\s[^<>]*+)?>", text, re.IGNORECASE):
        if not found[1]:
            starts.append(found.end())
        elif starts:
            ends[starts.pop()] = found.start()
    return ends


def live_text(text: str, gap: str = _GAP) -> tuple[str, list[int]]:
    """The text, and for each line left in it, its number in the original."""
    kept: list[str] = []
    numbers, line = [1], 1
    start = 0
    for kind, first, end in unseen(text):
        before = text[start:first]
        numbers += range(line + 1, line + 1 + before.count("\n"))
        line += before.count("\n")
        indented = before.rstrip(" \t")
        if kind != "aside":
            before += gap
        elif indented.endswith("\n") or (not indented and (not start or text[start - 1] == "\n")):
            # A line that held only the comment goes too, or it would end the paragraph or table round it.
            if text.startswith("\n", end):
                before, end = indented, end + 1
            numbers[-1] = line + text.count("\n", first, end)
        line += text.count("\n", first, end)
        kept.append(before)
        start = end
    numbers += range(line + 1, line + 1 + text.count("\n", start))
    return "".join(kept) + text[start:], numbers
