"""Normalisation and language: what every part must agree on about text."""

import re
import unicodedata
from typing import Literal

Language = Literal["en", "ja"]
LANGUAGES: tuple[Language, ...] = ("en", "ja")

_INVISIBLE = re.compile("[\u00ad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]")
_JAPANESE = re.compile("[ぁ-ゖァ-ヺ一-鿿々ｦ-ﾟ]")
_LATIN_WORD = re.compile("[A-Za-z]{2,}")


def tidy(text: str) -> str:
    """One width, and nothing invisible."""
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))


def fold(text: str) -> str:
    return tidy(text).casefold()


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def language_of(text: str) -> Language:
    """Japanese text often quotes English names, so a little Japanese is enough."""
    japanese = len(_JAPANESE.findall(text))
    return "ja" if japanese and japanese >= len(_LATIN_WORD.findall(text)) else "en"
