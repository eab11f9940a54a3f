"""What code can know of whether a model's sentence says what its quotation does. It cannot know that it does."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from konkyo.answers.judgement import Flaw
from konkyo.answers.judges.llm.figures import are_grounded
from konkyo.answers.judges.llm.prompt import Sum
from konkyo.base.text import fold, language_of, tidy
from konkyo.language.concepts import concepts_of
from konkyo.language.labels import codes_in
from konkyo.language.negation import is_negated
from konkyo.language.numbers import quantities_in
from konkyo.language.presence import COVERED, bag, presence
from konkyo.language.qualifiers import NARROWING, narrowing_clauses, qualifiers_in
from konkyo.language.sentences import MAX_CHARS, sentences
from konkyo.language.terms import terms

_VERDICT = re.compile(r"(?:(?P<yes>yes|はい)|no|いいえ)(?:[,.!:;、。]| [-–—]|$)\s?", re.IGNORECASE)
_QUOTED = re.compile(r'["“]([^"“”]{1,200})["”]|[「『]([^「」『』]{1,200})[」』]')
_ADDRESS = re.compile(r"[\w+-]{1,64}(?:[.@:/]{1,3}[a-z][\w+-]{1,64}){1,12}", re.ASCII | re.IGNORECASE)
_CAPITALISED = re.compile(r"(?<![A-Za-z'’])[A-Z][A-Za-z]{1,40}")
_AFTER_A_STOP = re.compile(r"(?:^|(?<=[.!?:] ))[A-Z][a-z]{1,40}\b")
_GLOSSED = re.compile(r"(?:[A-Z][\w'’-]{0,30} ){1,6}\((?P<own>[^()]{1,40})\)")
_NAMES_OF_DAYS = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?|[a-z]{3,6}(?:uary|ber)|march|april|may|ju(?:ne|ly)|august|jpy"
)
_REGARDLESS = re.compile(r"(?:よら|かかわら|[関拘]わら|問わ)ず|超えない|\bwhether or not\b|\bwith or without\b")
"""These look like negations, and waive a rule or set a limit."""
_NEW_WORD_BELOW = 0.3


class Grounds(NamedTuple):
    """What one sentence rests on."""

    claim: str
    """The statements that it cites."""
    shown: str
    """All that the asker is shown beneath it, and the headings."""


def flaws_of(text: str, sums: Sequence[Sum], grounds: Grounds, question: str, heard: str) -> Iterator[Flaw]:
    """What the sentence adds or turns round. `heard` is all that the asker has said."""
    if len(text) > MAX_CHARS:
        yield "length"
        return
    verdict = _VERDICT.match(text)
    said = text[verdict.end() :] if verdict else text
    if any(fold("".join(groups)).strip(" .,") not in fold(grounds.shown) for groups in _QUOTED.findall(said)):
        yield "quotation"
    if not are_grounded(said, sums, grounds.shown, heard):
        yield "number"
    if _has_new_name(said, grounds.shown, heard):
        yield "name"
    if _denies(said) and not (_denies(grounds.claim) or qualifiers_in(grounds.claim) & {"only", "exception"}):
        yield "negation"
    if (bounds := qualifiers_in(said) & {"most", "least"}) and not bounds & qualifiers_in(grounds.shown):
        yield "limit"
    if verdict and not _agrees(bool(verdict["yes"]), grounds.claim, question):
        yield "yes_no"


def omissions_of(texts: Sequence[str], claim: str) -> Iterator[Flaw]:
    """What some sentences, taken together, leave out of the statements that are cited."""
    said = " ".join(_VERDICT.sub("", text, count=1) if _VERDICT.match(text) else text for text in texts)
    ours, theirs = qualifiers_in(said), qualifiers_in(claim)
    # "Not without a pass" and "only with a pass" say the same.
    if _denies(claim) and not (_denies(said) or ("only" in ours and "condition" in theirs)):
        yield "negation"
    if not theirs & {"most", "least"} <= ours:
        yield "limit"
    # A condition may be kept without its "if": "with a pass" for "if you have a pass".
    if not (ours & NARROWING or all(_is_restated(each, said) for each in narrowing_clauses(claim))):
        yield "condition"


def _is_restated(clause: str, said: str) -> bool:
    kept = [presence(each, bag(said)) >= COVERED for each in concepts_of(clause) if each.weight == 1]
    return 2 * sum(kept) >= len(kept)


def borrows(text: str, earlier: str, own: str) -> bool:
    """Whether it may tell of an earlier turn, in that turn's words or in others. `own` is what this trace holds."""
    held = bag(own)
    return bool(set(terms(text)) & set(terms(earlier)) & _content_terms(earlier) - held) or any(
        each.weight == 1 and presence(each, held) < COVERED for each in concepts_of(_VERDICT.sub("", text, count=1))
    )


def _content_terms(text: str) -> set[str]:
    return {term for each in concepts_of(text) for term in terms(each.word)}


def _denies(text: str) -> bool:
    return is_negated(_REGARDLESS.sub("", text))


def _agrees(yes: bool, claim: str, question: str) -> bool:
    """A yes needs a statement that runs the same way as the question. A no needs one that does not, or a bar."""
    # Japanese denies in its last clause.
    denies = _denies(next(sentences(claim)).rpartition("、")[2])
    if yes:
        return denies == _denies(question) or (denies and "condition" in qualifiers_in(claim))
    barred = qualifiers_in(claim) & {"only", "exception", "duty"} or (quantities_in(question) and quantities_in(claim))
    return _denies(claim) != _denies(question) or bool(barred)


def _has_new_name(text: str, shown: str, question: str) -> bool:
    known, text = fold(shown), tidy(text)
    if any(fold(each) not in known for each in _ADDRESS.findall(text)) or codes_in(text) - codes_in(tidy(shown)) - bag(
        shown
    ):
        return True
    translated = language_of(text) != language_of(shown)
    if translated:
        # A name changes its script, so the asker's own, and one that is given in both, must do.
        known += f" {fold(question)}"
        text = _GLOSSED.sub(lambda found: "" if fold(found["own"]) in known else found[0], text)
    held = bag(known)
    # The first word of a sentence has its capital anyway, but it may still be a name.
    openers = {each for each in _AFTER_A_STOP.findall(text) if translated or not _names_a_thing(each)}
    names = (
        each for each in _CAPITALISED.findall(text) if each not in openers and not _NAMES_OF_DAYS.fullmatch(fold(each))
    )
    if any(not held.issuperset(terms(each)) for each in names):
        return True
    if translated or language_of(text) == "en":
        return False
    # Japanese does not mark its names, so any noun that is wholly new counts as one.
    held = bag(f"{shown} {question}")
    return any(each.weight == 1 and presence(each, held) < _NEW_WORD_BELOW for each in concepts_of(text))


def _names_a_thing(word: str) -> bool:
    return any(each.weight == 1 for each in concepts_of(word.lower()))
