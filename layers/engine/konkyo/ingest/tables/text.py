"""Bytes to text."""

import re
from itertools import islice
from typing import TYPE_CHECKING

from konkyo.base.errors import BadInput
from konkyo.ingest.tables.limits import check_size

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

# What Japanese and English offices save. Among all the encodings there are, a short file has too many readings.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp932", "euc_jp", "cp1252"]
# What one of those makes of another's bytes. § and £ become a stray half-width kana, a curly quote swallows its letter
# into a kanji, and a kanji becomes Western letters and signs in a heap.
_ODD = re.compile(
    "(?<![｡-ﾟ])[｡-ﾟ]{1,2}(?![｡-ﾟ])|[A-Za-z][一-龥]|[一-龥][a-z]"
    "|[\x80-\x9fЀ-ӿ\ue000-\uf8ff]|[ƒ‚„†‡ˆ‰Š‹ŒŽ˜š›žŸ]|[¡-ÿ]{3}|[–—‘’“”•™][¡-ÿ]"
)


def decode(name: str, data: bytes) -> str:
    """The file's text, with no byte order mark and with every line ending as a line feed."""
    from charset_normalizer import from_bytes

    check_size(name, len(data))
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    if not matches:
        raise BadInput(f"{name}: this is not text in an encoding that Konkyo reads. Save it as UTF-8.")
    text = str(max(matches, key=_likelihood))
    if (at := text.find("\0")) >= 0:
        line = text.count("\n", 0, at) + 1
        raise BadInput(f"{name}, line {line}: a NUL character, so this is damaged or not text. Save it as UTF-8 text.")
    # Ctrl-Z is the end-of-file mark of old Windows programs.
    return re.sub("\r\n?", "\n", text.lstrip("\ufeff").rstrip("\x1a"))


def _likelihood(match: "CharsetMatch") -> tuple[bool, bool, int, bool]:
    """The library's own order is a guess for a few words. Valid Unicode and kana do not come about by chance."""
    if any(encoding.startswith("utf") for encoding in match.could_be_from_charset):
        return True, True, 0, True
    text = str(match)
    oddities = sum(1 for _ in islice(_ODD.finditer(text), 100))
    return False, bool(re.search("[ぁ-ヶ]", text)), -oddities, match.encoding != "cp1252"
