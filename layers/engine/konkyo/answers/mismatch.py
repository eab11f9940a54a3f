"""Signs that a passage is about something else than what was asked: another product, year, plan or unit.

Models score such near misses almost as high as answers, so code looks for them.
"""

import re
from typing import Literal

from konkyo.answers.concepts import LABELLED, concepts_of, marks_names
from konkyo.answers.coverage import COVERED, bag, is_only_partly_in, presence
from konkyo.answers.facets import FACETS
from konkyo.answers.intent import Intent
from konkyo.answers.quantities import asked_unit, holds_kind, quantities_in
from konkyo.base.text import fold, tidy
from konkyo.knowledge.search import Concept
from konkyo.language.terms import KANJI, KATAKANA, keys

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
    "slot",
    "word",
    "part",
    "follow_up",
]

_LABEL = re.compile(
    rf"(?<![A-Za-z0-9'’&./-])(?:[A-Z]{{1,4}}-?\d+[A-Z]?|(?<![.!?:] )(?<!^)(?<!\n)[A-HJ-Z]"
    rf"|[A-Z](?=[{KANJI}{KATAKANA}]))(?![A-Za-z0-9&-]|\.[A-Z])"
    rf"|(?<=[{KANJI}{KATAKANA}])[a-zI](?![A-Za-z0-9])"
)
_NAMED = re.compile(
    rf"\b({'|'.join(sorted(LABELLED))}) ([b-z]|a(?! [a-z])|a(?= (?:cost|per|is|have))|\d+)\b|第(\d+[^\d条項号章])"
)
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


def mismatches(intent: Intent, text: str) -> list[Mismatch]:
    """`text` is the quotation under its headings."""
    question, text = intent.question, tidy(text)
    lacking = [each for each in intent.concepts if presence(each, bag(text)) < COVERED]
    absent = [each for each in lacking if each.weight == 1]
    partial = [each for each in intent.concepts if each.weight == 1 and is_only_partly_in(each, bag(text))]
    unit = asked_unit(question)
    checks: dict[Mismatch, bool] = {
        "label": _differ(labels_in(question), labels_in(text)),
        "year": _differ(set(_YEAR.findall(question)), set(_YEAR.findall(text))),
        "period": _differ(_periods(_OWN_FIGURE.sub(" ", question)), _periods(text)),
        "unit": bool(unit) and all(quantity.unit != unit for quantity in quantities_in(text)),
        "kind": holds_kind(intent.wants, text) is False,
        "figure": any(
            _differ(*(_values(each, asked.unit) for each in (question, text))) for asked in quantities_in(question)
        ),
        "number": any(concept.word[0].isdigit() for concept in lacking),
        "facet": any(_differ(set(facet.found_in(question)), set(facet.found_in(text))) for facet in FACETS),
        # The article would pass for the A of "Product A".
        "name": any(_is_name(each, question) for each in absent) or "a" in labels_in(question) - labels_in(text),
        "modifier": any(_is_replaced(each, intent, text) for each in absent)
        or any(_has_sibling(each.word, text) for each in partial),
        "slot": any(_fills_same_slot(concept, intent, text) for concept in absent),
        "word": bool(absent),
        "part": bool(partial),
        "follow_up": any(concept.word in intent.stressed for concept in lacking),
    }
    return [name for name, failed in checks.items() if failed]


def labels_in(text: str) -> set[str]:
    """The letters and codes that tell like things apart: the A of 製品A, the 2 of "room 2", X200."""
    named = (match[2] or match[3] for match in _NAMED.finditer(fold(text)))
    return {fold(label).replace("-", "") for label in (*_LABEL.findall(text), *named)}


def _differ(asked: set[str] | set[int], stated: set[str] | set[int]) -> bool:
    return bool(asked and stated) and asked.isdisjoint(stated)


def _values(text: str, unit: str) -> set[str]:
    return {quantity.value for quantity in quantities_in(text) if unit and quantity.unit == unit}


def _periods(text: str) -> set[str]:
    folded = fold(text)
    return {period for period, pattern in _PERIODS.items() if pattern.search(folded)}


def _is_name(concept: Concept, question: str) -> bool:
    return (
        concept.word[0].isupper() and marks_names(question) and not re.match(rf"{re.escape(concept.word)} ", question)
    )


def _has_sibling(word: str, text: str) -> bool:
    """西日本営業所 for 東日本営業所."""
    alike = (f"{re.escape(word[:at])}{_NOUN_LETTER}{re.escape(word[at + 1 :])}" for at in range(len(word)))
    return 4 <= len(word) <= 20 and re.search("|".join(alike), text) is not None


def _is_replaced(absent: Concept, intent: Intent, text: str) -> bool:
    """The question has "premium plan" where the text has "basic plan", and never "plan" by itself."""
    word = re.escape(absent.word)
    if intent.language == "ja" and len(absent.word) >= 4 and absent.word[:2] not in text and absent.word[-2:] in text:
        # The same within one compound: 東京支店 where the text has 大阪支店.
        return not re.search(rf"(?<!{_NOUN_LETTER}){re.escape(absent.word[-2:])}", text)
    other = r"[^\W\d_ぁ-ゖ]+"
    # Each shape finds the neighbour in the question, then what stands in the absent word's place in the text.
    shapes = (
        [(rf"{word}(の?)({_NOUN_LETTER}{{2}})", rf"({other})?の?{{noun}}")]
        if intent.language == "ja"
        else [
            (rf"{word}((?:'s)? )([\w-]+)", r"(?:([\w-]+)(?:'s)? )?\b{noun}"),
            (rf"([\w-]+)( (?:of|for|in|at|to) )(?:the |an? )?{word}", r"\b{noun}\w*(?:{link}(?:the |an? )?([\w-]+))?"),
        ]
    )
    asked = {key for concept in intent.concepts for each in (concept.word, *concept.also) for key in keys(each)}
    for index, (in_question, in_text) in enumerate(shapes):
        if not (match := re.search(in_question, intent.question)):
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
            any(each.weight == 1 and not asked.issuperset(keys(each.word)) for each in rival) for rival in rivals
        ):
            return True
    return False


def _fills_same_slot(absent: Concept, intent: Intent, text: str) -> bool:
    """The text has the words that stand just before or after the absent one, with another word in its place."""
    before, found, after = fold(intent.question).partition(fold(absent.word))
    if intent.language == "ja":
        sides, word = (before[-3:], after[:3]), _NOUN_LETTER
        # Within a compound: 初代首相 where the text has 初代大統領.
        if len(found) >= 4 and found[-2:] not in text and re.search(re.escape(found[:2]) + word, text):
            return True
    else:
        sides, word = (" ".join(before.split(" ")[-3:]), " ".join(after.split(" ")[:3]).rstrip("?")), r"\w"
    neighbours = (
        (sides[0], [part[:1] for part in fold(text).split(sides[0])[1:]] if sides[0] else []),
        (sides[1], [part[-1:] for part in fold(text).split(sides[1])[:-1]] if sides[1] else []),
    )
    return any(re.search(word, "".join(letters)) and concepts_of(side) for side, letters in neighbours)
