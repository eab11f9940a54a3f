"""The analyser: the terms under which text is indexed and compared.

English words are stemmed. Japanese is cut into overlapping pieces within each script, which finds any word
inside any compound and needs no dictionary.
"""

import re
import threading
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from string import ascii_lowercase

import Stemmer  # type: ignore[import-not-found]

from konkyo.base.text import fold

KANJI = "一-鿿々"
KATAKANA = "ァ-ヴー"
HIRAGANA = "ぁ-ゖ"
NUMBER = r"\d{1,40}(?:,\d{3}){0,12}(?:\.\d{1,40})?"
LETTERS = r"[^\W\d_ぁ-ヿ一-鿿々]+"

_RUN = re.compile(f"([{KANJI}]+)|([ァ-ヴ][{KATAKANA}]*)|([{HIRAGANA}]+)|({NUMBER})|({LETTERS})")
_IS_KANJI = re.compile(f"[{KANJI}]")
_IS_HIRAGANA = re.compile(f"[{HIRAGANA}]")
_NOISE = re.compile(r"https?://\S+|(?<=\w)['’](?:s|t|d|m|ll|re|ve)\b")
_IRREGULAR = dict(
    pair.split(":")
    for pair in """paid:pay bought:buy sold:sell took:take taken:take gave:give given:give got:get made:make
    kept:keep held:hold lost:lose spent:spend sent:send met:meet told:tell built:build began:begin begun:begin
    wrote:write written:write won:win led:lead chose:choose chosen:choose broke:break broken:break stole:steal
    stolen:steal drove:drive flew:fly wore:wear worn:wear brought:bring children:child women:woman men:man
    died:die dying:die became:become came:come went:go grew:grow taught:teach fought:fight forgot:forget
    forgotten:forget laid:lay two:2 three:3 four:4 five:5 six:6 seven:7 eight:8 nine:9 ten:10 twelve:12
    daily:day""".split()  # noqa: SIM905
)

# Without its own cache, which costs more than stemming does.
_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()


def terms(text: str) -> list[str]:
    found: list[str] = []
    for kanji, katakana, hiragana, number, letters in _RUN.findall(_NOISE.sub(" ", fold(text))):
        if kanji:
            found += [*kanji, *_pieces(kanji, 2)] if len(kanji) > 1 else [kanji]
        elif katakana:
            found += _pieces(katakana.rstrip("ー"), 3)
        elif hiragana:
            found += _pieces(hiragana, 2) if len(hiragana) > 1 else []
        elif number:
            found.append(number.replace(",", ""))
        else:
            found.append(stem(letters))
    return found


@lru_cache(maxsize=4096)
def kept_terms(text: str) -> tuple[str, ...]:
    """For text that is read again, alone or under its headings. No term spans two lines."""
    return tuple(chain.from_iterable(map(kept_terms, text.split("\n"))) if "\n" in text else terms(text))


@lru_cache(maxsize=8192)
def keys(word: str) -> tuple[str, ...]:
    """The terms that identify a word. Its kana endings inflect, so they count only if it is all kana."""
    every = tuple(dict.fromkeys(terms(word)))
    return tuple(term for term in every if not _IS_HIRAGANA.match(term)) or every


def is_lone_kanji(term: str) -> bool:
    return len(term) == 1 and _IS_KANJI.match(term) is not None


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    return stems((word,))[0]


def stems(words: Iterable[str]) -> list[str]:
    """For many words that are unlikely to be met again."""
    regular = [_IRREGULAR.get(word, word) for word in words]
    with _stemming:
        return list(_stemmer.stemWords(regular))


def may_be_mistyped(word: str) -> bool:
    """Shorter words are one slip away from too many others."""
    return word.isascii() and word.isalpha() and 5 <= len(word) <= 20


def slips(word: str) -> list[str]:
    """Every spelling one slip from an English word. People rarely mistype the first letter."""
    if not may_be_mistyped(word):
        return []
    found = set()
    for head, tail in ((word[:cut].lower(), word[cut:].lower()) for cut in range(1, len(word) + 1)):
        found |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        found |= {head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])}
    return sorted(found)


def _pieces(run: str, size: int) -> list[str]:
    return [run[start : start + size] for start in range(max(len(run) - size, 0) + 1)]
