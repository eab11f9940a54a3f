"""The start dates that a document states in its own words, and the text that each of them governs."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from kanjize import kanji2number

from konkyo.base.dates import parse_date
from konkyo.base.errors import BadInput
from konkyo.base.text import fold
from konkyo.base.timeline import day_before
from konkyo.contract.entries import Doubt, Passage

_KANJI = re.compile("[〇一二三四五六七八九十百千]{1,6}(?=[年月日条])")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = re.compile(
    r"(?<!\d)(?:(?P<year>(?:\d{4}|(?:令和|平成) ?(?:\d\d?|元)) ?年)(?:\([^()]{1,9}\))?"
    r" ?(?P<month>\d\d?) ?月(?: ?(?P<day>\d\d?) ?日)?"
    rf"|\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?/\d\d?/\d{{4}}|\d\d?(?:st|nd|rd|th)?(?: of)? {_MONTH},? \d{{4}}"
    rf"|\b{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}|\b(?P<bare>{_MONTH} \d{{4}}))(?!\d)"
)
_SENTENCE = re.compile(r"。|\n|(?<=[a-z\d]{4})\. ")
_REACH = 80
"""How far from a date, in characters, the words that make it a start are looked for."""
_LEADS = re.compile(
    r"(?:\beffective(?: date)?|\b(?:takes?|taking|with|into|in) (?:effect|force)|\bappl(?:y|ies|icable)(?= (?:as|from))"
    r"|\bvalid(?= from)|(?:施行|発効|適用開始|適用)(?:期?日|年月日)は?)"
    r"(?: is| on| from| as of| as from| starting| the)*[\s:|*、]*$"
)
_FOLLOWS = re.compile(
    r"(?:\(.{1,3}\))?(?:[ 付]?(?:から|より|以[降後]|に|をもって|で)[^\n]{0,50}?)?"
    r" ?(?:施行|発効|適用|改[定正訂]|変更|実施する)"
)
_OPENS = re.compile(r"\W*(?:from|as of|as from|starting|beginning)(?: on| from| in)? $")
_OPENED = re.compile(r"(?:から|より|以[降後])(?![^\n]{0,20}まで)")
_UNTIL = re.compile(r" (?:to|until|through) ")
_DOCUMENT = re.compile(
    r"(?:この|本)[^、は]{0,12}(?:規[程則定約]|則|改[正定訂]|方針|要[綱領]|基準|ポリシー|ガイドライン|マニュアル|文書|版)は"
    r"|\b(?:this|these) (?:\w{1,20} ){0,3}(?:polic(?:y|ies)|document|handbook|manual|rules|regulations|agreement"
    r"|version|revision|edition|procedures?|guidelines?|amendment|terms)\b"
)
_SUPPLEMENT = re.compile(r"[附付] ?則")
_OWN_NUMBER = re.compile(r"^\W*第\d{1,4}条(?=[ (])")
_ARTICLE = re.compile(r"第\d{1,4}条(?:の\d{1,3})?")


class Start(NamedTuple):
    day: date
    governs: Callable[[Passage], bool] | None
    """None for the whole document."""


def stated_start(passages: Sequence[Passage]) -> date | None:
    """The latest day on which the whole of an entry says that it begins."""
    return max((start.day for start in _starts(passages) if start.governs is None), default=None)


def with_later_starts(passages: list[Passage]) -> list[Passage]:
    """An entry's passages, each doubted until the last start date that governs it."""
    first = (passages[0].valid_from if passages else None) or date.min
    starts = sorted(
        (start for start in _starts(passages) if start.day > first), key=lambda start: -start.day.toordinal()
    )

    def doubted(passage: Passage) -> Passage:
        day = next((start.day for start in starts if start.governs is None or start.governs(passage)), None)
        return passage.doubted(Doubt(caveat="starts_later", last=day_before(day))) if day else passage

    return list(map(doubted, passages)) if starts else passages


def _starts(passages: Sequence[Passage]) -> Iterator[Start]:
    headings = {heading: None for passage in passages for heading in passage.headings}
    for heading in headings:
        for day, _, _ in _dates(heading):
            is_title = all(heading in passage.headings for passage in passages)
            yield Start(day, None if is_title else _under(heading))
    for at, passage in enumerate(passages):
        for day, before, after in _dates(passage.content):
            yield Start(day, _scope(passage, before, after, at_an_end=at < 2 or at == len(passages) - 1))


def _under(heading: str) -> Callable[[Passage], bool]:
    return lambda passage: heading in passage.headings


def _scope(passage: Passage, before: str, after: str, *, at_an_end: bool) -> Callable[[Passage], bool] | None:
    supplementary = any(map(_SUPPLEMENT.search, (*passage.headings[-2:], fold(passage.content[:8]))))
    # In "第1条 この規程は…" the article is the sentence's own number, and not its subject.
    if articles := set(_ARTICLE.findall(_OWN_NUMBER.sub("", before))):
        return lambda other: (
            other is passage or any(each in articles for each in _ARTICLE.findall(_plain(other.position))[:1])
        )
    is_label = sum(map(str.isalpha, _LEADS.sub("", before) + _FOLLOWS.sub("", after, count=1))) < 4
    if supplementary or _DOCUMENT.search(before) or (is_label and at_an_end):
        return None
    if is_label or re.match(r"\W*(?:this|these|[こ本])", before):
        return lambda other: other.headings == passage.headings
    return lambda other: other is passage


def _dates(text: str) -> Iterator[tuple[date, str, str]]:
    """Each date that is given as a start, with the words of its sentence on either side."""
    plain = _plain(text)
    for found in _DATE.finditer(plain):
        before = _SENTENCE.split(plain[max(0, found.start() - _REACH) : found.start()])[-1]
        after = _SENTENCE.split(plain[found.end() : found.end() + _REACH])[0]
        opens = (_OPENS.match(before) and not _UNTIL.match(after)) or (
            not before.strip(" 、-・") and _OPENED.match(after)
        )
        if opens or _LEADS.search(before) or _FOLLOWS.match(after):
            with suppress(BadInput):
                yield parse_date(_in_full(found)), before, after


def _in_full(found: re.Match[str]) -> str:
    """A month alone begins on its first day."""
    if found["year"]:
        return f"{found['year']}{found['month']}月{found['day'] or 1}日"
    return f"1 {found[0]}" if found["bare"] else found[0]


def _plain(text: str) -> str:
    def in_figures(found: re.Match[str]) -> str:
        with suppress(ValueError):
            return str(kanji2number(found[0]))
        return found[0]

    return _KANJI.sub(in_figures, fold(text))
