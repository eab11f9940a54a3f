"""Headings and list markers that are typed as ordinary text: 第3条（目的）, ２, (1), ①, ア, ・."""

import re
import unicodedata
from typing import NamedTuple

from konkyo.ingest.passages.blocks import Marker

_KANJI = "一二三四五六七八九"
_NUMBER = rf"(?:\d{{1,4}}|[{_KANJI}十百千〇]{{1,7}})"
_RANKS = {"編": 1, "part": 1, "章": 2, "chapter": 2, "節": 3, "款": 4, "条": 5, "article": 5, "section": 6}
CHAPTER, ARTICLE = _RANKS["章"], _RANKS["条"]
_JAPANESE = re.compile(rf"[【\[]?(第 ?{_NUMBER} ?([編章節款条])(?:の{_NUMBER})*)(?=[\s（(【\]】:：.．]|$)[】\]]?")
_ENGLISH = re.compile(r"((part|chapter|article|section) (?:\d+(?:\.\d+)*|[IVX]+))(?=$|[.:]|\s+(?-i:[^\sa-z]))", re.I)
_APPENDIX = re.compile(rf"([附付]\s*則|別表(?:第? ?{_NUMBER})?)(?=[\s（(]|$)")
_GOES_ON = re.compile(
    r" ?(?:[（(][^）)]{0,40}[）)] ?)?(?:[にのをでとはが、]|及び|および|又は|または|から|まで|第\d+項[にのを])"
)

_SEQUENCES = {
    "circled": "".join(map(chr, range(ord("①"), ord("⑳") + 1))),
    "bracketed": "".join(map(chr, range(ord("⑴"), ord("⒇") + 1))),
    "aiueo": "アイウエオカキクケコサシスセソ",
    "iroha": "イロハニホヘトチリヌ",
    "letter": "abcdefghijklmnopqrstuvwxyz",
}
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_COUNTER = rf"(\d{{1,2}}|[{_KANJI}十]{{1,3}}|[ア-ン]|[a-zａ-ｚ]|[ivx]{{2,4}})"
_FORMS = {
    "()": re.compile(rf"[(（]{_COUNTER}[)）]"),
    ")": re.compile(rf"{_COUNTER}[)）]"),
    ".": re.compile(rf"{_COUNTER}(?:\.(?=\s|[^\x00-\x7f])|．(?!\d))"),
    "1.1": re.compile(r"\d{1,2}(?:\.\d{1,2}){0,8}\.(\d{1,2})\.?\s+(?=[A-Z])"),
    "項": re.compile(r"第(\d{1,2})項\s"),
    " ": re.compile(rf"([０-９]{{1,2}}|\d\d?(?=[　\t]| +[^\x00-\x7f])|[{_KANJI}十]{{1,3}}|[ア-ン])\s"),
    "": re.compile("([①-⒇])"),
}
_NUMBERING = re.compile(
    r"^\W*(?:\d{1,2}(?:\.\d{1,2})+\s+(?=[A-Z]|[^\x00-\x7f]{2})|(?:[A-Za-z]+ ?)?\d+(?:[.-]\d+)*[.:)）．])"
    r"|第 ?\d+ ?[編章節款条項](?:の\d+)*"
)
_BULLET = re.compile(r"[・･•●○◦▪□☐☑☒]|[-*+]\s")


class Division(NamedTuple):
    """A numbered part of a regulation."""

    label: str
    rank: int
    """Smaller for a larger part: a chapter's is below an article's."""
    end: int
    """Where the label ends in its line."""


def division(text: str) -> Division | None:
    """The chapter or article that the line opens. 第3条に定める… only refers to one."""
    if found := _JAPANESE.match(text) or _ENGLISH.match(text):
        if _GOES_ON.match(text, found.end()) and not text.startswith("はじめ", found.end() + 1):
            return None
        return Division(found[1], _RANKS[found[2].lower()], found.end())
    if (found := _APPENDIX.match(text)) and not _GOES_ON.match(text, found.end()):
        return Division("".join(found[1].split()), CHAPTER, found.end())
    return None


def has_figure(heading: str) -> bool:
    """Whether it holds a number besides the one that it is numbered with."""
    part = division(heading)
    return re.search(r"\d", _NUMBERING.sub("", heading[part.end :] if part else heading)) is not None


def typed_marker(line: str, counts: dict[str, int]) -> Marker | None:
    """The marker that opens the line. `counts`, the last number of each style, tells イ of アイウ from イ of イロハ."""
    text = line.lstrip()
    if bullet := _BULLET.match(text):
        return Marker(f"{re.sub('[☑☒]', '☐', bullet[0][0])}{len(line) - len(text)}")
    for form, pattern in _FORMS.items():
        if found := pattern.match(text):
            readings = [Marker(kind + form, number) for kind, number in _readings(found[1])]
            expected = [marker for marker in readings if marker.number == counts.get(marker.style, 0) + 1]
            # The first 項 has no number, so ２ may come first. Any other bare number out of turn is a quantity.
            others = [marker for marker in readings if form != " " or marker.number <= 2]
            return next(iter(expected or sorted(others, key=lambda marker: marker.number)), None)
    return None


def _readings(counter: str) -> list[tuple[str, int]]:
    if counter.isdecimal():
        return [("digit", int(counter))]
    if counter[0] in _KANJI + "十":
        tens, ten, units = counter.rpartition("十")
        return [("kanji", (_KANJI.find(tens) + 1) * 10 * len(ten) + (_KANJI.find(units) + 1 if units else 0))]
    letter = unicodedata.normalize("NFKC", counter) if counter.isalpha() else counter
    readings = [(kind, order.index(letter) + 1) for kind, order in _SEQUENCES.items() if letter in order]
    return readings + ([("roman", _ROMAN.index(letter) + 1)] if letter in _ROMAN else [])
