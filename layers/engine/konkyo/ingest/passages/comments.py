"""Takes HTML comments out of Markdown before it is parsed: a parser shows those that span blocks."""

import re

from konkyo.base.errors import BadInput

_NEXT = re.compile(r"^[ \t>]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})|`[^`\n]+`|\\<|(?P<comment><!--)", re.MULTILINE)


def without_comments(text: str) -> tuple[str, list[int]]:
    """The text, and for each line left in it, its number in the original."""
    kept: list[str] = []
    numbers, line = [1], 1
    start = at = 0
    while found := _NEXT.search(text, at):
        at = found.end()
        if fence := found["fence"]:
            close = re.compile(rf"^[ \t>]*{fence}{fence[0]}*[ \t]*$", re.MULTILINE).search(text, at)
            at = close.end() if close else len(text)
        elif found["comment"]:
            before = text[start : found.start()]
            numbers += range(line + 1, line + 1 + before.count("\n"))
            line += before.count("\n")
            if (end := text.find("-->", at - 2)) < 0:
                raise BadInput(f"line {line}: a comment is opened with <!-- and never closed with -->.")
            at = end + 3
            # A line that held only the comment goes too, or it would end the paragraph or table round it.
            indented = before.rstrip(" \t")
            if indented.endswith("\n") or (not indented and (not start or text[start - 1] == "\n")):
                if text.startswith("\n", at):
                    before, at = indented, at + 1
                numbers[-1] = line + text.count("\n", found.start(), at)
            line += text.count("\n", found.start(), at)
            kept.append(before)
            start = at
    numbers += range(line + 1, line + 1 + text.count("\n", start))
    return "".join(kept) + text[start:], numbers
