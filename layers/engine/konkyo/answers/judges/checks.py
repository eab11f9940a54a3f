"""Signs that a passage is about something else than what was asked: another product, year, plan or unit.

Models score such near misses almost as high as answers, so code looks for them.
"""

import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache, partial
from typing import Literal, TypeVar

from konkyo.answers.judgement import Strength
from konkyo.base.text import fold, tidy
from konkyo.language.concepts import Concept, concepts_of, marks_names
from konkyo.language.facets import FACETS
from konkyo.language.labels import codes_in
from konkyo.language.numbers import quantities_in
from konkyo.language.presence import COVERED, bag, is_only_partly_in, presence
from konkyo.language.question import Asked
from konkyo.language.terms import keys
from konkyo.language.wants import asked_unit, holds_kind

T = TypeVar("T")

Mismatch = Literal[
    "label",
    "year",
    "period",
    "unit",
    "kind",
    "figure",
    "number",
    "facet",
    "name",
    "modifier",
    "word",
    "part",
    "follow_up",
]

# A pattern made for each question would take longer to compile than all the checks take, so these are matched
# beside the places where a word is found.
_NOUN_LETTER = re.compile(r"[^\W\x00-\x7fぁ-ゖ]")
_NOUN_AFTER = {
    "ja": re.compile(rf"の?(?P<noun>{_NOUN_LETTER.pattern}{{2}})"),
    "en": re.compile(r"(?:'s)? (?P<noun>[\w-]{1,30})"),
}
_NOUN_BEFORE = re.compile(r"(?P<noun>[\w-]{1,30})(?P<link> (?:of|for|in|at|to) )(?:the |an? )?\Z")
_LONGEST_BEFORE = 39
_YEAR = re.compile(r"(?<![\d$¥,.])(?:19|20)\d\d(?![\d,]\d|\d|円| ?yen)|(?:令和|平成|昭和)(?:\d+|元)")
# In a question, 週5 is the asker's own schedule and 何月に asks for a month. Neither is a period asked about.
_OWN_FIGURE = re.compile(r"[週月年]\d+|何[週月年]|1日\d+")
_PERIODS = {
    period: re.compile(rf"\b(?:(?:per|an?|each|every) {period}|{adverb})\b|/ ?{period}|{japanese}")
    for period, adverb, japanese in (
        ("hour", "hourly", "時給|時間(?:あたり|当たり|につき)"),
        ("day", "daily|per night", "日額|日給|毎日|(?<![\\d月])[1一]日(?![か付ま])|日(?:あたり|当たり|につき)"),
        ("week", "weekly", "毎週|週(?:に|あたり|当たり|\\d|何)|1週"),
        (
            "month",
            "monthly",
            "月額|月給|毎月|月々|月[間会]|(?<!\\d)月(?:に|\\d|何|いくら)|月(?:あたり|当たり|につき)|1[かヶカヵ箇]月",
        ),
        (
            "year",
            "yearly|annual(?! leave)|annually|per annum",
            "年額|年[収俸会]|毎年|(?<!\\d)年(?:間|に|\\d|何|いくら)|年(?:あたり|当たり|につき)|(?<!\\d)1年",
        ),
    )
}


_DOUBTS = {"year", "period", "facet", "kind", "name", "modifier", "follow_up"}
_OF_WORDS = {"name", "modifier", "word", "part", "follow_up"}


def limit_of(found: Collection[Mismatch], *, assessed: bool) -> Strength:
    """The most that may be said. Whether another word means the same is an assessor's to say, if there is one."""
    if "label" in found or ("follow_up" in found and not assessed):
        return "defer"
    return "assert" if _DOUBTS.isdisjoint(found) and (assessed or "word" not in found) else "hedge"


def mismatches(asked: Asked, text: str, *, across: bool = False) -> list[Mismatch]:
    """`text` is the quotation under its headings. `across`: it is in the other language, so its words say nothing."""
    question, text = asked.text, tidy(text)
    held = bag(text)
    lacking = [each for each in asked.concepts if presence(each, held) < COVERED]
    absent = [each for each in lacking if each.weight == 1]
    in_part = [each for each in asked.concepts if each.weight == 1 and is_only_partly_in(each, held)]
    unit, codes, periods = _named_in(question, asked.standing_alone)
    checks: dict[Mismatch, bool] = {
        "label": _differ(codes, codes_in, text),
        "year": _differ(_YEAR.findall(question), _YEAR.findall, text),
        "period": _differ(periods, _periods, text),
        "unit": bool(unit) and all(quantity.unit != unit for quantity in quantities_in(text)),
        "kind": holds_kind(asked.wants, text) is False,
        "figure": any(
            _differ(_values(given.unit, question), partial(_values, given.unit), text)
            for given in quantities_in(question)
        ),
        "number": any(concept.word[0].isdigit() for concept in lacking),
        "facet": any(_differ(facet.found_in(question), facet.found_in, text) for facet in FACETS),
        # The article would pass for the A of "Product A".
        "name": ("a" in codes and "a" not in codes_in(text)) or any(_has_sibling(each.word, text) for each in in_part),
        "modifier": any(_is_proper(each, question) or _is_replaced(each, asked, text) for each in absent),
        "word": bool(absent),
        "part": bool(in_part),
        "follow_up": bool(asked.before and asked.fragment) and any(_names_a_case(each) for each in lacking),
    }
    return [name for name, failed in checks.items() if failed and not (across and name in _OF_WORDS)]


