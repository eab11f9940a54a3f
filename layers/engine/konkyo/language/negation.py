"""Whether a text says no."""

import re

from konkyo.base.text import fold

# なければならない and "no later than" look negative and state a duty, so they are matched first and passed over.
_NEGATION = re.compile(
    r"(?P<duty>(?:なければ|なくては|ねば|ないと)(?:な[らり]|いけ)(?:ない|ません)"
    r"|\bnot? (?:more|less|later|earlier|fewer) )"
    r"|\b(?:not|no|never|none|neither|nor|nobody|nothing|cannot|without|except|other than|prohibit(?:s|ed)?"
    r"|forbid(?:s|den)?|ban(?:s|ned)?|ineligible|unable|disallow(?:s|ed)?|exclud(?:es?|ed|ing))\b|n['’]t\b"
    r"|(?<![少危])(?:ない|なく|なかっ)|(?<![みこ])なし|ません(?!か)|(?<![必ま])ず(?![れつっ])|禁[止じず]|不[可要]|対象外|以外"
)


def negations_in(text: str) -> list[str]:
    return [found[0] for found in _NEGATION.finditer(fold(text)) if not found["duty"]]


def is_negated(text: str) -> bool:
    return bool(negations_in(text))


def without_negations(text: str) -> str:
    return _NEGATION.sub(" ", fold(text))
