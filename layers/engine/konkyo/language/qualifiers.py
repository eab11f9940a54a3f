"""The kinds of word, in either language, that bound or narrow a statement."""

import re
from typing import Literal

from konkyo.base.text import fold

Qualifier = Literal["most", "least", "only", "exception", "condition", "duty"]

NARROWING: set[Qualifier] = {"only", "exception", "condition"}

_CLAUSE_BREAK = re.compile(r"[;。\n]|[,.] |(?<!ただし)、|\b(?=if|when|unless|provided|except)")
_NOT = r"(?<!no )(?<!not )"
_PATTERNS: dict[Qualifier, re.Pattern[str]] = {
    "most": re.compile(
        rf"\b(?:up to|at most|max(?:imum)?|not? (?:more|later|longer) than|within|{_NOT}(?:less|fewer) than"
        r"|or (?:less|fewer|under)"
        r"|(?:under|below|by|until) \W?\d|cap(?:ped)?|limit(?:ed)?|not (?:to )?exceed)"
        r"|\d[^\d、。]{0,6}(?:以[内下]|まで(?!に)|未満)|上限|超えない|最[大長高]|限度"
    ),
    "least": re.compile(
        rf"\b(?:at least|minimum|not? (?:less|fewer|earlier) than|or (?:more|over|longer|older|above)"
        rf"|{_NOT}(?:more|longer) than"
        r"|(?:over|above|beyond|exceed(?:s|ing)?) \W?\d)|以上|最[低短]|少なくとも|超(?!えない)|前までに"
    ),
    "only": re.compile(r"\b(?:only|solely|limited to|restricted to)\b|のみ|だけ|に限"),
    "exception": re.compile(
        r"\b(?:except|unless|however|but|excluding|other than)\b|ただし|但し|除[くきい]|以外|[すた]が、"
    ),
    "condition": re.compile(
        r"\b(?:if|provided(?:,| that)|subject to|[as][so] long as|when(?:ever)?|without)\b"
        r"|場合|とき|際[はに、]|(?<!なけ)[れけえ]ば|たら|なら[、ば]|条件|なく|ずに"
    ),
    "duty": re.compile(r"\b(?:must|shall|requir\w{1,5}|needs?|ha(?:ve|s) to)\b|義務|必要|必須|要する|なければ|必ず"),
}


def qualifiers_in(text: str) -> set[Qualifier]:
    folded = fold(text)
    return {name for name, pattern in _PATTERNS.items() if pattern.search(folded)}


def narrowing_clauses(text: str) -> list[str]:
    """Those that hold a condition, an exception or an "only"."""
    return [each for each in _CLAUSE_BREAK.split(text) if qualifiers_in(each) & NARROWING]
