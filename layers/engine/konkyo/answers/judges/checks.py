"""Signs that a passage is about something else than what was asked: another product, year, plan or unit.

Models score such near misses almost as high as answers, so code looks for them.
"""

import re
from collections.abc import Collection
from typing import Literal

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

# Kanji and katakana, for patterns made for each question. Their ranges would take a millisecond to compile.
_NOUN_LETTER = r"[^\W\x00-\x7fぁ-ゖ]"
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
    lacking = [each for each in asked.concepts if presence(each, bag(text)) < COVERED]
    absent = [each for each in lacking if each.weight == 1]
    partial = [each for each in asked.concepts if each.weight == 1 and is_only_partly_in(each, bag(text))]
    unit = asked_unit(asked.standing_alone)
    checks: dict[Mismatch, bool] = {
        "label": _differ(codes_in(question), codes_in(text)),
        "year": _differ(set(_YEAR.findall(question)), set(_YEAR.findall(text))),
        "period": _differ(_periods(_OWN_FIGURE.sub(" ", question)), _periods(text)),
        "unit": bool(unit) and all(quantity.unit != unit for quantity in quantities_in(text)),
        "kind": holds_kind(asked.wants, text) is False,
        "figure": any(
            _differ(*(_values(each, given.unit) for each in (question, text))) for given in quantities_in(question)
        ),
        "number": any(concept.word[0].isdigit() for concept in lacking),
        "facet": any(_differ(set(facet.found_in(question)), set(facet.found_in(text))) for facet in FACETS),
        # The article would pass for the A of "Product A".
        "name": "a" in codes_in(question) - codes_in(text) or any(_has_sibling(each.word, text) for each in partial),
        "modifier": any(_is_proper(each, question) or _is_replaced(each, asked, text) for each in absent),
        "word": bool(absent),
        "part": bool(partial),
        "follow_up": bool(asked.before and asked.fragment) and any(_names_a_case(each) for each in lacking),
    }
    return [name for name, failed in checks.items() if failed and not (across and name in _OF_WORDS)]


def _names_a_case(concept: Concept) -> bool:
    """An answer that lacks what a follow-up adds answers the question before."""
    return concept.weight == 1 or concept.word.isdigit()


def _differ(asked: set[str] | set[int], stated: set[str] | set[int]) -> bool:
    return bool(asked and stated) and asked.isdisjoint(stated)


def _values(text: str, unit: str) -> set[str]:
    return {quantity.value for quantity in quantities_in(text) if unit and quantity.unit == unit}


def _periods(text: str) -> set[str]:
    folded = fold(text)
    return {period for period, pattern in _PERIODS.items() if pattern.search(folded)}


def _is_proper(concept: Concept, question: str) -> bool:
    """A place, a person or a product has no synonym that a model could know."""
    return concept.word[0].isupper() and marks_names(question) and not question.startswith(f"{concept.word} ")


def _has_sibling(word: str, text: str) -> bool:
    """西日本営業所 for 東日本営業所."""
    alike = (f"{re.escape(word[:at])}{_NOUN_LETTER}{re.escape(word[at + 1 :])}" for at in range(len(word)))
    return 4 <= len(word) <= 20 and re.search("|".join(alike), text) is not None


def _is_replaced(absent: Concept, asked: Asked, text: str) -> bool:
    """The question has "premium plan" where the text has "basic plan", and never "plan" by itself."""
    word = re.escape(absent.word)
    if asked.language == "ja" and len(absent.word) >= 4 and absent.word[:2] not in text and absent.word[-2:] in text:
        # The same within one compound: 東京支店 where the text has 大阪支店.
        return not re.search(rf"(?<!{_NOUN_LETTER}){re.escape(absent.word[-2:])}", text)
    other = r"[^\W\d_ぁ-ゖ]{{1,30}}"
    # Each shape finds the neighbour in the question, then what stands in the absent word's place in the text.
    shapes = (
        [(rf"{word}(の?)({_NOUN_LETTER}{{2}})", rf"({other})?の?{{noun}}")]
        if asked.language == "ja"
        else [
            (rf"{word}((?:'s)? )([\w-]{{1,30}})", r"(?:([\w-]{{1,30}})(?:'s)? )?\b{noun}"),
            (
                rf"([\w-]{{1,30}})( (?:of|for|in|at|to) )(?:the |an? )?{word}",
                r"\b{noun}\w*(?:{link}(?:the |an? )?([\w-]{{1,30}}))?",
            ),
        ]
    )
    own = {key for concept in asked.concepts for each in (concept.word, *concept.also) for key in keys(each)}
    for index, (in_question, in_text) in enumerate(shapes):
        if not (match := re.search(in_question, asked.text)):
            continue
        noun, link = (match[1], match[2]) if index else (match[2], match[1])
        if fold(noun.removesuffix("s")) not in fold(text) or not concepts_of(noun):
            continue
        pattern = in_text.format(noun=re.escape(noun.removesuffix("s")), link=link)
        rivals = [
            concepts_of(f"the {rival}" if rival.isascii() else rival)
            for rival in re.findall(pattern, text, re.IGNORECASE)
        ]
        if rivals and all(
            any(each.weight == 1 and not own.issuperset(keys(each.word)) for each in rival) for rival in rivals
        ):
            return True
    return False
