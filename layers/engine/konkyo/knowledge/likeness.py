"""Whether two files of one name are revisions of one document."""

import re
from collections.abc import Iterable

from konkyo.base.text import fold
from konkyo.contract.entries import Entry

SAMPLES = 100
SHORTEST_SAMPLE, LONGEST_SAMPLE = 8, 32
"""In bytes, as a Japanese character says about as much as three letters."""

_EDITION = re.compile(
    r"(?<![a-z])(?:old|new|latest|current|previous|draft|final|updated?|revised|archive)(?![a-z])"
    r"|(?<![a-z])(?:v|ver|version|rev|revision|release|edition|fy)[-_ .]?\d+(?:\.\d+)*"
    r"|(?<!\d)(?:19|20)\d\d(?:[-_.年]?\d\d?[月日]?){0,2}(?:年度?)?版?|(?:令和|平成)\d+年度?版?"
    r"|第?\d+版|(?:最新|改[訂定正][前後]?|(?<![^\W_])[新旧](?=版|\b))版?"
)


def names_an_edition(earlier: str, later: str) -> bool:
    """Whether the later path differs by a word such as v2, 2025 or 改訂, and adds no other, such as a site's name."""
    paths = fold(earlier), fold(later)
    was, now = (set(_EDITION.findall(path)) for path in paths)
    before, after = (set(re.findall(r"[^\W_]+", _EDITION.sub(" ", path))) for path in paths)
    return after <= before if now - was else after == before and now != was


def alike(one: Iterable[Entry], other: Iterable[Entry]) -> bool:
    """They share a line, and a third of the shorter one's text: a common heading or notice is not enough."""
    first, second = _lines(one), _lines(other)
    if set(first).isdisjoint(second):
        return False
    shorter, longer = sorted(("\n".join(lines).encode() for lines in (first, second)), key=len)
    width = min(max(len(shorter) // 8, SHORTEST_SAMPLE), LONGEST_SAMPLE, len(shorter))
    starts = range(0, len(shorter) - width + 1, len(shorter) // SAMPLES + 1)
    return 3 * sum(shorter[start : start + width] in longer for start in starts) >= len(starts)


def _lines(entries: Iterable[Entry]) -> list[str]:
    """Lines with words in them: rules and table borders are common to unrelated files."""
    lines = (line.strip() for entry in entries for line in entry.content.splitlines())
    return [line for line in lines if any(map(str.isalpha, line))]
