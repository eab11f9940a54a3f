"""Which of an argument's values a question names. A name that is only like a listed one never matches it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from konkyo.base.text import fold
from konkyo.contract.policy import Glossary
from konkyo.language.aspects import Words, spaced
from konkyo.language.concepts import concepts_of
from konkyo.language.labels import labels_in
from konkyo.language.terms import KANJI, KATAKANA, LETTERS, stem
from konkyo.sources.tools.calls import Option

_PIECE = (
    r"(?P<ordinal>第\d+(?:号機?|番)?|\d+(?:号機?|番))|(?P<skip>\b(?:no|number)\b(?=\W{0,2}\d)|['’]s\b|の|号機)"
    rf"|\d+(?:\.\d+)?|[{KATAKANA}]+|{LETTERS}|\w"
)
_WORD_BEFORE = re.compile(rf"(?:[A-Za-z]{{1,30}}[ -]|[{KANJI}{KATAKANA}]{{1,30}})$")
_LONGEST_WORD = 30


class Token(NamedTuple):
    word: str
    start: int
    end: int
    ordinal: bool


class Match(NamedTuple):
    option: Option
    start: int
    end: int


class Named(NamedTuple):
    chosen: tuple[Option, ...]
    similar: tuple[Option, ...]
    """When none is chosen: those that share the name's main word."""
    places: tuple[tuple[int, int], ...] = ()
    """Where the question has the names."""
    alike: bool = False
    """The name is listed, but for several things."""


def named(question: str, options: Sequence[Option], glossary: Glossary, known: frozenset[str], *, kinds: bool) -> Named:
    """`known` holds the words that may stand before a name without making another name of it. With `kinds`, an
    option stands for everything of its kind, whatever its number."""
    asked = _tokens(question, glossary)
    places: dict[str, list[int]] = {}
    for at, token in enumerate(asked):
        places.setdefault(token.word, []).append(at)

    def matches(option: Option, name: Sequence[Token]) -> Iterator[tuple[Match, bool]]:
        for at in _occurrences(name, asked, places):
            match = Match(option, asked[at].start, asked[at + len(name) - 1].end)
            if concepts_of(f"x {question[match.start : match.end]}")[1:] or not name[0].word.isascii():
                numbered = not kinds and _is_numbered(asked, at, at + len(name), question)
                complete = len({token.word[0].isdigit() for token in name}) == 2
                yield match, not numbered and (complete or not _is_qualified(question[: match.start], glossary, known))

    names = [(option, _tokens(spaced(name), glossary)) for option in options for name in option.names]
    found = [each for option, name in names for each in matches(option, name)]
    whole = _longest([match for match, alone in found if alone])
    if not whole:
        found += [each for option, name in names for end in _endings(name) for each in matches(option, end)]
        whole = [] if labels_in(question) else _longest([match for match, alone in found if alone])
    # Two things under one name are for the asker to tell apart.
    if not whole or len({match[1:] for match in whole}) < len(whole):
        similar = whole or [match for match, _ in found if not question[match.start : match.end].isdigit()]
        return Named((), tuple(dict.fromkeys(match.option for match in similar)), alike=bool(whole))
    return Named(tuple(dict.fromkeys(match.option for match in whole)), (), tuple(match[1:] for match in whole))


def without(question: str, places: Iterable[tuple[int, int]]) -> str:
    """Everything else keeps its place."""
    for start, end in places:
        question = question[:start] + "、".ljust(end - start) + question[end:]
    return question


def _occurrences(name: Sequence[Token], asked: Sequence[Token], places: dict[str, list[int]]) -> Iterator[int]:
    words = [token.word for token in name]
    for at in sorted({at for word in words for at in places.get(word, ())}):
        window = asked[at : at + len(name)]
        there = [token.word for token in window]
        # 3号車 and 車両3 put the number on either side.
        turned = there in (words[1:] + words[:1], words[-1:] + words[:-1])
        if there == words or (turned and (window[0].ordinal or name[0].ordinal)):
            yield at


def _endings(name: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """What people shorten a name to: "room" for "Server room 2", but never "server"."""
    words = [token for token in name if not token.word[0].isdigit() and not re.fullmatch("[a-z]", token.word)]
    return (words[at:] for at in range(len(words)) if len("".join(token.word for token in words[at:])) > 1)


def _is_numbered(asked: Sequence[Token], start: int, end: int, question: str) -> bool:
    if start and asked[start - 1].ordinal:
        return True
    if end == len(asked):
        return False
    after = asked[end]
    gap = question[asked[end - 1].end : after.start]
    if re.fullmatch("[a-z]", after.word):
        return gap in ("", "-") or (gap == " " and after.word not in "ai")
    return after.word[0].isdigit() and not re.search("[,、]", gap)


def _is_qualified(before: str, glossary: Glossary, known: frozenset[str]) -> bool:
    word = _WORD_BEFORE.search(before[-_LONGEST_WORD:].removesuffix("#"))
    return bool(word and Words(word[0], glossary).outside(known))


def _longest(matches: list[Match]) -> list[Match]:
    spans = {match[1:] for match in matches}
    inner = {(a, b) for a, b in spans for c, d in spans if c <= a and b <= d and (a, b) != (c, d)}
    return sorted((match for match in dict.fromkeys(matches) if match[1:] not in inner), key=lambda match: match.start)


def _tokens(text: str, glossary: Glossary) -> list[Token]:
    pattern, usual = _reader(glossary)
    tokens = []
    for match in pattern.finditer(text):
        if match["listed"]:
            tokens += [Token(each.word, *match.span(), False) for each in _tokens(usual[fold(match[0])], ())]
        elif not match["skip"]:
            word = re.sub(r"\D", "", match[0]) if match["ordinal"] else fold(match[0])
            word = word.lstrip("0") or "0" if word.isdigit() else stem(word).rstrip("ー") or word
            tokens.append(Token(word, *match.span(), bool(match["ordinal"])))
    return tokens


@lru_cache(maxsize=8)
def _reader(glossary: Glossary) -> tuple[re.Pattern[str], dict[str, str]]:
    usual = {fold(word): spaced(group[0]) for group in glossary for word in group if word.strip()}
    listed = "|".join(map(re.escape, sorted(usual, key=lambda word: (-len(word), word)))) or "(?!)"
    return re.compile(rf"(?<![a-z])(?P<listed>(?a:{listed}))(?![a-z])|{_PIECE}", re.IGNORECASE), usual