@lru_cache(maxsize=32)
def _named_in(question: str, standing_alone: str) -> tuple[str, Collection[str], Collection[str]]:
    """Its unit, codes and periods, which each of its finalists is held against."""
    return asked_unit(standing_alone), codes_in(question), _periods(_OWN_FIGURE.sub(" ", question))


def _names_a_case(concept: Concept) -> bool:
    """An answer that lacks what a follow-up adds answers the question before."""
    return concept.weight == 1 or concept.word.isdigit()


def _differ(asked: Collection[T], find: Callable[[str], Collection[T]], text: str) -> bool:
    """The text is searched only if the question names one, which few do."""
    stated = find(text) if asked else ()
    return bool(stated) and set(asked).isdisjoint(stated)


def _values(unit: str, text: str) -> set[str]:
    return {quantity.value for quantity in quantities_in(text) if unit and quantity.unit == unit}


def _periods(text: str) -> set[str]:
    folded = fold(text)
    return {period for period, pattern in _PERIODS.items() if pattern.search(folded)}


def _is_proper(concept: Concept, question: str) -> bool:
    """A place, a person or a product has no synonym that a model could know."""
    return concept.word[0].isupper() and marks_names(question) and not question.startswith(f"{concept.word} ")


def _has_sibling(word: str, text: str) -> bool:
    """役員報告 for 役員報酬."""
    size = len(word)
    if not 4 <= size <= 20:
        return False
    # With one letter changed, either its start or its end is as it was.
    starts = {*_places(word[:2], text), *(at + 2 - size for at in _places(word[-2:], text))}
    return any(
        _NOUN_LETTER.match(other, at) and other[:at] == word[:at] and other[at + 1 :] == word[at + 1 :]
        for other in (text[start : start + size] for start in starts if start >= 0)
        for at in range(size)
    )


def _places(word: str, text: str) -> Iterator[int]:
    at = -1
    while (at := text.find(word, at + 1)) >= 0:
        yield at


def _is_replaced(absent: Concept, asked: Asked, text: str) -> bool:
    """The question has "premium plan" where the text has "basic plan", and never "plan" by itself."""
    word = absent.word
    if asked.language == "ja" and len(word) >= 4 and word[:2] not in text and word[-2:] in text:
        # The same within one compound: 東京支店 where the text has 大阪支店.
        return all(at and _NOUN_LETTER.match(text, at - 1) for at in _places(word[-2:], text))
    for noun, in_text in _neighbours(word, asked):
        if fold(noun.removesuffix("s")) not in fold(text) or not concepts_of(noun):
            continue
        pattern = in_text.format(noun=re.escape(noun.removesuffix("s")))
        rivals = [
            concepts_of(f"the {rival}" if rival.isascii() else rival)
            for rival in re.findall(pattern, text, re.IGNORECASE)
        ]
        own = {key for concept in asked.concepts for each in (concept.word, *concept.also) for key in keys(each)}
        if rivals and all(
            any(each.weight == 1 and not own.issuperset(keys(each.word)) for each in rival) for rival in rivals
        ):
            return True
    return False


def _neighbours(word: str, asked: Asked) -> Iterator[tuple[str, str]]:
    """The nouns that the word qualifies, each with a pattern for what stands in the word's place beside it."""
    question, japanese = asked.text, asked.language == "ja"
    places = list(_places(word, question))
    after = (_NOUN_AFTER[asked.language].match(question, at + len(word)) for at in places)
    if found := next(filter(None, after), None):
        yield (
            found["noun"],
            r"([^\W\d_ぁ-ゖ]{{1,30}})?の?{noun}" if japanese else r"(?:([\w-]{{1,30}})(?:'s)? )?\b{noun}",
        )
    before = (_NOUN_BEFORE.search(question, max(at - _LONGEST_BEFORE, 0), at) for at in places)
    if not japanese and (found := next(filter(None, before), None)):
        yield found["noun"], r"\b{noun}\w*(?:" + found["link"] + r"(?:the |an? )?([\w-]{{1,30}}))?"
