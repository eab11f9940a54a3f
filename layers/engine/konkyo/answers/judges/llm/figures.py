"""Whether each number and date of a sentence is in its quotation, in either language, or follows from it by a sum."""

import math
import operator
import re
from collections.abc import Sequence
from functools import reduce

from konkyo.answers.judges.llm.prompt import Sum
from konkyo.base.text import fold, tidy
from konkyo.language.numbers import Quantity, quantities_in

_OPERATIONS = {"add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "divide": operator.truediv}
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
# "May" with no day beside it is nearly always the verb.
_MONTH = re.compile(r"\b(?:" + "|".join(each for each in _MONTHS if each != "May") + r"|(?<=[\w,] )May|May(?= \d))\b")
_WORDS = [
    re.compile(pattern)
    for pattern in (
        *(
            rf"\b{day}day|{kanji}曜"
            for day, kanji in zip(("mon", "tues", "wednes", "thurs", "fri"), "月火水木金", strict=True)
        ),
        r"\bsaturday|\bweekend|土[曜日・]",
        r"\bsunday|\bweekend|日曜|土・?日",
        r"\bhalf\b|半|2分の1|\b50 ?%",
        r"\b(?:double|triple)|倍",
        r"\bnoon\b|正午|\b12:00|12時",
    )
]
_TENTHS = re.compile(r"(?<![\d.])(\d)割")
_ARTICLE = re.compile(r"第(\d{1,6})|(\d{1,6})[条項号章]")
_EACH = re.compile(r"\b(?:per|an?|each|every) (?=hour|day|night|week|month|year|person)")
_TIMES = {"once": "1", "twice": "2"}
_ALIKE = {"age": "year", "date": "", "people": "", "times": ""}
"""Units that one language writes and the other leaves out, or writes as another."""


def are_grounded(text: str, sums: Sequence[Sum], shown: str, question: str) -> bool:
    if any(word.search(fold(text)) and not word.search(fold(shown)) for word in _WORDS):
        return False
    known = _figures(_EACH.sub("1 ", shown))
    computed = _computed(sums, _values(known), _values(_figures(question)))
    return all(
        any(_is_same(each, other) for other in known)
        or any(math.isclose(value, number) for value in _values({each}) for number in computed)
        for each in _figures(text)
    )


def _figures(text: str) -> set[Quantity]:
    text = _TENTHS.sub(r"\g<1>0%", tidy(text))
    return {
        *quantities_in(text),
        *(Quantity(str(_MONTHS.index(name) + 1), "date") for name in _MONTH.findall(text)),
        *(Quantity("".join(groups), "") for groups in _ARTICLE.findall(text)),
        *(
            Quantity(value, "times")
            for word, value in _TIMES.items()
            if re.search(rf"\b{word} (?:an?|per|every|each)\b", text)
        ),
    }


def _values(figures: set[Quantity]) -> set[float]:
    return {float(each.value) for each in figures if each.unit not in ("clock", "date")}


def _is_same(ours: Quantity, theirs: Quantity) -> bool:
    units = {_ALIKE.get(each.unit, each.unit) for each in (ours, theirs)} - {""}
    if units in ({"week", "day"}, {"hour", "minute"}):
        return ours.comparable() == theirs.comparable()
    return len(units) < 2 and ours.value == theirs.value


def _computed(sums: Sequence[Sum], quoted: set[float], asked: set[float]) -> set[float]:
    """The results and the numbers of those steps that start from a quoted number and invent none."""
    found: set[float] = set()
    for step in sums:
        numbers = set(step.numbers)
        grounded = numbers <= quoted | asked | found and numbers & (quoted | found)
        if grounded and len(step.numbers) > 1 and not (step.operation == "divide" and 0 in numbers):
            found |= {*numbers, reduce(_OPERATIONS[step.operation], step.numbers)}
    return found
