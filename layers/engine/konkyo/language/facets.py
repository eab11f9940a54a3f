"""Facts about the asker on which answers commonly depend, and the values that each can take."""

import re
from functools import lru_cache
from typing import NamedTuple

from konkyo.base.text import Language


class Facet(NamedTuple):
    name: dict[Language, str]
    values: re.Pattern[str]
    """One group for each value."""

    def found_in(self, text: str) -> dict[int, str]:
        """The values that the text names, each as it is first written."""
        return _named(self.values, text)


@lru_cache(maxsize=2048)
def _named(values: re.Pattern[str], text: str) -> dict[int, str]:
    return {match.lastindex or 0: match[0] for match in reversed(list(values.finditer(text)))}


def _facet(english: str, japanese: str, *values: str) -> Facet:
    pattern = "|".join(f"({value})" for value in values)
    return Facet({"en": english, "ja": japanese}, re.compile(f"(?<![a-zァ-ヴ])(?:{pattern})(?![a-z])", re.IGNORECASE))


FACETS = (
    _facet(
        "employment type",
        "雇用形態",
        r"full[- ]?time(?:rs?)?|正社員|正職員|フルタイム|常勤",
        r"part[- ]?time(?:rs?)?|パート(?!ナ)(?:タイマー|タイム)?|短時間(?:正社員|勤務者|労働者)|非常勤",
        r"アルバイト|バイト|臨時[社職]員|casual (?:staff|workers?|employees?)",
        r"contractors?|freelancers?|業務委託",
        r"fixed[- ]term|temps?|temporary (?:staff|workers?|employees?)|契約社員|契約職員|有期契約",
        r"interns?|インターン",
        r"派遣(?:社員)?|agency (?:staff|workers?)",
        r"嘱託(?:社員)?",
    ),
    _facet(
        "pay basis", "給与形態", r"non-?exempt|hourly (?:staff|employees?|workers?)|時給制", r"exempt|salaried|月給制"
    ),
    _facet(
        "position",
        "役職",
        r"役員|executives",
        r"部長|directors",
        r"課長",
        r"管理職|managers",
        r"一般(?:社員|職員|職)|non-managers",
    ),
    _facet("destination", "行き先", r"domestic|国内", r"international|overseas|abroad|海外|国外"),
    _facet(
        "day of the week", "曜日", r"weekdays?|平日", r"weekends?|saturdays?|sundays?|土日祝?日?|土曜日?|日曜日?|週末"
    ),
)


def is_narrower(text: str, question: str) -> bool:
    """The text is for a kind of worker other than the usual full-timer, and the question names no kind."""
    employment = FACETS[0]
    named = employment.found_in(text)
    return bool(named) and 1 not in named and not employment.found_in(question)
