"""The letters, numbers and codes that tell like things apart."""

import re

from konkyo.base.text import fold
from konkyo.language.concepts import LABELLED, concepts_of
from konkyo.language.numbers import quantities_in
from konkyo.language.terms import KANJI, KATAKANA

_NOUN = f"[{KANJI}{KATAKANA}]"
_LABEL = re.compile(
    rf"\b[A-Z]{{1,5}}-?\d{{1,12}}\b|第\d{{1,6}}{_NOUN}{{1,20}}|(?:{_NOUN}{{1,20}}の?)?\d{{1,6}}(?:号機?|番)[{KATAKANA}]{{0,20}}"
    rf"|(?P<noun>[A-Za-z]{{1,30}}|[{KANJI}]{{1,20}}|[{KATAKANA}]{{1,20}})"
    r"(?:[ #-]{0,2}(?:[Nn]o\.? ?|number )?(?P<number>\d{1,12}[A-Za-z]?)| ?(?<![A-Za-z])[B-HJ-Z])"
    r"(?![A-Za-z\d]|[.,:]\d)",
    re.ASCII,
)
_CODE = re.compile(
    rf"(?<![A-Za-z0-9'’&./-])(?:[A-Z]{{1,4}}-?\d{{1,12}}[A-Z]?|(?<![.!?:] )(?<!^)(?<!\n)[A-HJ-Z]|[A-Z](?={_NOUN}))"
    rf"(?![A-Za-z0-9&-]|\.[A-Z])|(?<={_NOUN})[a-zI](?![A-Za-z0-9])"
)
_CODE_AFTER_NOUN = re.compile(
    rf"\b(?:{'|'.join(sorted(LABELLED))}) ([b-z]|a(?! [a-z])|a(?= (?:cost|per|is|have))|\d{{1,12}})\b"
    rf"|第(\d{{1,6}}[^\d条項号章])"
)


def labels_in(text: str) -> list[str]:
    """Whatever may be such a name, whole: "room 12", "2号車", "X200". "After 5 years" is not one."""
    found = []
    for match in _LABEL.finditer(text):
        at = match.start("number")
        if match["number"] and any(each.unit for each in quantities_in(text[at : at + 20])[:1]):
            continue
        if not match["noun"] or any(each.weight == 1 for each in concepts_of(match["noun"])):
            found.append(match[0])
    return found


def codes_in(text: str) -> set[str]:
    """Only what surely is one, without its noun: the A of 製品A, the 2 of "room 2", X200."""
    named = (match[1] or match[2] for match in _CODE_AFTER_NOUN.finditer(fold(text)))
    return {fold(code).replace("-", "") for code in (*_CODE.findall(text), *named)}
