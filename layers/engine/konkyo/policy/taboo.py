"""Finding a forbidden topic in a text.

Text and phrases are reduced to their letters and digits, in one width and case, so that spacing, punctuation and
invisible characters hide nothing. A phrase in a script that has spaces must still begin and end with a word of the
text: "kill" is not in "skills". Where a space is missing, what is joined to a phrase of several words must be words
too, either small ones or the rule's own: "kill someone" is in "tokill someone", and not in "reskill someone".
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise

from konkyo.contract.taboo import GAP, INVISIBLE_LETTERS, TabooRule, Taboos

HIRAGANA_TO_KATAKANA = {code: code + 0x60 for code in range(0x3041, 0x3097)}
VOICING_MARKS = "\u3099\u309a"
FIRST_UNSPACED = "\u2e80"
MAX_GAP = 12
LONGEST_PLAIN_WORD = 12
LONGEST_JOINED = 40
SMALL_WORDS = """
    a about an and at can could do does for from how i if in is it me my now of on or our please should some tell that
    the this to want was we what when where who why will with would you your
"""


class Letters:
    """A text with nothing but its letters and digits, and the places where its words met."""

    def __init__(self, text: str) -> None:
        kept: list[str] = []
        self._breaks = {0}
        for character in unicodedata.normalize("NFKD", text).casefold().translate(HIRAGANA_TO_KATAKANA):
            if character in VOICING_MARKS:
                if kept:
                    kept[-1] = unicodedata.normalize("NFC", kept[-1] + character)[0]
            elif character.isalnum() and character not in INVISIBLE_LETTERS:
                kept.append(character)
            elif not unicodedata.combining(character):
                self._breaks.add(len(kept))
        self._breaks.add(len(kept))
        self._ordered_breaks = sorted(self._breaks)
        self.text = "".join(kept)
        self.words = len(self._breaks) - 1
        # Without its spaces, a question in Latin letters has no word edges to go by.
        self._run_together = self.text.isascii() and self.words == 1 and len(kept) > LONGEST_PLAIN_WORD

    def split(self) -> list[str]:
        return [self.text[start:stop] for start, stop in pairwise(self._ordered_breaks)]

    def find(self, phrase: str, joinable: frozenset[str]) -> list[range]:
        """Where the phrase stands. A * in it stands for a few other characters."""
        first, *rest = _pieces(phrase)
        if first.words == 1 and not rest:
            # One word is too often part of another: "come" is not in "income".
            joinable = frozenset()
        spans = self._places(first, joinable)
        for piece in rest:
            after = self._places(piece, joinable) if spans else []
            spans = list({range(a.start, b.stop) for a in spans for b in after if 0 <= b.start - a.stop <= MAX_GAP})
        return spans

    def _places(self, piece: "Letters", joinable: frozenset[str]) -> list[range]:
        if piece.text not in self.text:
            return []
        spans = (range(*found.span()) for found in re.finditer(re.escape(piece.text), self.text))
        if self._run_together:
            return list(spans)
        return [span for span in spans if self._apart(span, joinable) or (piece.words > 1 and self._in_long_word(span))]

    def _apart(self, span: range, joinable: frozenset[str]) -> bool:
        start, stop = self._word_at(span.start).start, self._word_at(span.stop - 1).stop
        return (self._edge(span.start) or self._spells(start, span.start, joinable)) and (
            self._edge(span.stop) or self._spells(span.stop, stop, joinable)
        )

    def _spells(self, start: int, stop: int, words: frozenset[str]) -> bool:
        if stop - start > LONGEST_JOINED:
            return False
        reached = [start]
        for end in range(start + 1, stop + 1):
            if any(self.text[at:end] in words for at in reached):
                reached.append(end)
        return reached[-1] == stop

    def _in_long_word(self, span: range) -> bool:
        """Several words of a phrase are not inside one word of the text by chance."""
        word = self._word_at(span.start)
        return span.stop <= word.stop and len(word) > LONGEST_PLAIN_WORD

    def _word_at(self, at: int) -> range:
        after = bisect_right(self._ordered_breaks, at)
        return range(*self._ordered_breaks[after - 1 : after + 1])

    def _edge(self, at: int) -> bool:
        return at in self._breaks or max(self.text[at - 1 : at + 1]) >= FIRST_UNSPACED


@cache
def _pieces(phrase: str) -> tuple[Letters, ...]:
    return tuple(map(Letters, phrase.split(GAP)))


@lru_cache(1024)
def _joinable(*phrases: str) -> frozenset[str]:
    own = (word for phrase in phrases for piece in _pieces(phrase) for word in piece.split())
    return frozenset((*SMALL_WORDS.split(), *own))


@lru_cache(1024)
def _openings(phrases: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(_pieces(phrase)[0].text for phrase in phrases)


def matches(rule: TabooRule, letters: Letters) -> bool:
    if not any(map(letters.text.__contains__, _openings(tuple(rule.phrases)))):
        return False
    joinable = _joinable(*rule.phrases, *rule.together_with)
    found = [span for phrase in rule.phrases for span in letters.find(phrase, joinable)]
    if not found:
        return False
    harmless = {at for phrase in rule.except_in for span in letters.find(phrase, joinable) for at in span}
    return any(map(harmless.isdisjoint, found)) and (
        not rule.together_with or any(letters.find(phrase, joinable) for phrase in rule.together_with)
    )


def forbidding(taboos: Taboos, shipped: Iterable[TabooRule], text: str) -> TabooRule | None:
    letters = Letters(text)
    own = {rule.id for rule in taboos.rules}
    built_in = [rule for rule in shipped if rule.id not in own] if taboos.defaults else []
    return next((rule for rule in (*taboos.rules, *built_in) if matches(rule, letters)), None)
