"""Whether two files are revisions of one document."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from konkyo.base.text import fold
from konkyo.contract.entries import Entry

SAMPLES = 100
SHORTEST_SAMPLE, LONGEST_SAMPLE = 8, 32
"""In bytes, as a Japanese character says about as much as three letters."""
SHARE, SHARE_IN_A_FAMILY = 0.6, 0.2
"""How much of their text two files must share: any two, and two that are named as editions of one file."""

_COPY = re.compile(r"\(\d{1,3}\)|\bcopy(?: of| \d{1,3})?\b|の?コピー")
_EDITION = re.compile(
    r"(?<![a-z])(?:old|new|latest|current|previous|draft|final|updated?|revised|archive)(?![a-z])"
    r"|(?<![a-z])(?:v|ver|version|rev|revision|release|edition|fy)[-_ .]?\d+(?:\.\d+)*"
    r"|(?<!\d)(?:19|20)\d\d(?:[-_.年]?\d\d?[月日]?){0,2}(?:年度?)?版?|(?:令和|平成)\d{1,2}年度?版?"
    r"|第?\d{1,4}版|(?:最新|改[訂定正][前後]?|(?<![^\W_])[新旧](?=版|\b))版?"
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


def same_name(name: str) -> str:
    """Equal for names that differ only in letter case, or in how a Mac composes characters."""
    return unicodedata.normalize("NFC", name).casefold()


def family(name: str) -> str:
    """Equal for the names that editions and copies of one file are given."""
    path = PurePosixPath(fold(name))
    return " ".join(re.findall(r"[^\W_]+", _COPY.sub(" ", _EDITION.sub(" ", f"{path.parent}/{path.stem}"))))


def mostly_the_same(new: Mapping[str, list[Entry]], old: Iterable[tuple[str, list[Entry]]]) -> dict[str, str]:
    """For each new file, the old one with which it shares most of its text, if there is one."""
    holders, sizes = defaultdict(list), {}
    for name, entries in new.items():
        sizes[name] = sum(map(len, phrases := _phrases(entries)))
        for phrase in phrases:
            holders[phrase].append(name)
    best: dict[str, tuple[float, str]] = {}
    for other, entries in old:
        size, shared = sum(map(len, phrases := _phrases(entries))), Counter[str]()
        for phrase in phrases & holders.keys():
            shared.update(dict.fromkeys(holders[phrase], len(phrase)))
        for name, count in shared.items():
            share = count / max(size, sizes[name])
            if share >= (SHARE_IN_A_FAMILY if family(name) == family(other) else SHARE):
                best[name] = max(best.get(name, (0, "")), (share, other))
    return {name: other for name, (_, other) in best.items()}


def _phrases(entries: Iterable[Entry]) -> set[str]:
    """The runs of words between figures and punctuation."""
    return {phrase.strip() for entry in entries for phrase in re.findall(r"(?:[^\W\d]| )+", entry.content)} - {""}
